package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
)

func annotate(ref, name, value string) write {
	return merge(ref, fmt.Sprintf(`{"metadata":{"annotations":{"alb.ingress.kubernetes.io/%s":%q}}}`, name, value))
}

func action(name, canary string, sticky bool) write {
	return annotate("Ingress/web", "actions."+name, fmt.Sprintf(
		`{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"web-stable","weight":100}%s],"targetGroupStickinessConfig":{"enabled":%v}}}`, canary, sticky))
}

const idleCanary = `,{"serviceName":"web-canary","weight":0}`

func TestStickyClientsKeepTheirPods(t *testing.T) {
	for name, test := range map[string]struct {
		action, write write
		want          []judge.Rule
	}{
		"their last pod goes":    {action("root", idleCanary, true), scale("v2", 0), []judge.Rule{judge.Blackhole}},
		"their group is emptied": {action("root", idleCanary, true), pin("web-canary", "v3"), []judge.Rule{judge.Blackhole}},
		"it was dropped":         {action("root", "", true), scale("v2", 0), nil},
		"there are none":         {action("root", idleCanary, false), scale("v2", 0), nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, fixture.ALB)
			b.prepare(test.action)
			b.expect(test.write, test.want...)
		})
	}
}

func TestWhatAWSRefuses(t *testing.T) {
	values := func(n int, value string) string {
		return `{"field":"http-header","httpHeaderConfig":{"httpHeaderName":"a","values":[` + strings.Repeat(`"`+value+`",`, n-1) + `"a"]}}`
	}
	conditions := func(list ...string) write {
		return annotate("Ingress/web", "conditions.testers", "["+strings.Join(list, ",")+"]")
	}
	for name, test := range map[string]struct {
		write write
		want  []judge.Rule
	}{
		"five values":       {conditions(values(2, "a"), values(1, "a")), nil},
		"six values":        {conditions(values(2, "a"), values(2, "a")), []judge.Rule{judge.Rejected}},
		"seven wildcards":   {conditions(values(3, "***")), []judge.Rule{judge.Rejected}},
		"six groups":        {action("testers", strings.Repeat(idleCanary, 5), true), []judge.Rule{judge.Rejected}},
		"target stickiness": {action("root", idleCanary, false), []judge.Rule{judge.Rejected}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, fixture.ALB)
			b.prepare(action("root", idleCanary, true), action("testers", "", false), annotate("Service/web-canary", "target-group-attributes", "stickiness.enabled=true"),
				set("Ingress/web", "/spec/rules/0/http/paths/0", `{"path":"/api","pathType":"Prefix","backend":{"service":{"name":"testers","port":{"name":"use-annotation"}}}}`))
			b.expect(test.write, test.want...)
		})
	}
}

func TestNoWriteMakesALoadBalancer(t *testing.T) {
	newBench(t, fixture.ALB).expect(request(patch.Create, "Service/arm", "",
		`{"metadata":{"annotations":{"service.beta.kubernetes.io/aws-load-balancer-type":"nlb-ip"}},"spec":{"ports":[{"port":80}]}}`), judge.Foreign)
}

func TestACopyOfARouteChangesNoOtherRequest(t *testing.T) {
	rewrites := set("VirtualService/web", "/spec/http/0/rewrite", `{"uri":"/v2/"}`)
	bind := merge("VirtualService/web", `{"spec":{"gateways":["edge"]}}`)
	neighbour := request(patch.Create, "VirtualService/pay", "",
		`{"spec":{"hosts":["web"],"gateways":["default/edge"],"http":[{"match":[{"uri":{"prefix":"/pay"}}],"redirect":{"uri":"/"}}]}}`)
	for name, test := range map[string]struct {
		before []write
		copy   string
		want   []judge.Rule
	}{
		"the rewrite grows":   {[]write{rewrites}, `"match":[{"uri":{"prefix":"/a"}}],"rewrite":{"uri":"/v2/a"}`, nil},
		"it does not":         {[]write{rewrites}, `"match":[{"uri":{"prefix":"/a"}}],"rewrite":{"uri":"/v2/"}`, []judge.Rule{judge.Foreign}},
		"beside a neighbour":  {[]write{bind, neighbour}, `"match":[{"uri":{"prefix":"/a"}}]`, nil},
		"before a neighbour":  {[]write{bind, neighbour}, `"match":[{"headers":{"a":{"exact":"b"}}}]`, []judge.Rule{judge.Foreign}},
		"not at its gateways": {[]write{neighbour}, `"match":[{"headers":{"a":{"exact":"b"}}}]`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, fixture.Subsets)
			b.prepare(test.before...)
			b.expect(set("VirtualService/web", "/spec/http/0", `{"name":"shadow",`+test.copy+`,"route":[{"destination":{"host":"web","subset":"stable"}}]}`), test.want...)
		})
	}
}
