package progress

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Record returns the record that follows the one in facts, but for Reached, which
// package status adds.
func (p *Progress) Record(facts *snapshot.Snapshot, moves *traffic.Plan) record.Record {
	next := facts.Record
	next.Instance, next.Update, next.History = facts.Rollout.Labels[v1alpha1.InstanceIDLabel], p.Update, p.History
	next.Index, next.Reached, next.Seen = p.Steps.Index, nil, moves.Record
	next.Replicas = facts.Replicas
	next.UsesRuns = facts.Rollout.Paths != nil && facts.UsesRuns(&facts.Outline)
	if slices.ContainsFunc(facts.Retreats, func(mark routing.Marked) bool { return !next.Retreats.Has(mark.From) }) {
		next.Retreats = routing.Versions(facts.Retreats)
	}
	if moves.Routed {
		next.Fallback = ""
	}
	wasMoving := next.Moving || moves.Cures || facts.Recovered && p.Abort
	// A restored spec starts nothing, so an update that has nothing yet is none to finish.
	isIdle := next.Restored && !facts.RunsOthers(p.StableHash) && facts.Routing.StableHasAll()
	next.Moving = p.IsCanary() && !p.Abort && !isIdle || wasMoving && (!isBack(facts, moves) || p.Now.Before(moves.SettledAt))
	if wasMoving && len(facts.Routing.Picture.Others) > 0 {
		next.Release(facts.Routing.Former)
	} else if wasMoving {
		next.Former = facts.Routing.Former
	}
	if !facts.Routing.AwaitsRelease() && !p.Now.Before(moves.SettledAt) {
		next.Released = record.Steered{}
	}
	switch {
	case next.Former.Empty():
	// What left the spec at rest has no part in the next update.
	case (!wasMoving || !next.Moving) && p.runsAlone(facts):
		next.Release(record.Steered{})
	// Releasing a router exposes no revision, unless the lanes are its own.
	case !next.Moving:
		next.Former.Routers = slices.DeleteFunc(slices.Clone(next.Former.Routers), func(r record.Router) bool { return r.Stable != "" })
	}
	return next
}

// RestsAt returns when the record is to learn that the update's traffic has come
// to rest or a release has settled, if only time is left to bring that about.
func (p *Progress) RestsAt(facts *snapshot.Snapshot, moves *traffic.Plan) time.Time {
	releases := !facts.Record.Released.Empty() || facts.Rollout.DeletionTimestamp != nil || !facts.Routing.Former.Empty()
	if releases || facts.Record.Moving && (p.Abort || !p.IsCanary()) && isBack(facts, moves) {
		return moves.SettledAt
	}
	return time.Time{}
}

// isBack reports whether the stable lane has all the traffic. Of a routing that is
// broken, no more than its weights and managed routes can be asked.
func isBack(facts *snapshot.Snapshot, moves *traffic.Plan) bool {
	return moves.Routed || len(facts.Routing.Problems) > 0 && !moves.Moves() && facts.Routing.StableHasAll() && !facts.Routing.HasManagedRoute()
}

// runsAlone reports whether no other revision has pods that an unpinned lane would select.
func (p *Progress) runsAlone(facts *snapshot.Snapshot) bool {
	return p.Stable != nil && !facts.RunsOthers(p.Stable.Hash) || p.Stable == nil && (p.Baseline != Adoption || !facts.RunsOthers())
}

// Marks returns the marks that a ReplicaSet should have.
func (p *Progress) Marks(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) snapshot.Marks {
	marks := snapshot.Marks{StableAs: rs.Marks.StableAs, Accepted: rs.Marks.Accepted}
	switch {
	case rs.Hash == p.StableHash:
		if facts.Sets.LastStable() != rs {
			marks.StableAs = NextStableAs(facts, p.NumberOf(rs))
		}
	case rs == p.Current && p.Abort:
		marks.Aborted = string(facts.Rollout.UID)
	case p.Withdrawn.Has(rs.Hash):
		marks.Aborted = replicasets.AbortEnded
	}
	if rs.Hash == p.StandIn {
		marks.StandsInFor = p.StableHash
	}
	if rs == p.Current {
		marks.Accepted = facts.Record.Mark()
	}
	return marks
}

// NextStableAs returns the StableAs that puts a revision after all earlier stable ones.
func NextStableAs(facts *snapshot.Snapshot, number int64) int64 {
	if last := facts.Sets.LastStable(); last != nil {
		return max(last.Marks.StableAs+1, number)
	}
	return max(1, number)
}
