package traffic

import (
	"math"

	"k8s.io/utils/ptr"
)

// EarnsStable is the test that a revision must pass, whatever the occasion,
// before anything calls it stable: minReady of its pods can be counted on.
func (r Revision) EarnsStable(minReady int32) bool {
	return !r.Deleting && r.CountedOn() >= minReady
}

// CountedOn returns the available pods, by the most cautious of the counts.
func (r Revision) CountedOn() int32 {
	return min(r.Replicas, r.Available, ptr.Deref(r.ReadyPods, r.Available))
}

// Overcounts reports whether the revision's status counts a ready pod that
// its pods do not show. One of the two is behind, and nothing says which.
func (r Revision) Overcounts() bool {
	return r.ReadyPods != nil && *r.ReadyPods < max(r.Available, r.Ready)
}

// Serving returns the lane whose revision is stable in effect, for a caller
// that has lost its own record: the stable lane or, of lanes that alternate,
// the one with more traffic.
func (p Picture) Serving() (serving Lane) {
	if p.Switched && p.Lanes != nil {
		for _, lane := range p.Lanes.Lanes() {
			if lane.Role == Stable {
				return lane
			}
		}
	}
	var highest int32
	for _, lane := range p.Weights(math.MaxInt16) {
		if lane.Alternates && lane.Weight > highest || !lane.Alternates && lane.Role == Stable {
			serving, highest = lane.Lane, lane.Weight
		}
	}
	return serving
}

// TakesOnlyStable reports whether the lane of [Picture.Serving] takes a revision
// only once that is stable. Other lanes take one that may still have steps to pass.
func (p Picture) TakesOnlyStable(lane Lane) bool { return !lane.Alternates && !p.Switched }

// mayPromote reports whether [Want.Candidate] has the pods for all the traffic
// and, if it replaces another revision, has that traffic.
func (p *planner) mayPromote() bool {
	i := p.find(p.want.Candidate.Hash)
	if p.want.Candidate.Hash == "" || i == nothing || p.revisions[i].absent {
		return false
	}
	// With no replicas, an adopted workload's pods are all that the service has.
	if p.revisions[p.stable].Origin == Adopted && p.want.Replicas == 0 {
		return false
	}
	return p.revisions[i].EarnsStable(p.want.Candidate.MinReady) && (i == p.stable || p.plan.Reached)
}
