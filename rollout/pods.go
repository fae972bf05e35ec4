package rollout

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
)

// Pods are read and written for two things only: a restart, and the metadata
// of a role.

func (o *observed) readsPods(rs *replicaSet) bool {
	if rs.replicas() == 0 {
		return false
	}
	return o.restartAsked() || o.canary.CanaryMetadata != nil || o.canary.StableMetadata != nil || rs.Annotations[stampAnnotation] != ""
}

func (o *observed) readPods() {
	for i := range o.sets {
		if rs := &o.sets[i]; o.readsPods(rs) {
			rs.pods = store.List(o.objects, kinds.Pod, func(pod *corev1.Pod) bool {
				return kinds.ReplicaSet.Controls(rs.ReplicaSet, pod) && pod.DeletionTimestamp == nil &&
					pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
			})
			if o.restartAsked() {
				rs.readyAtMost = countPods(rs.pods, isReady)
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

// restampPods gives pods the metadata of their role, except those that this
// plan evicts. It also returns the ReplicaSets whose pods it changes.
func (p *position) restampPods(evictions []patch.Write) (writes []patch.Write, restamping []*replicaSet) {
	for i := range p.sets {
		rs := &p.sets[i]
		if len(rs.pods) == 0 || p.invalid() {
			continue
		}
		stamp, stamped, before := p.stampFor(rs), stampOf(rs), len(writes)
		for _, pod := range rs.pods {
			var e edit.Patch
			want := p.restamp(pod.ObjectMeta, stamp, stamped, p.canary.CanaryMetadata, p.canary.StableMetadata)
			e.Map("/metadata/labels", pod.Labels, want.Labels)
			e.Map("/metadata/annotations", pod.Annotations, want.Annotations)
			if !e.Empty() && !slices.ContainsFunc(evictions, func(w patch.Write) bool { return w.Target.Name == pod.Name }) {
				writes = append(writes, e.Write(kinds.Pod, pod, "give a pod of "+p.nameOf(rs)+" the metadata of its role"))
			}
		}
		if len(writes) > before {
			restamping = append(restamping, rs)
		}
	}
	return writes, restamping
}
