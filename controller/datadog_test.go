package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// askDatadog measures against a server with one answer. It returns the reading and the request.
func askDatadog(t *testing.T, config, answer string) (reading, request string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var scalar struct {
			Data struct{ Attributes struct{ From, To int } }
		}
		window := &scalar.Data.Attributes
		if json.Unmarshal(body, &scalar) != nil {
			window.From, _ = strconv.Atoi(r.FormValue("from"))
			window.To, _ = strconv.Atoi(r.FormValue("to"))
		}
		request = fmt.Sprintln(r.Method, r.URL.Path, r.Header.Get("DD-API-KEY"), r.Header.Get("DD-APPLICATION-KEY"), window.To-window.From, r.FormValue("query")+string(body))
		fmt.Fprint(w, answer)
	}))
	defer server.Close()
	t.Setenv("DD_ADDRESS", server.URL)
	provider := datadogProvider{connections: newConnections(nil), namespace: "system", secret: func(_ context.Context, namespace, name string) (map[string][]byte, error) {
		if name == "gone" {
			return nil, errors.New("not found")
		}
		return map[string][]byte{"address": []byte(server.URL + "/\n"), "api-key": []byte(namespace + "/" + name), "app-key": []byte("app")}, nil
	}}
	m := measurement(t, config)
	m.Run = &v1alpha1.AnalysisRun{ObjectMeta: metav1.ObjectMeta{Namespace: "shop"}}
	got, err := provider.Measure(t.Context(), m)
	return fmt.Sprintf("%T %s %v %v", got.Value, got.Text, got.Metadata, err), request
}

func matches(t *testing.T, about, got, want string) {
	t.Helper()
	if !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("%s: got %q, want %q", about, got, want)
	}
}

func TestDatadogRequests(t *testing.T) {
	t.Setenv("DD_API_KEY", "")
	for config, want := range map[string]string{
		`{"query": "a{b:c}&d"}`: `^GET /api/v1/query system/datadog app 300 a{b:c}&d\n`,
		`{"query": "a", "interval": "1m", "secretRef": {"name": "own", "namespaced": true}}`: `shop/own app 60 `,
		`{"query": "a", "secretRef": {"name": "team"}}`:                                      `system/team `,
		`{"apiVersion": "v2", "query": "a"}`: `^POST /api/v2/query/scalar .* 300000 .*"formulas":\[\].*` +
			`"queries":\[{"aggregator":"last","data_source":"metrics","name":"query","query":"a"}\].*"type":"scalar_request"`,
		`{"apiVersion": "v2", "queries": {"a": "x", "b": "y"}, "formula": "a/b", "aggregator": "sum"}`: `{"formula":"a/b"}.*"sum".*"name":"a".*"name":"b"`,
		`{"query": "a", "secretRef": {"name": "gone"}}`:                                                "^$",
	} {
		_, request := askDatadog(t, config, "{}")
		matches(t, config, request, want)
	}
	t.Setenv("DD_API_KEY", "shared")
	t.Setenv("DD_APP_KEY", "key")
	for config, want := range map[string]string{`{"query": "a"}`: "shared key", `{"query": "a", "secretRef": {"name": "team"}}`: "system/team"} {
		_, request := askDatadog(t, config, "{}")
		matches(t, config, request, want)
	}
}

func TestDatadogAnswers(t *testing.T) {
	columns := func(list string) string { return `{"data": {"attributes": {"columns": [` + list + `]}}}` }
	for _, c := range []struct{ version, answer, want string }{
		{"v1", `{"series": [{"pointlist": [[1, 5], [2, 0.5]]}, {"pointlist": [[1, 9]]}]}`, `^float64 0.5 `},
		{"v1", `{"series": [{"pointlist": [[1, 5], [2, null]]}]}`, `^float64 5 `},
		{"v1", `{"series": [{"pointlist": [[2, null]]}]}`, `^<nil> \[\] .*<nil>$`},
		{"v1", `{"series": []}`, `^<nil> \[\] .*<nil>$`},
		{"v1", `{"status": "error", "error": "bad query"}`, "failed: bad query"},
		{"v1", `<html>`, "not Datadog's"},
		{"v2", columns(`{"type": "number", "values": [null, 0.5, 2]}`), `^float64 0.5 `},
		{"v2", columns(`{"values": [null]}`), `^<nil> \[\] .*<nil>$`},
		{"v2", columns(`{"type": "group", "values": [["a"], ["b"], ["c", "d"]]}, {"type": "number", "values": [1, null, 3]}`),
			`^\[\]float64 \[1,3\] map\[groups:\[{"name":"c,d","value":3},{"name":"a","value":1}\]\]`},
		{"v2", `{"errors": "too slow", "data": {"attributes": {"columns": [{"values": [0]}]}}}`, "in part: .too slow"},
		{"v2", `{"data": {"errors": ["too slow"]}}`, "too slow"},
	} {
		reading, _ := askDatadog(t, `{"query": "a", "apiVersion": "`+c.version+`"}`, c.answer)
		matches(t, c.answer, reading, c.want)
	}
}
