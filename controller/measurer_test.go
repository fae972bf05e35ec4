package controller

import (
	"context"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

// ownProvider is an embedder's.
type ownProvider struct {
	asksAServer
	read func() analysis.Reading
}

func (p ownProvider) Measure(context.Context, Measurement) (analysis.Reading, error) {
	return p.read(), nil
}

func TestAProviderOfOnesOwn(t *testing.T) {
	run := &v1alpha1.AnalysisRun{
		Spec: v1alpha1.AnalysisRunSpec{Metrics: []runtime.RawExtension{{Raw: []byte(`{"name": "m", "successCondition": "result < 1", "provider": {"plugin": {}}}`)}}},
		Status: v1alpha1.AnalysisRunStatus{MetricResults: []v1alpha1.MetricResult{
			{Name: "m", Measurements: []v1alpha1.Measurement{{Phase: v1alpha1.AnalysisRunning}}},
		}},
	}
	plan, err := analysis.Next(run, nil, time.Now(), analysis.Options{Providers: []string{"plugin"}})
	if err != nil {
		t.Fatal(err)
	}
	for want, read := range map[string]func() analysis.Reading{
		"Failed successCondition does not hold": func() analysis.Reading { return analysis.Reading{Value: 2.0} },
		`Error the provider "plugin" returned`:  func() analysis.Reading { return analysis.Reading{Phase: v1alpha1.AnalysisPending} },
		`Error the provider "plugin" panicked`:  func() analysis.Reading { panic("a bug") },
	} {
		woken := make(chan patch.Ref, 2)
		m := &measurer{
			providers: map[string]Provider{"plugin": ownProvider{read: read}}, secrets: new(apiServer).readSecrets, turns: newTurns(),
			leading: t.Context(), wake: func(run patch.Ref) { woken <- run }, runs: map[patch.Ref]*runWork{},
		}
		m.follow(patch.Ref{Name: "run"}, run, &plan)
		subject := <-woken
		result := m.results(subject, run.UID)[0]
		if got := string(result.Phase) + " " + result.Message; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if results := m.results(subject, "another"); len(results) > 0 {
			t.Errorf("a new run of the same name gets %v", results)
		}
	}
}
