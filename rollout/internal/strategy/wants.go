package strategy

import (
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// These parts of a want are the same in every strategy.

// HandsBack reports whether the Rollout is on its way back to a workload that has
// pods: it is being deleted, or has been scaled to 0 beside one that keeps them.
func HandsBack(facts *snapshot.Snapshot, at *progress.Progress) bool {
	w := facts.Workload
	return w.HasPods() && (facts.Rollout.DeletionTimestamp != nil || facts.Replicas == 0 && at.Baseline == progress.OwnRevision && w.ScaleDown == v1alpha1.ScaleDownNever)
}

// WantHandBack has the workload's pods take the traffic before ours go.
func WantHandBack(facts *snapshot.Snapshot, at *progress.Progress, want traffic.Want) traffic.Want {
	w := facts.Workload
	// A workload that may be scaled gets the pods that the Rollout has had.
	if want.Replicas = w.Replicas; w.ScaleDown != v1alpha1.ScaleDownNever {
		want.Replicas = max(w.Replicas, facts.Replicas)
	}
	want.Stable, want.Retiring = traffic.Target{Hash: w.ID(), Pods: want.Replicas}, nil
	for _, rs := range at.Active(facts) {
		want.Retiring = append(want.Retiring, traffic.Retiring{Hash: rs.Hash, Approved: !at.Withdrawn.Has(rs.Hash)})
	}
	return want
}

// WorkloadTarget leaves an adopted workload at its size, unless it stands in for a
// stable revision and may be given the pods of that.
func WorkloadTarget(facts *snapshot.Snapshot, at *progress.Progress) traffic.Target {
	w := facts.Workload
	if at.StableHash != "" && w.CanHave(facts.Replicas) {
		return traffic.Target{Hash: w.ID(), Pods: max(w.Replicas, facts.Replicas)}
	}
	return traffic.Target{Hash: w.ID(), Pods: w.Replicas}
}

// HeldPods returns the pods of a ReplicaSet that may not go further: those that
// it has, scaled as spec.replicas has been since.
func HeldPods(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) int32 {
	if rs == nil {
		return 0
	}
	then, err := strconv.ParseInt(rs.Annotations[replicasets.DesiredReplicasAnnotation], 10, 32)
	switch {
	case err != nil || then < 0:
		return rs.Replicas()
	case then == 0:
		return facts.Replicas
	}
	return int32(min((int64(rs.Replicas())*int64(facts.Replicas)+then-1)/then, limits.Pods))
}

// WithArms wants the current experiment's arms, and retires all others.
func WithArms(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture, want traffic.Want) (traffic.Picture, traffic.Want) {
	live.Revisions = slices.Clip(live.Revisions)
	for _, e := range facts.Experiments {
		running := e.Name == at.Steps.Experiment && arms.Unfinished(e.Experiment) && facts.Rollout.DeletionTimestamp == nil
		weights := map[string]int32{}
		// The arms are compared with each other, so they get traffic together.
		if step := at.StepExperiment(facts); running && step != nil && (e.Status.AvailableAt != nil || e.Available()) {
			for _, arm := range step.Templates {
				weights[arm.Name] = ptr.Deref(arm.Weight, 0)
			}
		}
		e.AddTo(&live, &want, running, weights)
	}
	if HandsBack(facts, at) {
		for i := range want.Retiring {
			want.Retiring[i].Delay = 0
		}
	}
	return live, want
}
