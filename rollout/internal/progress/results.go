package progress

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// obeyResults acts on the results of the runs and the experiment that the
// status names.
func (p *Progress) obeyResults(facts *snapshot.Snapshot) {
	if run := p.Steps.BackgroundRun; run != nil && !p.Abort {
		p.Steps.BackgroundRun = p.followRun(facts, run, p.backgroundName(facts), p.BackgroundAnalysis(facts))
	}
	if run := p.Steps.StepRun; run != nil && !p.Abort {
		p.Steps.StepRun = p.followRun(facts, run, p.stepName(facts), p.StepAnalysis(facts))
	}
	if p.Steps.Experiment != "" && !p.followExperiment(facts) {
		p.Steps.Experiment = ""
	}
	if p.Abort {
		return
	}
	if cause := p.storedFailure(facts); cause != "" {
		p.abort(facts, cause)
	}
}

// storedFailure describes a failure of this attempt that the record has not taken in,
// though a promote, an edit, a new run or the retreat itself may have overtaken it.
func (p *Progress) storedFailure(facts *snapshot.Snapshot) string {
	if p.Attempt != facts.Record.Attempt || facts.Record.Abort || !p.Updating() {
		return ""
	}
	stored := &facts.Outline.Stored
	for _, name := range slices.Concat(stored.RunNames(), facts.UnfinishedRuns()) {
		run, _ := facts.Runs().Get(name)
		if phase, message := analysis.Phase(run); snapshot.HasFailed(phase) {
			return failure(facts, "AnalysisRun "+name, phase, message)
		}
	}
	for name := range facts.Record.OpenRuns.All() {
		if run, _ := facts.Runs().Get(name); run != nil && snapshot.HasFailed(run.Status.Phase) && run.Annotations[v1alpha1.RevisionAnnotation] == strconv.FormatInt(p.Number, 10) {
			return failure(facts, "AnalysisRun "+name, run.Status.Phase, run.Status.Message)
		}
	}
	if e := facts.Experiment(stored.Experiment); e != nil && snapshot.HasFailed(e.Status.Phase) {
		return failure(facts, "Experiment "+e.Name, e.Status.Phase, e.Status.Message)
	}
	return ""
}

// failure words the cause of an abort.
func failure(facts *snapshot.Snapshot, what string, phase v1alpha1.AnalysisPhase, message string) string {
	if gate := facts.Outline.Gate(facts.Outline.Stored.Index); gate != nil && facts.Outline.Stored.StepRun != nil {
		what = gate.Failure + ": " + what
	}
	return strings.TrimSuffix(what+" is "+string(phase)+": "+message, ": ")
}

// followRun returns a run's new status, or nil if it is no longer the current
// one: a run belongs to its spec, and one that was stopped before it measured
// anything is no evidence.
func (p *Progress) followRun(facts *snapshot.Snapshot, named *v1alpha1.CurrentAnalysisRun, base string, spec *v1alpha1.Analysis) *v1alpha1.CurrentAnalysisRun {
	run, taken := facts.Runs().Get(named.Name)
	switch {
	case facts.SpecUnknown:
	case spec == nil, taken, !(analysis.Series{Base: base, Separator: "."}).Has(named.Name):
		return nil
	case run != nil && !analysis.IsFrom(run, analysis.Digest(spec)):
		return nil
	case run != nil && run.Status.Phase == v1alpha1.AnalysisSuccessful && analysis.Unproven(run, p.Now) != "":
		return nil
	case run != nil && run.Status.Phase == v1alpha1.AnalysisSuccessful && facts.Record.OpenRuns.Has(run.Name):
		return p.discard(&v1alpha1.CurrentAnalysisRun{Name: run.Name, Status: run.Status.Phase}, lackedSubject)
	case p.goesOn() && facts.Runs().Attention(run, p.Now).Replace:
		return p.discard(named, "no controller measures it")
	}
	status := *named
	// A verdict outlives the run that gave it.
	if run != nil || !named.Status.Finished() {
		status.Status, status.Message = analysis.Phase(run)
	}
	if !p.obeyResult(facts, "AnalysisRun "+status.Name, status.Status, status.Message, v1alpha1.PausedByInconclusiveAnalysis, named.Status == status.Status) {
		return nil
	}
	return &status
}

// followExperiment reports whether the named Experiment is still the current one.
func (p *Progress) followExperiment(facts *snapshot.Snapshot) bool {
	name := p.Steps.Experiment
	e := facts.Experiment(name)
	// Upstream names an Experiment by a hash that may not be the ReplicaSet's.
	ofThisStep := p.experimentSeries(facts).Has(name) || e != nil && e.Annotations[arms.StepAnnotation] == ""
	taken := e == nil && facts.Objects.Object(kinds.Experiment, facts.Rollout.Namespace, name) != nil || e != nil && e.Ambiguous
	switch step := p.StepExperiment(facts); {
	case facts.SpecUnknown:
	case step == nil, !ofThisStep, taken:
		return false
	case e != nil && (!analysis.IsFrom(e, analysis.Digest(step)) || e.Status.Phase == v1alpha1.AnalysisSuccessful && e.StoppedEarly(p.Now)):
		return false
	}
	return e == nil || p.obeyResult(facts, "Experiment "+name, e.Status.Phase, e.Status.Message, v1alpha1.PausedByInconclusiveExperiment, p.resumed)
}

// obeyResult aborts or pauses. It returns false if a user has resumed after an
// inconclusive result that was known, which calls for another attempt.
func (p *Progress) obeyResult(facts *snapshot.Snapshot, what string, phase v1alpha1.AnalysisPhase, message string, pause v1alpha1.PauseReason, known bool) bool {
	if snapshot.HasFailed(phase) {
		p.abort(facts, failure(facts, what, phase, message))
	}
	if phase == v1alpha1.AnalysisInconclusive {
		if known && p.pausedAt(pause).IsZero() {
			return false
		}
		p.pause(facts, pause)
	}
	return true
}
