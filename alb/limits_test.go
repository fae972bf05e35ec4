package alb_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const prefix = "alb.ingress.kubernetes.io/"

// cluster is an Ingress, first, and the objects around it.
type cluster []metav1.Object

func (c cluster) Get(ref patch.Ref) metav1.Object {
	for _, object := range c.List(ref) {
		if object.GetName() == ref.Name {
			return object
		}
	}
	return nil
}

func (c cluster) List(ref patch.Ref) (found []metav1.Object) {
	for _, object := range c {
		if _, isService := object.(*corev1.Service); isService == (ref.Kind == "Service") {
			found = append(found, object)
		}
	}
	return found
}

func pairs(annotations []string) map[string]string {
	all := map[string]string{}
	for _, annotation := range annotations {
		key, value, _ := strings.Cut(annotation, ": ")
		if !strings.Contains(key, "/") {
			key = prefix + key
		}
		all[key] = value
	}
	return all
}

// edge returns an Ingress whose rules are "HOST,TYPE PATH BACKEND,...", separated by semicolons.
func edge(rules string, annotations ...string) *networkingv1.Ingress {
	object := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "edge", Annotations: pairs(annotations)}}
	for text := range strings.SplitSeq(rules, ";") {
		parts := strings.Split(text, ",")
		rule := networkingv1.IngressRule{Host: parts[0]}
		rule.HTTP = &networkingv1.HTTPIngressRuleValue{}
		for _, path := range parts[1:] {
			words := strings.Split(strings.Replace(path, "Glob", "ImplementationSpecific", 1), " ")
			rule.HTTP.Paths = append(rule.HTTP.Paths, networkingv1.HTTPIngressPath{PathType: new(networkingv1.PathType(words[0])), Path: words[1], Backend: networkingv1.IngressBackend{
				Service: &networkingv1.IngressServiceBackend{Name: words[2], Port: networkingv1.ServiceBackendPort{Name: "use-annotation"}},
			}})
		}
		object.Spec.Rules = append(object.Spec.Rules, rule)
	}
	return object
}

func service(name string, annotations ...string) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: name, Annotations: pairs(annotations)},
		Spec:       corev1.ServiceSpec{Selector: map[string]string{"app": name, "hash": "1"}, Ports: []corev1.ServicePort{{Name: "http", Port: 80}}},
	}
}

func (c cluster) routes(t *testing.T, settings string) router.Routes {
	t.Helper()
	routing := &v1alpha1.ALBRouting{}
	if err := yaml.Unmarshal([]byte("{ingress: edge, servicePort: 80, rootService: web, "+settings+"}"), routing); err != nil {
		t.Fatal(err)
	}
	spec := router.Spec{Owner: patch.Ref{Kind: "Rollout", Namespace: "prod", Name: "web"}, Config: routing, ManagedRoutes: []string{"testers"}}
	routes, problems := alb.Provider{}.Read(spec, router.Lanes{Stable: traffic.LaneID{Service: "stable"}, Canary: traffic.LaneID{Service: "canary"}}, c)
	if problems != nil {
		t.Fatal(problems)
	}
	return routes
}

// expect checks an update. want is a part of its problem, or "" for none.
func (c cluster) expect(t *testing.T, settings string, update router.Update, want string) {
	t.Helper()
	update.Template = &corev1.PodTemplateSpec{}
	problems := c.routes(t, settings).CheckUpdate(update, c)
	if (want == "") != (problems == nil) || !strings.Contains(fmt.Sprint(problems), want) {
		t.Errorf("got %v, want %q", problems, want)
	}
}

// testers returns a header route that tests NAME=VALUE pairs.
func testers(tests string) []traffic.ManagedRoute {
	route := traffic.ManagedRoute{Name: "testers"}
	for test := range strings.FieldsSeq(tests) {
		name, value, _ := strings.Cut(test, "=")
		route.Matches = append(route.Matches, header(name, traffic.StringMatch{Exact: value}))
	}
	return []traffic.ManagedRoute{route}
}

func TestAHeaderRouteThatAWSWouldRefuseIsReportedAndNotWritten(t *testing.T) {
	const (
		query = `conditions.web: [{"field":"query-string","queryStringConfig":{"values":[{"key":"a","value":"*"},{"value":"b"}]}}]`
		paths = `conditions.web: [{"Field":"path-pattern","PathPatternConfig":{"RegexValues":["a.*.*.*.*.*.*.*"]}}]`
		ports = `listen-ports: [{"HTTP":80},{"HTTPS":443}]`
	)
	many := func(n int) string { return strings.Repeat(",Exact /a web", n) }
	neighbour := edge(many(99), "group.name: shared")
	neighbour.Namespace = "other"
	for _, c := range []struct {
		objects     cluster
		tests, want string
	}{
		{cluster{edge("h,Prefix /api web")}, "a=1 a=2", ""},
		{cluster{edge("h,Prefix /api web")}, "a=1 a=2 b=3", "6 condition values"},
		{cluster{edge("h,Prefix / web,Prefix /api other")}, "a=1 a=2 b=3", ""},
		{cluster{edge(",Exact /a web;h,Prefix /api/ web")}, "a=1 a=2 b=3", `"h/api/" with 6`},
		{cluster{edge(",Glob  web")}, "a=1 a=2 b=3 b=4 c=5", ""},
		{cluster{edge(",Glob  web")}, "a=1 A=2 a=3 A=4", "4 values in one http-header"},
		{cluster{edge(",Prefix / web", query)}, "a=1 b=2", ""},
		{cluster{edge(",Prefix / web", query)}, "a=1 b=2 c=3", "6 condition values"},
		{cluster{edge(",Prefix /api web", paths)}, "a=1 b=2", ""},
		{cluster{edge("*.h,Prefix / web", query)}, "a=*?*", ""},
		{cluster{edge("*.h,Prefix / web", query)}, "a=*?*?", "7 wildcards"},
		{cluster{edge(",Prefix / web")}, ":authority=a", "cannot test"},
		{cluster{edge(",Prefix / web")}, "@request.auth.claims.a=a", "cannot test"},
		{cluster{edge(",Prefix / web")}, "a=" + strings.Repeat("a", 129), "too long"},
		{cluster{edge(many(50))}, "a=1", ""},
		{cluster{edge(many(51))}, "a=1", "102 rules"},
		{cluster{edge(many(51), "trafficshift/alb-max-rules: 200")}, "a=1", ""},
		{cluster{edge(many(101))}, "a=1", ""},
		{cluster{edge(many(26), ports)}, "a=1", "104 rules"},
		{cluster{edge(many(26), ports, "ssl-redirect: 443")}, "a=1", ""},
		{cluster{edge(many(1), "group.name: shared"), neighbour}, "a=1", "101 rules"},
		{cluster{edge(many(1), "group.name: own"), neighbour}, "a=1", ""},
	} {
		routes := testers(c.tests)
		c.objects.expect(t, "", router.Update{Openings: []router.Opening{{Routes: routes}}}, c.want)
		if writes := c.objects.routes(t, "").Write(traffic.Split{Weights: make([][]int64, 1), SetManaged: true, Managed: routes}); (writes == nil) != (c.want != "") {
			t.Errorf("%s, with the problem %q, has %d writes", c.tests, c.want, len(writes))
		}
	}
}

func TestSteeredPathsThatTheLoadBalancerWouldNotUse(t *testing.T) {
	for _, c := range []struct {
		ingress *networkingv1.Ingress
		want    string
	}{
		{edge("h,Prefix / web", `conditions.web: [{"field":"host-header","hostHeaderConfig":{"values":["a","b","c"]}}]`), "4 values in one host-header"},
		{edge(",Prefix / web", `conditions.web: {`), "not a list of conditions"},
		{edge(",Glob /* other,Glob /api web"), "paths[0]: is a catch-all"},
		{edge(",Glob /api web,Prefix / other"), "paths[1]: is a catch-all"},
		{edge(",Prefix / other;h,Exact /api web"), "catch-all"},
		{edge(",Glob /api web,Glob /* other"), ""},
		{edge(",Prefix / other,Prefix /api web"), ""},
		{edge("a,Prefix / other;b,Prefix / web"), ""},
		{edge(",Glob /* other,Glob /a web,Exact /b web"), ""},
		{edge(",Glob /* other,Glob /* web", `actions.other: {"Type":"redirect"}`), ""},
		{edge(",Glob /* other,Glob /* web", `conditions.other: [{"field":"source-ip"}]`), ""},
	} {
		cluster{c.ingress}.expect(t, "", router.Update{}, c.want)
	}
}

func forward(groups, rest string) string {
	return `actions.web: {"type":"forward","forwardConfig":{"targetGroups":[` + groups + `]` + rest + `}}`
}

const stableGroup = `{"serviceName":"stable","servicePort":"http","weight":100}`

func TestAnActionHasRoomForEveryGroup(t *testing.T) {
	for _, c := range []struct {
		foreign, arms int
		want          string
	}{{3, 0, ""}, {4, 0, "6 target groups"}, {2, 1, ""}, {2, 2, "6 target groups"}} {
		objects := cluster{edge(",Prefix / web", forward(stableGroup+strings.Repeat(`,{"targetGroupName":"a","weight":0}`, c.foreign), ""))}
		objects.expect(t, "", router.Update{Experiments: []router.Experiment{{Arms: c.arms}}}, c.want)
		if most := objects.routes(t, "").Routing().Routes[0].MaxLanes; most != 5-c.foreign {
			t.Errorf("beside %d other groups, %d lanes may be named", c.foreign, most)
		}
	}
	heavy := forward(`{"serviceName":"stable","weight":900},{"serviceName":"canary","weight":100},{"targetGroupName":"a","weight":1}`, "")
	cluster{edge(",Prefix / web", heavy)}.expect(t, "", router.Update{}, "weight of 1000")
}

func TestTargetStickinessNeedsGroupStickiness(t *testing.T) {
	const (
		on, off = "target-group-attributes: a=b, stickiness.enabled=true", "target-group-attributes: a=b"
		byHand  = `,"targetGroupStickinessConfig":{"enabled":true,"durationSeconds":9}`
	)
	plain, sticky := forward(stableGroup+`,{"serviceName":"legacy","weight":0}`, ""), forward(stableGroup, byHand)
	overridden := cluster{edge(",Prefix / web", plain, on), service("stable", off), service("canary", off)}
	for _, c := range []struct {
		objects        cluster
		settings, want string
	}{
		{cluster{edge(",Prefix / web", plain, on)}, "", "Ingress prod/edge has stickiness"},
		{cluster{edge(",Prefix / web", plain, on)}, "stickinessConfig: {enabled: true, durationSeconds: 9}", ""},
		{cluster{edge(",Prefix / web", sticky, on)}, "", ""},
		{cluster{edge(",Prefix / web", sticky, on)}, "stickinessConfig: {enabled: false}", "stickiness"},
		{cluster{edge(",Prefix / web", plain, off), service("canary", on)}, "", "Service prod/canary has stickiness"},
		{cluster{edge(",Prefix / web", plain), service("legacy", on)}, "", "Service prod/legacy has stickiness"},
		{overridden, "", ""},
	} {
		c.objects.expect(t, c.settings, router.Update{}, c.want)
		if c.want != "" && c.objects.routes(t, c.settings).Routing().NeedsUpkeep {
			t.Errorf("with %s, group stickiness would be taken away", c.settings)
		}
	}
	overridden.expect(t, "", router.Update{Experiments: []router.Experiment{{Arms: 1, Bare: true}}}, "Ingress prod/edge has stickiness")
	if !(cluster{edge(",Prefix / web", sticky)}).routes(t, "").Routing().Routes[0].Sticky {
		t.Error("stickiness that was written by hand is not seen")
	}
}

func TestANewGroupSpellsThePortAsTheActionDoes(t *testing.T) {
	object := edge(",Prefix / web", forward(stableGroup, ""))
	writes := cluster{object, service("canary")}.routes(t, "").Write(traffic.Split{Weights: [][]int64{{100, 0}}, SetManaged: true, Managed: testers("a=1")})
	for _, action := range []string{"web", "testers"} {
		if got := apply(t, object, writes).Annotations[prefix+"actions."+action]; !strings.Contains(got, `"canary","ServicePort":"http"`) {
			t.Errorf("the action %s is %s", action, got)
		}
	}
}

func TestWhichPodsRegister(t *testing.T) {
	direct := func(class string) *networkingv1.Ingress {
		object := edge(",Prefix / stable")
		object.Spec.IngressClassName, object.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Port.Name = &class, "http"
		return object
	}
	balanced := func(class *string, hostname string, annotations ...string) cluster {
		object := service("stable", annotations...)
		object.Spec.Type, object.Spec.LoadBalancerClass = corev1.ServiceTypeLoadBalancer, class
		object.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{Hostname: hostname}}
		return cluster{object}
	}
	const neg = "cloud.google.com/neg"
	for name, c := range map[string]struct {
		objects cluster
		want    bool
	}{
		"by a path":             {cluster{direct("alb"), service("stable")}, true},
		"by an action":          {cluster{edge(",Prefix / web", forward(stableGroup, "")), service("stable")}, true},
		"by an NLB":             {cluster{service("stable", "service.beta.kubernetes.io/aws-load-balancer-type: nlb-ip")}, true},
		"by Auto Mode's class":  {balanced(new("eks.amazonaws.com/nlb"), ""), true},
		"by its settings":       {balanced(nil, "", "service.beta.kubernetes.io/aws-load-balancer-scheme: internal"), true},
		"by what it has built":  {balanced(nil, "k8s-prod-stable-1.elb.eu-west-1.amazonaws.com"), true},
		"another balancer":      {balanced(nil, "lb.example"), false},
		"by an endpoint group":  {cluster{service("stable", neg+`: {"exposed_ports": {"80": {}}}`)}, true},
		"by a group's status":   {cluster{service("stable", neg+"-status: {}")}, true},
		"by Google's Ingress":   {cluster{direct("gce-internal"), service("stable", neg+`: {"ingress": true}`)}, true},
		"GKE's default, unused": {cluster{service("stable", neg+`: {"ingress": true}`)}, false},
		"another proxy":         {cluster{direct("nginx"), service("stable")}, false},
		"another's pods":        {cluster{edge(",Prefix / web", forward(`{"serviceName":"legacy"}`, "")), service("legacy"), service("stable")}, false},
		"no load balancer":      {cluster{service("stable")}, false},
	} {
		if got := (alb.Provider{}).Registers("prod", map[string]string{"app": "stable"}, c.objects); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAServicesLoginIsNotLost(t *testing.T) {
	const lost, oidc = "ignores a Service's login settings", "auth-type: oidc"
	for name, c := range map[string]struct {
		ingress, stable, canary []string
		want                    string
	}{
		"on stable":          {stable: []string{oidc}, want: lost},
		"on the canary":      {canary: []string{oidc}, want: lost},
		"on the Ingress too": {ingress: []string{oidc}, stable: []string{oidc}},
		"another scope":      {ingress: []string{oidc}, stable: []string{"auth-scope: staff"}, want: lost},
		"turned off":         {ingress: []string{oidc}, canary: []string{"auth-type: none"}, want: lost},
		"none at all":        {stable: []string{"auth-type: none", "auth-scope: staff"}},
		"the user's word":    {ingress: []string{"trafficshift/alb-ignore-service-auth: true"}, stable: []string{oidc}},
	} {
		t.Run(name, func(t *testing.T) {
			objects := cluster{edge(",Prefix / web", c.ingress...), service("stable", c.stable...), service("canary", c.canary...)}
			objects.expect(t, "", router.Update{}, c.want)
			if written, _ := objects.routes(t, "").CompareManaged(testers("a=1")); written != (c.want == "") {
				t.Errorf("a header route would be written: %t", written)
			}
		})
	}
}

func TestPathsThatAreExpressions(t *testing.T) {
	for rules, want := range map[string]string{
		",Glob /.* other,Glob /api web":       "is a catch-all",
		",Glob /^/(.*)$ other,Glob /api web":  "is a catch-all",
		",Glob /* other,Glob /api web":        "",
		",Glob /^/a*b*c*d?e?f?g?h web":        "",
		",Prefix / other,Glob /^/api/.*$ web": "is a catch-all",
	} {
		t.Run(rules, func(t *testing.T) {
			cluster{edge(rules, "use-regex-path-match: true")}.expect(t, "", router.Update{}, want)
		})
	}
}
