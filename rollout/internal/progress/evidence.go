package progress

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Unproven says why the background analysis stands between the revision and its
// promotion, or returns "".
func (p *Progress) Unproven(facts *snapshot.Snapshot) string {
	if p.Steps.Index < len(facts.Outline.Steps) || p.BackgroundAnalysis(facts) == nil {
		return ""
	}
	switch named := p.Steps.BackgroundRun; {
	case named == nil:
		return "has not started"
	case p.isSpoilt(named):
		return "has gone on while " + p.NameOf(p.Current) + " lacked its pods or its traffic"
	case named.Status == v1alpha1.AnalysisSuccessful:
		return ""
	default:
		run, _ := facts.Runs().Get(named.Name)
		return analysis.Unproven(run, p.Now)
	}
}

// lacksSubject reports whether a run would now measure something other than the
// current revision: that is without the pods or the traffic that it has had.
func (p *Progress) lacksSubject(facts *snapshot.Snapshot, moves *traffic.Plan) bool {
	var weight int32
	for _, step := range facts.Outline.Steps[:min(p.Steps.Index, len(facts.Outline.Steps))] {
		if step.SetWeight != nil {
			weight = *step.SetWeight
		}
	}
	// The steps gave it neither, and it is only now to get them.
	if weight == 0 && p.Step(facts) == nil && p.Current.Replicas() == 0 && facts.Replicas > 0 {
		return false
	}
	return facts.Replicas == 0 || p.Baseline == StableGone && p.Current.Revision().Ready == 0 || !moves.CanaryAnswers || weight > 0 && !moves.CanaryHasShare
}

// isSpoilt reports whether a run has lacked its subject. It can still fail, but not pass.
func (p *Progress) isSpoilt(named *v1alpha1.CurrentAnalysisRun) bool {
	return named != nil && p.OpenRuns.Has(named.Name)
}

// withSpoiltRuns returns p with the runs noted that lack their subject now, and without
// those that have it again, which start anew. It returns nil if nothing changes.
func (p *Progress) withSpoiltRuns(facts *snapshot.Snapshot, moves *traffic.Plan) *Progress {
	if p.Steps.StepRun == nil && p.Steps.BackgroundRun == nil || p.Abort || facts.SpecUnknown {
		return nil
	}
	next, lacks := *p, p.lacksSubject(facts, moves)
	follow := func(named, stored *v1alpha1.CurrentAnalysisRun) *v1alpha1.CurrentAnalysisRun {
		switch {
		case named == nil, stored == nil, stored.Status.Finished(), named.Status == v1alpha1.AnalysisInconclusive:
		case lacks && named.Status == v1alpha1.AnalysisSuccessful, !lacks && p.isSpoilt(named):
			return next.discard(named, lackedSubject)
		case lacks:
			next.OpenRuns = next.OpenRuns.With(named.Name)
		}
		return named
	}
	next.Steps.StepRun = follow(p.Steps.StepRun, facts.Outline.Stored.StepRun)
	next.Steps.BackgroundRun = follow(p.Steps.BackgroundRun, facts.Outline.Stored.BackgroundRun)
	if next.Steps == p.Steps && next.OpenRuns == p.OpenRuns {
		return nil
	}
	next.AwaitsEvidence = next.Unproven(facts) != ""
	return &next
}

const lackedSubject = "its revision has lacked its pods or its traffic"

// discard returns nil, to be named in a run's place. The run can still fail the update.
func (p *Progress) discard(named *v1alpha1.CurrentAnalysisRun, why string) *v1alpha1.CurrentAnalysisRun {
	if !named.Status.Finished() {
		p.OpenRuns = p.OpenRuns.With(named.Name)
	}
	p.tell(patch.ReasonAnalysisRunReplaced, "AnalysisRun %s is no evidence, and will run anew: %s", named.Name, why)
	return nil
}

// ChecksRunsAt returns when a run that does not change would show that nobody measures it.
func (p *Progress) ChecksRunsAt(facts *snapshot.Snapshot) time.Time {
	var times []time.Time
	for _, name := range p.CurrentRuns() {
		run, _ := facts.Runs().Get(name)
		if at := facts.Runs().Attention(run, p.Now).CheckAt; !at.IsZero() {
			times = append(times, at)
		}
	}
	if times == nil {
		return time.Time{}
	}
	return slices.MinFunc(times, time.Time.Compare)
}
