package rollout

import (
	"slices"
	"strconv"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// waits returns all that the Rollout waits for, most telling first: what only a
// person can end, then the moves, then the step.
func (p *position) waits(moves *traffic.Plan, experiments []traffic.Wait) (waits []traffic.Wait) {
	add := func(reason traffic.WaitReason, until time.Time, message string) {
		waits = append(waits, traffic.Wait{Reason: reason, Message: message, Until: until})
	}
	switch {
	case p.invalid():
		add(traffic.WaitInvalidSpec, time.Time{}, p.problems[0].Error())
	case p.current == nil:
		add(traffic.WaitPods, time.Time{}, "ReplicaSet "+p.setName(p.hash)+" is being created; if this lasts, the Events say why")
	case p.changesSides():
		add(traffic.WaitPods, time.Time{}, p.nameOf(p.current)+" has the readiness gates of the other lane; continues when its pods have gone")
	case p.adopting() && p.replicas == 0:
		add(traffic.WaitHeld, time.Time{}, p.workload.name()+" keeps the traffic while spec.replicas is 0; continues when that is raised")
	}
	if rs := p.find((*replicaSet).overcounts); rs != nil {
		add(traffic.WaitPods, time.Time{}, "the status of "+p.nameOf(rs)+" counts more ready pods than there are; continues when it has caught up")
	}
	if p.Spec.Paused {
		add(traffic.WaitPaused, time.Time{}, "spec.paused is set; continues on promote, or when that is unset")
	}
	waits = append(waits, p.moveWaits(moves)...)
	if p.next.Abort {
		add(traffic.WaitAborted, time.Time{}, "the update is aborted; continues on retry, or with a new revision")
	}
	for _, pause := range p.pauses() {
		waits = append(waits, p.pauseWait(pause))
	}
	if run := p.next.Canary.CurrentStepAnalysisRunStatus; run != nil && !run.Status.Finished() && !p.next.Abort {
		add(traffic.WaitAnalysis, time.Time{}, "AnalysisRun "+run.Name+" is "+string(run.Status)+"; continues when the controller that takes its measurements ends it")
	}
	waits = append(waits, experiments...)
	if p.restartPending() && p.now.Before(p.Spec.RestartAt.Time) {
		add(traffic.WaitPaused, p.Spec.RestartAt.Time, "the pods are restarted at spec.restartAt")
	}
	// A delay holds nothing else up, so it is the least telling.
	slices.SortStableFunc(waits, func(a, b traffic.Wait) int { return rank(a) - rank(b) })
	return waits
}

func rank(wait traffic.Wait) int {
	if wait.Reason == traffic.WaitScaleDownDelay {
		return 1
	}
	return 0
}

// moveWaits puts first the move that is held back when nothing else goes on, and
// adds the way out if the steps are what holds it.
func (p *position) moveWaits(moves *traffic.Plan) []traffic.Wait {
	if moves.Reached || p.next.Abort || p.invalid() || p.restarting() || isMoving(moves) || isWaiting(moves.Waits, traffic.WaitSettle) {
		return moves.Waits
	}
	held := slices.IndexFunc(moves.Waits, func(w traffic.Wait) bool { return w.Reason == traffic.WaitHeld })
	// Without steps to skip, pods that have been asked for are the better reason.
	if held < 0 || p.skipsSteps() && (!p.routed() || p.current.replicas() >= p.replicas) {
		return moves.Waits
	}
	wait := moves.Waits[held]
	if !p.skipsSteps() {
		wait.Message += ", or on promote --full"
	}
	return slices.Concat([]traffic.Wait{wait}, moves.Waits[:held], moves.Waits[held+1:])
}

func isWaiting(waits []traffic.Wait, reason traffic.WaitReason) bool {
	return slices.ContainsFunc(waits, func(w traffic.Wait) bool { return w.Reason == reason })
}

func (p *position) pauseWait(pause v1alpha1.PauseCondition) traffic.Wait {
	wait := traffic.Wait{Reason: traffic.WaitPaused}
	step := p.step()
	if pause.Reason != v1alpha1.PausedByStep || step == nil || step.Pause == nil {
		wait.Message = "paused by " + string(pause.Reason) + "; continues on promote, or ends on abort"
		return wait
	}
	at := "paused at step " + strconv.Itoa(p.index+1) + " of " + strconv.Itoa(len(p.canary.Steps))
	if length, timed := steps.PauseLength(step.Pause); timed {
		// A pause that is over already ends in the next plan.
		wait.Message, wait.Until = at+"; continues after "+length.String()+", or on promote", pause.StartTime.Add(length)
	} else {
		wait.Message = at + "; continues on promote"
	}
	return wait
}
