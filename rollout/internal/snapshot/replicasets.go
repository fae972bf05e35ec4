package snapshot

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/traffic"
)

// ReplicaSets are a Rollout's revisions, in order of creation.
type ReplicaSets []ReplicaSet

// ReplicaSet is one revision. Its methods take nil for one that does not exist.
type ReplicaSet struct {
	*appsv1.ReplicaSet
	Hash   string
	Number int64
	Marks  Marks
	// Stored is the object as it was read, which may lack labels that ReplicaSet has.
	Stored *appsv1.ReplicaSet
	// Pods are read only while something is to be done to them.
	Pods []*corev1.Pod
	// readyPods counts the ready ones among Pods, during a restart.
	readyPods *int32
	// sharedLabels are those that the template and all of Pods have.
	sharedLabels map[string]string
}

// Marks are what a ReplicaSet is told of the record, so that it outlives the status.
type Marks struct {
	// These are replicasets.StableAnnotation, AbortedAnnotation, StandInAnnotation and AcceptedAnnotation.
	StableAs                       int64
	Aborted, StandsInFor, Accepted string
}

// Replicas returns spec.replicas.
func (rs *ReplicaSet) Replicas() int32 {
	if rs == nil {
		return 0
	}
	return replicasets.Replicas(rs.ReplicaSet)
}

// Available returns how many pods its status says are available.
func (rs *ReplicaSet) Available() int32 {
	if rs == nil {
		return 0
	}
	return replicasets.Available(rs.ReplicaSet)
}

// UnknownFields returns those that its template was given.
func (rs *ReplicaSet) UnknownFields() string { return rs.Annotations[unknownfields.Annotation] }

// Revision returns the ReplicaSet as package traffic sees it, with no name.
func (rs *ReplicaSet) Revision() traffic.Revision {
	if rs == nil {
		return traffic.Revision{}
	}
	revision := replicasets.Revision(rs.ReplicaSet, "", traffic.Own)
	revision.ReadyPods = rs.readyPods
	if rs.sharedLabels != nil {
		revision.Labels = rs.sharedLabels
	}
	return revision
}

// Find returns the oldest ReplicaSet that matches, or nil.
func (sets ReplicaSets) Find(match func(*ReplicaSet) bool) *ReplicaSet {
	for i := range sets {
		if match(&sets[i]) {
			return &sets[i]
		}
	}
	return nil
}

// ByHash returns the oldest ReplicaSet with a hash, or nil.
func (sets ReplicaSets) ByHash(hash string) *ReplicaSet {
	return sets.Find(func(rs *ReplicaSet) bool { return rs.Hash == hash })
}

// LastStable returns the ReplicaSet that was marked stable last, or nil.
func (sets ReplicaSets) LastStable() (last *ReplicaSet) {
	for i := range sets {
		if rs := &sets[i]; rs.Marks.StableAs > 0 && (last == nil || rs.Marks.StableAs > last.Marks.StableAs) {
			last = rs
		}
	}
	return last
}

// Newest returns the revision with the highest number, or nil.
func (sets ReplicaSets) Newest() (newest *ReplicaSet) {
	for i := range sets {
		if newest == nil || sets[i].Number > newest.Number {
			newest = &sets[i]
		}
	}
	return newest
}

// AcceptedMark returns [Marks.Accepted] of the newest revision, or "".
func (sets ReplicaSets) AcceptedMark() string {
	if len(sets) == 0 {
		return ""
	}
	return sets.Newest().Marks.Accepted
}

// Counts returns the sums of the ReplicaSets' pod counts.
func (sets ReplicaSets) Counts() (sums appsv1.ReplicaSetStatus) {
	for i := range sets {
		counts := &sets[i].Status
		sums.Replicas += counts.Replicas
		sums.ReadyReplicas += counts.ReadyReplicas
		sums.AvailableReplicas += counts.AvailableReplicas
	}
	return sums
}

// readReplicaSets returns the Rollout's own, and the ownerless ones to adopt.
func (s *Snapshot) readReplicaSets() ReplicaSets {
	return NewReplicaSets(store.List(s.Objects, kinds.ReplicaSet, func(rs *appsv1.ReplicaSet) bool {
		labels := replicasets.Labelled(rs).Labels
		if labels[v1alpha1.HashLabel] == "" || rs.Namespace != s.Rollout.Namespace {
			return false
		}
		if metav1.GetControllerOfNoCopy(rs) != nil {
			return s.Kind().Controls(s.Rollout, rs)
		}
		if s.Selector == nil || s.Selector.Size() == 0 || rs.DeletionTimestamp != nil || s.Workload != nil && s.Workload.Object == rs {
			return false
		}
		matches, _ := podtemplate.Selects(s.Selector, labels) // validation reports a bad selector
		return matches
	}))
}

// NewReplicaSets reads the hashes, numbers and marks of some ReplicaSets.
func NewReplicaSets(list []*appsv1.ReplicaSet) ReplicaSets {
	sets := make(ReplicaSets, len(list))
	for i, stored := range list {
		rs := replicasets.Labelled(stored)
		number := func(key string) (n int64) {
			if text := rs.Annotations[key]; text != "" {
				n, _ = strconv.ParseInt(text, 10, 32) // a mangled one counts as none
			}
			return n
		}
		sets[i] = ReplicaSet{
			ReplicaSet: rs, Stored: stored, Hash: rs.Labels[v1alpha1.HashLabel], Number: number(v1alpha1.RevisionAnnotation),
			Marks: Marks{
				StableAs: number(replicasets.StableAnnotation), Aborted: rs.Annotations[replicasets.AbortedAnnotation],
				StandsInFor: rs.Annotations[replicasets.StandInAnnotation], Accepted: rs.Annotations[replicasets.AcceptedAnnotation],
			},
		}
	}
	return sets
}

// SetName returns the name of a new ReplicaSet with a hash.
func (s *Snapshot) SetName(hash string) string { return s.Rollout.Name + "-" + hash }

// MissingHashes returns those of the current hash and the record's that
// have no ReplicaSet.
func (s *Snapshot) MissingHashes(current string) []string {
	return slices.DeleteFunc([]string{current, s.Record.StableHash, s.Record.Hash}, func(hash string) bool {
		return hash == "" || s.Sets.ByHash(hash) != nil
	})
}

// Other returns a ReplicaSet that is to have pods and has none of some hashes, or nil.
func (sets ReplicaSets) Other(hashes ...string) *ReplicaSet {
	return sets.Find(func(rs *ReplicaSet) bool { return rs.Replicas() > 0 && !slices.Contains(hashes, rs.Hash) })
}

// HasOrphans reports whether some ReplicaSet has no owner.
func (s *Snapshot) HasOrphans() bool {
	return s.Sets.Find(func(rs *ReplicaSet) bool { return metav1.GetControllerOfNoCopy(rs) == nil }) != nil
}
