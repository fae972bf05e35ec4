package handback

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Deleting a Rollout deletes its pods at once, while the lanes still select them.
// If a workload has pods that could serve, a finalizer holds the deletion up until
// they have the traffic.

// HasFinalizer reports whether a Rollout has [v1alpha1.HandBackFinalizer].
func HasFinalizer(ro *v1alpha1.Rollout) bool {
	return slices.Contains(ro.Finalizers, v1alpha1.HandBackFinalizer)
}

// NeedsFinalizer reports whether there is a workload to hand lanes back to.
func NeedsFinalizer(facts *snapshot.Snapshot) bool {
	return facts.Workload.HasPods() && (facts.Config.Routed() || len(facts.Config.Services) > 0 || !facts.Record.Former.Empty() || !facts.Record.Released.Empty())
}

// SetFinalizer adds to a patch what it takes for a Rollout to have the finalizer, or not to.
func SetFinalizer(p *edit.Patch, ro *v1alpha1.Rollout, wanted bool) {
	const path edit.Path = "/metadata/finalizers"
	switch i := slices.Index(ro.Finalizers, v1alpha1.HandBackFinalizer); {
	case i < 0 && wanted:
		p.Set(path, append(slices.Clip(ro.Finalizers), v1alpha1.HandBackFinalizer))
	case i >= 0 && !wanted:
		p.Remove(path.Index(i))
	}
}

// Leave returns the write that removes the finalizer, if there is one and it is ours.
func Leave(ro *v1alpha1.Rollout, isOurs bool) []patch.Write {
	var p edit.Patch
	if SetFinalizer(&p, ro, !isOurs && HasFinalizer(ro)); p.Empty() {
		return nil
	}
	return []patch.Write{p.Write(owner.Kind(ro), ro, "remove the finalizer: no traffic is to be handed back")}
}

// Goes reports whether a Rollout that is being deleted can hand its traffic back,
// and has to. It need not if its ReplicaSets are orphaned, as they then stay.
func Goes(facts *snapshot.Snapshot, now time.Time) bool {
	orphaned := slices.Contains(facts.Rollout.Finalizers, metav1.FinalizerOrphanDependents) || facts.HasOrphans()
	return NeedsFinalizer(facts) && facts.Workload.MayServe() && !orphaned && now.Before(Deadline(facts))
}

// Guards returns what it rests on that the workload has no ready pod.
func Guards(facts *snapshot.Snapshot, now time.Time) (guards []patch.Guard) {
	if facts == nil || !facts.Workload.HasPods() || facts.Workload.MayServe() || !now.Before(Deadline(facts)) {
		return nil
	}
	for _, rs := range facts.Workload.Counted {
		guards = append(guards, kinds.ReplicaSet.Guard(rs))
	}
	return append(guards, facts.Workload.Kind.Guard(facts.Workload.Object))
}

// Deadline returns when a deletion is no longer held up, or zero if there is none.
func Deadline(facts *snapshot.Snapshot) time.Time {
	if deleted := facts.Rollout.DeletionTimestamp; deleted != nil {
		return deleted.Add(facts.ProgressDeadline())
	}
	return time.Time{}
}

// IsDone reports whether a Rollout that is being deleted has handed its traffic back, at
// every proxy. Its pods must have gone too, or releasing the lanes would expose them. If
// the lanes or routes are gone, it is done once it has made the moves that it can.
func IsDone(facts *snapshot.Snapshot, moves *traffic.Plan, now time.Time) bool {
	if facts.Rollout.DeletionTimestamp == nil || now.Before(moves.SettledAt) {
		return false
	}
	return moves.Routed && !facts.RunsOthers() || !facts.IsReached() && !moves.Moves() && !facts.Routing.AwaitsRelease()
}
