// Package planning has the last steps that every planner shares.
package planning

import (
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Guarded returns writes with their guards, each object once. The first
// selfConfirming writes check their own targets, which saves reads.
func Guarded(writes []patch.Write, selfConfirming int, guards []patch.Guard) patch.Changes {
	if len(writes) == 0 {
		return patch.Changes{}
	}
	changes := patch.Changes{Writes: writes}
	confirmed := map[patch.Ref]bool{}
	for _, write := range writes[:min(selfConfirming, len(writes))] {
		confirmed[write.Target] = true
	}
	for _, guard := range guards {
		if !confirmed[guard.Object] {
			changes.Guards, confirmed[guard.Object] = append(changes.Guards, guard), true
		}
	}
	return changes
}

// RequeueAfter is [traffic.RequeueAfter] with some deadlines, which are no waits.
func RequeueAfter(now time.Time, waits []traffic.Wait, deadlines ...time.Time) time.Duration {
	all := append(make([]traffic.Wait, 0, 8), waits...)
	for _, at := range deadlines {
		all = append(all, traffic.Wait{Until: at})
	}
	return traffic.RequeueAfter(all, now)
}
