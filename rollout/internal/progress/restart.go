package progress

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// RestartPending reports whether a restart has been asked for and not done.
func (p *Progress) RestartPending(facts *snapshot.Snapshot) bool {
	at := facts.Rollout.Spec.RestartAt
	return at != nil && !at.Equal(p.RestartedAt) && facts.InHand == ""
}

// Restarting reports whether the time of a pending restart has come.
func (p *Progress) Restarting(facts *snapshot.Snapshot) bool {
	return p.RestartPending(facts) && !p.Now.Before(facts.Rollout.Spec.RestartAt.Time)
}

// IsOutdated reports whether the restart in hand is to replace a pod.
func (p *Progress) IsOutdated(facts *snapshot.Snapshot, pod *corev1.Pod) bool {
	return p.Restarting(facts) && pod.CreationTimestamp.Before(facts.Rollout.Spec.RestartAt)
}

func overcounts(rs *snapshot.ReplicaSet) bool { return rs.Revision().Overcounts() }

// finishRestart waits for the statuses too, as the pods are not read afterwards.
func (p *Progress) finishRestart(facts *snapshot.Snapshot) {
	unfinished := func(rs *snapshot.ReplicaSet) bool {
		return overcounts(rs) || slices.ContainsFunc(rs.Pods, func(pod *corev1.Pod) bool { return p.IsOutdated(facts, pod) })
	}
	if p.Restarting(facts) && facts.Sets.Find(unfinished) == nil {
		p.RestartedAt = facts.Rollout.Spec.RestartAt
	}
}
