package writes

import (
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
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
	w := edit.Create(kinds.Experiment, ex, "start Experiment "+name+": the update has come to it", edit.Normal(patch.ReasonExperimentCreated, "Created Experiment "+name))
	for i := range ex.Spec.Templates {
		w.Body = unknownfields.Restore(w.Body, ex.Spec.Templates[i].UnknownFields, "spec", "templates", strconv.Itoa(i), "template")
	}
	return []patch.Write{w}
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
	templates := runs.SpecTemplates(facts)
	if at.Current != nil {
		templates["canary"] = runs.Template{Known: &at.Current.Spec.Template, Unknown: at.Current.UnknownFields()}
	}
	if at.Stable != nil {
		templates["stable"] = runs.Template{Known: &at.Stable.Spec.Template, Unknown: at.Stable.UnknownFields()}
	} else if at.Baseline == progress.Adoption {
		templates["stable"] = runs.Template{Known: facts.Workload.RunningTemplate(), Unknown: facts.Workload.Running().GetAnnotations()[unknownfields.Annotation]}
	}
	return templates
}
