package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
)

const (
	// errorRetry is how soon a measurement that was an error is taken again.
	errorRetry = 10 * time.Second
	// lateBy is how long after its time a measurement may come with the run still current.
	lateBy = 10 * time.Second
	// abandonedBy is how late it is once nobody can be taking it. Upstream stores nothing
	// while it waits for an answer, which may take 30 seconds.
	abandonedBy = 40 * time.Second
	// longestFlight is how long earlier measurements count while the next one is in flight.
	longestFlight = 10 * time.Minute
)

// Unproven says why a run is no evidence now, or returns "".
func Unproven(run *v1alpha1.AnalysisRun, now time.Time) string {
	switch {
	// One that is told to stop ends Successful even if it has measured nothing.
	case run != nil && run.Status.Phase == v1alpha1.AnalysisSuccessful && !run.Spec.Terminate:
		return ""
	case run == nil, !slices.ContainsFunc(run.Status.MetricResults, func(r v1alpha1.MetricResult) bool { return r.Count > 0 }):
		return "has measured nothing"
	}
	for _, m := range metricsOf(run) {
		switch due, inFlight := m.due(run); {
		case m.dryRun:
		case successes(&m.result) == 0:
			return fmt.Sprintf("has no successful measurement of %.80q", m.result.Name)
		case run.Status.Phase.Finished():
		case m.result.ConsecutiveError > 0:
			return fmt.Sprintf("could not take its last measurement of %.80q", m.result.Name)
		case !due.IsZero() && (inFlight && now.After(due.Add(longestFlight)) || !inFlight && now.After(due.Add(lateBy))):
			return fmt.Sprintf("is overdue for a measurement of %.80q", m.result.Name)
		}
	}
	return ""
}

func successes(result *v1alpha1.MetricResult) int32 {
	return max(result.Successful, result.Count-result.Failed-result.Inconclusive)
}

// neverSucceeded returns a metric that has passed only because its limits allow
// every measurement to fail, or nil.
func neverSucceeded(run *v1alpha1.AnalysisRun) *v1alpha1.MetricResult {
	for i := range run.Status.MetricResults {
		if r := &run.Status.MetricResults[i]; r.Phase == v1alpha1.AnalysisSuccessful && !r.DryRun && r.Count > 0 && successes(r) == 0 {
			return r
		}
	}
	return nil
}

// Doubt names the metric that has made a run inconclusive, with its value, or returns "".
// A run that another controller has measured does not say that in its message.
func Doubt(run *v1alpha1.AnalysisRun) string {
	result := neverSucceeded(run)
	if i := slices.IndexFunc(run.Status.MetricResults, func(r v1alpha1.MetricResult) bool { return r.Phase == v1alpha1.AnalysisInconclusive && !r.DryRun }); i >= 0 {
		result = &run.Status.MetricResults[i]
	}
	if result == nil {
		return ""
	}
	for _, m := range slices.Backward(result.Measurements) {
		if m.Phase != v1alpha1.AnalysisSuccessful && m.Value != "" {
			return strings.TrimSuffix(fmt.Sprintf("metric %.80q measured %.80s: %s", result.Name, m.Value, m.Message), ": ")
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("metric %.80q has no value: %s", result.Name, cmp.Or(result.Message, run.Status.Message)), ": ")
}

// AbandonedAt returns when a run that does not change is taken to have nobody who
// measures it. It is zero if time cannot tell, as of a Job that is in flight.
func AbandonedAt(run *v1alpha1.AnalysisRun) (at time.Time) {
	if run == nil || run.Status.Phase.Finished() {
		return at
	}
	for _, m := range metricsOf(run) {
		if due, inFlight := m.due(run); !due.IsZero() && !inFlight && (at.IsZero() || due.Add(abandonedBy).Before(at)) {
			at = due.Add(abandonedBy)
		}
	}
	return at
}

// metric is one of a run's, with what has been measured of it.
type metric struct {
	interval, initialDelay time.Duration
	dryRun                 bool
	result                 v1alpha1.MetricResult
}

func metricsOf(run *v1alpha1.AnalysisRun) []metric {
	resolved := func(text string) string {
		return placeholder.Replace(text, func(name, _, _ string) (string, bool) {
			if i := indexOf(run.Spec.Args, name); i >= 0 && run.Spec.Args[i].Value != nil {
				return *run.Spec.Args[i].Value, true
			}
			return "", false
		})
	}
	metrics := make([]metric, len(run.Spec.Metrics))
	for i, raw := range run.Spec.Metrics {
		// Whoever measures the run ends it if any of this is malformed.
		var written struct{ Name, Interval, InitialDelay string }
		_ = json.Unmarshal(raw.Raw, &written)
		m := &metrics[i]
		m.interval, _ = time.ParseDuration(resolved(written.Interval))
		m.initialDelay, _ = time.ParseDuration(resolved(written.InitialDelay))
		m.result.Name = resolved(written.Name)
		if j := slices.IndexFunc(run.Status.MetricResults, func(r v1alpha1.MetricResult) bool { return r.Name == m.result.Name }); j >= 0 {
			m.result = run.Status.MetricResults[j]
		}
		m.dryRun = m.result.DryRun || slices.ContainsFunc(run.Spec.DryRun, func(rule v1alpha1.DryRun) bool {
			matches, _ := regexp.MatchString(rule.MetricName, m.result.Name)
			return matches
		})
	}
	return metrics
}

// due returns when a metric's next measurement is to start, or when the one in
// flight did. It is zero if there is none, or the status does not say.
func (m *metric) due(run *v1alpha1.AnalysisRun) (at time.Time, inFlight bool) {
	taken := m.result.Measurements
	switch {
	case m.result.Phase.Finished(), len(taken) == 0 && m.result.Count > 0:
		return at, false
	case len(taken) == 0:
		if started := cmp.Or(run.Status.StartedAt, &run.CreationTimestamp); !started.IsZero() {
			at = started.Add(m.initialDelay)
		}
		return at, false
	}
	switch last := taken[len(taken)-1]; {
	case last.FinishedAt != nil && last.Phase == v1alpha1.AnalysisError:
		return last.FinishedAt.Add(max(m.interval, errorRetry)), false
	case last.FinishedAt != nil:
		return last.FinishedAt.Add(m.interval), false
	case last.StartedAt != nil:
		return last.StartedAt.Time, true
	}
	return at, false
}
