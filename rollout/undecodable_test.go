package rollout

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/internal/routing/mesh"
)

const (
	badRetention = `[{metricName: m, limit: 9999999999}]`
	badLimit     = "spec.measurementRetention[0].limit: found 9999999999 where a whole number up to 2147483647 belongs; "
	analysisStep = `{analysis: {templates: [{templateName: check}]}}`
)

// atGate returns a cluster whose canary has half the traffic, at a step.
func atGate(t *testing.T, step string) *cluster {
	t.Helper()
	ro, sets := updating(`{steps: [{setWeight: 50}, `+step+`, {pause: {}}], trafficRouting: {istio: `+bySubsets+`}}`, 1)
	c := newCluster(ro, sets[0], sets[1], hosts[0], newRule("old", "new"), newVirtualService(1, 50, 50))
	for _, kind := range []string{"AnalysisTemplate", "ClusterAnalysisTemplate"} {
		c.cache = append(c.cache, decode[unstructured.Unstructured](
			`{apiVersion: argoproj.io/v1alpha1, kind: `+kind+`, metadata: {namespace: prod, name: check}, spec: {metrics: [{name: m}]}}`))
	}
	if c.run(t); *c.rollout().Status.CurrentStepIndex != 1 || c.canaryWeight() != 50 {
		t.Fatalf("not at the gate: %+v", c.rollout().Status)
	}
	return c
}

func (c *cluster) canaryWeight() int64 {
	var route mesh.Route
	mesh.Routes(c.get("VirtualService", ""), mesh.HTTP).Read(0, &route)
	return route.Destinations[1].Weight
}

func TestWhatDoesNotDecodeHoldsItsRolloutAndNoAbort(t *testing.T) {
	const experimentStep = `{experiment: {duration: 1h, templates: [{name: a, specRef: canary}]}}`
	for _, test := range []struct{ step, kind, field, value, want string }{
		{analysisStep, "AnalysisTemplate", "spec.measurementRetention", badRetention, "AnalysisTemplate prod/check: " + badLimit},
		{
			`{analysis: {templates: [{templateName: check, clusterScope: true}]}}`,
			"ClusterAnalysisTemplate", "spec.measurementRetention", badRetention, "ClusterAnalysisTemplate check: " + badLimit,
		},
		{experimentStep, "Experiment", "spec.measurementRetention", badRetention, "Experiment prod/web-new-2-1: " + badLimit},
		{experimentStep, "Experiment", "status.availableAt", "noon", `Experiment prod/web-new-2-1: status.availableAt: found "noon"`},
		{
			`{pause: {}}`, "Rollout", "spec.strategy.canary.steps", "[{setWeight: 50}, {pause: {duration: 9999999999}}, {pause: {}}]",
			"Rollout prod/web: spec.strategy.canary.steps[1].pause.duration: found 9999999999",
		},
		{
			`{pause: {}}`, "Rollout", "spec.strategy.canary.analysis", "{measurementRetention: " + badRetention + "}",
			"Rollout prod/web: spec.strategy.canary.analysis.measurementRetention[0].limit: found 9999999999",
		},
		{`{pause: {}}`, "Rollout", "spec.strategy.canary.steps", "7", "Rollout prod/web: spec.strategy.canary.steps: found 7"},
		{`{pause: {}}`, "Rollout", "spec.restartAt", "noon", `Rollout prod/web: spec.restartAt: found "noon"`},
		{`{pause: {}}`, "Rollout", "spec.progressDeadlineSeconds", "9999999999", "Rollout prod/web: spec.progressDeadlineSeconds: found 9999999999"},
		{`{pause: {}}`, "Rollout", "spec.rollbackWindow", "{revisions: many}", `Rollout prod/web: spec.rollbackWindow.revisions: found "many"`},
		{`{pause: {}}`, "Rollout", "spec.strategy.canary.maxSurge", "9999999999", "Rollout prod/web: spec.strategy.canary.maxSurge: found 9999999999"},
		{`{pause: {}}`, "Rollout", "spec.template.spec.containers", "7", "Rollout prod/web: spec.template.spec.containers: found 7"},
		{`{pause: {}}`, "Rollout", "spec.template", "7", "Rollout prod/web: spec.template: found 7"},
		{`{pause: {}}`, "Rollout", "status.pauseConditions", "[{startTime: noon}]", `Rollout prod/web: status.pauseConditions[0].startTime: found "noon"`},
	} {
		t.Run(test.kind+" "+test.field, func(t *testing.T) {
			c := atGate(t, test.step)
			c.set(test.kind, test.value, strings.Split(test.field, ".")...)
			c.run(t)
			if status := c.rollout().Status; *status.CurrentStepIndex != 1 || c.canaryWeight() != 50 || !strings.Contains(status.Message, test.want) {
				t.Errorf("at step %d with %d%%: %s", *status.CurrentStepIndex, c.canaryWeight(), status.Message)
			}
			c.set("Rollout", "true", "status", "abort")
			if c.run(t); c.canaryWeight() != 0 {
				t.Errorf("after an abort the canary has %d%%", c.canaryWeight())
			}
		})
	}
}

func TestARunThatDoesNotDecodeIsNoPass(t *testing.T) {
	c := atGate(t, analysisStep)
	c.set("AnalysisRun", badRetention, "spec", "measurementRetention")
	c.set("AnalysisRun", "{phase: Successful, metricResults: [{name: m, count: 1}]}", "status")
	c.run(t)
	if status := c.rollout().Status; !status.Abort || c.canaryWeight() != 0 || !strings.Contains(status.Message, "AnalysisRun web-new-2-1 is Error: "+badLimit) {
		t.Errorf("with %d%%: %s", c.canaryWeight(), status.Message)
	}
}

func TestARunThatDoesNotDecodeIsNotTakenUp(t *testing.T) {
	c := atGate(t, analysisStep)
	c.set("AnalysisRun", badRetention, "spec", "measurementRetention")
	c.set("Rollout", "{}", "status", "canary")
	if c.run(t); c.rollout().Status.Abort || c.get("AnalysisRun", "web-new-2-1.1") == nil {
		t.Errorf("want a new run, but got %s", c.rollout().Status.Message)
	}
}

func TestAnExperimentThatDoesNotDecodeIsNoPass(t *testing.T) {
	c := atGate(t, `{experiment: {duration: 1h, templates: [{name: a, specRef: canary}]}}`)
	c.set("Experiment", "{phase: Successful, availableAt: noon}", "status")
	if c.run(t); *c.rollout().Status.CurrentStepIndex != 1 || c.get("Experiment", "web-new-2-1-1") == nil {
		t.Errorf("want a new Experiment, but got %s", c.rollout().Status.Message)
	}
}

func TestWhatDoesNotDecodeHarmsNoOtherRollout(t *testing.T) {
	c := atGate(t, analysisStep)
	before := c.rollout()
	for _, kind := range []string{"AnalysisTemplate", "ClusterAnalysisTemplate", "AnalysisRun", "Experiment"} {
		other := decode[unstructured.Unstructured](`{apiVersion: argoproj.io/v1alpha1, kind: ` + kind + `, metadata: {namespace: prod, name: other},
  spec: {measurementRetention: ` + badRetention + `}, status: {phase: 7}}`)
		c.cache = append(c.cache, other)
		if err := stateOf(before).Add(other); err != nil {
			t.Error(err)
		}
	}
	if writes := c.run(t); writes != nil || !cmp.Equal(before, c.rollout()) {
		t.Errorf("got %+v", writes)
	}
}
