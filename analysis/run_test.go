package analysis_test

import (
	"encoding/json"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/patch"
)

var options = analysis.Options{Providers: []string{"web", "prometheus"}}

// stored is an AnalysisRun in a server that applies every plan.
type stored struct {
	t       *testing.T
	run     *v1alpha1.AnalysisRun
	now     time.Time
	events  []string
	deleted bool
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func newRun(t *testing.T, spec string) *stored {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("{metadata: {name: run, namespace: prod}, spec: " + spec + "}"))
	check(t, err)
	s := &stored{t: t, run: &v1alpha1.AnalysisRun{}, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	check(t, json.Unmarshal(data, s.run))
	return s
}

// settle plans until nothing more is written, and returns the last plan.
func (s *stored) settle(results ...analysis.Result) analysis.Plan {
	s.t.Helper()
	for range 3 {
		before := s.run.DeepCopy()
		plan, err := analysis.Next(s.run, results, s.now, options)
		check(s.t, err)
		equal(s.t, before, s.run)
		if len(plan.Changes.Writes) == 0 {
			return plan
		}
		w := plan.Changes.Writes[0]
		if s.deleted = w.Verb == patch.Delete; s.deleted {
			return plan
		}
		operations, err := jsonpatch.DecodePatch(w.Body)
		check(s.t, err)
		data, err := json.Marshal(s.run)
		check(s.t, err)
		data, err = operations.Apply(data)
		check(s.t, err)
		check(s.t, json.Unmarshal(data, s.run))
		for _, event := range w.Events {
			s.events = append(s.events, event.Type+" "+event.Reason)
		}
	}
	s.t.Fatal("the run does not come to rest")
	return analysis.Plan{}
}

// due lets time pass until a measurement is due, and returns the first.
func (s *stored) due() analysis.Task {
	s.t.Helper()
	plan := s.settle()
	if len(plan.Due) == 0 {
		s.now = s.now.Add(plan.RequeueAfter)
		plan = s.settle()
	}
	if len(plan.Due) == 0 {
		s.t.Fatalf("nothing is due: %+v", s.run.Status)
	}
	return plan.Due[0]
}

var phases = map[rune]v1alpha1.AnalysisPhase{
	'S': v1alpha1.AnalysisSuccessful, 'F': v1alpha1.AnalysisFailed, 'I': v1alpha1.AnalysisInconclusive, 'E': v1alpha1.AnalysisError,
}

// measure ends measurements with the phases of some initials.
func (s *stored) measure(initials string) (last analysis.Plan) {
	s.t.Helper()
	for _, initial := range initials {
		last = s.settle(analysis.Result{ID: s.due().ID, Phase: phases[initial]})
	}
	return last
}

func ids(tasks []analysis.Task) (all []analysis.ID) {
	for _, task := range tasks {
		all = append(all, task.ID)
	}
	return all
}

func judge(t *testing.T, success, failure string, value any) analysis.Result {
	t.Helper()
	metric, err := json.Marshal(map[string]any{"name": "m", "provider": map[string]any{"web": struct{}{}}, "successCondition": success, "failureCondition": failure})
	check(t, err)
	s := newRun(t, "{metrics: ["+string(metric)+"]}")
	return s.due().Judge(analysis.Reading{Value: value}, nil, s.now)
}
