package sim

import (
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

const noAnalysis = "no AnalysisRun is running"

// RunningAnalysis returns the first AnalysisRun that awaits a verdict, or nil.
func (r *Run) RunningAnalysis() *object.Object { return firstAnalysis(r.cluster.World) }

// AnalysisToEnd returns the AnalysisRun that an analysis step is about, or nil
// if none is running.
func AnalysisToEnd(step scenario.Step, s *scenario.Scenario, w object.World) *object.Object {
	if step.Rollout == "" {
		return firstAnalysis(w)
	}
	return analysisOf(w, s.Rollouts()[s.Subject(step)])
}

func firstAnalysis(w object.World) *object.Object {
	runs := w.All(object.AnalysisRun)
	if i := slices.IndexFunc(runs, isRunning); i >= 0 {
		return runs[i]
	}
	return nil
}

// analysisOf returns a running analysis of a Rollout or of its experiments, or
// nil. The background analysis comes last.
func analysisOf(w object.World, rollout object.Key) (background *object.Object) {
	for _, run := range w.In(object.AnalysisRun, rollout.Namespace) {
		switch {
		case !isRunning(run) || !belongsTo(w, run, rollout):
		case isBackground(run):
			background = run
		default:
			return run
		}
	}
	return background
}

func isRunning(run *object.Object) bool {
	return !judge.PhaseOf(run).Finished() && !object.As[v1alpha1.AnalysisRun](run).Spec.Terminate
}

func isBackground(run *object.Object) bool { return run.Meta.Labels["rollout-type"] == "Background" }

func belongsTo(w object.World, run *object.Object, rollout object.Key) bool {
	owner := run.Owner()
	if owner == nil {
		return false
	}
	key := run.Sibling(owner.Kind, owner.Name)
	experiment := w.Get(run.Sibling(object.Experiment, owner.Name))
	return key == rollout || key.Kind == object.Experiment && experiment != nil && experiment.OwnedBy(w.Get(rollout))
}

func (r *Run) endAnalysis(step scenario.Step) error {
	running := func() *object.Object { return AnalysisToEnd(step, r.scenario, r.cluster.World) }
	unmet := func() string {
		if running() == nil {
			return noAnalysis
		}
		return ""
	}
	if unmet() != "" {
		if err := r.await(DefaultWithin, unmet); err != nil {
			return err
		}
	}
	run := running()
	if run == nil {
		return nil
	}
	return r.user().EndAnalysis(run.Key, step.Analysis)
}

// passAnalysis returns the step that passes a running analysis, or nil. It leaves
// running a background analysis that a cue is waiting to end at a later step.
func (r *Run) passAnalysis() *scenario.Step {
	pass := scenario.Step{Analysis: string(v1alpha1.AnalysisSuccessful)}
	if r.RunningAnalysis() == nil {
		return nil
	}
	if !slices.ContainsFunc(r.cues, func(c cue) bool { return c.Analyzing }) {
		return &pass
	}
	for i, key := range r.rollouts {
		awaited := slices.ContainsFunc(r.cues, func(c cue) bool { return c.Analyzing && c.subject == i })
		if run := analysisOf(r.cluster.World, key); run != nil && (!awaited || !isBackground(run)) {
			pass.Rollout = r.scenario.NameOf(key)
			return &pass
		}
	}
	return nil
}
