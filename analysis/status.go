package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// maxHistoryBytes bounds all the measurements of a run, as a status that is too
// large to store would never deliver its verdict.
const maxHistoryBytes = 512 << 10

// advance returns the next status of an unfinished run, and when the next
// measurement that it does not start is due.
func advance(run *v1alpha1.AnalysisRun, s *spec, results []Result, now time.Time, providers []string) (status *v1alpha1.AnalysisRunStatus, nextAt time.Time) {
	at := &metav1.Time{Time: now.UTC().Truncate(time.Second)}
	status = run.Status.DeepCopy()
	status.Phase, status.Message, status.StartedAt = v1alpha1.AnalysisRunning, "", cmp.Or(status.StartedAt, at)
	if problem := s.mistake(); problem != nil {
		end(status, v1alpha1.AnalysisError, shorten(problem.Field+": "+problem.Detail+"; "+problem.Fix), at)
		return status, time.Time{}
	}

	stored := status.MetricResults
	status.MetricResults = make([]v1alpha1.MetricResult, len(s.metrics))
	for i, m := range s.metrics {
		status.MetricResults[i] = assess(m, stored, results, at, providers)
	}
	switch bad := worst(status.MetricResults); {
	case bad != nil:
		end(status, bad.Phase, fmt.Sprintf("metric %q: %s", bad.Name, bad.Message), at)
	case !slices.ContainsFunc(status.MetricResults, func(r v1alpha1.MetricResult) bool { return !r.Phase.Finished() }):
		end(status, v1alpha1.AnalysisSuccessful, "", at)
	case run.Spec.Terminate:
		end(status, v1alpha1.AnalysisSuccessful, "the run was terminated", at)
	}
	for i, m := range s.metrics {
		h := history{&status.MetricResults[i]}
		switch due := h.nextAt(m, status.StartedAt.Time); {
		case h.Phase.Finished() || h.inFlight():
		case !now.Before(due):
			h.start(at)
		case nextAt.IsZero() || due.Before(nextAt):
			nextAt = due
		}
		h.trim(m.retention, maxHistoryBytes/len(s.metrics))
	}
	status.RunSummary, status.DryRunSummary = summarize(status.MetricResults, false), summarize(status.MetricResults, true)
	return status, nextAt
}

// assess returns a metric's part of the status, with its result counted.
func assess(m *metric, stored []v1alpha1.MetricResult, results []Result, now *metav1.Time, providers []string) v1alpha1.MetricResult {
	own := v1alpha1.MetricResult{Name: m.written.Name, Metadata: queryMetadata(m)}
	if i := slices.IndexFunc(stored, func(r v1alpha1.MetricResult) bool { return r.Name == own.Name }); i >= 0 {
		own = stored[i]
	}
	if own.DryRun = m.dryRun; own.Phase.Finished() {
		return own
	}
	h := history{&own}
	for _, result := range results {
		h.record(result, now)
	}
	switch {
	case !slices.Contains(providers, m.provider):
		h.stop(now)
		// An Error would abort an update that nothing has found bad.
		own.Phase, own.Message = v1alpha1.AnalysisInconclusive, lacksProvider(m, providers)
	case h.inFlight():
		own.Phase = v1alpha1.AnalysisRunning
	default:
		own.Phase, own.Message = verdict(m, h)
	}
	return own
}

// queryMetadata is what upstream's dashboard shows as the query.
func queryMetadata(m *metric) map[string]string {
	var config struct{ Query string }
	if json.Unmarshal(m.written.Provider["prometheus"], &config) != nil || config.Query == "" {
		return nil
	}
	return map[string]string{"ResolvedPrometheusQuery": shorten(config.Query)}
}

// end finishes a run at once, so that no measurement in flight holds up an abort.
func end(status *v1alpha1.AnalysisRunStatus, phase v1alpha1.AnalysisPhase, message string, now *metav1.Time) {
	status.Phase, status.Message, status.CompletedAt = phase, message, now
	for i := range status.MetricResults {
		if h := (history{&status.MetricResults[i]}); !h.Phase.Finished() {
			h.stop(now)
			h.Phase, h.Message = v1alpha1.AnalysisSuccessful, "the run ended first"
		}
	}
}
