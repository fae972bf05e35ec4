package subsets_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

func rules(t *testing.T, namesAndSpecs ...string) (all []metav1.Object) {
	t.Helper()
	for _, text := range namesAndSpecs {
		name, spec, _ := strings.Cut(text, " ")
		all = append(all, decode[unstructured.Unstructured](t, must(yaml.YAMLToJSON(fmt.Appendf(nil, "{kind: DestinationRule, metadata: {name: %s}, spec: %s}", name, spec)))))
	}
	return all
}

func serviceOf(name string, annotations map[string]string) *corev1.Service {
	return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: annotations}, Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "web", "hash": "x1"}}}
}

// armWrites returns the writes for an arm's Service and rules, and whether its lane is missing.
func armWrites(t *testing.T, model map[string]string, arm subsets.ArmCopy, moves ...traffic.LaneMove) (writes []string, missing bool) {
	t.Helper()
	arm.ID, arm.Role, arm.Like, arm.PodLabels = traffic.LaneID{Service: "arm"}, "arm", traffic.LaneID{Service: "stable"}, map[string]string{"app": "web", "tier": "arm"}
	set, problems := subsets.Read(subsets.Config{
		Owner: patch.Ref{Kind: "Rollout", Name: "web"}, HashLabel: "hash", Arms: []subsets.ArmCopy{arm},
		Services: []subsets.Service{{Object: serviceOf("stable", model), Role: traffic.Stable}},
	})
	if problems != nil {
		t.Fatal(problems)
	}
	for _, write := range set.Write(moves) {
		body := string(write.Body)
		switch write.Verb {
		case patch.Create:
			created := decode[struct {
				Metadata metav1.ObjectMeta
				Spec     json.RawMessage
			}](t, write.Body)
			if body = string(created.Spec); write.Target.Kind == "Service" {
				body = fmt.Sprint(created.Metadata.Annotations)
			}
		case patch.Delete:
			body = "deleted"
		}
		if write.Target.Name != "stable" {
			writes = append(writes, write.Target.Name+" "+strings.ReplaceAll(body, `"`, ""))
		}
	}
	return writes, set.Lanes()[1].Missing
}

func TestAnArmHasACopyOfEachRuleInIstiosOrder(t *testing.T) {
	two := rules(t, "z {host: stable, exportTo: [a]}", "a {host: stable.prod.svc.cluster.local, workloadSelector: {}}")
	const first, second = "{exportTo:[a],host:arm}", "{host:arm.prod.svc.cluster.local,workloadSelector:{}}"
	spaced := strings.NewReplacer(":", ": ").Replace
	for name, c := range map[string]struct {
		models, copies []metav1.Object
		taken          []string
		want           []string
	}{
		"none yet":        {two, nil, nil, []string{"arm " + first, "arm.002 " + second}},
		"a name is taken": {two, nil, []string{"arm"}, []string{"arm.002 " + first, "arm.003 " + second}},
		"in step":         {two, rules(t, "arm.002 "+spaced(first), "arm "+spaced(second)), nil, nil},
		"the first was deleted": {two, rules(t, "arm.002 "+spaced(second)), []string{"arm.002"},
			[]string{"arm " + second, "arm.002 [{op:add,path:/spec,value:" + first + "}]"}},
		"a model has gone": {two[:1], rules(t, "arm "+spaced(first), "arm.002 "+spaced(second)), nil, []string{"arm.002 deleted"}},
		"labels that the arm lacks": {rules(t, "a {host: stable, subsets: [{name: a, labels: {tier: main, role: stable, hash: v1}}, {name: b, labels: {role: stable}}]}"), nil, nil,
			[]string{"arm {host:arm,subsets:[{labels:{tier:arm},name:a},{name:b}]}"}},
	} {
		got, missing := armWrites(t, nil, subsets.ArmCopy{Service: serviceOf("arm", nil), LikeDestinationRules: c.models, DestinationRules: c.copies, TakenRuleNames: c.taken})
		if diff := cmp.Diff(c.want, got); diff != "" || missing != (len(c.copies) < len(c.models)) {
			t.Errorf("%s: missing is %v, and the writes (-want +got):\n%s", name, missing, diff)
		}
	}
}

func TestAnArmsServiceAsksForNoLoadBalancer(t *testing.T) {
	model := map[string]string{"service.beta.kubernetes.io/aws-load-balancer-type": "nlb-ip", "alb/target-type": "ip", "alb/healthcheck-path": "/"}
	point := traffic.LaneMove{Lane: traffic.LaneID{Service: "arm"}, Hash: "x1"}
	for want, arm := range map[string]subsets.ArmCopy{
		"arm map[alb/healthcheck-path:/ alb/target-type:ip]":                                              {},
		"arm map[alb/target-type:ip]":                                                                     {Bare: true},
		"arm [{op:remove,path:/metadata/annotations/service.beta.kubernetes.io~1aws-load-balancer-type}]": {Service: serviceOf("arm", model)},
	} {
		if got, _ := armWrites(t, model, arm, point); !cmp.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
