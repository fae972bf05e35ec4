package snapshot

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/traffic"
)

// Pods are read for five things only: a restart, their registration and gates at a load balancer,
// the metadata of a role, the deletion of their ReplicaSet, and an abort that waits for stable's first.

func (s *Snapshot) readsPods(rs *ReplicaSet) bool {
	return rs.Replicas() > 0 &&
		(s.restartAsked() || s.PodsRegister || s.registersByRouter(rs) || s.Outline.NewMetadata != nil || s.Outline.StableMetadata != nil || rs.Annotations[replicasets.RoleMetadataAnnotation] != "")
}

// timesFirstPod reports whether an abort may have only a pod to tell since when stable is ready.
func (s *Snapshot) timesFirstPod(rs *ReplicaSet) bool {
	return rs.Replicas() > 0 && rs.Hash == s.Record.StableHash && s.Record.Moving && traffic.HadNoPods(s.Record.Seen, rs.Hash)
}

func (s *Snapshot) restartAsked() bool {
	at := s.Rollout.Spec.RestartAt
	return at != nil && !at.Equal(s.Rollout.Status.RestartedAt)
}

func (s *Snapshot) readPods() {
	for i := range s.Sets {
		if rs := &s.Sets[i]; s.readsPods(rs) || s.timesFirstPod(rs) {
			rs.Pods = store.List(s.Objects, kinds.Pod, func(pod *corev1.Pod) bool {
				return kinds.ReplicaSet.Controls(rs.ReplicaSet, pod) && pod.DeletionTimestamp == nil &&
					pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
			})
			rs.sharedLabels = s.sharedLabels(rs)
			if s.restartAsked() {
				rs.readyPods = new(rs.CountPods(IsReady))
			}
		}
	}
}

// sharedLabels leaves out the labels of a role while the pods differ in them.
func (s *Snapshot) sharedLabels(rs *ReplicaSet) map[string]string {
	shared := edit.Merged(rs.Spec.Template.Labels)
	for _, role := range [...]*v1alpha1.Metadata{s.Outline.NewMetadata, s.Outline.StableMetadata, replicasets.RoleMetadata(rs.ReplicaSet)} {
		for key := range ptr.Deref(role, v1alpha1.Metadata{}).Labels {
			if slices.ContainsFunc(rs.Pods, func(pod *corev1.Pod) bool { return pod.Labels[key] != shared[key] }) {
				delete(shared, key)
			}
		}
	}
	return shared
}

// PastHistory returns the ReplicaSets with no pods that are past
// revisionHistoryLimit, newest first. inUse are not counted.
func (s *Snapshot) PastHistory(inUse ...*ReplicaSet) (past []*ReplicaSet) {
	kept := ptr.Deref(s.Rollout.Spec.RevisionHistoryLimit, 10)
	for i := range slices.Backward(s.Sets) {
		if rs := &s.Sets[i]; !slices.Contains(inUse, rs) && rs.DeletionTimestamp == nil {
			if kept--; kept < 0 && replicasets.Drained(rs.ReplicaSet) {
				past = append(past, rs)
			}
		}
	}
	return past
}

// MayHaveTerminatingPods reports whether some pod may still need a drained
// ReplicaSet, as its disruption budget does. Older servers do not count such
// pods, so they have to be looked for.
func (s *Snapshot) MayHaveTerminatingPods(rs *ReplicaSet) bool {
	if counted := rs.Status.TerminatingReplicas; counted != nil {
		return *counted > 0
	}
	return len(store.Owned[*corev1.Pod](s.Objects, kinds.Pod, kinds.ReplicaSet, rs.ReplicaSet)) > 0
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

// FirstReady returns the pod that has been ready for longest, or nil, and since when.
func (rs *ReplicaSet) FirstReady() (first *corev1.Pod, since time.Time) {
	for _, pod := range rs.Pods {
		if at, ready := trueSince(pod, corev1.PodReady); ready && (first == nil || at.Before(since)) {
			first, since = pod, at
		}
	}
	return first, since
}

// LastReady returns when the newest ready pod became so.
func (rs *ReplicaSet) LastReady() (last time.Time) {
	for _, pod := range rs.Pods {
		if at, ready := trueSince(pod, corev1.PodReady); ready && at.After(last) {
			last = at
		}
	}
	return last
}

// IsReady reports whether a pod is ready.
func IsReady(pod *corev1.Pod) bool {
	_, ready := trueSince(pod, corev1.PodReady)
	return ready
}

// trueSince reports whether a pod's condition is true, and when it became so at the latest.
func trueSince(pod *corev1.Pod, condition corev1.PodConditionType) (time.Time, bool) {
	for _, c := range pod.Status.Conditions {
		if c.Type == condition && c.Status == corev1.ConditionTrue {
			return c.LastTransitionTime.Add(time.Second), true // stored times are cut to whole seconds
		}
	}
	return time.Time{}, false
}
