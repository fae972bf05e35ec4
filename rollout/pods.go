package rollout

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/edit"
	"github.com/trafficshift/trafficshift/internal/kinds"
	"github.com/trafficshift/trafficshift/internal/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Pods are read and written for two things only: a restart, and the metadata
// of a role.

func (o *observed) readsPods(rs *replicaSet) bool {
	if rs.replicas() == 0 {
		return false
	}
	return o.restartAsked() || o.canary.CanaryMetadata != nil || o.canary.StableMetadata != nil || rs.Annotations[stampAnnotation] != ""
}

func (o *observed) restartAsked() bool {
	return o.Spec.RestartAt != nil && !o.Spec.RestartAt.Equal(o.Status.RestartedAt)
}

func (o *observed) readPods() {
	for i := range o.sets {
		if rs := &o.sets[i]; o.readsPods(rs) {
			rs.pods = store.List(o.objects, kinds.Pod, func(pod *corev1.Pod) bool {
				return kinds.ReplicaSet.Controls(rs.ReplicaSet, pod) && pod.DeletionTimestamp == nil &&
					pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
			})
			if o.restartAsked() {
				rs.available = min(rs.available, countPods(rs.pods, isReady))
			}
		}
	}
}

func countPods(pods []*corev1.Pod, match func(*corev1.Pod) bool) (n int32) {
	for _, pod := range pods {
		if match(pod) {
			n++
		}
	}
	return n
}

func saysReady(c corev1.PodCondition) bool {
	return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
}

func isReady(pod *corev1.Pod) bool { return slices.ContainsFunc(pod.Status.Conditions, saysReady) }

func lastReady(pods []*corev1.Pod) (last time.Time) {
	for _, pod := range pods {
		for _, c := range pod.Status.Conditions {
			// Stored times are cut to whole seconds.
			if at := c.LastTransitionTime.Add(time.Second); saysReady(c) && at.After(last) {
				last = at
			}
		}
	}
	return last
}

// restartPending reports whether a restart has been asked for and not done.
func (p *position) restartPending() bool {
	return p.Spec.RestartAt != nil && !p.Spec.RestartAt.Equal(p.status.RestartedAt)
}

func (p *position) restarting() bool {
	return p.restartPending() && !p.now.Before(p.Spec.RestartAt.Time) && !p.invalid()
}

func (p *position) isOutdated(pod *corev1.Pod) bool {
	return p.restarting() && pod.CreationTimestamp.Before(p.Spec.RestartAt)
}

func (p *position) isNextToGo(pod *corev1.Pod) bool { return p.isOutdated(pod) && isReady(pod) }

// overcounts reports whether a status still counts a pod that has gone.
func (rs *replicaSet) overcounts() bool { return rs.available < rs.Status.AvailableReplicas }

// finishRestart waits for the statuses too, as the pods are not read afterwards.
func (p *position) finishRestart() {
	unfinished := func(rs *replicaSet) bool {
		return slices.ContainsFunc(rs.pods, p.isOutdated) || rs.overcounts()
	}
	if p.restarting() && p.find(unfinished) == nil {
		p.status.RestartedAt = p.Spec.RestartAt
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

// writePods returns the evictions that are allowed and the changes of
// metadata, and which ReplicaSets the latter are for.
func (p *position) writePods(evictions []traffic.Eviction) (writes []patch.Write, restamping map[*replicaSet]bool) {
	for i := range p.sets {
		rs := &p.sets[i]
		if len(rs.pods) == 0 || p.invalid() {
			continue
		}
		var allowed int32
		if j := slices.IndexFunc(evictions, func(e traffic.Eviction) bool { return e.Hash == rs.hash }); j >= 0 {
			allowed = evictions[j].Pods
		}
		stamp, stamped := p.stampFor(rs), stampOf(rs)
		for _, pod := range rs.pods {
			if ready := isReady(pod); p.isOutdated(pod) && (!ready || allowed > 0) {
				if ready {
					allowed--
				}
				writes = append(writes, edit.Evict(pod, "restart a pod of "+p.nameOf(rs)+": it is older than restartAt"))
				continue
			}
			var e edit.Patch
			want := p.restamp(pod.ObjectMeta, stamp, stamped, p.canary.CanaryMetadata, p.canary.StableMetadata)
			e.Map("/metadata/labels", pod.Labels, want.Labels)
			if e.Map("/metadata/annotations", pod.Annotations, want.Annotations); e.Empty() {
				continue
			}
			if restamping == nil {
				restamping = map[*replicaSet]bool{}
			}
			writes, restamping[rs] = append(writes, e.Write(kinds.Pod, pod, "give a pod of "+p.nameOf(rs)+" the metadata of its role")), true
		}
	}
	return writes, restamping
}
