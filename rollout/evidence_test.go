package rollout

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
)

const twoMetrics = "spec: {args: [{name: every, value: 1m}], metrics: [{name: a, interval: '{{args.every}}'}, {name: b, interval: 1m}]"

// measuredAgo returns a metric's result with one successful measurement.
func measuredAgo(name string, ago time.Duration) string {
	return fmt.Sprintf("{name: %s, count: 1, successful: 1, measurements: [{phase: Successful, finishedAt: %q}]}", name, epoch.Add(-ago).Format(time.RFC3339))
}

// atTheEnd returns an update that lacks only its background analysis, which has some spec and status.
func atTheEnd(run string) (*v1alpha1.Rollout, []metav1.Object) {
	ro, objects := updating("{analysis: "+once+", steps: [{setWeight: 100}]}", 2)
	ro.Status.CurrentStepIndex, objects[0] = new(int32(1)), newSet(ro, 1, "old", "web:old", 0, 0)
	ro.Status.Canary.CurrentBackgroundAnalysisRunStatus = &v1alpha1.CurrentAnalysisRun{Name: "web-new-2", Status: v1alpha1.AnalysisRunning}
	return ro, append(objects, newTemplate("once", "{metrics: [{name: m, provider: {web: {}}}]}"), newRun(ro, "web-new-2", "", run))
}

func planWith(measurer *Measurer, ro *v1alpha1.Rollout, objects ...metav1.Object) (*v1alpha1.RolloutStatus, Plan) {
	plan := must(Next(stateOf(ro, objects...), epoch, Options{Settle: -1, Measurer: measurer}))
	for _, w := range plan.Changes.Writes {
		if w.Subresource == "status" {
			ro = patched(ro, w)
		}
	}
	return &ro.Status, plan
}

func TestABackgroundRunPassesOnlyOnEvidence(t *testing.T) {
	a, inFlight := measuredAgo("a", time.Minute), func(ago time.Duration) string {
		return fmt.Sprintf("{name: b, count: 1, measurements: [{phase: Running, startedAt: %q}]}", epoch.Add(-ago).Format(time.RFC3339))
	}
	for _, c := range []struct{ dryRun, phase, results, holds string }{
		{results: a + ", " + measuredAgo("b", 0)},
		{results: a + ", {name: b, count: 2, failed: 1, successful: 1}"},
		{results: a, dryRun: "{metricName: ^b$}"},
		{results: a + ", " + inFlight(time.Minute)},
		{results: a, holds: `no successful measurement of "b"`},
		{results: a, dryRun: "{metricName: a}", holds: `no successful measurement of "b"`},
		{results: a + ", {name: b, count: 2, failed: 1, inconclusive: 1}", holds: `no successful measurement of "b"`},
		{results: a + ", {name: b, count: 1, error: 1, consecutiveError: 1}", holds: `could not take its last measurement of "b"`},
		{results: measuredAgo("a", 2*time.Minute) + ", " + measuredAgo("b", 0), holds: `overdue for a measurement of "a"`},
		{results: a + ", " + inFlight(time.Hour), holds: `overdue for a measurement of "b"`},
		{phase: "Successful", results: a + ", {name: b, phase: Successful, count: 3, failed: 3}", holds: "InconclusiveAnalysisRun"},
	} {
		ro, objects := atTheEnd(fmt.Sprintf("%s, dryRun: [%s]}, status: {phase: %q, metricResults: [%s]}", twoMetrics, c.dryRun, c.phase, c.results))
		if status, _ := planWith(nil, ro, objects...); (status.StableRS == "new") != (c.holds == "") || !strings.Contains(status.Message, c.holds) {
			t.Errorf("%+v: stable is %s: %s", c, status.StableRS, status.Message)
		}
	}
}

func TestARunThatNobodyMeasures(t *testing.T) {
	ours := &Measurer{InstanceIDs: []string{"ours"}, Providers: []string{"web"}}
	for name, c := range map[string]struct {
		measurer     *Measurer
		ago          time.Duration
		run, message string
		requeue      time.Duration
	}{
		"is replaced":                     {ours, time.Hour, "web-new-2.1", "has measured nothing", 0},
		"but not while it may be going":   {ours, 90 * time.Second, "web-new-2", "is another controller's", 10 * time.Second},
		"and not if it is ours":           {&Measurer{InstanceIDs: []string{""}, Providers: ours.Providers}, time.Hour, "web-new-2", "is overdue", 0},
		"holds the update if we are none": {nil, time.Hour, "web-new-2", "no controller measures it", 0},
	} {
		ro, objects := atTheEnd(fmt.Sprintf("%s}, status: {phase: Running, startedAt: '2001-01-01T00:00:00Z', metricResults: [%s, %s]}", twoMetrics, measuredAgo("a", c.ago), measuredAgo("b", c.ago)))
		status, plan := planWith(c.measurer, ro, objects...)
		if run := status.Canary.CurrentBackgroundAnalysisRunStatus; run == nil || run.Name != c.run || !strings.Contains(status.Message, c.message) || plan.RequeueAfter != c.requeue {
			t.Errorf("%s: the run is %v, and the next plan is in %s: %s", name, run, plan.RequeueAfter, status.Message)
		}
	}
}

func TestAnExperimentsRunThatNobodyMeasuresIsReplaced(t *testing.T) {
	ro, objects := updating("{steps: [{experiment: {templates: [{name: a, specRef: canary, replicas: 0}], analyses: [{name: x, templateName: once}]}}]}", 0)
	ro.Status.Canary.CurrentExperiment = "web-new-2-0"
	ex := owned[v1alpha1.Experiment](kinds.Rollout, ro, "web-new-2-0", `
		spec: {analyses: [{name: x, templateName: once}], templates: [{name: a, replicas: 0, selector: {matchLabels: {app: web}},
			template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}]},
		status: {phase: Running, availableAt: '2001-01-01T00:00:00Z', analysisRuns: [{name: x, analysisRun: web-new-2-0-x, phase: Running}]}`)
	ex.Annotations = map[string]string{arms.StepAnnotation: "0"}
	run := owned[v1alpha1.AnalysisRun](kinds.Experiment, ex, "web-new-2-0-x", "spec: {metrics: [{name: m}]}, status: {phase: Running, startedAt: '2001-01-01T00:00:00Z'}")
	_, plan := planWith(&Measurer{Providers: []string{"web"}}, ro, append(objects, ex, run, newTemplate("once", "{metrics: [{name: m}]}"))...)
	if targets := targetsOf(plan.Changes); !slices.ContainsFunc(targets, func(target string) bool { return strings.Contains(target, "web-new-2-0-x.1") }) {
		t.Errorf("the writes are %v", targets)
	}
}

func TestWhatCannotBeMeasuredIsRefusedAndAbortsNothing(t *testing.T) {
	measurer := &Measurer{Providers: []string{"prometheus"}, LacksSigV4: true}
	for provider, want := range map[string]string{
		"prometheus: {authentication: {sigv4: {}}}":              "",
		"prometheus: {authentication: {sigv4: {region: north}}}": "needs authentication.sigv4",
		"wavefront: {}":                    `needs the provider "wavefront", which this controller lacks; use one of prometheus`,
		"prometheus: {query: '{{arg.a}}'}": `has "{{arg.a}}", which is no argument`,
	} {
		ro, objects := updating("{steps: [{pause: {}}, {analysis: "+once+"}]}", 0)
		status, _ := planWith(measurer, ro, append(objects, newTemplate("once", "{metrics: [{name: m, provider: {"+provider+"}}]}"))...)
		if strings.HasPrefix(status.Message, "InvalidSpec") != (want != "") || !strings.Contains(status.Message, want) || status.Abort {
			t.Errorf("%s: abort is %t: %s", provider, status.Abort, status.Message)
		}
	}
}
