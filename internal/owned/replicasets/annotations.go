package replicasets

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
)

// The annotations that planning keeps on a ReplicaSet. rollout/STORED.md has their formats.
const (
	// DeadlineAnnotation holds the end of a scale-down delay.
	DeadlineAnnotation = "scale-down-deadline"
	// DesiredReplicasAnnotation is spec.replicas when a ReplicaSet was last scaled.
	DesiredReplicasAnnotation = "rollout.argoproj.io/desired-replicas"
	RevisionHistoryAnnotation = "rollout.argoproj.io/revision-history"
	// RoleMetadataAnnotation holds the role's metadata that the template has.
	RoleMetadataAnnotation = "rollout.argoproj.io/ephemeral-metadata"
	DigestAnnotation       = "trafficshift/template-digest"
	ChecksumAnnotation     = "trafficshift/template-checksum"
	// StableAnnotation holds the revision number under which the ReplicaSet last
	// became stable.
	StableAnnotation = "trafficshift/stable"
	// AbortedAnnotation says that the revision was aborted since it was last
	// stable. It holds the Rollout's UID while the abort stands, and then AbortEnded.
	AbortedAnnotation = "trafficshift/aborted"
	AbortEnded        = "earlier"
	// StandInAnnotation holds the hash of the deleted stable revision in whose place
	// the ReplicaSet serves.
	StandInAnnotation = "trafficshift/stands-in-for"
	// AcceptedAnnotation holds what the Rollout was steering while the ReplicaSet was its current one.
	AcceptedAnnotation = "trafficshift/accepted"
)

// WorkloadGenerationAnnotation is on the Rollout, and is not inherited.
const WorkloadGenerationAnnotation = "rollout.argoproj.io/workload-generation"

// IsInherited reports whether the current ReplicaSet gets an annotation of the
// Rollout's, such as the change cause.
func IsInherited(key string) bool {
	switch key {
	case corev1.LastAppliedConfigAnnotation, "notified.notifications.argoproj.io", v1alpha1.RevisionAnnotation, RevisionHistoryAnnotation,
		DesiredReplicasAnnotation, RoleMetadataAnnotation, WorkloadGenerationAnnotation, DigestAnnotation, ChecksumAnnotation, DeadlineAnnotation,
		StableAnnotation, AbortedAnnotation, StandInAnnotation, AcceptedAnnotation, unknownfields.Annotation:
		return false
	}
	return true
}

// Inherited returns those of a Rollout's annotations that are inherited.
func Inherited(annotations map[string]string) map[string]string {
	inherited := maps.Clone(annotations)
	maps.DeleteFunc(inherited, func(key, _ string) bool { return !IsInherited(key) })
	return inherited
}
