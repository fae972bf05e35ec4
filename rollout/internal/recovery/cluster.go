package recovery

import (
	"cmp"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Recover returns the whole record. facts were taken with that of [FromStatus].
func Recover(facts *snapshot.Snapshot) record.Record {
	r := facts.Record
	r.Index, r.Reached = lastStep(&facts.Rollout.Status, facts.Outline.Stored.Index)
	r.Proven = r.Hash != "" && facts.Outline.Stored.Index >= len(facts.Outline.Steps) // upstream does not wait for evidence
	if r.StableHash == "" {
		r.History = lostStable(facts)
	} else if facts.Sets.ByHash(r.StableHash) == nil {
		r.StandIn = standIn(facts)
	}
	r.Withdrawn = withdrawn(facts, r.StableHash)
	// Upstream switches only after an approval. With a lost status, nothing says so.
	if active := facts.Routing.Picture.Serving().Hash; facts.Routing.Picture.Switched && r.Hash != "" && active != "" && active != r.Hash && active != r.StableHash {
		r.Superseded = record.Names(active)
	}
	r.Earlier = earlier(facts, &r.History)
	if r.Hash == "" {
		r.Abort, r.OpenRuns = inheritsAbort(facts), unfinishedRuns(facts)
	}
	if facts.LooksForLanes() {
		r.Released = facts.Routing.Unsteered(routing.MarkedLanes(facts.Ref(), facts.Providers, facts.Objects))
	}
	return r
}

// unfinishedRuns returns the runs that are no evidence, as nothing says what they have measured.
func unfinishedRuns(facts *snapshot.Snapshot) (names record.Names) {
	for _, run := range facts.Runs().All() {
		if !run.Status.Phase.Finished() {
			names = names.With(run.Name)
		}
	}
	return names
}

// InHand returns the revision to look after while the spec's is not accepted, or
// "" if no update has ever begun. facts have a whole record.
func InHand(facts *snapshot.Snapshot) string {
	switch r, desired := &facts.Record, facts.Desired; {
	case r.Hash != "":
		return r.Hash
	case r.StableHash == "" && !facts.Workload.HasPods() && (r.Guessed || len(facts.Sets) == 0):
		return ""
	case desired.Set != nil:
		return desired.Hash
	case r.StableHash != "":
		return r.StableHash
	}
	// An adoption may have given a revision traffic, which the workload can take back.
	if rs := facts.Sets.Find(func(rs *snapshot.ReplicaSet) bool { return rs.Replicas() > 0 }); rs != nil {
		return rs.Hash
	}
	if !facts.Record.Guessed && len(facts.Sets) > 0 {
		return facts.Sets[len(facts.Sets)-1].Hash
	}
	// Pinned lanes outlive a lost status.
	if facts.Routing.IsPinned() || facts.Routing.AwaitsRelease() {
		return facts.Desired.Hash
	}
	return ""
}

// lostStable finds the stable revision that the status does not name: by the marks
// on the ReplicaSets or, where those are missing or behind, by what serves.
func lostStable(facts *snapshot.Snapshot) record.History {
	if rs := facts.Sets.Find(func(rs *snapshot.ReplicaSet) bool { return rs.Marks.StandsInFor != "" }); rs != nil {
		return record.History{StableHash: rs.Marks.StandsInFor, StandIn: rs.Hash, PingPong: cmp.Or(laneByGates(facts, rs), alternatingLane(facts, rs))}
	}
	rs := facts.Sets.LastStable()
	if facts.Record.Hash == "" {
		rs = stableInEffect(facts, rs)
	}
	if history := facts.Record.History; rs == nil {
		// What is now a first deploy keeps the lane that its pods are gated by.
		if current := facts.Desired.Set; current != nil && !facts.Workload.HasPods() {
			history.PingPong = cmp.Or(history.PingPong, laneByGates(facts, current))
		}
		return history
	}
	return record.History{StableHash: rs.Hash, PingPong: alternatingLane(facts, rs)}
}

// stableInEffect returns the revision with the best claim to be stable, or nil.
// marked is the last one that has the mark, if any has.
func stableInEffect(facts *snapshot.Snapshot, marked *snapshot.ReplicaSet) *snapshot.ReplicaSet {
	live := facts.Routing.Picture
	lane := live.Serving()
	serving := facts.Sets.ByHash(lane.Hash)
	adoptsWithSteps := facts.Workload.HasPods() && facts.Flags.AdoptsWithSteps
	// One of ours that has been replaced, and has no mark, may only stand in for a dead stable or workload.
	isUnmarked := func() bool {
		replaced := serving != facts.Desired.Set || facts.Sets.Find(func(rs *snapshot.ReplicaSet) bool { return rs.Number > serving.Number }) != nil
		return (marked == nil || serving.Number > marked.Marks.StableAs) && serving.Marks.StableAs == 0 && (!replaced || serving.Marks.Accepted == "")
	}
	switch {
	case live.TakesOnlyStable(lane) && serving.Revision().EarnsStable(1) && (marked == nil && !adoptsWithSteps || isUnmarked()):
		return serving
	case marked != nil:
		return marked
	// A revision has pods and traffic during its steps too.
	case adoptsWithSteps:
		return nil
	// Beside a workload, a revision that only has its pods may never have served.
	case facts.Workload.HasPods() && serving.Available() == 0:
		return nil
	// One of ours that has no mark and no pod is only what a first deploy has left behind.
	case serving != nil && (serving.Available() > 0 || serving.Marks.Accepted == ""):
		return serving
	}
	return facts.Sets.Find(func(rs *snapshot.ReplicaSet) bool {
		return rs != facts.Desired.Set && rs.Revision().EarnsStable(max(1, rs.Replicas()))
	})
}

// alternatingLane returns [record.History.PingPong] for a revision that is stable.
func alternatingLane(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) string {
	live := facts.Routing.Picture
	if !facts.Config.Alternates() || live.Lanes == nil {
		return facts.Record.PingPong
	}
	// claim is highest for a lane that selects the revision, and lowest for one that has the update.
	claim := func(role traffic.Role) int {
		for _, lane := range live.Lanes.Lanes() {
			switch {
			case !lane.Alternates || lane.Role != role:
			case lane.Hash == rs.Hash:
				return 2
			case lane.Hash == facts.Desired.Hash:
				return 0
			}
		}
		return 1
	}
	if stable, canary := claim(traffic.Stable), claim(traffic.Canary); canary > stable || canary == stable && live.Serving().Role == traffic.Canary {
		return facts.Config.PingPong(traffic.Canary)
	}
	return facts.Config.PingPong(traffic.Stable)
}

// laneByGates is alternatingLane for a revision that has the readiness gates of one of the Services.
func laneByGates(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) string {
	isGatedBy := func(role traffic.Role) bool { return facts.HasGateOf(rs, facts.Config.Service(role, true)) }
	switch stable, canary := isGatedBy(traffic.Stable), isGatedBy(traffic.Canary); {
	case stable == canary:
		return ""
	case canary:
		return facts.Config.PingPong(traffic.Canary)
	}
	return facts.Config.PingPong(traffic.Stable)
}

// standIn returns the revision that serves from the stable lane, if any does and
// its own switch has not put it there: an abort has to undo that.
func standIn(facts *snapshot.Snapshot) string {
	rs := facts.Sets.Find(facts.ServesFromStableLane)
	if r := &facts.Record; rs == nil || rs.Hash == r.Hash && r.Approved {
		return ""
	}
	return rs.Hash
}

// withdrawn returns the revisions that are marked as aborted. Upstream marks none,
// but the runs that failed are still there.
func withdrawn(facts *snapshot.Snapshot, stable string) (hashes record.Names) {
	for i := range facts.Sets {
		rs := &facts.Sets[i]
		failed := func(run *v1alpha1.AnalysisRun) bool {
			return run.Labels[v1alpha1.HashLabel] == rs.Hash && snapshot.HasFailed(run.Status.Phase)
		}
		if rs.Hash != stable && (rs.Marks.Aborted != "" || isFromBeforeMarks(facts, rs) && slices.ContainsFunc(facts.Runs().All(), failed)) {
			hashes = hashes.With(rs.Hash)
		}
	}
	return hashes
}

// earlier returns the revisions that have been stable, latest first. Of those from
// before the marks it takes, as upstream does, all that are older than the first
// revision that is known to have been stable.
func earlier(facts *snapshot.Snapshot, history *record.History) (hashes record.Names) {
	var first int64
	for i := range facts.Sets {
		if rs := &facts.Sets[i]; rs.Marks.StableAs > 0 || rs.Hash == history.StableHash {
			as := cmp.Or(rs.Marks.StableAs, rs.Number)
			first = min(cmp.Or(first, as), as)
		}
	}
	sets := slices.Clone(facts.Sets)
	slices.SortStableFunc(sets, func(a, b snapshot.ReplicaSet) int {
		return cmp.Or(cmp.Compare(b.Marks.StableAs, a.Marks.StableAs), cmp.Compare(b.Number, a.Number))
	})
	for i := range sets {
		rs := &sets[i]
		wasStable := rs.Marks.StableAs > 0 || isFromBeforeMarks(facts, rs) && rs.Number < first
		if wasStable && rs.Hash != history.StableHash && !history.Withdrawn.Has(rs.Hash) {
			hashes = hashes.With(rs.Hash)
		}
	}
	return hashes
}

// isFromBeforeMarks reports whether a ReplicaSet may have been stable with no mark
// of that. Upstream sets neither marks nor checksums, and format 1 had no marks.
func isFromBeforeMarks(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) bool {
	return rs.Marks.StableAs == 0 && rs.Marks.Accepted == "" && (rs.Annotations[replicasets.ChecksumAnnotation] == "" || facts.Sets.LastStable() == nil)
}

// inheritsAbort reports whether the spec's revision was aborted under an earlier
// Rollout of this name, as before a restore from backup. Clearing the status of
// this one is a retry, which goes through the steps.
func inheritsAbort(facts *snapshot.Snapshot) bool {
	rs := facts.Desired.Set
	return rs != nil && !slices.Contains([]string{"", replicasets.AbortEnded, string(facts.Rollout.UID)}, rs.Marks.Aborted)
}
