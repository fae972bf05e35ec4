package canary

import (
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
)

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
