// Package strategy is the seam between the shared stages and what tells one
// way of updating from another. A strategy names its lanes and steps, says
// what is wanted, and keeps its own part of the status. It decides no safety.
package strategy

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/validate"
	"github.com/trafficshift/trafficshift/traffic"
)

// Strategy is one Rollout's strategy. Its methods are in the order of their use.
type Strategy interface {
	snapshot.Outliner
	validate.Strategy
	// StepHash identifies the steps, so that an edit of them is noticed.
	StepHash(facts *snapshot.Snapshot) progress.StepHash
	// Want returns where traffic and pods should end up, and live with any
	// revisions added that only the strategy knows of.
	Want(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture) (traffic.Picture, traffic.Want)
	// Report returns status with the strategy's own fields set.
	Report(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture, status v1alpha1.RolloutStatus) v1alpha1.RolloutStatus
	// Unfinished says, in upstream's words, why an update that has its pods is not
	// complete, or returns "".
	Unfinished(facts *snapshot.Snapshot, at *progress.Progress, report v1alpha1.RolloutStatus) string
}

// Live returns the lanes, routes and revisions as package traffic sees them.
func Live(facts *snapshot.Snapshot, at *progress.Progress) traffic.Picture {
	live := facts.Routing.Picture
	if at.Swapped {
		live = facts.SwappedRouting().Picture
	}
	live.Record, live.Unrecorded = at.Seen, at.Unrecorded
	live.TargetGroups, live.TargetGroupLanes = facts.PodsRegister, facts.TargetGroupLanes()
	active := at.Active(facts)
	live.Revisions = make([]traffic.Revision, len(active))
	for i, rs := range active {
		revision := &live.Revisions[i]
		*revision = rs.Revision()
		revision.Name, revision.LastReady, revision.Gated = at.NameOf(rs), rs.LastReady(), facts.GatedPods(rs)
		_, revision.FirstReady = rs.FirstReady()
		if role, old := at.RoleMetadata(facts, rs), replicasets.RoleMetadata(rs.ReplicaSet); role != nil || old != nil {
			revision.NextLabels = replicasets.WithRoleMetadata(rs.Spec.Template.ObjectMeta, facts.Template, role, old).Labels
		}
		revision.Outdated = rs.CountPods(func(pod *corev1.Pod) bool { return at.IsOutdated(facts, pod) && snapshot.IsReady(pod) })
	}
	if facts.Workload.HasPods() {
		live.Revisions = append(live.Revisions, facts.Workload.Revision())
	}
	return live
}
