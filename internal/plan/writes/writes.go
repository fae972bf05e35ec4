// Package writes is the stage that turns progress and moves into writes to the
// objects that a Rollout owns: ReplicaSets, pods, AnalysisRuns and Experiments.
// Package traffic has decided which are safe, and puts them in order.
package writes

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/plan/progress"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/patch"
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
	w := traffic.Writes{Owner: kinds.Rollout.Guard(facts.Rollout), Decides: at.Decides(facts)}
	w.Evictions = evictPods(facts, at, moves.Evictions)
	podMetadata, relabelled := updatePodMetadata(facts, at, w.Evictions)
	w.Revisions = append(updateReplicaSets(facts, at, moves.Scales, relabelled), scaleWorkload(facts, moves.Scales)...)
	experiments := planExperiments(facts, at, moves, report)
	w.Runs = slices.Concat(experiments.Writes, updateRuns(facts, at, report))
	w.Upkeep = slices.Concat(podMetadata, pruneHistory(facts, at))
	if moves.Moves() || w.Decides {
		w.Guards = whatWasRead(facts, at)
	}
	return w, Experiments{experiments.Waits, experiments.Deadline}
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
	if w := facts.Workload; w != nil {
		guards = append(guards, w.Kind.Guard(w.Object))
		for _, rs := range w.Sets {
			guards = append(guards, kinds.ReplicaSet.Guard(rs))
		}
	}
	guards = append(guards, nextToBeEvicted(facts, at)...)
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
