package canary

import (
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// StepHash implements the strategy's seam.
func (s Strategy) StepHash(*snapshot.Snapshot) progress.StepHash {
	steps, stored := s.spec.Steps, s.ro.Status.CurrentStepHash
	hash := HashSteps(steps)
	return progress.StepHash{Value: hash, Changed: stored != hash && stored != HashStepsV18(steps)}
}

// HashSteps returns status.currentStepHash, as upstream has it since 1.9.
func HashSteps(steps []v1alpha1.Step) string {
	if len(steps) == 0 {
		steps = nil
	}
	return podtemplate.HashBytes(edit.JSON(steps))
}

// HashStepsV18 returns the hash that upstream 1.8 gave the same steps. A status
// that has it is no reason to start the steps again.
func HashStepsV18(steps []v1alpha1.Step) string {
	old := slices.Clone(steps)
	dropFalse := func(flag **bool) {
		if *flag != nil && !**flag {
			*flag = nil
		}
	}
	for i := range old {
		old[i] = *old[i].DeepCopy()
		if analysis := old[i].Analysis; analysis != nil {
			if analysis.AnalysisRunMetadata == nil {
				analysis.AnalysisRunMetadata = &v1alpha1.Metadata{}
			}
			for j := range analysis.Templates {
				dropFalse(&analysis.Templates[j].ClusterScope)
			}
		}
		if experiment := old[i].Experiment; experiment != nil {
			experiment.ScaleDownDelaySeconds = nil
			for j := range experiment.Analyses {
				dropFalse(&experiment.Analyses[j].ClusterScope)
			}
		}
	}
	return HashSteps(old)
}
