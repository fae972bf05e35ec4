package traffic

import (
	"slices"
	"time"
)

// Even with no weight, the stable lane may have clients that the picture lacks:
// other routes, and callers of its Service.

// stableLane returns an index of planner.lanes, or nothing.
func (p *planner) stableLane() int {
	if i := slices.IndexFunc(p.lanes, func(l lane) bool { return isStable(&l) && !l.Missing }); i >= 0 {
		return i
	}
	return nothing
}

// behindStableLane reports whether the stable lane is pinned to a revision.
func (p *planner) behindStableLane(revision int) bool {
	i := p.stableLane()
	return i != nothing && p.live.selects[i] == revision
}

// stableLaneSeenAt returns when every proxy has the stable lane's selector, if
// pods are owed.
func (p *planner) stableLaneSeenAt() (at time.Time) {
	if i := p.stableLane(); i != nothing && p.want.Replicas > 0 {
		at = p.lanes[i].seenAt
	}
	return at
}

// leftStableLane reports whether no proxy can still find the stable lane pinned
// to a revision, and waits if one can.
func (p *planner) leftStableLane(revision int) bool {
	what := "shrinking " + p.revisions[revision].Name
	if p.behindStableLane(revision) {
		p.hold(what, p.lanes[p.stableLane()].ID.String()+" selects it; continues when that lane is repointed")
		return false
	}
	return p.settled(p.stableLaneSeenAt(), what)
}

// staysReachable reports whether the stable lane is to go on selecting every
// revision, so that this one loses its traffic only with its pods.
func (p *planner) staysReachable(revision int) bool {
	i := p.stableLane()
	return i != nothing && p.live.selects[i] == everything && p.pin(i) == everything && p.live.reaches(i, revision)
}
