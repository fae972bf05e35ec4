package canary

import (
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/traffic"
)

const defaultDelaySeconds = 30

// retiring returns the revisions that have pods and no role.
func (s Strategy) retiring(facts *snapshot.Snapshot, at *progress.Progress) (retiring []traffic.Retiring) {
	spec, routed := s.spec, facts.Config.Routed()
	var delayed int32
	for _, rs := range at.Active(facts) {
		r := traffic.Retiring{Hash: rs.Hash}
		switch {
		case rs == at.Stable, rs == at.Current && (at.Phase != progress.Aborted || !at.IsCanary() || at.Baseline == progress.StableGone || !routed):
			continue
		case !routed:
		case rs == at.Current:
			r = s.abortedCanary(facts, rs)
		// A canary that was superseded was never relied on, so it gets no delay.
		case !spec.DynamicStableScale && at.Stable != nil && rs.Number < at.NumberOf(at.Stable):
			if delayed++; delayed <= ptr.Deref(spec.ScaleDownDelayRevisionLimit, delayed) {
				r.Delay = seconds(ptr.Deref(spec.ScaleDownDelaySeconds, defaultDelaySeconds))
			}
		}
		retiring = append(retiring, r)
	}
	if w := facts.Workload; w.HasPods() && at.Stable != nil && w.ScaleDown != v1alpha1.ScaleDownNever {
		retiring = append(retiring, traffic.Retiring{Hash: w.ID()})
	}
	return retiring
}

func (s Strategy) abortedCanary(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) traffic.Retiring {
	spec := s.spec
	r := traffic.Retiring{Hash: rs.Hash, ShrinkWithTraffic: spec.DynamicStableScale}
	switch delay := spec.AbortScaleDownDelaySeconds; {
	case delay != nil && *delay == 0:
		r.Pods = strategy.HeldPods(facts, rs)
	case delay != nil:
		r.Delay = seconds(*delay)
	case !spec.DynamicStableScale:
		r.Delay = seconds(defaultDelaySeconds)
	}
	return r
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }
