package nginx_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/nginx"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	prefix     = "nginx.ingress.kubernetes.io/"
	byName     = "{stableIngress: shop}"
	controlled = "ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web, uid: web-uid, controller: true}]"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T any](text string) *T {
	value := new(T)
	return must(value, yaml.Unmarshal([]byte(text), value))
}

func ingress(name, metadata, service string) *networkingv1.Ingress {
	return decode[networkingv1.Ingress](fmt.Sprintf(`{metadata: {namespace: prod, name: %s, resourceVersion: "1", %s},
		spec: {rules: [{http: {paths: [{path: /, backend: {service: %s}}]}}]}}`, name, metadata, service))
}

func users() *networkingv1.Ingress { return ingress("shop", "", "{name: stable, port: {number: 80}}") }

func ours(metadata string) *networkingv1.Ingress {
	return ingress("web-shop-canary", metadata, "{name: canary, port: {number: 80}}")
}

// read goes as far as planning would, and returns the problems that stop it.
func read(config string, wanted []traffic.ManagedRoute, objects ...metav1.Object) (router.Routes, []traffic.Problem) {
	held := &store.Store{}
	must(held, held.Add(append(objects,
		decode[v1alpha1.Rollout]("metadata: {namespace: prod, name: web, uid: web-uid}"),
		decode[corev1.Service]("{metadata: {namespace: prod, name: canary}, spec: {ports: [{port: 80}]}}"))...))
	spec := router.Spec{
		Owner:  patch.Ref{APIVersion: v1alpha1.APIVersion, Kind: "Rollout", Namespace: "prod", Name: "web"},
		Config: json.RawMessage(must(yaml.YAMLToJSON([]byte(config)))),
	}
	if _, problems := (nginx.Provider{}).Configure(spec, held); problems != nil {
		return nil, problems
	}
	routes, problems := nginx.Provider{}.Read(spec, router.Lanes{Stable: traffic.LaneID{Service: "stable"}, Canary: traffic.LaneID{Service: "canary"}}, held)
	if problems == nil {
		problems = routes.CheckUpdate(router.Update{Openings: []router.Opening{{Routes: wanted, Field: "step"}}}, held)
	}
	return routes, problems
}

// written returns a canary Ingress, which may be nil, after one split.
func written(t *testing.T, config string, before *networkingv1.Ingress, split traffic.Split) *networkingv1.Ingress {
	t.Helper()
	objects := []metav1.Object{users()}
	if before != nil {
		objects = append(objects, before)
	}
	routes, problems := read(config, split.Managed, objects...)
	if problems != nil {
		t.Fatal(problems)
	}
	split.Weights = append(split.Weights, nil, nil)
	data := routes.Write(split)[0].Body
	if before != nil {
		data = must(must(jsonpatch.DecodePatch(data)).Apply(must(json.Marshal(before))))
	}
	after := decode[networkingv1.Ingress](string(data))
	if routes, _ = read(config, nil, users(), after); routes.Routing().NeedsUpkeep && !split.Retreat {
		t.Errorf("what was written is not as wanted: %s", data)
	}
	return after
}

func TestMistakesAreNamed(t *testing.T) {
	type objects = []metav1.Object
	long := strings.Repeat("a", 250)
	for _, test := range []struct {
		want, config string
		objects      objects
		wanted       string
	}{
		{want: "or neither", config: "{}"},
		{want: "has an empty name", config: `{stableIngresses: [""]}`},
		{want: "cannot start an annotation", config: "{stableIngress: shop, annotationPrefix: a/b}"},
		{want: "is not a valid key", config: "{stableIngress: shop, additionalIngressAnnotations: {example.com/a: b}}"},
		{want: ".stableIngresses[1]: Ingress prod/gone does not exist", config: "{stableIngresses: [shop, gone, shop]}"},
		{want: `has no path to Service "stable"`, objects: objects{ingress("shop", "", "{name: other}")}},
		{want: "is itself a canary Ingress", objects: objects{ingress("shop", "annotations: {"+prefix+`canary: "true"}`, "{name: stable}")}},
		{want: "this Rollout does not control it", objects: objects{users(), ours("")}},
		{want: `port "http", which Service "canary" lacks`, objects: objects{ingress("shop", "", "{name: stable, port: {name: http}}")}},
		{want: "would share the canary Ingress", config: "{stableIngresses: [" + long + "1, " + long + "2]}", objects: objects{ingress(long+"1", "", "{name: stable}")}},
		{want: `tests both "a" and "b"`, wanted: "[{name: testers, matches: [{headers: {a: {exact: x}}}, {headers: {b: {exact: x}}}]}]"},
		{want: "would both be open", wanted: "[{name: a, matches: [{headers: {a: {exact: x}}}]}, {name: b}]"},
		{want: `the header ":path"`, wanted: `[{name: a, matches: [{headers: {":path": {exact: x}}}]}]`},
		{want: `drop the header value "a@b"`, wanted: `[{name: a, matches: [{headers: {a: {exact: a@b}}}]}]`},
		{want: `drop the header pattern "^(?:a b.*)$"`, wanted: `[{name: a, matches: [{headers: {a: {prefix: a b}}}]}]`},
		{want: `drop the header pattern`, wanted: `[{name: a, matches: [{headers: {a: {regex: 'a{1,2}'}}}]}]`},
		{want: `drop the header value "a,b"`, config: "{stableIngress: shop, additionalIngressAnnotations: {canary-by-header: a, canary-by-header-value: 'a,b'}}"},
		{want: `"trial" sends to Service "canary" too`, objects: objects{users(), ingress("trial", "", "{name: canary, port: {number: 80}}")}},
		{want: `"trial" sends to Service "canary" too`, objects: objects{users(), decode[networkingv1.Ingress](
			"{metadata: {namespace: prod, name: trial}, spec: {defaultBackend: {service: {name: canary, port: {number: 80}}}}}")}},
		{want: `"beta" is another canary`, objects: objects{users(), ingress("beta", "annotations: {"+prefix+`canary: "true"}`, "{name: beta}")}},
		{want: `already test the header "own"`, config: "{stableIngress: shop, additionalIngressAnnotations: {canary-by-header: own}}", wanted: "[{name: a}]"},
	} {
		if test.config == "" {
			test.config = byName
		}
		if test.objects == nil {
			test.objects = objects{users()}
		}
		wanted := *decode[[]traffic.ManagedRoute](test.wanted)
		routes, problems := read(test.config, wanted, test.objects...)
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), test.want) {
			t.Errorf("got %v, want one problem with %q", problems, test.want)
		}
		if wanted != nil {
			if missing, _ := routes.CompareManaged(wanted); missing {
				t.Errorf("%s: the route would be written all the same", test.want)
			}
		}
	}
}

func TestAnotherBackendIsNoConflict(t *testing.T) {
	own, otherClass := users(), ingress("trial", "", "{name: canary, port: {number: 80}}")
	own.Spec.IngressClassName, otherClass.Spec.IngressClassName = new("public"), new("office")
	if _, problems := read(byName, nil, own, otherClass, ingress("metrics", "", "{name: canary, port: {number: 9090}}")); problems != nil {
		t.Error(problems)
	}
}

func TestATotalBelow100IsScaledUp(t *testing.T) {
	got := written(t, byName, nil, traffic.Split{Weights: [][]int64{{2, 1}}}).Annotations
	if got[prefix+"canary-weight"] != "34" || got[prefix+"canary-weight-total"] != "102" {
		t.Errorf("a third is written as %v", got)
	}
}

func TestTakingOverFromUpstream(t *testing.T) {
	theirs := ours(controlled + `, annotations: {example.com/team: a, ` +
		prefix + `canary: "true", ` + prefix + `canary-weight: "30", ` + prefix + `canary-by-header: removed-from-the-spec}`)
	theirs.Spec.IngressClassName = new("default-class")
	theirs.Spec.Rules = append(theirs.Spec.Rules, ingress("other", "", "{name: pay}").Spec.Rules...)
	got, want := written(t, byName, theirs, traffic.Split{}), ours(controlled)
	want.Spec.IngressClassName, want.Annotations = theirs.Spec.IngressClassName, map[string]string{
		"example.com/team": "a", prefix + "canary": "true", prefix + "canary-weight": "30", "trafficshift/annotations": prefix + "canary," + prefix + "canary-weight",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnOrphanOfOursIsAdopted(t *testing.T) {
	orphan := written(t, byName, nil, traffic.Split{})
	want := orphan.OwnerReferences
	orphan.OwnerReferences, orphan.ResourceVersion = nil, "1"
	if diff := cmp.Diff(want, written(t, byName, orphan, traffic.Split{}).OwnerReferences); diff != "" || len(want) != 1 {
		t.Errorf("want one owner, as before: %s", diff)
	}
}

func TestARetreatChangesOnlyTheTraffic(t *testing.T) {
	testers := *decode[[]traffic.ManagedRoute]("[{name: testers, matches: [{headers: {x-a: {exact: b}}}, {headers: {x-a: {prefix: c.}}}]}]")
	before := written(t, byName, nil, traffic.Split{Weights: [][]int64{{75, 25}}, SetManaged: true, Managed: testers})
	if got := before.Annotations[prefix+"canary-by-header-pattern"]; got != `^(?:b|c\..*)$` {
		t.Errorf("the pattern is %q", got)
	}
	after := written(t, "{stableIngress: shop, canaryIngressAnnotations: {a: b}}", before, traffic.Split{Weights: [][]int64{{100, 0}}, SetManaged: true, Retreat: true})
	delete(after.Annotations, "trafficshift/annotations")
	if diff := cmp.Diff(map[string]string{prefix + "canary": "true", prefix + "canary-weight": "0"}, after.Annotations); diff != "" {
		t.Error(diff)
	}
}
