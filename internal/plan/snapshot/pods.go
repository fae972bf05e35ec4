package snapshot

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
)

// Pods are read and written for two things only: a restart, and the metadata
// of a role.

func (s *Snapshot) readsPods(rs *ReplicaSet) bool {
	return rs.Replicas() > 0 &&
		(s.restartAsked() || s.Outline.NewMetadata != nil || s.Outline.StableMetadata != nil || rs.Annotations[replicasets.RoleMetadataAnnotation] != "")
}

func (s *Snapshot) restartAsked() bool {
	at := s.Rollout.Spec.RestartAt
	return at != nil && !at.Equal(s.Rollout.Status.RestartedAt)
}

func (s *Snapshot) readPods() {
	for i := range s.Sets {
		if rs := &s.Sets[i]; s.readsPods(rs) {
			rs.Pods = store.List(s.Objects, kinds.Pod, func(pod *corev1.Pod) bool {
				return kinds.ReplicaSet.Controls(rs.ReplicaSet, pod) && pod.DeletionTimestamp == nil &&
					pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
			})
			if s.restartAsked() {
				rs.readyPods = new(rs.CountPods(IsReady))
			}
		}
	}
}

// CountPods counts the pods that match.
func (rs *ReplicaSet) CountPods(match func(*corev1.Pod) bool) (n int32) {
	for _, pod := range rs.Pods {
		if match(pod) {
			n++
		}
	}
	return n
}

// LastReady returns when the newest ready pod became so, at the latest.
func (rs *ReplicaSet) LastReady() (last time.Time) {
	for _, pod := range rs.Pods {
		for _, c := range pod.Status.Conditions {
			// Stored times are cut to whole seconds.
			if at := c.LastTransitionTime.Add(time.Second); saysReady(c) && at.After(last) {
				last = at
			}
		}
	}
	return last
}

// IsReady reports whether a pod is ready.
func IsReady(pod *corev1.Pod) bool { return slices.ContainsFunc(pod.Status.Conditions, saysReady) }

func saysReady(c corev1.PodCondition) bool {
	return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
}
