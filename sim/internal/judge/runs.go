package judge

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// background stands for the background analysis where a step's index belongs.
const background = -1

// run is an AnalysisRun or an Experiment of the Rollout. A result outlives the
// object that gave it.
type run struct {
	uid      types.UID
	revision string
	step     int
	// spec is the step as it was when the run was created.
	spec []byte
	// evidence means that it has succeeded or, in the background, has measured.
	evidence bool
	// spoilt means that it went on while the revision had no pod.
	spoilt bool
	// until, if set, is when its measurements are out of date.
	until time.Time
}

func specOf(app dataplane.App, step int) []byte {
	switch {
	case step == background && app.Canary.Analysis != nil:
		return object.Marshal(app.Canary.Analysis.Analysis)
	case step == prePromotion && app.BlueGreen != nil:
		return object.Marshal(app.BlueGreen.PrePromotionAnalysis)
	case step == postPromotion && app.BlueGreen != nil:
		return object.Marshal(app.BlueGreen.PostPromotionAnalysis)
	case step >= 0 && step < len(app.Canary.Steps):
		return object.Marshal(app.Canary.Steps[step])
	}
	return nil
}

// current reports whether a run is of this revision, and of its step as that now is.
func (h *history) current(r run, app dataplane.App) bool {
	return r.revision == h.revision && bytes.Equal(r.spec, specOf(app, r.step))
}

func (h *history) hasEvidence(app dataplane.App, step int) bool {
	return slices.ContainsFunc(h.runs, func(r run) bool { return r.evidence && r.step == step && h.current(r, app) })
}

// unmeasured reports whether there is a background analysis that has never been evidence.
func (h *history) unmeasured(app dataplane.App) bool {
	return hasBackground(app) && !h.hasEvidence(app, background)
}

func hasBackground(app dataplane.App) bool {
	spec := app.Canary.Analysis
	return spec != nil && len(spec.Templates) > 0 && (spec.StartingStep == nil || int(*spec.StartingStep) < max(1, len(app.Canary.Steps)))
}

// followRuns takes note of the runs that have begun, measured or ended.
func (h *history) followRuns(c event, app dataplane.App) {
	for _, kind := range []string{object.AnalysisRun, object.Experiment} {
		for _, o := range c.after.In(kind, app.Key.Namespace) {
			was, owner := c.before.Get(o.Key), o.Owner()
			if o == was || owner == nil || o.Sibling(owner.Kind, owner.Name) != app.Key || was != nil && PhaseOf(was).Finished() {
				continue
			}
			h.runs = slices.Clone(h.runs)
			i := slices.IndexFunc(h.runs, func(r run) bool { return r.uid == o.Meta.UID })
			if i < 0 {
				step := stepOf(o, app)
				i, h.runs = len(h.runs), append(h.runs, run{uid: o.Meta.UID, revision: o.Meta.Labels[v1alpha1.HashLabel], step: step, spec: specOf(app, step)})
			}
			r := &h.runs[i]
			all, until := measured(o)
			r.evidence, r.until = r.evidence || succeeded(o, c) || r.step == background && all, until
			if phase := PhaseOf(o); (phase == v1alpha1.AnalysisFailed || phase == v1alpha1.AnalysisError) && h.dependsOn(o, *r, app) {
				h.abort()
			}
		}
	}
}

// stepOf returns the step that a new run is for.
func stepOf(o *object.Object, app dataplane.App) int {
	switch o.Meta.Labels["rollout-type"] {
	case "Background":
		return background
	case "PrePromotion":
		return prePromotion
	case "PostPromotion":
		return postPromotion
	}
	for _, text := range []string{o.Meta.Labels["step-index"], o.Meta.Annotations["trafficshift/step"]} {
		if step, err := strconv.Atoi(text); err == nil {
			return step
		}
	}
	return app.Step()
}

// dependsOn reports whether the update is waiting for a run's result.
func (h *history) dependsOn(o *object.Object, r run, app dataplane.App) bool {
	status := &app.Rollout.Status
	names := func(named *v1alpha1.CurrentAnalysisRun) bool { return named != nil && named.Name == o.Name }
	named := names(status.Canary.CurrentStepAnalysisRunStatus) || names(status.Canary.CurrentBackgroundAnalysisRunStatus) || status.Canary.CurrentExperiment == o.Name ||
		names(status.BlueGreen.PrePromotionAnalysisRunStatus) || names(status.BlueGreen.PostPromotionAnalysisRunStatus)
	return named && status.AbortedAt == nil && h.current(r, app) && !h.skipsSteps(app) && (r.step < 0 || r.step == app.Step())
}

// succeeded is false for a run that is Successful only because it was stopped.
func succeeded(o *object.Object, c event) bool {
	if PhaseOf(o) != v1alpha1.AnalysisSuccessful {
		return false
	}
	e := object.As[v1alpha1.Experiment](o)
	if e == nil {
		run := object.As[v1alpha1.AnalysisRun](o)
		return !run.Spec.Terminate && !slices.ContainsFunc(run.Status.MetricResults, passedOnFailures)
	}
	// The controller writes an Experiment's phase, so that alone proves nothing.
	return !c.byController && !e.Spec.Terminate || ranItsCourse(e, c.now)
}

func ranItsCourse(e *v1alpha1.Experiment, now time.Time) bool {
	required := false
	for _, spec := range e.Spec.Analyses {
		passed := func(r v1alpha1.ExperimentAnalysisRun) bool {
			return r.Name == spec.Name && r.Phase == v1alpha1.AnalysisSuccessful
		}
		if spec.RequiredForCompletion && !slices.ContainsFunc(e.Status.AnalysisRuns, passed) {
			return false
		}
		required = required || spec.RequiredForCompletion
	}
	length, err := time.ParseDuration(e.Spec.Duration)
	return required || err == nil && e.Status.AvailableAt != nil && !e.Status.AvailableAt.Add(length).After(now)
}

// PhaseOf returns the phase of an AnalysisRun or an Experiment.
func PhaseOf(o *object.Object) v1alpha1.AnalysisPhase {
	if run := object.As[v1alpha1.AnalysisRun](o); run != nil {
		return run.Status.Phase
	}
	return object.As[v1alpha1.Experiment](o).Status.Phase
}
