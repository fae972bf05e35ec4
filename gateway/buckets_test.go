package gateway_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/gateway"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

var byUser = router.Identifier{Header: "x-user"}

// outline returns a line for each rule: its name, the headers of each match, and its backends.
func outline(object *unstructured.Unstructured) (lines []string) {
	for _, item := range rulesOf(object) {
		rule := jsontree.Object(item)
		line := jsontree.Text(rule["name"])
		for _, match := range jsontree.List(rule["matches"]) {
			var names []any
			for _, header := range jsontree.List(jsontree.Object(match)["headers"]) {
				names = append(names, jsontree.Object(header)["name"])
			}
			line += fmt.Sprint(" ", names)
		}
		for _, backend := range jsontree.List(rule["backendRefs"]) {
			line += fmt.Sprintf(" %s=%d", jsontree.Object(backend)["name"], jsontree.Object(backend)["weight"])
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// shifted returns a route once a split has given its first rule some weights, in one write.
func shifted(t *testing.T, object *unstructured.Unstructured, split traffic.Split, weights ...int64) *unstructured.Unstructured {
	t.Helper()
	routes, problems := readBy(byUser, byName, split.Managed, object)
	split.Weights = make([][]int64, len(routes.Routing().Routes))
	split.Weights[slices.IndexFunc(routes.Routing().Routes, func(r traffic.Route) bool { return r.Kind == traffic.Steered })] = weights
	writes := routes.Write(split)
	if problems != nil || len(writes) != 1 {
		t.Fatalf("%d writes, and the problems %v", len(writes), problems)
	}
	object = must(apply(object, writes[0]))
	routes = first(readBy(byUser, byName, split.Managed, object))
	if missing, surplus := routes.CompareManaged(split.Managed); missing || surplus || routes.Routing().NeedsUpkeep {
		t.Errorf("what was written is not recognised: %q", outline(object))
	}
	return object
}

func TestBuckets(t *testing.T) {
	const tester = "{matches: [{headers: [{name: x-a, value: b}]}], " + lanes + "}"
	for name, test := range map[string]struct {
		rules  []string
		wanted []traffic.ManagedRoute
		want   []string
	}{
		"another backend keeps its share": {[]string{strings.Replace(plain, "[", "[{name: legacy, weight: 30}, ", 1)}, nil, []string{
			"legacy=30 stable=60 canary=40", "web.prod.sticky [x-user] legacy=30 canary=100", "web.prod.sticky-1 [x-user] legacy=30 stable=100",
		}},
		"a header route wins the tie, and a mirror is divided too": {[]string{plain}, []traffic.ManagedRoute{mirror("[{method: {exact: GET}}]"), header("x-a: {exact: b}")}, []string{
			"stable=60 canary=40", "shadow [] stable=60 canary=40", "testers [x-a] [x-a] canary=1", "shadow-1 [x-user] canary=100", "shadow-2 [x-user] stable=100",
			"web.prod.sticky [x-user] canary=100", "web.prod.sticky-1 [x-user] stable=100",
		}},
		"a header route that adds no header is not outranked": {[]string{tester}, []traffic.ManagedRoute{header("x-a: {exact: b}")}, []string{
			"testers [x-a] canary=1", "[x-a] stable=60 canary=40", "testers-1 [x-a x-user] canary=1",
			"web.prod.sticky [x-a x-user] canary=100", "web.prod.sticky-1 [x-a x-user] stable=100",
		}},
		"a rule with one lane's weight keeps its users": {[]string{plain, "{matches: [{queryParams: [{name: a, value: b}]}], " + strings.Replace(lanes, "25", "0", 1) + "}"}, nil, []string{
			"stable=60 canary=40", "[] stable=75 canary=0",
			"web.prod.sticky [x-user] canary=100", "web.prod.sticky-1 [x-user] stable=100", "web.prod.sticky-2 [x-user] stable=75",
		}},
		"a rule for one user gets that user's bucket": {[]string{"{matches: [{headers: [{name: X-User, value: u99}]}], " + lanes + "}"}, nil, []string{
			"web.prod.sticky [X-User] stable=100", "[X-User] stable=60 canary=40",
		}},
	} {
		got := shifted(t, http(test.rules...), traffic.Split{SetManaged: test.wanted != nil, Managed: test.wanted}, 60, 40)
		if diff := cmp.Diff(test.want, outline(got)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestBucketsGoWithTheWeightEvenWithoutNames(t *testing.T) {
	object := shifted(t, http(plain), traffic.Split{}, 60, 40)
	for _, rule := range rulesOf(object) {
		delete(jsontree.Object(rule), "name")
	}
	if routing := first(readBy(byUser, byName, nil, object)).Routing(); len(routing.Routes) != 1 || routing.NeedsUpkeep {
		t.Errorf("the rule sees %+v, and not one route", routing)
	}
	if diff := cmp.Diff([]string{"stable=100 canary=0"}, outline(shifted(t, object, traffic.Split{Retreat: true}, 100, 0))); diff != "" {
		t.Errorf("a retreat leaves (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]string{"stable=60 canary=40"}, outline(must(apply(object, gateway.Provider{}.Release("HTTPRoute", object, owner)[0])))); diff != "" {
		t.Errorf("a release leaves (-want +got):\n%s", diff)
	}
}

func TestRoutesThatCannotHaveBuckets(t *testing.T) {
	paths := func(n int) (rules []string) {
		for i := range n {
			rules = append(rules, fmt.Sprintf("{matches: [{path: {value: /p%d}}], %s}", i, lanes))
		}
		return rules
	}
	type objects = []metav1.Object
	for want, test := range map[string]struct {
		config  string
		objects objects
	}{
		// The update has two arms.
		"would have 30 rules":          {byName, objects{http(paths(6)...)}},
		"test the same path or header": {byName, objects{http("{matches: [{headers: [{type: RegularExpression, name: X-User, value: u.*}]}], " + lanes + "}")}},
		"would outrank spec.rules[0]":  {byName, objects{http(plain), route("HTTPRoute", "other", "{matches: [{queryParams: [{name: a, value: b}]}]}")}},
		"an AWS load balancer":         {byName, objects{http(plain), parse(edge), parse(class("gateway.k8s.aws/alb", ""))}},
		"no route can test a header":   {"{tcpRoute: web}", objects{route("TCPRoute", "web", plain)}},
	} {
		routes, problems := readBy(byUser, test.config, nil, test.objects...)
		if got := fmt.Sprint(problems); !strings.Contains(got, want) || !strings.Contains(got, "trafficshift/sticky-by") {
			t.Errorf("got %s, want %q", got, want)
		}
		// An abort can still lower the weight.
		split := traffic.Split{Weights: make([][]int64, len(routes.Routing().Routes)), Retreat: true}
		split.Weights[0] = []int64{90, 10}
		if rules := rulesOf(must(apply(test.objects[0].(*unstructured.Unstructured), routes.Write(split)[0]))); len(rules) > 16 {
			t.Errorf("%s: a retreat writes %d rules", want, len(rules))
		}
	}
}
