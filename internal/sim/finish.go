package sim

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/sim/dataplane"
	"github.com/trafficshift/trafficshift/internal/sim/judge"
	"github.com/trafficshift/trafficshift/internal/sim/kube"
	"github.com/trafficshift/trafficshift/internal/sim/object"
	"github.com/trafficshift/trafficshift/internal/sim/scenario"
)

// patience is how long a user watches nothing happen before helping.
const patience = time.Minute

// Proceed makes the next move of a run in which nothing more goes wrong. If the
// run needs a user's help, that is the move, and Proceed returns the step. When
// nothing is left to happen it judges the outcome, and moved is false.
func (r *Run) Proceed() (help *scenario.Step, moved bool, err error) {
	if moved, err = r.move(r.cluster.Now.Add(patience)); moved || err != nil || r.halted {
		return nil, moved, err
	}
	if calm := r.changed.Add(scenario.Settle).Sub(r.cluster.Now); calm > 0 {
		// Users do not act within moments of a change, unless as a fault.
		help = &scenario.Step{Wait: new(scenario.Duration(calm))}
		return help, true, r.wait(calm)
	}
	if help = r.help(); help != nil {
		return help, true, r.Do(*help)
	}
	if moved, err = r.move(never); moved || err != nil {
		return nil, moved, err
	}
	for _, o := range r.cluster.World.All(object.Rollout) {
		if detail := judge.Unfinished(r.cluster.World, o); detail != "" && r.responsibleFor(o) {
			r.halt(judge.Stuck, detail)
		}
	}
	return nil, false, nil
}

func (r *Run) finish() error {
	for {
		if _, moved, err := r.Proceed(); !moved || err != nil {
			return err
		}
	}
}

// Cure returns the step that lets all pods be ready again, or nil if they can.
func (r *Run) Cure() *scenario.Step {
	images := map[string]scenario.Behaviour{}
	for image, startup := range r.cluster.Images {
		if startup.AtMost < kube.Normal.AtMost {
			images[image] = scenario.Behaviour{ReadyAfter: new(scenario.Duration(startup.After))}
		}
	}
	if len(images) == 0 {
		return nil
	}
	return &scenario.Step{Images: images}
}

// help returns what the run needs from outside to go on, or nil.
func (r *Run) help() *scenario.Step {
	if cure := r.Cure(); cure != nil {
		return cure
	}
	for i, key := range r.rollouts {
		switch app, live := r.App(i), r.cluster.World.Get(key); {
		case live == nil || !r.responsibleFor(live):
		case app.Rollout.Spec.Paused:
			return new(r.scenario.StepFor(i, scenario.Step{Do: scenario.Resume}))
		case r.awaitsPromotion(app):
			return new(r.scenario.StepFor(i, scenario.Step{Do: scenario.Promote}))
		}
	}
	if r.RunningAnalysis() != nil {
		return &scenario.Step{Analysis: string(v1alpha1.AnalysisSuccessful)}
	}
	return nil
}

// awaitsPromotion reports whether a Rollout is in a pause or an experiment that
// has no end of its own.
func (r *Run) awaitsPromotion(app dataplane.App) bool {
	status := &app.Rollout.Status
	var step v1alpha1.Step
	if app.Step() < len(app.Canary.Steps) {
		step = app.Canary.Steps[app.Step()]
	}
	if len(status.PauseConditions) > 0 {
		_, timed := judge.PauseLength(step.Pause)
		return !timed || slices.ContainsFunc(status.PauseConditions, func(c v1alpha1.PauseCondition) bool { return c.Reason != v1alpha1.PausedByStep })
	}
	running := r.cluster.World.Get(app.Key.Sibling(object.Experiment, status.Canary.CurrentExperiment))
	required := func(a v1alpha1.ExperimentStepAnalysis) bool { return a.RequiredForCompletion }
	return running != nil && judge.PhaseOf(running) == v1alpha1.AnalysisRunning &&
		step.Experiment != nil && step.Experiment.Duration == "" && !slices.ContainsFunc(step.Experiment.Analyses, required)
}
