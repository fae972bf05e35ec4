package progress

import (
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/rollout/internal/runs"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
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
	if spec == nil || len(spec.Templates) == 0 || p.Abort || p.SkipsSteps || facts.SpecUnknown || p.Steps.Index < int(ptr.Deref(spec.StartingStep, 0)) {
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
	if gate := facts.Outline.Gate(p.Steps.Index); gate != nil {
		return p.backgroundName(facts) + "-" + gate.RunSuffix
	}
	return p.backgroundName(facts) + "-" + strconv.Itoa(p.Steps.Index)
}

func (p *Progress) experimentSeries(facts *snapshot.Snapshot) analysis.Series {
	return analysis.Series{Base: p.stepName(facts), Separator: "-"}
}

// Unstarted returns the analyses that are due and have no run.
func (p *Progress) Unstarted(facts *snapshot.Snapshot) (background, step *v1alpha1.Analysis) {
	if p.Current == nil || !p.goesOn() {
		return nil, nil
	}
	if p.Steps.BackgroundRun == nil {
		background = p.BackgroundAnalysis(facts)
	}
	if p.Steps.StepRun == nil {
		step = p.StepAnalysis(facts)
	}
	return background, step
}

// WaitsToMeasure returns the wait of an analysis that would start, but for the proxies.
func (p *Progress) WaitsToMeasure(facts *snapshot.Snapshot, moves *traffic.Plan) []traffic.Wait {
	if background, step := p.Unstarted(facts); moves.CanaryServesAt.IsZero() || background == nil && step == nil {
		return nil
	}
	return []traffic.Wait{{
		Reason: traffic.WaitSettle, Until: moves.CanaryServesAt, Object: facts.Ref(), Revision: p.Hash,
		Message: traffic.SettleMessage(moves.CanaryServesAt, "an analysis of "+p.NameOf(p.Current)+" starts"),
	}}
}

// Lacking says which of some arguments has no value yet, or returns "".
func (p *Progress) Lacking(facts *snapshot.Snapshot, args []v1alpha1.AnalysisArg) string {
	if !slices.ContainsFunc(args, func(arg v1alpha1.AnalysisArg) bool { return arg.ValueFrom != nil }) {
		return ""
	}
	status := facts.Rollout.Status
	status.CurrentPodHash, status.StableRS, status.CurrentStepIndex = p.Hash, p.StableRS(facts), new(int32(p.Steps.Index))
	return p.Arguments(facts, &status).Lacking(args)
}

// Arguments returns what the arguments of this update's runs are taken from.
func (p *Progress) Arguments(facts *snapshot.Snapshot, status *v1alpha1.RolloutStatus) *runs.Arguments {
	if p.Stable != nil {
		return runs.UpdateArguments(facts, status, p.Stable.Hash, p.Number)
	}
	return runs.UpdateArguments(facts, status, p.StableHash, p.Number)
}

// withRuns returns p with the runs named that can start, or nil if none can.
// Until the canary's own pods answer, another revision's would pass for them.
func (p *Progress) withRuns(facts *snapshot.Snapshot, moves *traffic.Plan) *Progress {
	background, step := p.Unstarted(facts)
	if background == nil && step == nil || !moves.CanaryServes || !moves.CanaryHasShare || p.lacksSubject(facts, moves) {
		return nil
	}
	next := *p
	start := func(spec *v1alpha1.Analysis, base string) *v1alpha1.CurrentAnalysisRun {
		takesUp := func(run *v1alpha1.AnalysisRun) bool {
			return run.Annotations[analysis.DigestAnnotation] == analysis.Digest(spec) && !p.OpenRuns.Has(run.Name)
		}
		return &v1alpha1.CurrentAnalysisRun{Name: facts.Runs().Start(base, takesUp), Status: v1alpha1.AnalysisPending}
	}
	if background != nil && p.Lacking(facts, background.Args) == "" {
		next.Steps.BackgroundRun = start(background, p.backgroundName(facts))
	}
	if step != nil && p.Lacking(facts, step.Args) == "" {
		next.Steps.StepRun = start(step, p.stepName(facts))
	}
	if next.Steps == p.Steps {
		return nil
	}
	return &next
}

// ExperimentLacks says why the step's experiment cannot start, or returns "".
func (p *Progress) ExperimentLacks(facts *snapshot.Snapshot, step *v1alpha1.ExperimentStep) string {
	if facts.Replicas == 0 {
		return "spec.replicas is 0, which starts no pod"
	}
	for _, spec := range step.Analyses {
		if lacking := p.Lacking(facts, spec.Args); lacking != "" {
			return lacking
		}
	}
	return ""
}

// startExperiment names the Experiment that is to be created, if one is due.
func (p *Progress) startExperiment(facts *snapshot.Snapshot) {
	step := p.StepExperiment(facts)
	if step == nil || p.Steps.Experiment != "" || p.ExperimentLacks(facts, step) != "" {
		return
	}
	p.Steps.Experiment = p.experimentSeries(facts).Next(func(name string) bool {
		if e := facts.Experiment(name); e != nil {
			return arms.Unfinished(e.Experiment) && !e.Ambiguous && e.Annotations[analysis.DigestAnnotation] == analysis.Digest(step)
		}
		return facts.Objects.Object(kinds.Experiment, facts.Rollout.Namespace, name) == nil
	})
}
