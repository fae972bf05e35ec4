// Package validate is the stage that finds the mistakes in a snapshot.
//
// An invalid Rollout starts nothing and ends no step. An update in hand keeps
// its split, follows spec.replicas, and can be aborted.
package validate

import (
	"fmt"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/rollout/internal/runs"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// Strategy is the part of a strategy that validation needs.
type Strategy interface {
	// Validate returns the mistakes in the strategy's own fields.
	Validate(facts *snapshot.Snapshot) []traffic.Problem
	// Ineffective returns the fields that the user wrote and that bind nothing.
	Ineffective(facts *snapshot.Snapshot) []traffic.Problem
	// Update returns what an update will ask of the routers, but for the template.
	// With everyStep it also has the openings that are part of a later one.
	Update(facts *snapshot.Snapshot, everyStep bool) router.Update
}

// Verdict is what is wrong with a Rollout. Correcting it may bring more to light.
type Verdict struct {
	Problems []traffic.Problem
	// InSpec says that the Rollout's own fields are wrong, whatever the other
	// objects are like.
	InSpec bool
}

// Check returns the verdict on a snapshot.
func Check(facts *snapshot.Snapshot, strategy Strategy) Verdict {
	problems := checkSpec(facts, strategy)
	verdict := Verdict{Problems: append(problems, facts.Routing.Problems...), InSpec: len(problems) > 0}
	// A member that was left out, such as the pauses, would read as a promote.
	if bad := facts.Rollout.StatusError; bad != nil {
		verdict.Problems = append(verdict.Problems, facts.Problem(bad.Field, bad.Detail, "correct the field, with kubectl edit --subresource=status"))
	}
	if len(verdict.Problems) == 0 {
		verdict.Problems = append(checkAgainstRouters(facts, strategy), checkRuns(facts)...)
	}
	return verdict
}

// Refusal returns why a Rollout cannot be planned at all, whatever its
// strategy, or nil. Nothing but its status is then touched.
func Refusal(source snapshot.Source) *traffic.Problem {
	switch ro := source.Rollout; {
	// What is left of such a spec is not what the user wrote: replicas may read 0.
	case ro.SpecError != nil && ro.SpecError.BarsAbort():
		return new(source.Problem(ro.SpecError.Field, ro.SpecError.Detail, "correct the field"))
	case ptr.Deref(ro.Spec.Replicas, 1) < 0 || ptr.Deref(ro.Spec.Replicas, 1) > limits.Pods:
		return new(source.Problem("spec.replicas", fmt.Sprintf("%d is out of range", *ro.Spec.Replicas), fmt.Sprintf("use 0 to %d", limits.Pods)))
	// No status says which of two strategies is in use.
	case ro.Status.CurrentPodHash == "":
		return twoStrategies(source)
	}
	return nil
}

// twoStrategies returns the mistake of a spec that has both, or nil.
func twoStrategies(source snapshot.Source) *traffic.Problem {
	if strategy := source.Rollout.Spec.Strategy; strategy.Canary == nil || strategy.BlueGreen == nil {
		return nil
	}
	return new(source.Problem("spec.strategy", "has both canary and blueGreen", "keep one of them"))
}

// checkRuns builds every run and experiment that an update would.
func checkRuns(facts *snapshot.Snapshot) (problems []traffic.Problem) {
	note := func(field string, problem *traffic.Problem) {
		if problem != nil {
			problems = append(problems, facts.Problem(field+problem.Field, problem.Detail, problem.Fix))
		}
	}
	outline := &facts.Outline
	if background := outline.Background; background != nil && len(background.Templates) > 0 {
		_, problem := runs.Analysis(facts, &background.Analysis, false, runs.SpecArguments(facts))
		note(outline.Routing.Field+".analysis", problem)
	}
	for i, step := range outline.Steps {
		if step.Analysis != nil {
			_, problem := runs.Analysis(facts, step.Analysis, true, runs.SpecArguments(facts))
			note(outline.AnalysisField(i), problem)
		}
		if step.Experiment != nil {
			note(outline.StepField(i)+".experiment", checkExperiment(facts, step.Experiment))
		}
	}
	return problems
}

func checkExperiment(facts *snapshot.Snapshot, step *v1alpha1.ExperimentStep) *traffic.Problem {
	templates := runs.Templates{"stable": facts.Template, "canary": facts.Template}
	ex, problem := runs.Experiment(facts, facts.Rollout.Name+"-check", step, templates, runs.SpecArguments(facts))
	if problem != nil {
		return problem
	}
	if problem = arms.Observe(facts.Objects, ex).Problem; problem != nil {
		problem.Field = strings.TrimPrefix(problem.Field, "spec")
	}
	return problem
}
