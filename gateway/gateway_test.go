package gateway_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/gateway"
	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	lanes  = "backendRefs: [{name: stable, port: 80, weight: 75}, {name: canary, port: 80, weight: 25}]"
	plain  = "{" + lanes + "}"
	byName = "{httpRoute: web}"
)

var owner = patch.Ref{APIVersion: "argoproj.io/v1alpha1", Kind: "Rollout", Namespace: "prod", Name: "web"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	must(u, u.UnmarshalJSON(must(yaml.YAMLToJSON([]byte(text)))))
	return u
}

func route(kind, name string, rules ...string) *unstructured.Unstructured {
	return parse(fmt.Sprintf(`{apiVersion: gateway.networking.k8s.io/v1, kind: %s, metadata: {namespace: prod, name: %s, resourceVersion: "1"},
		spec: {parentRefs: [{name: edge}], rules: [%s]}}`, kind, name, strings.Join(rules, ", ")))
}

func http(rules ...string) *unstructured.Unstructured { return route("HTTPRoute", "web", rules...) }

// read goes as far as planning would, and returns the problems that stop it.
func read(config string, wanted []traffic.ManagedRoute, objects ...metav1.Object) (router.Routes, []traffic.Problem) {
	return readBy(router.Identifier{}, config, wanted, objects...)
}

func readBy(stickyBy router.Identifier, config string, wanted []traffic.ManagedRoute, objects ...metav1.Object) (router.Routes, []traffic.Problem) {
	held := &store.Store{}
	for _, name := range []string{"stable", "canary"} {
		objects = append(objects, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: name}, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}}})
	}
	steps := []v1alpha1.Step{{SetMirrorRoute: &v1alpha1.SetMirrorRoute{Name: "shadow"}}}
	must(held, held.Add(append(objects, &v1alpha1.Rollout{
		ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "web"}, Spec: v1alpha1.RolloutSpec{Strategy: v1alpha1.Strategy{Canary: &v1alpha1.CanaryStrategy{Steps: steps}}},
	})...))
	spec := router.Spec{Owner: owner, Config: json.RawMessage(must(yaml.YAMLToJSON([]byte(config)))), ManagedRoutes: []string{"testers", "shadow"}, StickyBy: stickyBy}
	if _, problems := (gateway.Provider{}).Configure(spec, held); problems != nil {
		return nil, problems
	}
	routes, problems := gateway.Provider{}.Read(spec, router.Lanes{Stable: traffic.LaneID{Service: "stable"}, Canary: traffic.LaneID{Service: "canary"}}, held)
	if problems == nil {
		problems = routes.CheckUpdate(router.Update{Openings: []router.Opening{{Routes: wanted, Field: "step"}}, Experiments: []router.Experiment{{Arms: 2}}}, held)
	}
	return routes, problems
}

func apply(object *unstructured.Unstructured, w patch.Write) (*unstructured.Unstructured, error) {
	data, err := must(jsonpatch.DecodePatch(w.Body)).Apply(must(object.MarshalJSON()))
	if err != nil {
		return nil, err
	}
	return parse(string(data)), nil
}

// open returns a route once it has the wanted managed routes.
func open(t *testing.T, config string, object *unstructured.Unstructured, wanted ...traffic.ManagedRoute) *unstructured.Unstructured {
	t.Helper()
	routes, problems := read(config, wanted, object)
	if problems != nil {
		t.Fatal(problems)
	}
	for _, w := range routes.Write(traffic.Split{Weights: make([][]int64, len(routes.Routing().Routes)), SetManaged: true, Managed: wanted}) {
		object = must(apply(object, w))
	}
	if missing, surplus := first(read(config, wanted, object)).CompareManaged(wanted); missing || surplus {
		t.Errorf("what was written is not as wanted: missing %t, surplus %t", missing, surplus)
	}
	return object
}

func first(routes router.Routes, _ []traffic.Problem) router.Routes { return routes }

func rulesOf(object *unstructured.Unstructured) []any {
	return object.Object["spec"].(map[string]any)["rules"].([]any)
}

func header(tests ...string) traffic.ManagedRoute {
	route := traffic.ManagedRoute{Name: "testers"}
	for _, test := range tests {
		name, value, _ := strings.Cut(test, ":")
		match := traffic.StringMatch{}
		must(0, yaml.Unmarshal([]byte(value), &match))
		route.Matches = append(route.Matches, traffic.Match{Headers: map[string]traffic.StringMatch{name: match}})
	}
	return route
}

func mirror(matches string) traffic.ManagedRoute {
	route := traffic.ManagedRoute{Name: "shadow", Mirror: true, Percent: 40}
	must(0, yaml.Unmarshal([]byte(matches), &route.Matches))
	return route
}

func TestMistakesAreNamed(t *testing.T) {
	tester := header("x-tester: {exact: a}")
	elsewhere := parse(`{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {namespace: team, name: other},
		spec: {parentRefs: [{name: edge, namespace: prod}], rules: [{matches: [{queryParams: [{name: a, value: b}]}]}]}}`)
	var nine []string
	for i := range 9 {
		nine = append(nine, fmt.Sprintf("{matches: [{path: {value: /%d}}], %s}", i, lanes))
	}
	type objects = []metav1.Object
	for _, test := range []struct {
		want, config string
		objects      objects
		wanted       traffic.ManagedRoute
	}{
		{want: "names no route", config: "{}"},
		{want: ".httpRoutes: found", config: "{httpRoutes: web}"},
		{want: ".httpRoutes[0].name: is empty", config: "{httpRoutes: [{}]}"},
		{want: ".grpcRouteSelector:", config: "{grpcRouteSelector: {matchExpressions: [{key: a, operator: Near}]}}"},
		{want: `.inProgressLabelValue: "a b" cannot be in a label`, config: "{httpRoute: web, inProgressLabelValue: a b}"},
		{want: "selects no route", config: "{httpRouteSelector: {matchLabels: {a: b}}}", objects: objects{http(plain)}},
		{want: "HTTPRoute edge/web does not exist", config: "{HTTPROUTE: web, namespace: edge}", objects: objects{http(plain)}},
		{want: "has no rule with both", objects: objects{http("{backendRefs: [{name: stable, port: 80}]}")}},
		{want: "has no rule with both", objects: objects{http("{backendRefs: [{name: stable, port: 80}, {name: canary, port: 80, namespace: other}]}")}},
		{want: "has no rule with both", objects: objects{http("{backendRefs: [{name: stable, port: 80}, {name: canary, group: a.b, kind: Bucket}]}")}},
		{want: `has Service "canary" twice`, objects: objects{http("{backendRefs: [{name: stable}, {name: canary}, {name: canary}]}")}},
		{want: "both as steered and as a managed route", objects: objects{http("{name: testers, " + lanes + "}")}},
		{want: `port 8080 of Service "canary", which has no such port`, objects: objects{http("{backendRefs: [{name: stable, port: 80}, {name: canary, port: 8080}]}")}},
		{want: `no route can have "testers"`, config: "{httpRoutes: [{name: web}]}", wanted: tester},
		{want: `no route can have "shadow"`, config: "{tcpRoute: web}", objects: objects{route("TCPRoute", "web", plain)}, wanted: mirror("[{}]")},
		{want: `"Testers" cannot name a rule`, wanted: traffic.ManagedRoute{Name: "Testers"}},
		{want: "would have 18 rules", objects: objects{http(nine...)}, wanted: tester},
		{want: "would have 17 backends", objects: objects{http(strings.Replace(plain, "[", "["+strings.Repeat("{name: other}, ", 13), 1))}},
		{want: "would outrank spec.rules[0] of HTTPRoute team/other", wanted: mirror("[{method: {exact: GET}}]"), objects: objects{http(plain), elsewhere}},
		{want: `the header ":method"`, wanted: traffic.ManagedRoute{Name: "testers", Matches: []traffic.Match{{Headers: map[string]traffic.StringMatch{":method": {Exact: "GET"}}}}}},
		{want: `the value "Zoë" of header "x-a"`, wanted: header("x-a: {exact: Zoë}")},
		{want: `the value "a  b"`, wanted: header("x-a: {exact: 'a  b'}")},
		{want: `the value " a"`, wanted: header("x-a: {exact: ' a'}")},
		{want: "no steered rule has any of them", objects: objects{http("{matches: [{path: {value: /a}}], " + lanes + "}")}, wanted: mirror("[{path: {prefix: /b}}]")},
		{want: "spec.rules[1] of HTTPRoute prod/web takes them", objects: objects{http(plain, "{matches: [{path: {value: /pay}}]}")}, wanted: mirror("[{path: {prefix: /pay/cards}}]")},
		{want: "no request reaches it", objects: objects{http("{matches: [{path: {value: /}}]}", plain)}},
		{want: `the method "get"`, wanted: mirror("[{method: {exact: get}}]")},
		{want: `the path "api"`, wanted: mirror("[{path: {prefix: api}}]")},
		{want: `the path "/a//b"`, wanted: mirror("[{path: {exact: /a//b}}]")},
		{want: "has no fixed rank", wanted: mirror("[{path: {regex: /a.*}}]")},
		{
			want: "a match cannot require both", wanted: header("X-Tester: {prefix: a}"),
			objects: objects{http("{matches: [{headers: [{name: x-tester, type: RegularExpression, value: .*b}]}], " + lanes + "}")},
		},
		{
			want: "would outrank spec.rules[0] of HTTPRoute prod/other", wanted: mirror("[{method: {exact: GET}}]"),
			objects: objects{http(plain), route("HTTPRoute", "other", "{matches: [{headers: [{name: x-team, value: b}]}], backendRefs: [{name: theirs, port: 80}]}")},
		},
	} {
		var wanted []traffic.ManagedRoute
		if test.wanted.Name != "" {
			wanted = append(wanted, test.wanted)
		}
		if test.config == "" {
			test.config = byName
		}
		if test.objects == nil {
			test.objects = objects{http(plain)}
		}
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

func TestCopies(t *testing.T) {
	const (
		root     = "path: {type: PathPrefix, value: /}"
		toCanary = "backendRefs: [{name: canary, port: 80, weight: 1}]"
		copying  = `{type: RequestMirror, requestMirror: {backendRef: {group: "", kind: Service, name: canary, port: 80}, percent: 40}}`
		mirrored = "filters: [" + copying + "], " + lanes
	)
	rewrite := func(path string) string { return "{type: URLRewrite, urlRewrite: {path: " + path + "}}" }
	withHeader := func(test string) string { return "{matches: [{headers: [{name: x-a, " + test + "}]}], " + lanes + "}" }
	rewriting := "{matches: [{path: {value: /api/}}], filters: [" + rewrite("{type: ReplacePrefixMatch, replacePrefixMatch: /}") + "], " + lanes + "}"
	for name, test := range map[string]struct {
		kind, rule string
		wanted     traffic.ManagedRoute
		want       []string
	}{
		"every header is needed, and a prefix is quoted": {"HTTPRoute", plain, header("x-a: {exact: b}", "x-c: {prefix: d.}"), []string{plain,
			`{name: testers, matches: [{` + root + `, headers: [{type: Exact, name: x-a, value: b}, {type: RegularExpression, name: x-c, value: '^d\..*$'}]}], ` + toCanary + `}`,
		}},
		"a header is tested once, and the copy then goes first": {"HTTPRoute", withHeader("type: RegularExpression, value: b+"), header("X-A: {exact: bb}"), []string{
			"{name: testers, matches: [{" + root + ", headers: [{type: Exact, name: x-a, value: bb}]}], " + toCanary + "}", withHeader("type: RegularExpression, value: b+"),
		}},
		"a match that the step contradicts is skipped": {"HTTPRoute", withHeader("value: b") + ", " + plain, header("x-a: {exact: c}"), []string{
			withHeader("value: b"), plain, "{name: testers, matches: [{" + root + ", headers: [{type: Exact, name: x-a, value: c}]}], " + toCanary + "}",
		}},
		"an expression must match all of a value": {"HTTPRoute", plain, header("x-a: {regex: '^a|b$'}", "x-b: {regex: '^a+$'}", `x-c: {regex: 'a\$'}`), []string{plain,
			`{name: testers, matches: [{` + root + `, headers: [{type: RegularExpression, name: x-a, value: '^(?:^a|b$)$'},
				{type: RegularExpression, name: x-b, value: '^a+$'}, {type: RegularExpression, name: x-c, value: '^a\$$'}]}], ` + toCanary + `}`,
		}},
		"the rule's own expression is no conflict": {"HTTPRoute", withHeader("type: RegularExpression, value: b+"), header("x-a: {regex: b+}"), []string{
			"{name: testers, matches: [{" + root + ", headers: [{type: RegularExpression, name: x-a, value: ^b+$}]}], " + toCanary + "}", withHeader("type: RegularExpression, value: b+"),
		}},
		"a session's header is kept": {"HTTPRoute", "{sessionPersistence: {sessionName: s, type: Header}, " + lanes + "}", mirror("[{method: {exact: GET}}]"), []string{
			"{sessionPersistence: {sessionName: s, type: Header}, " + lanes + "}",
			"{name: shadow, sessionPersistence: {sessionName: s, type: Header}, matches: [{" + root + ", method: GET}], " + mirrored + "}",
		}},
		"a session's name is not shared": {"HTTPRoute", "{sessionPersistence: {sessionName: s, type: Cookie}, " + lanes + "}", mirror("[{method: {prefix: PO}}]"), []string{
			"{sessionPersistence: {sessionName: s, type: Cookie}, " + lanes + "}", "{name: shadow, sessionPersistence: {type: Cookie}, matches: [{" + root + ", method: POST}], " + mirrored + "}",
		}},
		"so is one whose requests are another rule's": {"HTTPRoute", plain + ", {matches: [{path: {value: /pay}}]}", mirror("[{path: {prefix: /pay/cards}}, {path: {prefix: /a}}]"), []string{
			plain, "{matches: [{path: {value: /pay}}]}", "{name: shadow, matches: [{path: {type: PathPrefix, value: /a}}], " + mirrored + "}",
		}},
		"a mirror of everything goes first": {"HTTPRoute", plain, mirror("[{path: {prefix: /}}]"), []string{"{name: shadow, matches: [{" + root + "}], " + mirrored + "}", plain}},
		"a rewritten prefix moves with the match": {"HTTPRoute", rewriting, mirror("[{path: {prefix: /api/orders}}, {path: {exact: /api/cart}}, {path: {prefix: /apiary}}]"), []string{
			rewriting,
			"{name: shadow, matches: [{path: {type: PathPrefix, value: /api/orders}}], filters: [" + rewrite("{type: ReplacePrefixMatch, replacePrefixMatch: /orders}") + ", " + copying + "], " + lanes + "}",
			"{name: shadow-1, matches: [{path: {type: Exact, value: /api/cart}}], filters: [" + rewrite("{type: ReplaceFullPath, replaceFullPath: /cart}") + ", " + copying + "], " + lanes + "}",
		}},
		"a gRPC call is a path": {"GRPCRoute", plain, mirror("[{path: {prefix: /shop.Orders/}}, {path: {exact: /shop.Cart/Add}}, {method: {exact: GET}}, {path: {prefix: /a/b/c}}]"), []string{
			plain, "{name: shadow, matches: [{method: {type: Exact, service: shop.Orders}}, {method: {type: Exact, service: shop.Cart, method: Add}}], " + mirrored + "}",
		}},
		"a gRPC rule keeps its method": {"GRPCRoute", "{matches: [{method: {method: Get}}], " + lanes + "}", header("x-a: {exact: b}"), []string{
			"{matches: [{method: {method: Get}}], " + lanes + "}", "{name: testers, matches: [{method: {method: Get}, headers: [{type: Exact, name: x-a, value: b}]}], " + toCanary + "}",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			config, written := "{"+test.kind+": web}", route(test.kind, "web", test.rule)
			opened := open(t, config, written, test.wanted)
			if diff := cmp.Diff(rulesOf(http(test.want...)), rulesOf(opened)); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(rulesOf(written), rulesOf(open(t, config, opened))); diff != "" {
				t.Errorf("once closed: %s", diff)
			}
		})
	}
}

func TestOlderCRDs(t *testing.T) {
	wanted := []traffic.ManagedRoute{header("x-a: {exact: b}"), mirror("[{path: {prefix: /}}]")}
	opened := open(t, byName, http(plain), wanted...)
	check := func(pruned, wantProblem string) {
		t.Helper()
		routes, problems := read(byName, wanted, opened)
		if missing, surplus := routes.CompareManaged(wanted); missing || surplus || !strings.Contains(fmt.Sprint(problems), wantProblem) {
			t.Errorf("without %s: missing %t, surplus %t, problems %v", pruned, missing, surplus, problems)
		}
		if diff := cmp.Diff(rulesOf(http(plain)), rulesOf(open(t, byName, opened))); diff != "" {
			t.Errorf("without %s, once closed: %s", pruned, diff)
		}
	}
	for _, rule := range rulesOf(opened) {
		delete(rule.(map[string]any), "name")
	}
	check("names", "[]")
	unstructured.RemoveNestedField(rulesOf(opened)[0].(map[string]any)["filters"].([]any)[0].(map[string]any), "requestMirror", "percent")
	check("a percent", "install Gateway API 1.3")
}

func TestARetreatDependsOnlyOnItsBackends(t *testing.T) {
	written := route("TCPRoute", "web", plain)
	written.SetAPIVersion("gateway.networking.k8s.io/v1alpha2")
	w := first(read("{tcpRoute: web}", nil, written)).Write(traffic.Split{Weights: [][]int64{{90, 10}}, Retreat: true})[0]
	if w.Target.APIVersion != written.GetAPIVersion() || strings.Contains(string(w.Body), "resourceVersion") {
		t.Errorf("got %s %s, want the version that was read and no resourceVersion", w.Target.APIVersion, w.Body)
	}
	if _, err := apply(written, w); err != nil {
		t.Error(err)
	}
	if _, err := apply(route("TCPRoute", "web", strings.NewReplacer("stable", "canary", "canary", "stable").Replace(plain)), w); err == nil {
		t.Error("it applies after the backends have changed places")
	}
}

func TestRelease(t *testing.T) {
	opened := open(t, byName, http(plain), header("x-a: {exact: b}"))
	if diff := cmp.Diff([]patch.Ref{owner}, gateway.Provider{}.Owners(opened)); diff != "" || len(opened.GetLabels()) != 1 {
		t.Fatalf("the labels are %v: %s", opened.GetLabels(), diff)
	}
	released := must(apply(opened, gateway.Provider{}.Release("HTTPRoute", opened, owner)[0]))
	if diff := cmp.Diff(rulesOf(http(plain)), rulesOf(released)); diff != "" || len(released.GetLabels())+len(released.GetAnnotations()) > 0 {
		t.Errorf("the metadata is %v: %s", released.Object["metadata"], diff)
	}
}
