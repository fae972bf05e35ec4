package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
)

// Options are the settings of a controller.
type Options struct {
	// Providers are the names of those that the controller has. A metric with
	// another is Inconclusive.
	Providers []string
}

// Plan is what to do next.
type Plan struct {
	// Changes are for [patch.Apply]: a patch of the status, or the run's deletion.
	Changes patch.Changes
	// Phase is the run's, once the changes are applied.
	Phase v1alpha1.AnalysisPhase
	// Due are the measurements that the stored status has in flight. One stays
	// due until its result is stored.
	Due []Task
	// Obsolete are the measurements that were stopped, and each metric's newest
	// one that is no longer retained. Later plans repeat them.
	Obsolete []Task
	// RequeueAfter is when to plan again if nothing changes, or 0 for never.
	RequeueAfter time.Duration
}

// Next returns a run's next write, and the measurements to take. It fails only
// if the run is nil or did not decode: any other mistake is reported in the status.
func Next(run *v1alpha1.AnalysisRun, results []Result, now time.Time, options Options) (Plan, error) {
	if run == nil {
		return Plan{}, errors.New("there is no AnalysisRun")
	}
	if bad := run.DecodeError(); bad != nil {
		return Plan{}, fmt.Errorf("%s: %s; correct that field", kinds.AnalysisRun.Ref(run), bad)
	}
	plan := Plan{Phase: run.Status.Phase}
	if run.DeletionTimestamp != nil {
		return plan, nil
	}
	s := parseSpec(&run.Spec)
	plan.Due, plan.Obsolete = s.tasks(&run.Status)
	if run.Status.Phase.Finished() {
		plan.Changes.Writes, plan.RequeueAfter = expire(run, now)
		return plan, nil
	}

	status, nextAt := advance(run, s, results, now, options.Providers)
	if plan.Phase = status.Phase; status.Phase.Finished() {
		plan.Due = nil
	}
	if !nextAt.IsZero() {
		plan.RequeueAfter = nextAt.Sub(now)
	}
	var p edit.Patch
	if edit.Fields(&p, "/status", &run.Status, status); !p.Empty() {
		reason := strings.TrimSuffix("the analysis is "+string(status.Phase)+": "+status.Message, ": ")
		plan.Changes.Writes = []patch.Write{p.Write(kinds.AnalysisRun, run, reason, events(&run.Status, status)...)}
	}
	return plan, nil
}

// tasks goes by the stored status alone, so a crash loses none.
func (s *spec) tasks(stored *v1alpha1.AnalysisRunStatus) (due, obsolete []Task) {
	for i := range stored.MetricResults {
		h := history{&stored.MetricResults[i]}
		m := s.named(h.Name)
		if m == nil {
			continue
		}
		if dropped := h.lastNumber() - int32(len(h.Measurements)); dropped > 0 {
			obsolete = append(obsolete, s.task(m, dropped))
		}
		if h.inFlight() && !h.Phase.Finished() && !stored.Phase.Finished() {
			due = append(due, s.task(m, h.lastNumber()))
		} else if h.inFlight() || h.stopped() {
			obsolete = append(obsolete, s.task(m, h.lastNumber()))
		}
	}
	return due, obsolete
}

// expire deletes a finished run after its TTL, or says how long that is.
func expire(run *v1alpha1.AnalysisRun, now time.Time) ([]patch.Write, time.Duration) {
	ttl := cmp.Or(run.Spec.TTLStrategy, &v1alpha1.TTLStrategy{})
	seconds := ttl.SecondsAfterCompletion
	switch run.Status.Phase {
	case v1alpha1.AnalysisSuccessful:
		seconds = cmp.Or(ttl.SecondsAfterSuccess, seconds)
	case v1alpha1.AnalysisFailed:
		seconds = cmp.Or(ttl.SecondsAfterFailure, seconds)
	}
	if seconds == nil || run.Status.CompletedAt == nil {
		return nil, 0
	}
	if left := run.Status.CompletedAt.Add(time.Duration(*seconds) * time.Second).Sub(now); left > 0 {
		return nil, left
	}
	return []patch.Write{edit.Delete(kinds.AnalysisRun, run, "its time to live is over")}, 0
}

// events tell of the metrics that have just finished, and of the run.
func events(before, after *v1alpha1.AnalysisRunStatus) (all []patch.Event) {
	add := func(reason, what string, phase v1alpha1.AnalysisPhase, message string) {
		event := edit.Normal
		if phase == v1alpha1.AnalysisError || phase == v1alpha1.AnalysisFailed {
			event = edit.Warning
		}
		all = append(all, event(reason+string(phase), strings.TrimSuffix(what+" is "+string(phase)+": "+message, ": ")))
	}
	for _, result := range after.MetricResults {
		known := slices.ContainsFunc(before.MetricResults, func(old v1alpha1.MetricResult) bool { return old.Name == result.Name && old.Phase.Finished() })
		if result.Phase.Finished() && !known {
			add("Metric", fmt.Sprintf("Metric %q", result.Name), result.Phase, result.Message)
		}
	}
	if after.Phase.Finished() {
		add("AnalysisRun", "The analysis", after.Phase, after.Message)
	}
	return all
}
