package status

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/plan/conditions"
	"github.com/trafficshift/trafficshift/internal/plan/progress"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// shortfall returns why the update is not complete, in upstream's words where
// it has some, or "".
func shortfall(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, report *v1alpha1.RolloutStatus) string {
	switch {
	case report.UpdatedReplicas < facts.Replicas:
		return "more replicas need to be updated"
	case at.Current.Revision().CountedOn() < facts.Replicas:
		return "updated replicas are still becoming available"
	case !facts.Config.Routed() && report.Replicas > report.UpdatedReplicas:
		return "old replicas are pending termination"
	case at.Updating():
		return "waiting for all steps to complete"
	// The repair of a revert does not take health away.
	case !moves.Routed && !at.WasHealthy(facts):
		return at.NameOf(at.Current) + " is stable, and its lanes and routes are being switched to match"
	}
	return ""
}

// phase returns status.phase, which has only the values that Argo CD knows, and
// status.message.
func phase(facts *snapshot.Snapshot, at *progress.Progress, progressing *v1alpha1.Condition, shortfall string, waits []traffic.Wait) (v1alpha1.RolloutPhase, string) {
	why := explanation(facts, at, waits)
	switch {
	case at.Invalid():
		return v1alpha1.RolloutDegraded, conditions.InvalidSpec + ": " + invalidMessage(facts.Rollout, at.Problem)
	case progressing.Status == corev1.ConditionFalse:
		return v1alpha1.RolloutDegraded, progressing.Reason + ": " + progressing.Message + why
	case facts.Rollout.Spec.Paused:
		return v1alpha1.RolloutPaused, "manually paused"
	case at.Paused(facts):
		return v1alpha1.RolloutPaused, string(pauses(at)[0].Reason) + why
	case at.RestartPending(facts):
		return v1alpha1.RolloutProgressing, "rollout is restarting" + why
	case shortfall != "":
		return v1alpha1.RolloutProgressing, shortfall + why
	}
	return v1alpha1.RolloutHealthy, ""
}

// explanation returns the first wait as the end of a message, unless the phase says it.
func explanation(facts *snapshot.Snapshot, at *progress.Progress, waits []traffic.Wait) string {
	if len(waits) == 0 {
		return ""
	}
	switch wait := waits[0]; wait.Reason {
	case traffic.WaitPaused, traffic.WaitAborted, traffic.WaitScaleDownDelay:
		return ""
	case traffic.WaitPods:
		return "; " + cmp.Or(replicaFailure(facts, at).Message, wait.Message)
	default:
		return "; " + wait.Message
	}
}
