// Package planning has the last steps that every planner shares.
package planning

import (
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Guarded returns writes with their guards, each object once. The first few
// writes confirm their own targets, which saves reads.
func Guarded(writes []patch.Write, few int, guards []patch.Guard) patch.Changes {
	if len(writes) == 0 {
		return patch.Changes{}
	}
	changes := patch.Changes{Writes: writes}
	confirmed := map[patch.Ref]bool{}
	for _, write := range writes[:min(few, len(writes))] {
		confirmed[write.Target] = true
	}
	for _, guard := range guards {
		if !confirmed[guard.Object] {
			changes.Guards, confirmed[guard.Object] = append(changes.Guards, guard), true
		}
	}
	return changes
}

// RequeueAfter returns how long it is until a wait ends or one of some other
// times comes, or 0 if nothing is ahead.
func RequeueAfter(now time.Time, waits []traffic.Wait, times ...time.Time) (after time.Duration) {
	consider := func(at time.Time) {
		if left := at.Sub(now); left > 0 && (after == 0 || left < after) {
			after = left
		}
	}
	for _, wait := range waits {
		consider(wait.Until)
	}
	for _, at := range times {
		consider(at)
	}
	return after
}
