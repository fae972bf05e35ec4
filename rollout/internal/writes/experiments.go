package writes

import (
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/runs"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// createExperiment creates the Experiment that the status names, if it is missing.
func createExperiment(facts *snapshot.Snapshot, at *progress.Progress, report *v1alpha1.RolloutStatus) []patch.Write {
	name, step := at.Steps.Experiment, at.StepExperiment(facts)
	if name == "" || step == nil || facts.Experiment(name) != nil {
		return nil
	}
	ex, problem := runs.Experiment(facts, name, step, armTemplates(facts, at), at.Arguments(facts, report))
	if problem != nil {
		return nil // validation reports it
	}
	ex.Labels = edit.With(facts.Rollout.Labels, v1alpha1.HashLabel, at.Hash)
	ex.Annotations[v1alpha1.RevisionAnnotation], ex.Annotations[arms.StepAnnotation] = strconv.FormatInt(at.Number, 10), strconv.Itoa(at.Steps.Index)
	return []patch.Write{edit.Create(kinds.Experiment, ex, "start Experiment "+name+": the update has come to it", edit.Normal(patch.ReasonExperimentCreated, "Created Experiment "+name))}
}

// planExperiments runs the current Experiment, and winds down all others.
func planExperiments(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan) (plans []arms.Plan) {
	step := at.StepExperiment(facts)
	weighted := step != nil && slices.ContainsFunc(step.Templates, func(arm v1alpha1.ExperimentStepTemplate) bool { return ptr.Deref(arm.Weight, 0) > 0 })
	for _, e := range facts.Experiments {
		plans = append(plans, e.Plan(arms.Situation{Stop: e.Name != at.Steps.Experiment, Serving: !weighted || moves.Routed, Scales: moves.Scales}, at.Now))
	}
	return plans
}

func armTemplates(facts *snapshot.Snapshot, at *progress.Progress) runs.Templates {
	templates := runs.Templates{"stable": facts.Template, "canary": facts.Template}
	if at.Current != nil {
		templates["canary"] = &at.Current.Spec.Template
	}
	if at.Stable != nil {
		templates["stable"] = &at.Stable.Spec.Template
	} else if at.Baseline == progress.Adoption {
		templates["stable"] = facts.Workload.RunningTemplate()
	}
	return templates
}
