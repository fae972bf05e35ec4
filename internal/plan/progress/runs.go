package progress

import (
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
)

// StepAnalysis returns the analysis of the step in hand, or nil.
func (p *Progress) StepAnalysis(facts *snapshot.Snapshot) *v1alpha1.Analysis {
	if step := p.Step(facts); step != nil {
		return step.Analysis
	}
	return nil
}

// StepExperiment returns the experiment of the step in hand, or nil.
func (p *Progress) StepExperiment(facts *snapshot.Snapshot) *v1alpha1.ExperimentStep {
	if step := p.Step(facts); step != nil {
		return step.Experiment
	}
	return nil
}

// BackgroundAnalysis returns the analysis that is to run beside the step in hand, or nil.
func (p *Progress) BackgroundAnalysis(facts *snapshot.Snapshot) *v1alpha1.Analysis {
	spec := facts.Outline.Background
	if spec == nil || len(spec.Templates) == 0 || p.Abort || p.SkipsSteps || p.Steps.Index < int(ptr.Deref(spec.StartingStep, 0)) {
		return nil
	}
	return &spec.Analysis
}

// CurrentRuns returns the names of the runs that the update depends on.
func (p *Progress) CurrentRuns() []string {
	if p.Abort {
		return nil
	}
	return p.Steps.RunNames()
}

// backgroundName and stepName return the base names of this update's runs.
func (p *Progress) backgroundName(facts *snapshot.Snapshot) string {
	return facts.SetName(p.Hash) + "-" + strconv.FormatInt(p.Number, 10)
}

func (p *Progress) stepName(facts *snapshot.Snapshot) string {
	return p.backgroundName(facts) + "-" + strconv.Itoa(p.Steps.Index)
}

func (p *Progress) experimentSeries(facts *snapshot.Snapshot) analysis.Series {
	return analysis.Series{Base: p.stepName(facts), Separator: "-"}
}

// startRuns names the runs and the experiment that are to be created.
func (p *Progress) startRuns(facts *snapshot.Snapshot) {
	if p.Steps.BackgroundRun == nil && p.BackgroundAnalysis(facts) != nil {
		p.Steps.BackgroundRun = &v1alpha1.CurrentAnalysisRun{Name: facts.Runs().Start(p.backgroundName(facts)), Status: v1alpha1.AnalysisPending}
	}
	if p.Steps.StepRun == nil && p.StepAnalysis(facts) != nil {
		p.Steps.StepRun = &v1alpha1.CurrentAnalysisRun{Name: facts.Runs().Start(p.stepName(facts)), Status: v1alpha1.AnalysisPending}
	}
	if p.Steps.Experiment == "" && p.StepExperiment(facts) != nil {
		p.Steps.Experiment = p.experimentSeries(facts).Next(func(name string) bool {
			if e := facts.Experiment(name); e != nil {
				return arms.Unfinished(e.Experiment) && !e.Ambiguous
			}
			return facts.Objects.Object(kinds.Experiment, facts.Rollout.Namespace, name) == nil
		})
	}
}
