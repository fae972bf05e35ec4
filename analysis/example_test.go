package analysis_test

import (
	"fmt"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

// The caller takes the measurements that are due, and hands their results to the next plan.
func Example() {
	run := &v1alpha1.AnalysisRun{}
	err := yaml.Unmarshal([]byte(`
metadata: {namespace: prod, name: check}
spec:
  metrics: [{name: errors, successCondition: result < 0.05, provider: {web: {url: "https://example.com/errors"}}}]`), run)
	if err != nil {
		panic(err)
	}
	var results []analysis.Result
	for now := time.Now(); !run.Status.Phase.Finished(); {
		plan, err := analysis.Next(run, results, now, analysis.Options{Providers: []string{"web"}})
		if err != nil {
			panic(err)
		}
		for _, task := range plan.Due {
			results = append(results, task.Judge(analysis.Reading{Value: 0.2, Text: "0.2"}, nil, now))
		}
		stored, err := rollouttest.Preview(plan.Changes, run) // in place of patch.Apply
		if err != nil {
			panic(err)
		}
		run = stored[0].(*v1alpha1.AnalysisRun)
	}
	fmt.Println(run.Status.Phase, run.Status.MetricResults[0].Measurements[0].Value)
	// Output: Failed 0.2
}
