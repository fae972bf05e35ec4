package jsonpath

import (
	"reflect"
	"strings"
	"sync"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden"
)

func sample(t testing.TB) map[string]any {
	t.Helper()
	var tree map[string]any
	if err := utiljson.Unmarshal([]byte(`{
		"labels": {"b": "2", "a.io/x": "1"},
		"none": null,
		"lists": [{"of": []}, {"of": [1], "or": null}, {}],
		"http": [
			{"name": "one", "weight": 10, "on": true, "to": [{"host": "x"}]},
			{"name": "t]o", "weight": 90, "to": [{"host": "y"}, {"host": "z"}]},
			{"name": "three"}]}`), &tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestFind(t *testing.T) {
	tree := sample(t)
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
		"['labels']['b']":                  "2",
		".http[1:3].name":                  "t]o three",
		".http[0,2].name":                  "one three",
		".http[0].*":                       `one true [{"host":"x"}] 10`,
		".labels.b.*":                      "",
		`.labels.["b"]`:                    "2",
		".http.[0].name.":                  "one",
		"{..['host']}":                     "x y z",
		".none":                            "",
		".lists":                           `[{"of":[]},{"of":[1],"or":null},{}]`,
		".lists[*].of[*]":                  "1",
	} {
		parsed, err := Parse(path)
		// Several at once, for the race detector and for the order of maps.
		var finds sync.WaitGroup
		for range 8 {
			finds.Go(func() {
				if got := Text(parsed.Find(tree)...); err != nil || got != want {
					t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
				}
			})
		}
		finds.Wait()
	}
}

func TestParseRefuses(t *testing.T) {
	for _, path := range []string{
		"", ".a[", ".a[x]", ".a[]", "{.a", "{range .a[*]}{.b}{end}", "{.a}-{.b}", "{.a 1}", ".a[?(@.b=1)]", ".a[?(@.b==c)]",
		strings.Repeat(".a", maxLength), strings.Repeat("[0,0]", 13), "{..a..a..a..a}",
	} {
		if _, err := Parse(path); err == nil {
			t.Errorf("%q was accepted", path)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, path := range []string{"{..}", ".*.*.*", ".none[0]", ".none[?(@.a)]", ".lists[?(@.or<@.of)]", ".http[?(@.to[*].host=='y')]", ".http[-9:9:9]"} {
		f.Add(path)
	}
	tree := sample(f)
	f.Fuzz(func(t *testing.T, text string) {
		if path, err := Parse(text); err == nil && !reflect.DeepEqual(path.Find(tree), path.Find(tree)) {
			t.Errorf("%s does not always find the same", text)
		}
	})
}
