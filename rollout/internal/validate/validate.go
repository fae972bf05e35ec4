// Package validate is the stage that finds the mistakes in a snapshot.
package validate

import (
	"fmt"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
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

// Check returns what is wrong with a Rollout. Correcting it may bring more to light.
func Check(facts *snapshot.Snapshot, strategy Strategy) []traffic.Problem {
	problems := append(Spec(facts, strategy), facts.Routing.Problems...)
	// A member that was left out, such as the pauses, would read as a promote.
	if bad := facts.Rollout.StatusError; bad != nil {
		problems = append(problems, facts.Problem(bad.Field, bad.Detail, "correct the field, with kubectl edit --subresource=status"))
	}
	if len(problems) > 0 {
		return problems
	}
	return append(checkAgainstRouters(facts, strategy), checkRuns(facts)...)
}

// Unreadable returns why a spec does not even tell its lanes and routers, or nil.
func Unreadable(source snapshot.Source) *traffic.Problem {
	switch ro := source.Rollout; {
	case ro.SpecError != nil && ro.SpecError.BarsAbort():
		return new(source.Problem(ro.SpecError.Field, ro.SpecError.Detail, "correct the field"))
	// No status says which of two strategies is in use.
	case source.Record.Hash == "":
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

// checkRuns builds every run and experiment that an update would, and looks for its plugins.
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
		if step.Plugin != nil && facts.Plugins[step.Plugin.Name] == nil {
			note(outline.StepField(i)+".plugin", &traffic.Problem{
				Detail: fmt.Sprintf("this controller has no step plugin %q", step.Plugin.Name), Fix: "remove the step, give the controller that plugin, or " + routing.LeaveToUpstream,
			})
		}
		if step.Experiment != nil {
			note(outline.StepField(i)+".experiment", checkExperiment(facts, step.Experiment))
		}
	}
	return problems
}

func checkExperiment(facts *snapshot.Snapshot, step *v1alpha1.ExperimentStep) *traffic.Problem {
	templates := runs.SpecTemplates(facts)
	ex, problem := runs.Experiment(facts, facts.Rollout.Name+"-check", step, templates, runs.SpecArguments(facts))
	if problem != nil {
		return problem
	}
	if problem = arms.Observe(facts.Objects, ex, facts.Measurer).Problem; problem != nil {
		problem.Field = strings.TrimPrefix(problem.Field, "spec")
	}
	return problem
}
