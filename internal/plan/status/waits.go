package status

import (
	"slices"
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/plan/progress"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// Waits returns all that the Rollout waits for, most telling first: what only a
// person can end, then the moves, then the step.
func Waits(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, experiments []traffic.Wait) (waits []traffic.Wait) {
	add := func(reason traffic.WaitReason, message string) {
		waits = append(waits, traffic.Wait{Reason: reason, Message: message})
	}
	spec := &facts.Rollout.Spec
	switch {
	case at.Invalid():
		add(traffic.WaitInvalidSpec, at.Problem.Error())
	case at.Current == nil:
		add(traffic.WaitPods, "ReplicaSet "+at.CurrentName(facts)+" is being created; continues when it exists")
	case at.HasWrongGates(facts):
		add(traffic.WaitPods, at.NameOf(at.Current)+" has the readiness gates of the other lane; continues when its pods have gone")
	case at.Baseline == progress.Adoption && facts.Replicas == 0:
		add(traffic.WaitHeld, facts.Workload.Name()+" keeps the traffic while spec.replicas is 0; continues when that is raised")
	}
	if spec.Paused {
		add(traffic.WaitPaused, "spec.paused is set; continues on promote, or when that is unset")
	}
	for _, wait := range moveWaits(facts, at, moves) {
		// A mistake in the routing is also why nothing moves.
		if !at.Invalid() || wait.Message != waits[0].Message {
			waits = append(waits, wait)
		}
	}
	if at.Abort {
		add(traffic.WaitAborted, "the update to "+at.NameOf(at.Current)+" is aborted; continues on retry, or with a new revision")
	}
	for _, pause := range pauses(at) {
		waits = append(waits, pauseWait(facts, at, pause))
	}
	if run := at.Steps.StepRun; run != nil && !run.Status.Finished() && !at.Abort {
		add(traffic.WaitAnalysis, "AnalysisRun "+run.Name+" is "+string(run.Status)+"; continues when the controller that takes its measurements ends it")
	}
	waits = append(waits, experiments...)
	if at.RestartPending(facts) && at.Now.Before(spec.RestartAt.Time) {
		waits = append(waits, traffic.Wait{Reason: traffic.WaitPaused, Message: "spec.restartAt is still ahead; continues when that time has come", Until: spec.RestartAt.Time})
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
func moveWaits(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan) []traffic.Wait {
	if moves.Reached || at.Abort || at.Invalid() || at.Restarting(facts) || moves.Moves() || moves.IsWaiting(traffic.WaitSettle) {
		return moves.Waits
	}
	held := slices.IndexFunc(moves.Waits, func(w traffic.Wait) bool { return w.Reason == traffic.WaitHeld })
	// Without steps to skip, pods that have been asked for are the better reason.
	if held < 0 || at.SkipsSteps && (!facts.Config.Routed() || at.Current.Replicas() >= facts.Replicas) {
		return moves.Waits
	}
	wait := moves.Waits[held]
	if !at.SkipsSteps {
		wait.Message += ", or on promote --full"
	}
	return slices.Concat([]traffic.Wait{wait}, moves.Waits[:held], moves.Waits[held+1:])
}

// pauses returns the pause conditions, that of the step last: it may be over.
func pauses(at *progress.Progress) []v1alpha1.PauseCondition {
	if len(at.Pauses) > 1 && at.Pauses[0].Reason == v1alpha1.PausedByStep {
		return slices.Concat(at.Pauses[1:], at.Pauses[:1])
	}
	return at.Pauses
}

func pauseWait(facts *snapshot.Snapshot, at *progress.Progress, pause v1alpha1.PauseCondition) traffic.Wait {
	wait, step := traffic.Wait{Reason: traffic.WaitPaused}, at.Step(facts)
	if pause.Reason != v1alpha1.PausedByStep || step == nil || step.Pause == nil {
		wait.Message = at.NameOf(at.Current) + " is paused by " + string(pause.Reason) + "; continues on promote, or ends on abort"
		return wait
	}
	where := "paused at step " + strconv.Itoa(at.Steps.Index+1) + " of " + strconv.Itoa(len(facts.Outline.Steps))
	if length, timed := steps.PauseLength(step.Pause); timed {
		// A pause that is over already ends in the next plan.
		wait.Message, wait.Until = where+"; continues after "+length.String()+", or on promote", pause.StartTime.Add(length)
	} else {
		wait.Message = where + "; continues on promote"
	}
	return wait
}
