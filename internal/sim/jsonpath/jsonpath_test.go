package jsonpath

import (
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden"
)

func TestFind(t *testing.T) {
	var tree map[string]any
	if err := utiljson.Unmarshal([]byte(`{
		"labels": {"b": "2", "a.io/x": "1"},
		"http": [
			{"name": "one", "weight": 10, "on": true, "to": [{"host": "x"}]},
			{"name": "t]o", "weight": 90, "to": [{"host": "y"}, {"host": "z"}]},
			{"name": "three"}]}`), &tree); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"labels.b":                         "2",
		"$.labels.b":                       "2",
		"{.labels.b}{.http[0].name}":       "2 one",
		`.labels.a\.io/x`:                  "1",
		`.labels['a\.io/x']`:               "1",
		".labels.*":                        "1 2",
		".labels":                          `{"a.io/x":"1","b":"2"}`,
		".missing.deeper":                  "",
		".http[*].weight":                  "10 90",
		".http[-1].name":                   "three",
		".http[1:].name":                   "t]o three",
		".http[0:3:2].name":                "one three",
		".http[2,0].name":                  "three one",
		".http[0]['name','weight']":        "one 10",
		".http[3]":                         "",
		".http[*].to[1].host":              "",
		"{..host}":                         "x y z",
		`.http[?(@.name=="t]o")].weight`:   "90",
		`.http[?(@.name != 'one')].name`:   "t]o three",
		".http[?(@.weight>=90)].name":      "t]o",
		".http[?(@.weight<90)].name":       "one",
		".http[?(@.on==true)].name":        "one",
		".http[?(@.weight)].name":          "one t]o",
		`.http[?(@.to[0].host=="y")].name`: "t]o",
		".http[0,0].name":                  "one one",
	} {
		parsed, err := Parse(path)
		if got := Text(parsed.Find(tree)...); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, path := range []string{"", ".a[", ".a[x]", ".a[]", "{.a", "{range .a[*]}{.b}{end}", strings.Repeat(".a", maxLength)} {
		if _, err := Parse(path); err == nil {
			t.Errorf("%q was accepted", path)
		}
	}
}
