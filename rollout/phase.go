package rollout

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/traffic"
)

// shortfall returns why the update is not complete, in upstream's words where
// it has some, or "".
func (p *position) shortfall(moves *traffic.Plan) string {
	status := &p.next
	switch {
	case status.UpdatedReplicas < p.replicas:
		return "more replicas need to be updated"
	case p.current.ready() < p.replicas:
		return "updated replicas are still becoming available"
	case !p.routed() && status.Replicas > status.UpdatedReplicas:
		return "old replicas are pending termination"
	case p.updating():
		return "waiting for all steps to complete"
	// The repair of a revert does not take health away.
	case !moves.Routed && !p.wasHealthy():
		return "traffic is returning to the stable lane"
	}
	return ""
}

// wasHealthy reports whether the current revision was last reported at rest.
func (o *observed) wasHealthy() bool {
	return o.Status.Phase == v1alpha1.RolloutHealthy && o.Status.StableRS == o.hash && o.Status.CurrentPodHash == o.hash
}

// phase has only the phases that Argo CD knows.
func (r *reporter) phase(progressing *v1alpha1.Condition, shortfall string) (v1alpha1.RolloutPhase, string) {
	switch {
	case r.invalid():
		return v1alpha1.RolloutDegraded, conditionInvalid + ": " + r.invalidMessage()
	case progressing.Status == corev1.ConditionFalse:
		return v1alpha1.RolloutDegraded, r.explained(progressing.Reason + ": " + progressing.Message)
	case r.Spec.Paused:
		return v1alpha1.RolloutPaused, "manually paused"
	case r.paused():
		return v1alpha1.RolloutPaused, r.explained(string(r.pauses()[0].Reason))
	case r.restartPending():
		return v1alpha1.RolloutProgressing, r.explained("rollout is restarting")
	case shortfall != "":
		return v1alpha1.RolloutProgressing, r.explained(shortfall)
	}
	return v1alpha1.RolloutHealthy, ""
}

// explained adds the first wait to a message, unless the phase has said it.
func (r *reporter) explained(message string) string {
	if len(r.waits) == 0 {
		return message
	}
	switch wait := r.waits[0]; wait.Reason {
	case traffic.WaitPaused, traffic.WaitAborted, traffic.WaitScaleDownDelay:
		return message
	case traffic.WaitPods:
		return message + "; " + cmp.Or(r.replicaFailure().Message, wait.Message)
	default:
		return message + "; " + wait.Message
	}
}
