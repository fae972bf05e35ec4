package rollout

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/dev/golden"
)

func newService(name, selector string) *corev1.Service {
	return decode[corev1.Service](fmt.Sprintf(`{metadata: {namespace: prod, name: %s}, spec: {selector: %s, ports: [{port: 80}]}}`, name, selector))
}

func newTemplate(name, spec string) *v1alpha1.AnalysisTemplate {
	return decode[v1alpha1.AnalysisTemplate](fmt.Sprintf(`{metadata: {namespace: prod, name: %s}, spec: %s}`, name, spec))
}

// surroundings is what the Rollouts of these tests may refer to.
func surroundings() []metav1.Object {
	claimed := newService("claimed", "{app: web}")
	claimed.Annotations = map[string]string{"argo-rollouts.argoproj.io/managed-by-rollouts": "other"}
	return []metav1.Object{
		newVirtualService(1, 100, 0), newRule("", ""), claimed,
		newService("web", "{app: web}"), newService("a", "{app: web}"), newService("b", "{app: web}"), newService("typo", "{app: wbe}"),
		decode[networkingv1.Ingress](`{metadata: {namespace: prod, name: web}, spec: {rules: [{http: {paths: [
			{backend: {service: {name: root, port: {name: use-annotation}}}}, {backend: {service: {name: typo, port: {number: 80}}}}]}}]}}`),
		newTemplate("once", `{args: [{name: x, value: "1"}], metrics: [{name: once}]}`),
		newTemplate("other", `{args: [{name: x, value: "2"}], metrics: [{name: other}]}`),
		newTemplate("twin", `{metrics: [{name: once}]}`),
		newTemplate("endless", `{metrics: [{name: m, interval: 1m}]}`),
		newTemplate("needy", `{args: [{name: x}], metrics: [{name: m}]}`),
		newTemplate("sloppy", `{metrics: [{name: m, successCondition: "{{ args.y }}"}]}`),
		newTemplate("loop", `{templates: [{templateName: loop}, {templateName: gone, clusterScope: true}]}`),
	}
}

func mistakes() []string {
	canary := func(fields string) string { return "{spec: {strategy: {canary: {" + fields + "}}}}" }
	routed := func(fields string) string {
		return canary("trafficRouting: {managedRoutes: [{name: r}], istio: " + bySubsets + "}, " + fields)
	}
	const pair, alb = "stableService: a, canaryService: b, ", "trafficRouting: {alb: {ingress: web, servicePort: 80, rootService: root}}"
	gated := func(fields, gate string) string {
		return "{spec: {template: {spec: {readinessGates: [{conditionType: target-health.alb.ingress.k8s.aws/" + gate + "}]}}, strategy: {canary: {" + fields + alb + "}}}}"
	}
	blueGreen := func(fields string) string {
		return "{spec: {strategy: {canary: null, blueGreen: {activeService: web, " + fields + "}}}}"
	}
	sticky := func(by, rest string) string {
		return "{metadata: {annotations: {trafficshift/sticky-by: " + by + "}}, " + rest[1:]
	}
	analysis := func(fields string) string { return canary("steps: [{analysis: {" + fields + "}}]") }
	return []string{
		"{spec: {strategy: {canary: null}}}",
		"{spec: {strategy: {blueGreen: {}}}}",
		"{spec: {strategy: {canary: null, blueGreen: {}}}}",
		blueGreen("previewService: web"),
		blueGreen("previewService: absent"),
		blueGreen("previewReplicaCount: -1"),
		blueGreen("autoPromotionSeconds: -1"),
		blueGreen("scaleDownDelayRevisionLimit: 11"),
		blueGreen("maxUnavailable: some"),
		blueGreen("antiAffinity: {}"),
		blueGreen("activeMetadata: {labels: {app: other}}"),
		blueGreen("prePromotionAnalysis: {templates: [{templateName: absent}]}"),
		blueGreen("postPromotionAnalysis: {templates: 1}"),
		"{spec: {template: {spec: {readinessGates: [{conditionType: target-health.alb.ingress.k8s.aws/web_web_80}]}}, strategy: {canary: null, blueGreen: {activeService: web}}}}",
		"{spec: {replicas: -1}}",
		"{spec: {replicas: 100001}}",
		"{spec: {replicas: many}}",
		"{spec: {selector: null}}",
		"{spec: {selector: {matchLabels: {app: other}}}}",
		"{spec: {selector: {matchExpressions: [{key: a, operator: Near}]}}}",
		"{spec: {template: {spec: {containers: []}}}}",
		"{spec: {template: {spec: {containers: [{name: web}]}}}}",
		"{spec: {minReadySeconds: 600}}",
		"{spec: {revisionHistoryLimit: -1}}",
		"{spec: {workloadRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}}}",
		"{spec: {workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}",
		"{metadata: {annotations: {trafficshift/adopt-with-steps: Yes please}}}",
		sticky("x-user", routed("")),
		sticky(`""`, routed("")),
		sticky("header:Cookie", routed("")),
		sticky("header:x-user", canary("")),
		sticky("cookie:session", canary(pair+alb)),
		sticky("cookie:session", canary("steps: [{setWeight: 9}], trafficRouting: {maxTrafficWeight: 1000, istio: "+bySubsets+"}")),
		canary("trafficRouting: {smi: {}}"),
		canary("trafficRouting: {}"),
		canary("maxSurge: 0, maxUnavailable: 0%"),
		canary("maxSurge: some"),
		canary("dynamicStableScale: true"),
		canary("antiAffinity: {}"),
		canary("canaryMetadata: {labels: {app: canary}}"),
		canary(`stableMetadata: {labels: {role: "a b"}}`),
		canary("stableService: a, canaryService: a"),
		canary("stableService: gone"),
		canary("stableService: typo"),
		canary("stableService: claimed"),
		canary("pingPong: {pingService: a, pongService: b}"),
		canary("steps: [{setWeight: 101}]"),
		canary("steps: [{setweigth: 5}]"),
		canary("steps: [{setWeight: 5, pause: {}}]"),
		canary("steps: [{pause: {duration: 5 minutes}}]"),
		canary("steps: [{setCanaryScale: {replicas: 1}}]"),
		canary("steps: [{plugin: {name: x}}]"),
		canary("steps: [" + strings.Repeat("{pause: {}},", 2001) + "]"),
		canary("trafficRouting: {istio: {virtualService: {name: web}}}"),
		canary(pair + "trafficRouting: {istio: {}}"),
		canary(pair + "trafficRouting: {istio: {virtualServices: [{name: web.example}]}}"),
		canary("trafficRouting: {istio: {virtualService: {name: web}, destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canry}}}"),
		routed("stableService: web"),
		routed("dynamicStableScale: true, scaleDownDelaySeconds: 5"),
		routed("steps: [{setHeaderRoute: {name: s}}]"),
		routed(`steps: [{setHeaderRoute: {name: r, match: [{headerName: "a b", headerValue: {exact: a, prefix: b}}]}}]`),
		routed(`steps: [{setMirrorRoute: {name: r, percentage: 101, match: [{path: {regex: "("}}]}}]`),
		routed(`steps: [{setMirrorRoute: {name: r, match: [{path: {regex: "/a.*"}}]}}]`),
		routed("steps: [{setWeight: 60}, {experiment: {duration: soon, templates: [{name: A, specRef: new, weight: 50}]}}]"),
		routed(`steps: [{experiment: {templates: [{name: a, specRef: canary}], analyses: [{name: x, templateName: once, args: [{name: x, value: "{{templates.b.podTemplateHash}}"}]}]}}]`),
		routed("steps: [{experiment: {templates: [{name: a, specRef: canary, selector: {matchLabels: {app: other}}}]}}]"),
		canary(pair + "trafficRouting: {alb: {ingress: web, servicePort: 81, rootService: root}}"),
		canary(pair + "trafficRouting: {alb: {ingresses: [gone], servicePort: 80}}"),
		canary("pingPong: {pingService: a, pongService: b}, trafficRouting: {alb: {ingress: web, servicePort: 80, stickinessConfig: {enabled: true}}}"),
		gated(pair, "web_a_80"),
		gated(pair, "web_root_80"),
		gated(pair, "web_b_8080"),
		gated(pair, "web_typo_80"),
		gated(pair+"dynamicStableScale: true, ", "web_b_80"),
		gated("pingPong: {pingService: a, pongService: b}, ", "web_a_80"),
		analysis("templates: [{templateName: loop}]"),
		analysis("templates: [{templateName: once}, {templateName: other}]"),
		analysis("templates: [{templateName: once}, {templateName: twin}]"),
		analysis("templates: [{templateName: endless}]"),
		analysis("templates: [{templateName: needy}]"),
		analysis("templates: [{templateName: sloppy}]"),
		analysis("templates: [{templateName: once}], dryRun: [{metricName: a}, {metricName: a}]"),
		analysis("templates: [{templateName: once}], args: [{name: x, valueFrom: {fieldRef: {fieldPath: spec.nothing}}}]"),
		analysis("templates: [{templateName: once}], args: [{name: x, valueFrom: {podTemplateHashValue: Newest}}]"),
		analysis(""),
	}
}

func withEdit(edit string) *v1alpha1.Rollout { return edited(newRollout(2, "{}"), edit) }

func edited(ro *v1alpha1.Rollout, edit string) *v1alpha1.Rollout {
	return decode[v1alpha1.Rollout](string(must(jsonpatch.MergePatch(must(json.Marshal(ro)), must(yaml.YAMLToJSON([]byte(edit)))))))
}

func TestMistakesAreNamedAndNothingButTheStatusIsWritten(t *testing.T) {
	var report strings.Builder
	for _, edit := range mistakes() {
		ro := withEdit(edit)
		state := stateOf(ro, surroundings()...)
		problems := must(Validate(state))
		if len(problems) == 0 {
			t.Errorf("no problem with %s", edit)
			continue
		}
		for _, problem := range problems {
			if problem.Object.Name == "" || problem.Field == "" || problem.Detail == "" || problem.Fix == "" {
				t.Errorf("a part is missing from %+v", problem)
			}
			fmt.Fprintln(&report, problem)
		}
		writes := must(Next(state, epoch, Options{})).Changes.Writes
		if len(writes) != 1 || writes[0].Subresource != "status" {
			t.Fatalf("%s: got the writes %+v", edit, writes)
		}
		if status := patched(ro, writes[0]).Status; status.Phase != v1alpha1.RolloutDegraded || !strings.HasSuffix(status.Message, problems[0].Error()) {
			t.Errorf("%s: the status is %s: %s", edit, status.Phase, status.Message)
		}
	}
	golden.Check(t, "testdata/problems.txt", []byte(report.String()))
}

// The values that failed validation must not be acted on.
func TestAMistakeMidUpdateMovesNothing(t *testing.T) {
	for _, edit := range append(mistakes(),
		"{status: {currentStepIndex: -1}, spec: {minReadySeconds: -1}}",
		"{spec: {strategy: {canary: {trafficRouting: {maxTrafficWeight: 10}}}}}",
	) {
		ro, objects := pausedAt20(t, size{1, 2, 0}, false)
		ro = edited(ro, edit)
		objects = append(surroundings()[2:], objects...)
		if len(must(Validate(stateOf(ro, objects...)))) == 0 {
			continue // no mistake in a Rollout with a router
		}
		// A bad gate comes with a sound router, which is taken up; no pod may get the gate.
		gated := len(ro.Spec.Template.Spec.ReadinessGates) > 0
		for i := range 3 {
			writes := must(Next(stateOf(ro, objects...), epoch.Add(time.Duration(i+1)*time.Hour), Options{})).Changes.Writes
			for _, w := range writes {
				if gated && (w.Target.Kind == "Ingress" || w.Target.Kind == "Service") {
					continue
				}
				if w.Target.Kind != "Rollout" || i == 2 {
					t.Fatalf("%.200s: plan %d: %s", edit, i, w.Reason)
				}
				ro.Status = patched(ro, w).Status
			}
		}
	}
}

func TestAMisspeltScaleDownLeavesTheWorkloadItsPods(t *testing.T) {
	ro, objects := updating("{}", 2)
	ro.Status.StableRS = "new"
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "web"}, Spec: appsv1.DeploymentSpec{Template: ro.Spec.Template}}
	ro = edited(ro, "{spec: {template: null, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: Never}}}")
	if status := atRest(t, ro, objects[1], d).Status; !strings.Contains(status.Message, "spec.workloadRef.scaleDown") {
		t.Errorf("got %s", status.Message)
	}
}

func TestAnInvalidRolloutWithoutItsReplicaSetComesToRest(t *testing.T) {
	ro, objects := updating("{maxSurge: some}", 0)
	ro = atRest(t, ro, objects[0])
	if writes := must(Next(stateOf(ro, objects[0]), epoch.Add(time.Minute), Options{})).Changes.Writes; writes != nil {
		t.Errorf("a minute later: %s", writes[0].Body)
	}
}
