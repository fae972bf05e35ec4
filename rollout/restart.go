package rollout

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func (o *observed) restartAsked() bool {
	return o.Spec.RestartAt != nil && !o.Spec.RestartAt.Equal(o.Status.RestartedAt)
}

// restartPending reports whether a restart has been asked for and not done.
func (p *position) restartPending() bool {
	return p.Spec.RestartAt != nil && !p.Spec.RestartAt.Equal(p.next.RestartedAt)
}

func (p *position) restarting() bool {
	return p.restartPending() && !p.now.Before(p.Spec.RestartAt.Time) && !p.invalid()
}

func (p *position) isOutdated(pod *corev1.Pod) bool {
	return p.restarting() && pod.CreationTimestamp.Before(p.Spec.RestartAt)
}

func (p *position) isNextToGo(pod *corev1.Pod) bool { return p.isOutdated(pod) && isReady(pod) }

// overcounts reports whether a status still counts a pod that has gone.
func (rs *replicaSet) overcounts() bool {
	return rs.readyAtMost < max(rs.Status.AvailableReplicas, rs.Status.ReadyReplicas)
}

// finishRestart waits for the statuses too, as the pods are not read afterwards.
func (p *position) finishRestart() {
	unfinished := func(rs *replicaSet) bool {
		return slices.ContainsFunc(rs.pods, p.isOutdated) || rs.overcounts()
	}
	if p.restarting() && p.find(unfinished) == nil {
		p.next.RestartedAt = p.Spec.RestartAt
	}
}

// evictionGuards covers the pods that an earlier plan would have evicted first.
func (p *position) evictionGuards() (guards []patch.Guard) {
	for i := range p.sets {
		if j := slices.IndexFunc(p.sets[i].pods, p.isNextToGo); j >= 0 {
			guards = append(guards, kinds.Pod.Guard(p.sets[i].pods[j]))
		}
	}
	return guards
}

// evictPods evicts the outdated pods that are not ready, and as many of the
// others as package traffic allows.
func (p *position) evictPods(evictions []traffic.Eviction) (writes []patch.Write) {
	for i := range p.sets {
		rs := &p.sets[i]
		var allowed int32
		if j := slices.IndexFunc(evictions, func(e traffic.Eviction) bool { return e.Hash == rs.hash }); j >= 0 {
			allowed = evictions[j].Pods
		}
		for _, pod := range rs.pods {
			if p.isNextToGo(pod) {
				allowed--
			}
			if p.isOutdated(pod) && (!isReady(pod) || allowed >= 0) {
				writes = append(writes, edit.Evict(pod, "restart a pod of "+p.nameOf(rs)+": it is older than restartAt"))
			}
		}
	}
	return writes
}
