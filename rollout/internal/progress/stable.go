package progress

import (
	"cmp"

	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// findStable sets Stable and Baseline from the record, and names a stand-in while
// there is no stable ReplicaSet.
func (p *Progress) findStable(facts *snapshot.Snapshot) {
	w := facts.Workload
	switch p.Stable = facts.Sets.ByHash(p.StableHash); {
	// Pods that are gated by their lane can only come back by the other one, as an update's do.
	case p.StableHash == p.Hash && p.StandIn != p.Hash && facts.ServesFromStableLane(facts.Sets.ByHash(p.StandIn)) && facts.IsGatedBy(facts.Config.Service(traffic.Stable, true)):
		p.standIn(facts, facts.Sets.ByHash(p.StandIn))
	case p.Stable != nil:
		p.Baseline, p.StandIn, p.Adopting = OwnRevision, "", false
	case p.StableHash == "" && w.HasPods():
		p.adopt()
	// A workload that is scaled to 0 for a moment takes no step away.
	case p.StableHash == "" && (!p.Adopting || !facts.Flags.AdoptsWithSteps):
		p.protectFirstRevision(facts)
	// A stable revision that is only being created again has nothing to pass.
	case p.StableHash == p.Hash:
		if w.HasPods() && (!hasPods(facts.Sets) || w.CanHave(facts.Replicas)) {
			p.adopt()
		}
	default:
		p.replaceStable(facts)
	}
}

// followFallback takes a promotion back that is aborted, is undone or has lost all
// its pods, while the revision before it could still serve.
func (p *Progress) followFallback(facts *snapshot.Snapshot) {
	switch {
	case facts.Sets.ByHash(p.Fallback).Available() == 0:
		p.Fallback = ""
	case p.Abort, p.Hash == p.Fallback, facts.Replicas > 0 && facts.Sets.ByHash(p.StableHash).Revision().Ready == 0:
		p.FallBack()
	case p.Hash != p.StableHash:
		p.Fallback = ""
	}
}

func (p *Progress) adopt() { p.Baseline, p.StandIn, p.Adopting = Adoption, "", true }

// protectFirstRevision has the steps protect a first revision that serves, once
// the next has come. With all its pods it is stable, even if it was aborted or paused.
func (p *Progress) protectFirstRevision(facts *snapshot.Snapshot) {
	first := facts.Sets.ByHash(p.StandIn)
	if last := facts.Sets.ByHash(facts.Record.Hash); first == nil && last != p.Current && last.Revision().Ready > 0 {
		first = last
	}
	switch {
	case first == nil:
		p.StandIn = ""
	case first != p.Current && first.Revision().EarnsStable(max(1, facts.RequiredPods())):
		p.makeStable(facts, first, false)
	default:
		p.standIn(facts, first)
	}
}

// replaceStable finds what is to serve in place of a stable revision that is gone.
// The best claims come first: to have been stable, then to be serving already. A
// withdrawn revision serves only if nothing else can.
func (p *Progress) replaceStable(facts *snapshot.Snapshot) {
	isOther := func(rs *snapshot.ReplicaSet) bool { return rs != nil && rs != p.Current && rs.DeletionTimestamp == nil }
	runs := func(rs *snapshot.ReplicaSet) bool { return isOther(rs) && rs.Replicas() > 0 }
	isSound := func(rs *snapshot.ReplicaSet) bool { return runs(rs) && !p.Withdrawn.Has(rs.Hash) }
	earlier := func(match func(*snapshot.ReplicaSet) bool) *snapshot.ReplicaSet {
		for hash := range p.Earlier.All() {
			if rs := facts.Sets.ByHash(hash); match(rs) {
				return rs
			}
		}
		return nil
	}
	serving, w := facts.Sets.ByHash(p.StandIn), facts.Workload
	switch {
	case earlier(runs) != nil:
		p.standIn(facts, earlier(runs))
	case isSound(serving):
		p.standIn(facts, serving)
	case w.HasPods() && (w.CanHave(facts.Replicas) || w.CanHave(facts.Replicas-max(1, facts.MaxUnavailable())) && (p.Adopting || p.Abort && !w.RunsItsTemplate())):
		p.adopt()
	case p.Abort && earlier(isOther) != nil:
		p.standIn(facts, earlier(isOther))
	case serving != nil && serving.DeletionTimestamp == nil && (serving.Available() > 0 || facts.Sets.Find(isSound) == nil):
		p.standIn(facts, serving)
	case p.Current.Available() > 0 && !p.Abort:
		p.standIn(facts, cmp.Or(facts.Sets.Find(isSound), p.Current))
	default:
		p.standIn(facts, cmp.Or(facts.Sets.Find(isSound), facts.Sets.Find(runs), p.Current))
	}
}

// standIn has a revision serve as stable does. nil is the current one before it exists.
func (p *Progress) standIn(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) {
	if rs == p.Current {
		p.Baseline, p.StandIn = StableGone, ""
		if rs.Available() > 0 || facts.Record.StandIn == p.Hash {
			p.StandIn = p.Hash
		}
	} else {
		p.Baseline, p.StandIn, p.Stable = OwnRevision, rs.Hash, rs
	}
	if facts.Config.Alternates() {
		p.PingPong = facts.Config.PingPong(traffic.Stable)
	}
}

func hasPods(sets snapshot.ReplicaSets) bool {
	return sets.Find(func(rs *snapshot.ReplicaSet) bool { return rs.Available() > 0 }) != nil
}

// makeStable makes a revision stable. Where lanes alternate, its lane becomes so too.
func (p *Progress) makeStable(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet, onCanaryLane bool) {
	p.Stable, p.Baseline = rs, OwnRevision
	if p.Promote(rs.Hash); !facts.Config.Alternates() {
		return
	}
	if p.Swapped, p.PingPong = onCanaryLane, facts.Config.PingPong(traffic.Stable); onCanaryLane {
		p.PingPong = facts.Config.PingPong(traffic.Canary)
	}
}

// StableRS returns status.stableRS. A revision that package recovery has found is
// named there only once it has a pod.
func (p *Progress) StableRS(facts *snapshot.Snapshot) string {
	promoted := p.StableHash != facts.Record.StableHash
	if promoted || p.Stable != nil && p.StandIn == "" && p.Stable.Revision().EarnsStable(min(1, facts.Replicas)) {
		return p.StableHash
	}
	return facts.Rollout.Status.StableRS
}
