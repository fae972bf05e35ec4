package rollout

import (
	"fmt"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func (o *observed) runs() analysis.Runs {
	return analysis.Runs{Objects: o.objects, OwnerKind: kinds.Rollout, Owner: o.Rollout}
}

// analysisTemplates returns every template that a strategy names.
func analysisTemplates(canary *v1alpha1.CanaryStrategy) (refs []v1alpha1.AnalysisTemplateRef) {
	if canary.Analysis != nil {
		refs = append(refs, canary.Analysis.Templates...)
	}
	for _, step := range canary.Steps {
		if step.Analysis != nil {
			refs = append(refs, step.Analysis.Templates...)
		}
		if step.Experiment != nil {
			for _, spec := range step.Experiment.Analyses {
				refs = append(refs, v1alpha1.AnalysisTemplateRef{TemplateName: spec.TemplateName, ClusterScope: spec.ClusterScope})
			}
		}
	}
	return refs
}

// validateAnalyses builds every run and experiment that an update would.
func (o *observed) validateAnalyses() (problems []traffic.Problem) {
	note := func(field string, problem *traffic.Problem) {
		if problem != nil {
			problems = append(problems, o.problem(field+problem.Field, problem.Detail, problem.Fix))
		}
	}
	if background := o.canary.Analysis; background != nil && len(background.Templates) > 0 {
		_, problem := o.buildRun(&background.Analysis, false, o.argSource())
		note(canaryField+".analysis", problem)
	}
	for i, step := range o.canary.Steps {
		if step.Analysis != nil {
			_, problem := o.buildRun(step.Analysis, true, o.argSource())
			note(fmt.Sprintf("%s.steps[%d].analysis", canaryField, i), problem)
		}
		if step.Experiment != nil {
			note(fmt.Sprintf("%s.steps[%d].experiment", canaryField, i), o.validateExperiment(step.Experiment))
		}
	}
	return problems
}

func (o *observed) buildRun(spec *v1alpha1.Analysis, mustEnd bool, source *argSource) (v1alpha1.AnalysisRunSpec, *traffic.Problem) {
	args, problem := source.resolve(spec.Args)
	if problem != nil {
		return v1alpha1.AnalysisRunSpec{}, problem
	}
	return analysis.Build(o.objects, analysis.Request{
		Namespace: o.Namespace, Templates: spec.Templates, Args: args, DryRun: spec.DryRun, Retention: spec.MeasurementRetention, MustEnd: mustEnd,
	})
}

// backgroundName and stepName return the base names of this update's runs.
func (p *position) backgroundName() string {
	return p.setName(p.hash) + "-" + strconv.FormatInt(p.number, 10)
}

func (p *position) stepName() string { return p.backgroundName() + "-" + strconv.Itoa(p.index) }

func (p *position) stepAnalysis() *v1alpha1.Analysis {
	if step := p.step(); step != nil {
		return step.Analysis
	}
	return nil
}

func (p *position) backgroundAnalysis() *v1alpha1.Analysis {
	spec := p.canary.Analysis
	if spec == nil || len(spec.Templates) == 0 || p.next.Abort || p.skipsSteps() || p.index < int(ptr.Deref(spec.StartingStep, 0)) {
		return nil
	}
	return &spec.Analysis
}

func (p *position) forgetAnalyses() {
	canary := &p.next.Canary
	canary.CurrentStepAnalysisRunStatus, canary.CurrentBackgroundAnalysisRunStatus, canary.CurrentExperiment = nil, nil, ""
}

// followAnalyses acts on the results of the runs and the experiment that the
// status names. After an abort it keeps the runs' names, to show the cause.
func (p *position) followAnalyses() {
	canary := &p.next.Canary
	if run := canary.CurrentBackgroundAnalysisRunStatus; run != nil && !p.next.Abort {
		canary.CurrentBackgroundAnalysisRunStatus = p.followRun(run, p.backgroundName(), p.backgroundAnalysis() != nil)
	}
	if run := canary.CurrentStepAnalysisRunStatus; run != nil && !p.next.Abort {
		canary.CurrentStepAnalysisRunStatus = p.followRun(run, p.stepName(), p.stepAnalysis() != nil)
	}
	p.followExperiment()
}

// followRun returns a run's new status, or nil if it is no longer the current one.
func (p *position) followRun(named *v1alpha1.CurrentAnalysisRun, base string, wanted bool) *v1alpha1.CurrentAnalysisRun {
	run, taken := p.runs().Get(named.Name)
	if !p.invalid() && (!wanted || taken || !(analysis.Series{Base: base, Separator: "."}).Has(named.Name)) {
		return nil
	}
	status := *named
	// A verdict outlives the run that gave it.
	if run != nil || !named.Status.Finished() {
		status.Status, status.Message = analysis.Phase(run)
	}
	if !p.obeyResult("AnalysisRun "+status.Name, status.Status, status.Message, v1alpha1.PausedByInconclusiveAnalysis, named.Status == status.Status) {
		return nil
	}
	return &status
}

// obeyResult aborts or pauses. It returns false if a user has resumed after an
// inconclusive result that was known, which calls for another attempt.
func (p *position) obeyResult(what string, phase v1alpha1.AnalysisPhase, message string, pause v1alpha1.PauseReason, known bool) bool {
	switch phase {
	case v1alpha1.AnalysisFailed, v1alpha1.AnalysisError:
		if what += " is " + string(phase); message != "" {
			what += ": " + message
		}
		p.abort(what)
	case v1alpha1.AnalysisInconclusive:
		if known && p.pausedAt(pause).IsZero() {
			return false
		}
		p.pause(pause)
	}
	return true
}

// startAnalyses names the runs and the experiment that are to be created.
func (p *position) startAnalyses() {
	canary := &p.next.Canary
	if canary.CurrentBackgroundAnalysisRunStatus == nil && p.backgroundAnalysis() != nil {
		canary.CurrentBackgroundAnalysisRunStatus = &v1alpha1.CurrentAnalysisRun{Name: p.runs().Start(p.backgroundName()), Status: v1alpha1.AnalysisPending}
	}
	if canary.CurrentStepAnalysisRunStatus == nil && p.stepAnalysis() != nil {
		canary.CurrentStepAnalysisRunStatus = &v1alpha1.CurrentAnalysisRun{Name: p.runs().Start(p.stepName()), Status: v1alpha1.AnalysisPending}
	}
	p.startExperiment()
}

// currentRuns returns the names of the runs that the update depends on.
func (p *position) currentRuns() []string {
	if p.next.Abort {
		return nil
	}
	return runNames(&p.next)
}

func runNames(status *v1alpha1.RolloutStatus) (names []string) {
	for _, run := range [...]*v1alpha1.CurrentAnalysisRun{status.Canary.CurrentStepAnalysisRunStatus, status.Canary.CurrentBackgroundAnalysisRunStatus} {
		if run != nil {
			names = append(names, run.Name)
		}
	}
	return names
}

// writeRuns creates the current runs, and stops all others.
func (p *position) writeRuns() (writes []patch.Write) {
	current := p.currentRuns()
	for _, run := range p.runs().All() {
		if analysis.Unfinished(run) && !slices.Contains(current, run.Name) {
			writes = append(writes, analysis.Terminate(run))
		}
	}
	if spec := p.backgroundAnalysis(); spec != nil {
		writes = append(writes, p.createRun(p.next.Canary.CurrentBackgroundAnalysisRunStatus, spec, map[string]string{"rollout-type": "Background"})...)
	}
	if spec := p.stepAnalysis(); spec != nil {
		writes = append(writes, p.createRun(p.next.Canary.CurrentStepAnalysisRunStatus, spec, map[string]string{"rollout-type": "Step", "step-index": strconv.Itoa(p.index)})...)
	}
	return writes
}

func (p *position) createRun(named *v1alpha1.CurrentAnalysisRun, spec *v1alpha1.Analysis, labels map[string]string) []patch.Write {
	if named == nil || named.Status.Finished() || p.invalid() || p.objects.Object(kinds.AnalysisRun, p.Namespace, named.Name) != nil {
		return nil
	}
	built, _ := p.buildRun(spec, false, p.argSource()) // validateAnalyses has found no problem
	own := ptr.Deref(spec.AnalysisRunMetadata, v1alpha1.Metadata{})
	metadata := v1alpha1.Metadata{
		Labels:      edit.With(edit.Merged(p.selector.MatchLabels, own.Labels, labels), v1alpha1.HashLabel, p.hash),
		Annotations: edit.With(own.Annotations, v1alpha1.RevisionAnnotation, strconv.FormatInt(p.number, 10)),
	}
	return []patch.Write{p.runs().Create(named.Name, metadata, built, "start AnalysisRun "+named.Name+": the update has come to it")}
}
