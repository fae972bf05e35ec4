package alb_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ingress returns an Ingress with a path for each of the actions web and shop.
func ingress(t *testing.T, annotations map[string]string) *networkingv1.Ingress {
	t.Helper()
	object := &networkingv1.Ingress{}
	if err := yaml.Unmarshal([]byte(`
metadata: {namespace: prod, name: edge}
spec:
  rules:
    - host: a.example
      http:
        paths:
          - {path: /shop, pathType: Prefix, backend: {service: {name: shop, port: {name: use-annotation}}}}
          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: use-annotation}}}}
    - host: b.example
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: direct, port: {number: 80}}}}`), object); err != nil {
		t.Fatal(err)
	}
	object.Annotations = annotations
	return object
}

func config(name string, object *networkingv1.Ingress) alb.Config {
	return alb.Config{
		Owner: patch.Ref{Kind: "Rollout", Namespace: "prod", Name: name}, Ingresses: []*networkingv1.Ingress{object},
		Action: name, Prefix: "alb.example", Stable: name + "-stable", Canary: name + "-canary", Port: 80, ManagedRoutes: []string{name + "-testers"},
	}
}

func read(t *testing.T, c alb.Config) *alb.Ingresses {
	t.Helper()
	router, problems := alb.Read(c)
	if problems != nil {
		t.Fatal(problems)
	}
	return router
}

func apply(t *testing.T, object *networkingv1.Ingress, writes []patch.Write) *networkingv1.Ingress {
	t.Helper()
	after := &networkingv1.Ingress{}
	if err := json.Unmarshal(must(must(jsonpatch.DecodePatch(writes[0].Body)).Apply(must(json.Marshal(object)))), after); err != nil {
		t.Fatal(err)
	}
	return after
}

func header(name string, value traffic.StringMatch) traffic.Match {
	return traffic.Match{Headers: map[string]traffic.StringMatch{name: value}}
}

func TestTwoRolloutsShareAnIngress(t *testing.T) {
	object := ingress(t, map[string]string{
		"alb.example/conditions.web": `[{"field":"http-request-method","httpRequestMethodConfig":{"values":["GET"]}}]`,
		"alb.example/actions.web": `{"type":"forward","future":1,"forwardConfig":{"targetGroups":[
			{"serviceName":"web-stable","servicePort":"http","weight":90},{"targetGroupARN":"arn:other","weight":10}]}}`,
	})
	object.Spec.Rules[0].Host = "" // it would be the rule's sixth value
	testers := []traffic.ManagedRoute{{Name: "web-testers", Matches: []traffic.Match{
		header("x-a", traffic.StringMatch{Exact: "1"}), header("x-b", traffic.StringMatch{Exact: `"*`}), header("x-a", traffic.StringMatch{Exact: "2"}),
	}}}
	web := config("web", object)
	web.Arms, web.StickySeconds = []string{"web-baseline"}, new(int64(60))
	object = apply(t, object, read(t, web).Write(traffic.Split{Weights: [][]int64{{60, 20, 10}}, SetManaged: true, Managed: testers}))
	object = apply(t, object, read(t, config("shop", object)).Write(traffic.Split{Weights: [][]int64{{1000, 0}}}))
	golden.Check(t, "testdata/shared.yaml", must(yaml.Marshal(object)))

	web.Ingresses[0] = object
	if missing, surplus := read(t, web).CompareManaged(testers); missing || surplus || read(t, web).Routing().NeedsUpkeep {
		t.Error("what was written is not recognised")
	}
	if missing, surplus := read(t, web).CompareManaged(nil); missing || !surplus {
		t.Errorf("with no route wanted, missing is %v and surplus %v", missing, surplus)
	}
	golden.Check(t, "testdata/released.yaml", must(yaml.Marshal(apply(t, object, alb.Release(object, web.Owner)))))
}

func TestProblems(t *testing.T) {
	var report strings.Builder
	forward := func(groups string) map[string]string {
		return map[string]string{"alb.example/actions.web": `{"Type":"forward","ForwardConfig":{"TargetGroups":[` + groups + `]}}`}
	}
	managing := func(name string) alb.Config {
		c := config("web", ingress(t, map[string]string{"alb.example/actions.shop": `{"type":"redirect"}`}))
		c.ManagedRoutes = []string{name}
		return c
	}
	for _, c := range []alb.Config{
		managing("web"),
		managing("shop"),
		config("nowhere", ingress(t, nil)),
		config("direct", ingress(t, nil)),
		config("web", ingress(t, map[string]string{"alb.example/actions.web": "{"})),
		config("web", ingress(t, map[string]string{"alb.example/actions.web": `{"type":"redirect"}`})),
		config("web", ingress(t, map[string]string{"rollouts.argoproj.io/managed-alb-annotations": `{"other":["alb.example/actions.web"]}`})),
		config("web", ingress(t, map[string]string{"trafficshift/added": `{"prod/second":{"prefix":"alb.example","action":"web"}}`})),
		config("web", ingress(t, map[string]string{"trafficshift/added": `{"prod/second":{"prefix":"alb.example","action":"shop","routes":["web-testers"]}}`})),
		config("web", ingress(t, forward(`{"ServiceName":"web"}`))),
		config("web", ingress(t, forward(`{"ServiceName":"web-stable"},{"ServiceName":"web-stable"}`))),
	} {
		router, problems := alb.Read(c)
		if router != nil || len(problems) != 1 {
			t.Fatalf("got a router, or the problems %v", problems)
		}
		fmt.Fprintln(&report, problems[0])
	}
	on := traffic.StringMatch{Exact: "on"}
	for _, route := range []traffic.ManagedRoute{
		{Name: "Not_A_Name", Matches: []traffic.Match{header("x", on)}},
		{Name: "a", Matches: []traffic.Match{header("x", traffic.StringMatch{Prefix: "on"})}},
		{Name: "a", Matches: []traffic.Match{header("Host", on)}},
		{Name: "a", Matches: []traffic.Match{header("x", on), header("x", on), header("x", on), header("x", on)}},
	} {
		fmt.Fprintln(&report, read(t, config("web", ingress(t, nil))).Check([]traffic.ManagedRoute{route}, "spec.step"))
	}
	golden.Check(t, "testdata/problems.txt", []byte(report.String()))
}

func TestOnlyOurEntryLeavesUpstreamsMark(t *testing.T) {
	const mark, others = "rollouts.argoproj.io/managed-alb-annotations", `"shop":["alb.example/actions.shop"]`
	const action = `{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"web-stable","servicePort":"80","weight":100}]}}`
	object := ingress(t, map[string]string{mark: `{` + others + `,"web":["alb.example/actions.web"]}`, "alb.example/actions.web": action})
	web := config("web", object)
	for name, writes := range map[string][]patch.Write{
		"UpdateMarks": read(t, web).UpdateMarks(),
		"Write":       read(t, web).Write(traffic.Split{Weights: [][]int64{{90, 10}}}),
		"Release":     alb.Release(object, web.Owner),
	} {
		after := apply(t, object, writes)
		if after.Annotations[mark] != `{`+others+`}` || strings.Contains(after.Annotations["trafficshift/added"], `"prod/web"`) == (name == "Release") {
			t.Errorf("%s leaves %v", name, after.Annotations)
		}
		if (after.Annotations["alb.example/actions.web"] == action) == (name == "Write") || read(t, config("web", after)).UpdateMarks() != nil {
			t.Errorf("%s leaves the action %s, or more to do", name, after.Annotations["alb.example/actions.web"])
		}
	}
}
