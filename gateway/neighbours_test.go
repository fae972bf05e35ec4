package gateway_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/gateway"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	api  = "apiVersion: gateway.networking.k8s.io/v1, "
	edge = "{" + api + `kind: Gateway, metadata: {namespace: prod, name: edge},
		spec: {gatewayClassName: public, listeners: [{name: plain, port: 80}, {name: secure, port: 443}]}}`
)

// ours returns the steered route, with more members of its metadata, its spec and itself.
func ours(metadata, spec, rest string) string {
	return "{" + api + "kind: HTTPRoute, metadata: {namespace: prod, name: web, " + metadata + "}, spec: {rules: [{name: main, " + lanes + "}], " + spec + "}, " + rest + "}"
}

func class(controller, features string) string {
	return "{" + api + "kind: GatewayClass, metadata: {name: public}, spec: {controllerName: " + controller + "}, status: {supportedFeatures: [" + features + "]}}"
}

func parseAll(texts []string) (objects []metav1.Object) {
	for _, text := range texts {
		objects = append(objects, parse(text))
	}
	return objects
}

// expect checks that a managed route is either refused and left out, or written.
func expect(t *testing.T, name, problem string, wanted traffic.ManagedRoute, objects ...string) {
	t.Helper()
	routes, problems := read(byName, []traffic.ManagedRoute{wanted}, parseAll(objects)...)
	written, _ := routes.CompareManaged([]traffic.ManagedRoute{wanted})
	if written != (problem == "") || written != (problems == nil) || !strings.Contains(fmt.Sprint(problems), problem) {
		t.Errorf("%s: written %t, with %v; want the problem %q", name, written, problems, problem)
	}
}

func TestOtherRoutesKeepTheirRequests(t *testing.T) {
	const (
		anywhere, secure, insecure = "parentRefs: [{name: edge}]", "parentRefs: [{name: edge, sectionName: secure}]", "parentRefs: [{name: edge, sectionName: plain}]"
		shop, wildcard             = ", hostnames: [shop.example]", ", hostnames: ['*.example']"
		outranks                   = "would outrank spec.rules[0] of HTTPRoute"
	)
	for name, test := range map[string]struct{ ours, theirs, problem string }{
		"another listener":              {secure + shop, insecure + shop, ""},
		"another port":                  {"parentRefs: [{name: edge, port: 443}]", "parentRefs: [{name: edge, port: 80}]", ""},
		"a listener of another port":    {"parentRefs: [{name: edge, port: 443}]", insecure, ""},
		"a listener of the same port":   {"parentRefs: [{name: edge, port: 80}]", insecure, outranks},
		"one of our listeners":          {anywhere + shop, insecure + shop, outranks},
		"all of our listeners":          {secure + shop, anywhere + shop, "takes them"},
		"one of our hosts":              {secure + ", hostnames: [shop.example, b.example]", secure + shop, outranks},
		"a host under our wildcard":     {secure + wildcard, secure + shop, outranks},
		"a wildcard under ours":         {secure + wildcard, secure + ", hostnames: ['*.a.example']", outranks},
		"a host where we name none":     {secure, secure + shop, outranks},
		"a host beside our wildcard":    {secure + wildcard, secure + ", hostnames: [example, shop.other]", ""},
		"a wildcard over our host":      {secure + shop, secure + wildcard, ""},
		"our wildcard, other listeners": {secure + wildcard, insecure + shop, ""},
	} {
		// By its name, theirs counts as the older.
		theirs := "{" + api + "kind: HTTPRoute, metadata: {namespace: a-team, name: other}, spec: {rules: [{}], " + strings.ReplaceAll(test.theirs, "edge", "edge, namespace: prod") + "}}"
		expect(t, name, test.problem, header("x-a: {exact: b}"), edge, ours("", test.ours, ""), theirs)
	}
}

func TestOnlyTraefikLetsAHeaderBeatAHostname(t *testing.T) {
	theirs := "{" + api + "kind: HTTPRoute, metadata: {namespace: prod, name: other}, spec: {rules: [{}], parentRefs: [{name: edge}], hostnames: [shop.example]}}"
	for controller, problem := range map[string]string{"traefik.io/gateway-controller": "would outrank", "gateway.envoyproxy.io/gatewayclass-controller": ""} {
		expect(t, controller, problem, header("x-a: {exact: b}"), edge, class(controller, ""), ours("", "parentRefs: [{name: edge}]", ""), theirs)
	}
}

func TestARuleIsShadowedOnlyIfItsRequestsGoElsewhere(t *testing.T) {
	const expression = "matches: [{path: {type: RegularExpression, value: /v.*}}], "
	for name, test := range map[string]struct {
		controller, rules string
		shadowed          bool
	}{
		"the same match":          {"a", "{}, {" + lanes + "}", true},
		"both are steered":        {"a", "{" + lanes + "}, {" + lanes + "}", false},
		"an expression":           {"a", "{}, {" + expression + lanes + "}", false},
		"an expression, on Istio": {"istio.io/gateway-controller", "{}, {" + expression + lanes + "}", true},
		"the same expression":     {"a", "{" + expression + "}, {" + expression + lanes + "}", true},
	} {
		route := "{" + api + "kind: HTTPRoute, metadata: {namespace: prod, name: web}, spec: {parentRefs: [{name: edge}], rules: [" + test.rules + "]}}"
		if _, problems := read(byName, nil, parseAll([]string{edge, class(test.controller, ""), route})...); (problems != nil) != test.shadowed {
			t.Errorf("%s: got %v", name, problems)
		}
	}
}

func TestMirrorsNeedAGatewayThatHasThem(t *testing.T) {
	const parent, mesh = "parentRefs: [{name: edge}]", "parentRefs: [{kind: Service, name: web}]"
	plain, able := ours("", parent, ""), class("a", "{name: HTTPRouteRequestMirror}")
	for name, test := range map[string]struct {
		problem string
		objects []string
	}{
		"listed":              {"", []string{plain, edge, able}},
		"listed by name only": {"", []string{plain, edge, class("a", "HTTPRouteRequestMirror")}},
		"not listed":          {"does not list", []string{plain, edge, class("a", "{name: HTTPRoute}")}},
		"no class":            {`GatewayClass "public" cannot be read`, []string{plain, edge}},
		"an unseen Gateway":   {"Gateway prod/edge cannot be read", []string{ours("", parent, "status: {parents: [{controllerName: a}]}")}},
		"a mesh":              {"has no GatewayClass", []string{ours("", mesh, "")}},
		"one parent of two":   {"has no GatewayClass", []string{ours("", "parentRefs: [{name: edge}, {kind: Service, name: web}]", ""), edge, able}},
		"the user's word":     {"", []string{ours(`annotations: {trafficshift/gateway-mirrors: "true"}`, mesh, "")}},
	} {
		expect(t, name, test.problem, mirror("[{method: {exact: GET}}]"), test.objects...)
	}
}

func TestACopyEscapesNoPolicy(t *testing.T) {
	const envoy, escapes = "apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy", `a copy of rule "main" would escape`
	for name, test := range map[string]struct{ kind, spec, metadata, problem string }{
		"the rule":        {envoy, "targetRefs: [{kind: HTTPRoute, name: web, sectionName: main}]", "", escapes},
		"a single target": {"apiVersion: kuadrant.io/v1, kind: AuthPolicy", "targetRef: {kind: HTTPRoute, name: web, sectionName: main}", "", escapes},
		"by a selector":   {envoy, "targetSelectors: [{kind: HTTPRoute, sectionName: main}]", "", escapes},
		"the whole route": {envoy, "targetRefs: [{kind: HTTPRoute, name: web}]", "", ""},
		"another rule":    {envoy, "targetRefs: [{kind: HTTPRoute, name: web, sectionName: admin}]", "", ""},
		"another route":   {envoy, "targetRefs: [{kind: HTTPRoute, name: shop, sectionName: main}]", "", ""},
		"the user's word": {envoy, "targetRefs: [{kind: HTTPRoute, name: web, sectionName: main}]", `annotations: {trafficshift/copy-named-rules: "true"}`, ""},
	} {
		policy := "{" + test.kind + ", metadata: {namespace: prod, name: login}, spec: {" + test.spec + "}}"
		expect(t, name, test.problem, header("x-a: {exact: b}"), ours(test.metadata, "", ""), policy)
	}
}

func TestArmsAreNotSentPlainText(t *testing.T) {
	policy := parse("{" + api + "kind: BackendTLSPolicy, metadata: {namespace: prod, name: tls}, spec: {targetRefs: [{kind: Service, name: stable}]}}")
	if _, problems := read(byName, nil, http(plain), policy); !strings.Contains(fmt.Sprint(problems), "BackendTLSPolicy prod/tls") {
		t.Errorf("got %v", problems)
	}
}

func TestLoadBalancersGetTimeToRegister(t *testing.T) {
	const parent = "parentRefs: [{name: edge}]"
	for name, test := range map[string]struct {
		objects   []string
		registers bool
		maxTotal  int64
	}{
		"AWS":            {[]string{ours("", parent, ""), edge, class("gateway.k8s.aws/alb", "")}, true, 999},
		"by the status":  {[]string{ours("", parent, "status: {parents: [{controllerName: gateway.k8s.aws/nlb}]}")}, true, 999},
		"Google":         {[]string{ours("", parent, ""), edge, class("networking.gke.io/gateway", "")}, true, 1_000_000},
		"a proxy in pod": {[]string{ours("", parent, ""), edge, class("traefik.io/gateway-controller", "")}, false, 1_000_000},
	} {
		objects, labels := parseAll(test.objects), map[string]string{"app": "web"}
		if routing := first(read(byName, nil, objects...)).Routing(); routing.TargetGroups != test.registers || routing.MaxTotal != test.maxTotal {
			t.Errorf("%s: target groups %t, with weights up to %d", name, routing.TargetGroups, routing.MaxTotal)
		}
		held := &store.Store{}
		must(held, held.Add(append(objects, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "stable"}, Spec: corev1.ServiceSpec{Selector: labels}})...))
		if got := (gateway.Provider{}).Registers("prod", labels, held); got != test.registers {
			t.Errorf("%s: registers %t without a router", name, got)
		}
	}
}
