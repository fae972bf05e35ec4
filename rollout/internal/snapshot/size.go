package snapshot

import (
	"cmp"
	"strconv"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
)

// size returns spec.replicas. Unset, that means the running size: a chart removes
// the field when it turns an autoscaler on, and an adoption must lose no capacity.
// One that is out of range is not accepted, and means the same.
func (s *Snapshot) size() int32 {
	if replicas := s.Rollout.Spec.Replicas; replicas != nil && *replicas >= 0 && *replicas <= limits.Pods {
		return *replicas
	}
	if s.Record.Replicas > 0 {
		return min(s.Record.Replicas, limits.Pods)
	}
	// A ReplicaSet is told the size when it is scaled, so one of the two may be behind.
	var running int32
	for _, hash := range [...]string{s.Record.StableHash, s.Record.Hash} {
		running = max(running, s.Sets.ByHash(hash).lastSize())
	}
	if running == 0 {
		for i := range s.Sets {
			running = max(running, s.Sets[i].lastSize())
		}
		// With no stable pods, one revision's go before the next one's come.
		if running == 0 && len(s.Sets) > 1 {
			running = cmp.Or(s.Sets.ByHash(s.Record.StableHash), s.Sets.ByHash(s.Record.Hash), &s.Sets[len(s.Sets)-1]).notedSize()
		}
		if s.Workload.HasPods() && (running == 0 || s.Record.StableHash == "") {
			running = max(running, s.Workload.Replicas)
		}
	}
	return min(cmp.Or(running, 1), limits.Pods)
}

// lastSize returns the size of the whole Rollout that a ReplicaSet was last scaled for,
// or 0 if it has no pods.
func (rs *ReplicaSet) lastSize() int32 {
	if rs.Replicas() == 0 {
		return 0
	}
	return cmp.Or(rs.notedSize(), rs.Replicas())
}

func (rs *ReplicaSet) notedSize() int32 {
	noted, _ := strconv.ParseInt(rs.Annotations[replicasets.DesiredReplicasAnnotation], 10, 32) // a mangled one counts as none
	return int32(max(0, noted))
}

// MaxUnavailable returns the strategy's, in pods.
func (s *Snapshot) MaxUnavailable() int32 {
	value := ptr.Deref(s.Outline.MaxUnavailable, intstr.FromString("25%"))
	pods, _ := intstr.GetScaledValueFromIntOrPercent(&value, int(s.Replicas), false) // validation reports a malformed one
	return int32(min(max(0, pods), int(s.Replicas)))
}
