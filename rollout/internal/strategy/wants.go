package strategy

import (
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// These parts of a want are the same in every strategy.

// HandsBack reports whether the Rollout has been scaled to 0 beside a workload
// that keeps its pods, which is the way back to a Deployment.
func HandsBack(facts *snapshot.Snapshot, at *progress.Progress) bool {
	w := facts.Workload
	return facts.Replicas == 0 && at.Baseline == progress.OwnRevision && w.HasPods() && w.ScaleDown == v1alpha1.ScaleDownNever
}

// WantHandBack has the workload's pods take the traffic before ours go.
func WantHandBack(facts *snapshot.Snapshot, at *progress.Progress, want traffic.Want) traffic.Want {
	w := facts.Workload
	want.Replicas, want.Stable, want.Retiring = w.Replicas, traffic.Target{Hash: w.ID(), Pods: w.Replicas}, nil
	want.NeverGrowRetiring = true // replicas: 0 starts no pod
	for _, rs := range at.Active(facts) {
		want.Retiring = append(want.Retiring, traffic.Retiring{Hash: rs.Hash})
	}
	return want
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
