package analysis_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

const web = "provider: {web: {}}"

func TestWhenToMeasure(t *testing.T) {
	s := newRun(t, "{metrics: [{name: m, initialDelay: 30s, interval: 1m, count: 2, "+web+"}]}")
	equal(t, 30*time.Second, s.settle().RequeueAfter)
	task := s.due()
	s.now = s.now.Add(time.Hour)
	equal(t, []analysis.ID{task.ID}, ids(s.settle().Due))
	equal(t, time.Minute, s.measure("S").RequeueAfter)
	equal(t, 10*time.Second, s.measure("E").RequeueAfter)
	equal(t, analysis.ID{Metric: "m", Number: 3}, s.due().ID)
	equal(t, 0, s.measure("S").RequeueAfter)
	equal(t, []string{"Normal MetricSuccessful", "Normal AnalysisRunSuccessful"}, s.events)
	equal(t, &v1alpha1.RunSummary{Count: 1, Successful: 1}, s.run.Status.RunSummary)
}

func TestAMeasurementIsStoredBeforeItIsTakenAndCountsOnce(t *testing.T) {
	s := newRun(t, "{metrics: [{name: m, interval: 1m, "+web+"}]}")
	first, err := analysis.Next(s.run, nil, s.now, options)
	check(t, err)
	equal(t, nil, ids(first.Due))

	result := analysis.Result{ID: s.due().ID, Phase: v1alpha1.AnalysisSuccessful}
	s.settle(result, result)
	s.due()
	equal(t, []analysis.ID{{Metric: "m", Number: 2}}, ids(s.settle(result).Due))
	equal(t, 1, s.run.Status.MetricResults[0].Count)
}

func TestAFailureStopsTheOtherMetrics(t *testing.T) {
	s := newRun(t, "{metrics: [{name: bad, "+web+"}, {name: slow, "+web+"}]}")
	plan := s.measure("F")
	equal(t, v1alpha1.AnalysisFailed, s.run.Status.Phase)
	equal(t, `metric "bad": failed (1) > failureLimit (0)`, s.run.Status.Message)
	equal(t, nil, ids(plan.Due))
	equal(t, []analysis.ID{{Metric: "slow", Number: 1}}, ids(plan.Obsolete))
	equal(t, []string{"Warning MetricFailed", "Normal MetricSuccessful", "Warning AnalysisRunFailed"}, s.events)
}

func TestTheWorstMetricDecides(t *testing.T) {
	s := newRun(t, "{metrics: [{name: a, "+web+"}, {name: b, "+web+"}]}")
	due := s.settle().Due
	s.settle(analysis.Result{ID: due[0].ID, Phase: v1alpha1.AnalysisInconclusive}, analysis.Result{ID: due[1].ID, Phase: v1alpha1.AnalysisFailed})
	equal(t, v1alpha1.AnalysisFailed, s.run.Status.Phase)
}

func TestATerminatedMeasurementIsNoEvidence(t *testing.T) {
	s := newRun(t, "{metrics: [{name: m, "+web+"}]}")
	task := s.due()
	s.run.Spec.Terminate = true
	equal(t, []analysis.ID{task.ID}, ids(s.settle().Obsolete))
	s.settle(analysis.Result{ID: task.ID, Phase: v1alpha1.AnalysisFailed})
	result := s.run.Status.MetricResults[0]
	equal(t, v1alpha1.AnalysisSuccessful, s.run.Status.Phase)
	equal(t, v1alpha1.AnalysisInconclusive, result.Measurements[0].Phase)
	equal(t, 0, result.Count)
}

func TestADryRunDecidesNothing(t *testing.T) {
	s := newRun(t, "{dryRun: [{metricName: tri}], metrics: [{name: trial, "+web+"}, {name: real, "+web+"}]}")
	equal(t, v1alpha1.AnalysisRunning, s.measure("F").Phase)
	equal(t, v1alpha1.AnalysisSuccessful, s.measure("S").Phase)
	equal(t, &v1alpha1.RunSummary{Count: 1, Failed: 1}, s.run.Status.DryRunSummary)
}

func TestRetention(t *testing.T) {
	s := newRun(t, "{metrics: [{name: m, interval: 1m, "+web+"}]}")
	equal(t, []analysis.ID{{Metric: "m", Number: 2}}, ids(s.measure("SSSSSSESSSSS").Obsolete))
	equal(t, 10, len(s.run.Status.MetricResults[0].Measurements))
	s.run.Spec.MeasurementRetention = []v1alpha1.MeasurementRetention{{MetricName: ".*", Limit: 2}}
	s.settle()
	equal(t, 2, len(s.run.Status.MetricResults[0].Measurements))

	s.run.Spec.MeasurementRetention[0].Limit = 1000
	for range 4 {
		s.settle(analysis.Result{ID: s.due().ID, Phase: v1alpha1.AnalysisSuccessful, Value: strings.Repeat("x", 200<<10)})
	}
	equal(t, 2, len(s.run.Status.MetricResults[0].Measurements))
}

func TestTimeToLive(t *testing.T) {
	for initial, want := range map[string]time.Duration{"S": 10 * time.Second, "F": 20 * time.Second, "I": 30 * time.Second} {
		s := newRun(t, "{ttlStrategy: {secondsAfterSuccess: 10, secondsAfterFailure: 20, secondsAfterCompletion: 30}, metrics: [{name: m, "+web+"}]}")
		equal(t, want, s.measure(initial).RequeueAfter)
		equal(t, false, s.deleted)
		s.now = s.now.Add(want)
		s.settle()
		equal(t, true, s.deleted)
	}
}

func TestMistakesEndTheRun(t *testing.T) {
	const secret = "args: [{name: s, valueFrom: {secretKeyRef: {name: a, key: b}}}]"
	for spec, want := range map[string]string{
		"{metrics: []}": "spec.metrics: has 0 metrics",
		"{metrics: [{name: m, " + web + "}, {name: m, " + web + "}]}":              `spec.metrics[1].name: "m" is used twice`,
		"{metrics: [{name: m, provider: {web: {}, job: {}}}]}":                     "give exactly one",
		"{metrics: [{name: m, count: many, " + web + "}]}":                         `spec.metrics[0].count: is "many"`,
		"{metrics: [{name: m, interval: soon, " + web + "}]}":                      `spec.metrics[0].interval: is "soon"`,
		"{metrics: [{name: m, interval: 5, " + web + "}]}":                         "interval",
		"{metrics: [{name: m, provider: {web: {url: '{{ args.x }}'}}}]}":           `the argument "x" has no value`,
		"{metrics: [{name: m, successCondition: 'reslut > 1', " + web + "}]}":      "successCondition: does not compile: unknown name reslut",
		"{dryRun: [{metricName: x}], metrics: [{name: m, " + web + "}]}":           `spec.dryRun[0].metricName: "x" matches no metric`,
		"{" + secret + ", metrics: [{name: m, count: '{{args.s}}', " + web + "}]}": "an argument that is no Secret",
	} {
		s := newRun(t, spec)
		if plan := s.settle(); plan.Phase != v1alpha1.AnalysisError || len(plan.Due) > 0 || !strings.Contains(s.run.Status.Message, want) {
			t.Errorf("%s: got %s, %q; want Error, %q", spec, plan.Phase, s.run.Status.Message, want)
		}
	}
}

func TestAssign(t *testing.T) {
	target := patch.Ref{APIVersion: v1alpha1.APIVersion, Kind: "AnalysisRun", Namespace: "prod", Name: "run"}
	body, err := json.Marshal(newRun(t, "{metrics: [{name: m, "+web+"}]}").run)
	check(t, err)
	changes := patch.Changes{Writes: []patch.Write{{Verb: patch.Create, Target: target, Body: body}}}
	var run v1alpha1.AnalysisRun
	check(t, json.Unmarshal(analysis.Assign(changes, analysis.InstanceID("")).Writes[0].Body, &run))
	equal(t, map[string]string{v1alpha1.InstanceIDLabel: "trafficshift-analysis"}, run.Labels)
	equal(t, 1, len(run.Spec.Metrics))
	equal(t, body, changes.Writes[0].Body)
	equal(t, 0, len(validation.IsValidLabelValue(analysis.InstanceID(strings.Repeat("x", 63)))))
}

func FuzzNext(f *testing.F) {
	f.Add(`{"name":"m","interval":"1s","count":"{{args.n}}","successCondition":"all(result, # > 1)","provider":{"web":{}}}`,
		`{"metricResults":[{"name":"m","count":-1,"measurements":[{"phase":"Running"}]}]}`)
	f.Add(`null`, `{"phase":"Failed","metricResults":[{"name":"","error":3}]}`)
	f.Fuzz(func(t *testing.T, metric, status string) {
		s := newRun(t, "{args: [{name: 'n', value: '2'}]}")
		s.run.Spec.Metrics = []runtime.RawExtension{{Raw: []byte(metric)}}
		_ = json.Unmarshal([]byte(status), &s.run.Status) // What decodes in part is input too.
		before := s.run.DeepCopy()
		plan, err := analysis.Next(s.run, nil, s.now, options)
		check(t, err)
		for _, task := range plan.Due {
			equal(t, true, task.Judge(analysis.Reading{Value: []float64{1}}, nil, s.now).Phase.Finished())
		}
		equal(t, before, s.run)
	})
}

func TestALackingProviderAbortsNothing(t *testing.T) {
	s := newRun(t, "{metrics: [{name: m, provider: {wavefront: {}}}]}")
	s.settle()
	equal(t, v1alpha1.AnalysisInconclusive, s.run.Status.Phase)
	equal(t, true, strings.Contains(s.run.Status.Message, `no provider "wavefront"`))
}
