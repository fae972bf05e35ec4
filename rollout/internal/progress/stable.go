package progress

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// findStable takes the stored status's stable revision or, if that names none,
// one that has earned it without the status knowing.
func (p *Progress) findStable(facts *snapshot.Snapshot) {
	stored := &facts.Rollout.Status
	if p.StableHash = stored.StableRS; p.StableHash == "" {
		p.recallStable(facts)
	} else if p.Stable = facts.Sets.ByHash(p.StableHash); p.Stable == nil && p.StableHash != p.Hash {
		// Only a revision that has been stable may displace a stand-in that serves.
		serves := p.currentStandsIn(facts)
		p.Stable = facts.Sets.Find(func(rs *snapshot.ReplicaSet) bool {
			return rs != p.Current && rs.Replicas() > 0 && rs.DeletionTimestamp == nil && (rs.StableAs > 0 || !serves)
		})
	}
	switch {
	case p.Stable != nil:
		p.Baseline = OwnRevision
	// A workload replaces a deleted stable revision only if it can carry as much, or nothing else can.
	case facts.Workload.HasPods() && (p.StableHash == "" || p.StableHash == p.Hash && !hasPods(facts.Sets) || facts.Workload.CanHave(facts.Replicas)):
		p.Baseline = Adoption
	case p.StableHash == p.Hash:
		// A stable revision that is only being created again has nothing to pass.
	case p.StableHash != "":
		p.Baseline = StableGone
	default:
		// A first revision that became available has earned stable, also if it was
		// aborted or paused, or the next one came before a plan saw it.
		if first := facts.Sets.ByHash(stored.CurrentPodHash); first != p.Current && first.Revision().EarnsStable(max(1, facts.RequiredPods())) {
			p.makeStable(facts, first, false)
		}
	}
}

// currentStandsIn reports whether the current revision has the stable lane from
// an earlier update, in which it stood in for a deleted stable revision.
func (p *Progress) currentStandsIn(facts *snapshot.Snapshot) bool {
	stored := &facts.Rollout.Status
	// In blue-green this update's own switch gives it that lane too, which an abort has to undo.
	byOwnSwitch := facts.Routing.Picture.Switched && stored.CurrentPodHash == p.Hash && (facts.Outline.Withheld != p.Hash || stored.Abort)
	return !byOwnSwitch && p.HasStableLane(facts)
}

// HasStableLane reports whether the current revision serves from the stable lane.
func (p *Progress) HasStableLane(facts *snapshot.Snapshot) bool {
	lanes := facts.Routing.Picture.Lanes
	return lanes != nil && p.Current.Available() > 0 && slices.ContainsFunc(lanes.Lanes(), func(lane traffic.Lane) bool {
		return lane.Role == traffic.Stable && lane.Hash == p.Hash
	})
}

func hasPods(sets snapshot.ReplicaSets) bool {
	return sets.Find(func(rs *snapshot.ReplicaSet) bool { return rs.Available() > 0 }) != nil
}

// recallStable finds the stable revision of a Rollout that has lost its status,
// as after a restore from backup: by the marks on its ReplicaSets or, where
// those are missing or behind, by what serves.
func (p *Progress) recallStable(facts *snapshot.Snapshot) {
	rs := facts.Sets.LastStable()
	if facts.Rollout.Status.CurrentPodHash == "" {
		rs = p.stableInEffect(facts, rs)
	}
	if rs == nil {
		return
	}
	p.makeStable(facts, rs, isOnCanaryLaneOnly(facts, rs))
	if !rs.Revision().EarnsStable(min(1, facts.Replicas)) {
		p.StableHash = "" // until it has a pod
	}
}

// stableInEffect returns the revision with the best claim to be stable, or nil.
// marked is the last one that has the mark, if any has.
func (p *Progress) stableInEffect(facts *snapshot.Snapshot, marked *snapshot.ReplicaSet) *snapshot.ReplicaSet {
	live := facts.Routing.Picture
	lane := live.Serving()
	serving := facts.Sets.ByHash(lane.Hash)
	switch {
	case live.TakesOnlyStable(lane) && serving.Revision().EarnsStable(1) && (marked == nil || serving.Number > marked.StableAs && serving.StableAs == 0):
		return serving
	case marked != nil:
		return marked
	// The rest are guesses, and a revision has pods and traffic during its steps too.
	case facts.Workload.HasPods() && facts.AdoptsWithSteps():
		return nil
	// Beside a workload, a revision that only has its pods may never have served.
	case serving != nil, facts.Workload.HasPods():
		return serving
	}
	return facts.Sets.Find(func(rs *snapshot.ReplicaSet) bool {
		return rs != p.Current && rs.Revision().EarnsStable(max(1, rs.Replicas()))
	})
}

// isOnCanaryLaneOnly reports whether, of lanes that alternate, a revision is
// behind the one that the stored status does not have as stable.
func isOnCanaryLaneOnly(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) bool {
	selects := func(role traffic.Role) bool {
		return slices.ContainsFunc(facts.Routing.Picture.Lanes.Lanes(), func(lane traffic.Lane) bool {
			return lane.Alternates && lane.Role == role && lane.Hash == rs.Hash
		})
	}
	if facts.Routing.Picture.Lanes == nil || !selects(traffic.Canary) {
		return false
	}
	return !selects(traffic.Stable) || facts.Routing.Picture.Serving().Role == traffic.Canary
}

// makeStable makes a revision stable. Where lanes alternate, its lane becomes so too.
func (p *Progress) makeStable(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet, onCanaryLane bool) {
	p.Stable, p.StableHash, p.Baseline, p.NewStable = rs, rs.Hash, OwnRevision, true
	if onCanaryLane && facts.Config.Alternates() {
		p.Swapped = !p.Swapped
	}
}

// inheritsAbort reports whether the current revision was aborted under an
// earlier Rollout of this name, as before a restore from backup. Clearing the
// status of this one is a retry, which goes through the steps.
func (p *Progress) inheritsAbort(facts *snapshot.Snapshot) bool {
	return p.Current != nil && !slices.Contains([]string{"", replicasets.AbortEnded, string(facts.Rollout.UID)}, p.Current.Aborted)
}

// Marks returns the values that a ReplicaSet's StableAs and Aborted should have.
func (p *Progress) Marks(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) (stableAs int64, aborted string) {
	switch {
	case rs.Hash == p.StableHash:
		if facts.Sets.LastStable() != rs {
			return NextStableAs(facts, p.NumberOf(rs)), ""
		}
	case rs == p.Current && p.Abort:
		return rs.StableAs, string(facts.Rollout.UID)
	case p.Invalid():
		return rs.StableAs, rs.Aborted
	case rs.Aborted != "":
		return rs.StableAs, replicasets.AbortEnded
	}
	return rs.StableAs, ""
}

// NextStableAs returns the StableAs that puts a revision after all earlier stable ones.
func NextStableAs(facts *snapshot.Snapshot, number int64) int64 {
	if last := facts.Sets.LastStable(); last != nil {
		return max(last.StableAs+1, number)
	}
	return max(1, number)
}
