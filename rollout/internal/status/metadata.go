package status

import (
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/handback"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// metadata is what a Rollout is told outside its status.
type metadata struct {
	revision, workloadGeneration string
	// replicas, if set, is to be spelt out: the scale subresource cannot be
	// read while spec.replicas is unset.
	replicas *int32
	// finalizer says that there is a workload to hand the traffic back to.
	finalizer bool
}

func ownMetadata(facts *snapshot.Snapshot, at *progress.Progress, status *v1alpha1.RolloutStatus) metadata {
	m := metadata{revision: facts.Rollout.Annotations[v1alpha1.RevisionAnnotation], workloadGeneration: status.WorkloadObservedGeneration}
	m.finalizer = handback.NeedsFinalizer(facts)
	if at.Current != nil {
		m.revision = strconv.FormatInt(at.Number, 10)
	}
	if facts.Rollout.Spec.Replicas == nil && facts.Rollout.SpecError == nil && facts.Rollout.Paths == nil {
		m.replicas = &facts.Replicas
	}
	return m
}

// writeMetadata is for a plan without a status write: the two share one
// resourceVersion.
func writeMetadata(ro *v1alpha1.Rollout, m metadata) []patch.Write {
	reason := "note what was observed on the Rollout"
	switch {
	case ro.Annotations[v1alpha1.RevisionAnnotation] != m.revision:
		reason = "note revision " + m.revision + " on the Rollout"
	case m.finalizer && !handback.HasFinalizer(ro):
		reason = "add a finalizer: the workload has pods to hand the traffic back to"
	case !m.finalizer && handback.HasFinalizer(ro):
		reason = "remove the finalizer: no workload has pods to hand the traffic back to"
	case ro.Annotations[replicasets.WorkloadGenerationAnnotation] == m.workloadGeneration && m.replicas == nil:
		return nil
	}
	var e edit.Patch
	annotations := edit.With(edit.With(ro.Annotations, v1alpha1.RevisionAnnotation, m.revision), replicasets.WorkloadGenerationAnnotation, m.workloadGeneration)
	e.Map("/metadata/annotations", ro.Annotations, annotations)
	if handback.SetFinalizer(&e, ro, m.finalizer); m.replicas != nil {
		e.Set("/spec/replicas", *m.replicas)
	}
	return []patch.Write{e.Write(owner.Kind(ro), ro, reason)}
}
