package play

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/traffic"
)

// waitedForProxies returns for how long a Rollout's status has said that it does, after its first deploy.
func waitedForProxies(moments []cluster.Moment, rollout object.Key) (waited time.Duration) {
	waits := func(c v1alpha1.Condition) bool {
		reason := traffic.WaitReason(c.Reason)
		return c.Type == "trafficshift/Waiting" && c.Status == "True" && (reason == traffic.WaitSettle || reason == traffic.WaitArrival)
	}
	deployed := false
	for i, m := range moments[:len(moments)-1] {
		if ro := object.As[v1alpha1.Rollout](m.World.Get(rollout)); ro != nil {
			if deployed = deployed || ro.Status.Phase == v1alpha1.RolloutHealthy; deployed && slices.ContainsFunc(ro.Status.Conditions, waits) {
				waited += moments[i+1].At.Sub(m.At)
			}
		}
	}
	return waited.Round(100 * time.Millisecond)
}
