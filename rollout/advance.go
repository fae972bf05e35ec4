package rollout

import (
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// advance goes on by at most one step, if the moves for this one found it
// done. It reports whether the want has changed.
func (p *position) advance(moves *traffic.Plan) bool {
	step := p.step()
	switch {
	case !p.updating() || p.next.Abort || p.frozen():
		return false
	case p.current == nil:
	case step != nil && steps.Done(step, p.progress(moves), p.now):
		p.index++
		p.tell("RolloutStepCompleted", "Rollout step %d/%d completed", p.index, len(p.canary.Steps))
		p.clearPauses()
		p.next.Canary.CurrentStepAnalysisRunStatus, p.next.Canary.CurrentExperiment = nil, ""
		p.enterStep()
		return true
	case step == nil && p.earnsStable(moves):
		p.setStable(p.current, !p.firstDeploy())
		p.next.PromoteFull = false
		p.forgetAnalyses()
		p.tell(reasonCompleted, "Rollout completed update to revision %d (%s)", p.number, p.hash)
		return true
	}
	// A first deploy has nothing to go back to, and may yet recover by itself.
	if p.Spec.ProgressDeadlineAbort && !p.firstDeploy() && !p.inRollbackWindow() && p.timedOut(moves) {
		p.abort(p.timeoutMessage())
		return true
	}
	return false
}

func (p *position) progress(moves *traffic.Plan) steps.Progress {
	progress := steps.Progress{Reached: moves.Reached && !p.changesSides(), Resumed: p.resumed, PausedAt: p.pausedAt(v1alpha1.PausedByStep)}
	if run := p.next.Canary.CurrentStepAnalysisRunStatus; run != nil {
		progress.Result = run.Status
	}
	if e := p.currentExperiment(); e != nil {
		progress.Result = e.Status.Phase
	}
	return progress
}

// earnsStable reports whether the current revision has the pods for all the
// traffic and, if there was a revision before it, has that traffic.
func (p *position) earnsStable(moves *traffic.Plan) bool {
	if p.adopting() && p.replicas == 0 {
		return false // the workload's pods are all that the service has
	}
	return p.current.ready() >= steps.Required(p.canary, p.replicas) && (p.firstDeploy() || moves.Reached) &&
		p.current.DeletionTimestamp == nil && !p.changesSides()
}
