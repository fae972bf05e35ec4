package writes

import (
	"cmp"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/plan/progress"
	"github.com/trafficshift/trafficshift/internal/plan/runs"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// planExperiments creates the current Experiment, runs it, and winds down all others.
func planExperiments(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, report *v1alpha1.RolloutStatus) (plan arms.Plan) {
	name, step := at.Steps.Experiment, at.StepExperiment(facts)
	if name != "" && step != nil && facts.Experiment(name) == nil && !at.Invalid() {
		ex, _ := runs.Experiment(facts, name, step, armTemplates(facts, at), runs.UpdateArguments(facts, report, at.Number)) // validation has found no problem
		ex.Labels = edit.With(facts.Rollout.Labels, v1alpha1.HashLabel, at.Hash)
		ex.Annotations[v1alpha1.RevisionAnnotation], ex.Annotations[arms.StepAnnotation] = strconv.FormatInt(at.Number, 10), strconv.Itoa(at.Steps.Index)
		plan.Writes = append(plan.Writes, edit.Create(kinds.Experiment, ex, "start Experiment "+name+": the update has come to it",
			edit.Normal("ExperimentCreated", "Created Experiment "+name)))
	}
	weighted := step != nil && slices.ContainsFunc(step.Templates, func(arm v1alpha1.ExperimentStepTemplate) bool { return ptr.Deref(arm.Weight, 0) > 0 })
	for _, e := range facts.Experiments {
		own := e.Plan(arms.Situation{Stop: e.Name != name, Serving: !weighted || moves.Routed, Scales: moves.Scales}, at.Now)
		plan.Writes, plan.Waits = append(plan.Writes, own.Writes...), append(plan.Waits, own.Waits...)
		plan.Deadline = cmp.Or(plan.Deadline, own.Deadline)
	}
	return plan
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
