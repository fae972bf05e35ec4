package canary

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// withArms wants the current experiment's arms, and retires all others.
func withArms(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture, want traffic.Want) (traffic.Picture, traffic.Want) {
	live.Revisions = slices.Clip(live.Revisions)
	for _, e := range facts.Experiments {
		running := e.Name == at.Steps.Experiment && arms.Unfinished(e.Experiment)
		weights := map[string]int32{}
		// The arms are compared with each other, so they get traffic together.
		if step := at.StepExperiment(facts); running && step != nil && (e.Status.AvailableAt != nil || e.Available()) {
			for _, arm := range step.Templates {
				weights[arm.Name] = ptr.Deref(arm.Weight, 0)
			}
		}
		e.AddTo(&live, &want, running, weights)
	}
	return live, want
}

// weightedExperiments returns the steps whose arms a router is to send to.
func weightedExperiments(facts *snapshot.Snapshot) (experiments []router.Experiment) {
	for i := range facts.Outline.Steps {
		step, weighted := facts.Outline.Steps[i].Experiment, 0
		if step == nil {
			continue
		}
		for _, arm := range step.Templates {
			if arm.Weight != nil {
				weighted++
			}
		}
		if weighted > 0 {
			experiments = append(experiments, router.Experiment{Arms: weighted, Bare: facts.Flags.BareArms, Field: facts.Outline.StepField(i) + ".experiment.templates"})
		}
	}
	return experiments
}
