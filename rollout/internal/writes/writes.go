// Package writes is the stage that turns progress and moves into writes to the
// objects that a Rollout owns: ReplicaSets, pods, AnalysisRuns and Experiments.
// Package traffic has decided which are safe, and puts them in order.
package writes

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Experiments is what a Rollout's Experiments wait for.
type Experiments struct {
	Waits []traffic.Wait
	// Deadline is when an arm that is not ready will have failed.
	Deadline time.Time
}

// For returns the writes that carry out moves, but for the Rollout's own.
// report is the status that arguments of new runs are taken from.
func For(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, report *v1alpha1.RolloutStatus) (traffic.Writes, Experiments) {
	w := traffic.Writes{
		Owner: facts.Kind().Guard(facts.Rollout), Binds: at.Binds(facts),
		// The running size is spelt out from the ReplicaSets.
		Decides:           at.Decides(facts) || facts.Rollout.Spec.Replicas == nil,
		RetreatNeedsOwner: at.Abort && restsOnOwner(facts, at), Backup: backUp(facts, at, moves),
	}
	if len(moves.Scales) > 0 {
		w.Scales = map[string]patch.Write{}
	}
	alone := func(writes ...patch.Write) { w.Others = slices.AppendSeq(w.Others, slices.Chunk(writes, 1)) }

	w.Evictions = evictPods(facts, at, moves)
	podMetadata, relabelled := updatePodMetadata(facts, at, moves, w.Evictions)
	if at.Current == nil && isFromSpec(facts) && (!at.Abort || at.Baseline == progress.StableGone) {
		alone(createCurrent(facts, at))
	}
	scales, upkeep := updateReplicaSets(facts, at, moves, relabelled)
	maps.Copy(w.Scales, scales)
	maps.Copy(w.Scales, scaleWorkload(facts, moves.Scales))
	alone(upkeep...)
	alone(createExperiment(facts, at, report)...)
	var experiments Experiments
	for _, plan := range planExperiments(facts, at, moves) {
		if maps.Copy(w.Scales, plan.Scales); len(plan.Writes) > 0 {
			w.Others = append(w.Others, plan.Writes)
		}
		experiments = Experiments{append(experiments.Waits, plan.Waits...), cmp.Or(experiments.Deadline, plan.Deadline)}
	}
	alone(updateRuns(facts, at, report)...)
	alone(podMetadata...)
	alone(pruneHistory(facts, at)...)
	settled := len(moves.Changes.Writes) == 0 && !at.Now.Before(moves.SettledAt)
	w.Others = append(w.Others, routing.UpdateMarks(&facts.Config, &facts.Routing, facts.Objects, moves.Changes.Writes, settled)...)
	// A second write to one object would be stale.
	if !moves.Moves() && !w.Busy() {
		w.Others = unmarkRetreats(facts)
	}

	if moves.Moves() || w.Decides {
		w.Guards = whatWasRead(facts, at)
	}
	if at.Abort && (moves.Moves() || len(w.Backup) > 0) {
		w.Stable, w.Tests = stableObjects(facts, at), retreatTests(facts, at)
		if at.Stable != nil {
			w.Alternatives = replicasets.AvailableTests(at.Stable.ReplicaSet, moves.Spare)
		}
	}
	return w, experiments
}

// restsOnOwner reports whether an abort would be wrong for a later version of the Rollout: it is
// not stored yet, or takes a promotion back, or has no replicas to protect, or may be a deleted one's.
func restsOnOwner(facts *snapshot.Snapshot, at *progress.Progress) bool {
	return !facts.Rollout.Status.Abort || at.StableHash != facts.Record.StableHash || facts.Replicas == 0 || facts.HasOrphans()
}

// isFromSpec reports whether the current revision is the one that the spec describes.
func isFromSpec(facts *snapshot.Snapshot) bool {
	return !facts.Desired.Earlier && !facts.SpecUnknown && facts.Rollout.DeletionTimestamp == nil
}

// stableObjects returns the objects that say what pods stable has.
func stableObjects(facts *snapshot.Snapshot, at *progress.Progress) (refs []patch.Ref) {
	if at.Stable != nil {
		return []patch.Ref{kinds.ReplicaSet.Ref(at.Stable)}
	}
	if w := facts.Workload; w != nil {
		refs = append(refs, w.Kind.Ref(w.Object))
		for _, rs := range w.Sets {
			refs = append(refs, kinds.ReplicaSet.Ref(rs))
		}
	}
	return refs
}

// retreatTests returns what a retreat depends on in the objects that were read.
func retreatTests(facts *snapshot.Snapshot, at *progress.Progress) (tests []patch.Write) {
	for _, rs := range facts.Sets {
		tests = append(tests, replicasets.PodsTest(rs.ReplicaSet))
	}
	for _, e := range facts.Experiments {
		for _, arm := range e.Arms {
			if arm.ReplicaSet != nil {
				tests = append(tests, replicasets.PodsTest(arm.ReplicaSet))
			}
		}
	}
	if w := facts.Workload; w != nil && w.Kind != kinds.PodTemplate {
		for _, rs := range w.Counted {
			tests = append(tests, replicasets.PodsTest(rs))
		}
		tests = append(tests, workloadTest(w))
	}
	// A failed result holds for as long as the update is the same. A deadline
	// holds only if nothing has happened since.
	if stored := &facts.Rollout.Status; !at.TimedOutNow && facts.Replicas > 0 && stored.CurrentPodHash != "" {
		var p edit.Patch
		status := owner.StatusPath(facts.Rollout)
		p.Test(status.Key("currentPodHash"), stored.CurrentPodHash)
		edit.TestOmitEmpty(&p, status.Key("stableRS"), stored.StableRS)
		tests = append(tests, p.WriteIfTestsPass(facts.Kind(), facts.Rollout, "test whether it is in the same update"))
	}
	return tests
}

// whatWasRead returns the revisions and results that a plan was made from. It
// has every ReplicaSet, because a stale cache may show no pods for one that an
// earlier plan has grown.
func whatWasRead(facts *snapshot.Snapshot, at *progress.Progress) (guards []patch.Guard) {
	namespace := facts.Rollout.Namespace
	for _, rs := range facts.Sets {
		guards = append(guards, kinds.ReplicaSet.Guard(rs))
	}
	for _, hash := range facts.MissingHashes(at.Hash) {
		if name := facts.SetName(hash); facts.Objects.Object(kinds.ReplicaSet, namespace, name) == nil {
			guards = append(guards, patch.Guard{Object: kinds.ReplicaSet.Named(namespace, name)})
		}
	}
	// A PodTemplate has no pods, so an abort depends on nothing in it.
	if w := facts.Workload; w != nil && (w.Kind != kinds.PodTemplate || !at.Abort) {
		guards = append(guards, w.Kind.Guard(w.Object))
		for _, rs := range w.Counted {
			guards = append(guards, kinds.ReplicaSet.Guard(rs))
		}
	}
	guards = append(guards, nextToBeEvicted(facts, at)...)
	guards = append(guards, registeredPods(facts)...)
	for _, e := range facts.Experiments {
		guards = append(guards, e.Guards()...)
	}
	for _, name := range at.CurrentRuns() {
		if run, _ := facts.Runs().Get(name); run != nil {
			guards = append(guards, kinds.AnalysisRun.Guard(run))
		}
	}
	return guards
}
