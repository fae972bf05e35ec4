package istio_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	networking "istio.io/api/networking/v1alpha3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

type typed struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              networking.VirtualService `json:"spec"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func document(namespace, spec string) []byte {
	return must(yaml.YAMLToJSON(fmt.Appendf(nil, "{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {namespace: %s, name: web}, spec: %s}", namespace, spec)))
}

// forms returns a VirtualService as unstructured and as a message.
func forms(t *testing.T, data []byte) []metav1.Object {
	t.Helper()
	objects := []metav1.Object{&unstructured.Unstructured{}, &typed{}}
	for _, object := range objects {
		if err := json.Unmarshal(data, object); err != nil {
			t.Fatal(err)
		}
	}
	return objects
}

func config(vs istio.VirtualService) istio.Config {
	vs.Field = "spec.vs"
	return istio.Config{
		Owner:  patch.Ref{Kind: "Rollout", Namespace: "prod", Name: "web"},
		Stable: traffic.LaneID{Service: "stable"}, Canary: traffic.LaneID{Service: "canary"},
		ManagedRoutes: []string{"testers", "shadow"}, VirtualServices: []istio.VirtualService{vs},
	}
}

func read(t *testing.T, c istio.Config) *istio.VirtualServices {
	t.Helper()
	router, problems := istio.Read(c)
	if problems != nil {
		t.Fatal(problems)
	}
	return router
}

const both = `[{destination: {host: stable}, weight: 100}, {destination: {host: canary}}]`

func TestRoutesAreReadAlikeInBothForms(t *testing.T) {
	const no = traffic.Unnamed
	data := document("prod", `{
	  http: [
	    {name: preview, route: [{destination: {host: canary.prod.svc.cluster.local}, weight: 0}], mirror: {host: stable.prod.svc.corp}},
	    {name: elsewhere, route: [{destination: {host: stable.test.svc.cluster.local}}]},
	    {name: main, route: [
	      {destination: {host: stable.prod.svc.cluster.local}, weight: 60}, {destination: {host: canary.prod.svc.cluster.local}, weight: 10},
	      {destination: {host: stable-old}, weight: 20}, {destination: {host: web, subset: kept}, weight: 5}]},
	    {name: main, route: `+both+`}],
	  tls: [{match: [{port: 443, sniHosts: [b, a]}], route: `+both+`}, {match: [{port: 443, sniHosts: [a]}], route: `+both+`}],
	  tcp: [{route: `+both+`}]}`)
	want := []traffic.Route{
		{Kind: traffic.Fixed, Weights: []int64{no, 1}},
		{Kind: traffic.Mirrored, Weights: []int64{1, no}},
		{Kind: traffic.Steered, Weights: []int64{60, 10}, Foreign: 20, Reserved: 5},
		{Kind: traffic.Fixed, Weights: []int64{100, 0}},
		{Kind: traffic.Steered, Weights: []int64{100, 0}},
		{Kind: traffic.Fixed, Weights: []int64{100, 0}},
		{Kind: traffic.Steered, Weights: []int64{100, 0}},
	}
	for _, object := range forms(t, data) {
		c := config(istio.VirtualService{Object: object, Routes: []string{"main"}, TLS: []istio.Port{{Number: 443, SNIHosts: []string{"a", "b"}}}})
		c.Reserved = []string{"kept"}
		if diff := cmp.Diff(want, read(t, c).Routing().Routes); diff != "" {
			t.Errorf("%T: %s", object, diff)
		}
	}
}

// The message drops the future* fields and respells the timeout, so this shows
// that copies are the server's.
func TestCopiesKeepWhatTheTypesDoNotKnow(t *testing.T) {
	data := document("prod", `{http: [{
	  name: main, timeout: 1m, futureSetting: kept, mirror: {host: audit}, mirrorPercent: 5,
	  match: [{uri: {prefix: /api}, futureTest: kept}, {uri: {exact: /}, headers: {X-Tester: {prefix: "a"}}}],
	  route: [
	    {destination: {host: stable.prod.svc.cluster.local, port: {number: 80}}, weight: 100, futureOption: kept},
	    {destination: {host: canary.prod.svc.cluster.local}, headers: {request: {set: {x-role: canary}}}}]}]}`)
	managed := []traffic.ManagedRoute{
		{Name: "testers", Matches: []traffic.Match{{Headers: map[string]traffic.StringMatch{"x-tester": {Exact: `a"/~` + "\x1b"}}}}},
		{Name: "shadow", Mirror: true, Percent: 0, Matches: []traffic.Match{{Path: traffic.StringMatch{Prefix: "/api/items"}}}},
	}
	routerFor := func(object metav1.Object) *istio.VirtualServices {
		c := config(istio.VirtualService{Object: object})
		c.Arms = []istio.ArmDestination{{ID: traffic.LaneID{Service: "baseline"}, LikeRole: traffic.Stable}}
		return read(t, c)
	}
	for _, object := range forms(t, data) {
		writes := routerFor(object).Write(traffic.Split{Weights: [][]int64{{70, 20, 10}}, SetManaged: true, Managed: managed})
		after := must(must(jsonpatch.DecodePatch(writes[0].Body)).Apply(data))
		golden.Check(t, "testdata/narrowed.yaml", must(yaml.JSONToYAML(after)))

		for _, object := range forms(t, after) {
			router := routerFor(object)
			if missing, surplus := router.CompareManaged(managed); missing || surplus || router.Routing().NeedsUpkeep {
				t.Errorf("%T: what was written is not recognised", object)
			}
			if missing, surplus := router.CompareManaged(managed[:1]); missing || !surplus {
				t.Errorf("%T: with one route less, missing is %v and surplus %v", object, missing, surplus)
			}
			released := must(must(jsonpatch.DecodePatch(istio.Release(object, config(istio.VirtualService{}).Owner)[0].Body)).Apply(after))
			golden.Check(t, "testdata/released.yaml", must(yaml.JSONToYAML(released)))
		}
	}
}

func TestNarrowingAPath(t *testing.T) {
	for _, c := range []struct {
		have string
		add  traffic.StringMatch
		want string // the copy's test, "" for no copy, or "conflict"
	}{
		{`{prefix: /api}`, traffic.StringMatch{Exact: "/api/a"}, `{"exact":"/api/a"}`},
		{`{prefix: /api/a}`, traffic.StringMatch{Prefix: "/api"}, `{"prefix":"/api/a"}`},
		{`{prefix: /}`, traffic.StringMatch{Regex: "/a.*"}, `{"regex":"/a.*"}`},
		{`{regex: "/a+"}`, traffic.StringMatch{Exact: "/aa"}, `{"exact":"/aa"}`},
		{`{regex: "/a+"}`, traffic.StringMatch{Exact: "/aab"}, "no request"},
		{`{prefix: /api}`, traffic.StringMatch{Prefix: "/admin"}, "no request"},
		{`{prefix: /api}`, traffic.StringMatch{Regex: ".*/a"}, "conflict"},
	} {
		object := forms(t, document("prod", `{http: [{match: [{uri: `+c.have+`}], route: `+both+`}]}`))[0]
		router, routes := read(t, config(istio.VirtualService{Object: object})), []traffic.ManagedRoute{{Name: "shadow", Mirror: true, Matches: []traffic.Match{{Path: c.add}}}}
		got := ""
		if problems := router.Check(routes, "step"); problems != nil && strings.Contains(problems[0].Detail, "none of the requests") {
			got = "no request"
		} else if problems != nil {
			got = "conflict"
		}
		for _, write := range router.Write(traffic.Split{Weights: make([][]int64, 1), SetManaged: true, Managed: routes}) {
			_, got, _ = strings.Cut(string(write.Body), `/match/0/uri","value":`)
			got, _, _ = strings.Cut(got, "},{")
		}
		if got != c.want {
			t.Errorf("%s and %+v: got %s, want %s", c.have, c.add, got, c.want)
		}
	}
}

func TestProblems(t *testing.T) {
	var report strings.Builder
	for _, c := range []struct {
		spec string
		pick istio.VirtualService
	}{
		{`{http: [{name: primary, route: ` + both + `}, {name: admin}]}`, istio.VirtualService{Routes: []string{"primary", "primry"}}},
		{`{http: [{name: a, route: [{destination: {host: stable}}]}]}`, istio.VirtualService{Routes: []string{"a"}}},
		{`{http: [{name: a, delegate: {name: inner}}]}`, istio.VirtualService{Routes: []string{"a"}}},
		{`{http: [{name: testers, route: ` + both + `}]}`, istio.VirtualService{Routes: []string{"testers"}}},
		{`{http: [{route: [{destination: {host: stable}}, {destination: {host: canary}}, {destination: {host: canary}}]}]}`, istio.VirtualService{}},
		{`{http: [{route: ` + both + `}, {route: ` + both + `}]}`, istio.VirtualService{}},
		{`{http: [{route: [{destination: {host: other}}]}]}`, istio.VirtualService{}},
		{`{tcp: [{match: [{port: 1}], route: ` + both + `}]}`, istio.VirtualService{TCP: []istio.Port{{Number: 2}}}},
		{`{http: [` + strings.Repeat("{},", 4001) + `]}`, istio.VirtualService{}},
	} {
		c.pick.Object = forms(t, document("prod", c.spec))[0]
		router, problems := istio.Read(config(c.pick))
		if !router.Routing().Partial || len(problems) != 1 {
			t.Fatalf("%s: got a whole router, or the problems %v", c.spec, problems)
		}
		fmt.Fprintln(&report, problems[0])
	}
	golden.Check(t, "testdata/problems.txt", []byte(report.String()))
}
