package status

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// shortfall returns why the update is not complete, in upstream's words where
// it has some, or "".
func shortfall(facts *snapshot.Snapshot, at *progress.Progress, outcome *Outcome, report *v1alpha1.RolloutStatus) string {
	moves, unfinished, due := outcome.Moves, outcome.Unfinished, facts.Replicas
	// During the steps only their pods are due. The update is unfinished all the same.
	if at.Current != nil && at.Updating() && at.Step(facts) != nil {
		due = min(due, outcome.CanaryPods)
	}
	switch {
	case report.UpdatedReplicas < due:
		return "more replicas need to be updated"
	case at.Current.Revision().CountedOn() < due:
		return "updated replicas are still becoming available"
	case unfinished != "":
		return unfinished
	case moves.IsWaiting(traffic.WaitUnanswered):
		return at.NameOf(at.Current) + " is not serving"
	// The repair of a revert does not take health away.
	case !moves.Routed && !at.WasHealthy(facts):
		return at.NameOf(at.Current) + " is stable, and its lanes and routes are being switched to match"
	}
	return ""
}

// phase returns status.phase, which has only the values that Argo CD knows, and
// status.message.
func phase(facts *snapshot.Snapshot, at *progress.Progress, problem *traffic.Problem, progressing *v1alpha1.Condition, shortfall string, waits []traffic.Wait) (v1alpha1.RolloutPhase, string) {
	why := explanation(facts, at, waits)
	switch {
	case problem != nil:
		return v1alpha1.RolloutDegraded, conditions.InvalidSpec + ": " + invalidMessage(facts.Rollout, problem) + otherProblem(facts, problem) + trouble(waits)
	case progressing.Status == corev1.ConditionFalse:
		return v1alpha1.RolloutDegraded, progressing.Reason + ": " + progressing.Message + why
	case facts.Rollout.Spec.Paused:
		return v1alpha1.RolloutPaused, "manually paused" + why
	case at.Paused(facts):
		return v1alpha1.RolloutPaused, pauseCause(facts, at, pauses(facts, at)[0]) + why
	case at.RestartPending(facts) && why == "" && len(waits) > 0:
		return v1alpha1.RolloutProgressing, "rollout is restarting; " + waits[0].Message
	case at.RestartPending(facts):
		return v1alpha1.RolloutProgressing, "rollout is restarting" + why
	case shortfall != "":
		return v1alpha1.RolloutProgressing, shortfall + why
	}
	if len(waits) > 0 && waits[0].Reason == traffic.WaitRefused {
		return v1alpha1.RolloutHealthy, waits[0].Message
	}
	return v1alpha1.RolloutHealthy, ""
}

// otherProblem ends a message with what is wrong with the routing in force, which may lose requests.
func otherProblem(facts *snapshot.Snapshot, reported *traffic.Problem) string {
	if problems := facts.Routing.Problems; len(problems) > 0 && problems[0] != *reported {
		return "; " + problems[0].Error()
	}
	return ""
}

// isTrouble reports whether a wait must be told whatever else the status says.
func isTrouble(reason traffic.WaitReason) bool {
	return reason == traffic.WaitUnanswered || reason == traffic.WaitRefused || reason == traffic.WaitArrival
}

// trouble returns those waits as the end of a message.
func trouble(waits []traffic.Wait) (message string) {
	for _, wait := range waits {
		if isTrouble(wait.Reason) {
			message += "; " + wait.Message
		}
	}
	return message
}

// explanation returns the trouble and the first other wait as the end of a
// message, unless the phase says that wait or the trouble does.
func explanation(facts *snapshot.Snapshot, at *progress.Progress, waits []traffic.Wait) string {
	message := trouble(waits)
	i := slices.IndexFunc(waits, func(w traffic.Wait) bool { return !isTrouble(w.Reason) })
	if i < 0 {
		return message
	}
	switch wait, failure := waits[i], replicaFailure(facts, at).Message; {
	case wait.Reason == traffic.WaitPods && failure != "":
		return message + "; " + failure + "; " + wait.Message
	case wait.Reason == traffic.WaitPaused, wait.Reason == traffic.WaitAborted, wait.Reason == traffic.WaitScaleDownDelay:
		return message
	case facts.Rollout.Spec.Paused, message != "" && (wait.Reason == traffic.WaitPods || strings.Contains(message, wait.Message)):
		return message
	default:
		return message + "; " + wait.Message
	}
}
