package judge

import (
	"encoding/json"
	"regexp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// tolerance is how late a measurement may be.
const tolerance = time.Minute

// measured reports whether every metric of an AnalysisRun that counts has had a
// success. until, if set, is when a run that stays as it is will be overdue.
func measured(o *object.Object) (all bool, until time.Time) {
	run := object.As[v1alpha1.AnalysisRun](o)
	if run == nil {
		return false, until
	}
	for _, raw := range run.Spec.Metrics {
		var metric struct{ Name, Interval string }
		if json.Unmarshal(raw.Raw, &metric) != nil {
			return false, until
		}
		i := slices.IndexFunc(run.Status.MetricResults, func(r v1alpha1.MetricResult) bool { return r.Name == metric.Name })
		isDry := func(rule v1alpha1.DryRun) bool {
			matched, err := regexp.MatchString(rule.MetricName, metric.Name)
			return matched && err == nil
		}
		if slices.ContainsFunc(run.Spec.DryRun, isDry) || i >= 0 && run.Status.MetricResults[i].DryRun {
			continue
		}
		if i < 0 || !hasSuccess(run.Status.MetricResults[i]) {
			return false, until
		}
		result := &run.Status.MetricResults[i]
		interval, err := time.ParseDuration(metric.Interval)
		if n := len(result.Measurements); n > 0 && result.Measurements[n-1].FinishedAt != nil && (err == nil || metric.Interval == "") && !result.Phase.Finished() && !run.Status.Phase.Finished() {
			if due := result.Measurements[n-1].FinishedAt.Add(interval + tolerance); until.IsZero() || due.Before(until) {
				until = due
			}
		}
	}
	return true, until
}

func hasSuccess(r v1alpha1.MetricResult) bool {
	return r.Successful > 0 || r.Count > r.Failed+r.Inconclusive
}

// passedOnFailures reports whether a metric has ended Successful with no measurement that was.
func passedOnFailures(r v1alpha1.MetricResult) bool {
	return r.Phase == v1alpha1.AnalysisSuccessful && !r.DryRun && r.Count > 0 && !hasSuccess(r)
}

// proves is hasEvidence, at the moment at which a gate is passed.
func (h *history) proves(app dataplane.App, step int, now time.Time) bool {
	return slices.ContainsFunc(h.runs, func(r run) bool {
		return r.evidence && r.step == step && h.current(r, app) && !r.spoilt && (r.until.IsZero() || now.Before(r.until))
	})
}

// spoilRuns notes the AnalysisRuns that go on while the revision has none of its pods.
// They measure something else.
func (s *subject) spoilRuns(w object.World, app dataplane.App) {
	set := object.As[appsv1.ReplicaSet](revisionOf(w, app, s.revision))
	if len(s.runs) == 0 || s.unknowable() || set == nil || set.Status.ReadyReplicas > 0 || *set.Spec.Replicas == 0 && app.Replicas() > 0 || s.isToHaveNoPods(app) {
		return
	}
	s.runs = slices.Clone(s.runs)
	for _, o := range w.In(object.AnalysisRun, app.Key.Namespace) {
		if k := slices.IndexFunc(s.runs, func(r run) bool { return r.uid == o.Meta.UID }); k >= 0 && s.runs[k].revision == s.revision && !PhaseOf(o).Finished() {
			s.runs[k].spoilt = true
		}
	}
}

// isToHaveNoPods reports whether a canary is at a step at which it has neither a weight nor a size of its own.
func (h *history) isToHaveNoPods(app dataplane.App) bool {
	var hasWeight, hasSize bool
	for _, step := range h.reached(app) {
		if step.SetWeight != nil {
			hasWeight = *step.SetWeight > 0
		}
		if scale := step.SetCanaryScale; scale != nil {
			hasSize = ptr.Deref(scale.Replicas, 0) > 0 || ptr.Deref(scale.Weight, 0) > 0
		}
	}
	isAtStep := h.step(app) < len(app.Canary.Steps) || len(app.Canary.Steps) > 0 && h.unmeasured(app)
	return app.Replicas() > 0 && isAtStep && !hasWeight && !hasSize
}
