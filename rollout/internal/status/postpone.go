package status

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Postpone reports whether a status can be left to a later plan, and when that
// is due if no change is sure to bring one. busy says that the plan has other writes.
func Postpone(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, status v1alpha1.RolloutStatus, busy bool, countInterval time.Duration) (postponed bool, due time.Time) {
	if busy {
		return canWait(facts, at, moves, status), time.Time{}
	}
	if !justProgressed(facts, at) {
		return false, time.Time{}
	}
	last := facts.Condition(conditions.Progressing).LastUpdateTime.Time
	switch due = last.Add(min(countInterval, longestPostponement(facts))); {
	// Its controller is about to report on the ReplicaSet, unless that has stalled.
	case at.Current != nil && at.Current.Status.ObservedGeneration < at.Current.Generation:
		due = last.Add(longestPostponement(facts) + time.Second)
	case at.Now.Before(last), !at.Now.Before(due), othersLackPods(facts, at), !stillWaitsForPods(&facts.Rollout.Status, &status):
		return false, time.Time{}
	}
	if !canWait(facts, at, moves, status) {
		return false, time.Time{}
	}
	return true, due
}

// othersLackPods tells of a loss that the current revision's gains would hide in the totals.
func othersLackPods(facts *snapshot.Snapshot, at *progress.Progress) bool {
	return facts.Sets.Find(func(rs *snapshot.ReplicaSet) bool { return rs != at.Current && rs.Available() < rs.Replicas() }) != nil
}

// stillWaitsForPods reports whether two statuses wait for pods alike, and the
// second has lost none that was ready.
func stillWaitsForPods(stored, status *v1alpha1.RolloutStatus) bool {
	was, is := conditions.Find(stored.Conditions, conditions.Waiting), conditions.Find(status.Conditions, conditions.Waiting)
	if was == nil || is == nil || was.Reason != is.Reason || is.Reason != string(traffic.WaitPods) && is.Reason != string(traffic.WaitUnanswered) {
		return false
	}
	return status.ReadyReplicas >= stored.ReadyReplicas && status.AvailableReplicas >= stored.AvailableReplicas
}

// canWait reports whether a status says only what is about to be outdated.
func canWait(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, status v1alpha1.RolloutStatus) bool {
	stored, status := withoutWaits(facts.Rollout.Status), withoutWaits(status)
	if justProgressed(facts, at) {
		stored, status = withoutProgress(stored), withoutProgress(status)
	} else if !endsSettling(facts, at, moves) {
		return false
	}
	return same(&stored, &status)
}

// endsSettling reports whether the plan writes to the routing after a wait that
// the stored status began to tell of a moment ago. If the writes keep failing,
// the status must soon stop telling of it.
func endsSettling(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan) bool {
	wait := facts.Condition(conditions.Waiting)
	return wait != nil && wait.Reason == string(traffic.WaitSettle) && at.Now.Sub(wait.LastUpdateTime.Time) <= 20*time.Second &&
		len(moves.Changes.Writes) > 0 && !moves.IsWaiting(traffic.WaitUnanswered)
}

// justProgressed reports whether the recorded progress is so recent that more
// needs no write. Writes that keep failing must not put the status off for long.
func justProgressed(facts *snapshot.Snapshot, at *progress.Progress) bool {
	last := facts.Condition(conditions.Progressing)
	return last != nil && at.Now.Sub(last.LastUpdateTime.Time) <= longestPostponement(facts)
}

func longestPostponement(facts *snapshot.Snapshot) time.Duration {
	return min(10*time.Second, facts.ProgressDeadline()/10)
}

// withoutWaits leaves out the words about waiting, but for a refusal.
func withoutWaits(s v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
	s.Message, s.Conditions = "", slices.DeleteFunc(slices.Clone(s.Conditions), func(c v1alpha1.Condition) bool {
		return c.Type == conditions.Waiting && c.Reason != string(traffic.WaitRefused)
	})
	return s
}

// withoutProgress leaves out pod counts, and what the conditions note of them.
func withoutProgress(s v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
	s.Replicas, s.HPAReplicas, s.UpdatedReplicas, s.ReadyReplicas, s.AvailableReplicas = 0, 0, 0, 0, 0
	s.Conditions = slices.DeleteFunc(slices.Clone(s.Conditions), func(c v1alpha1.Condition) bool {
		return c.Type == conditions.HighWater || c.Type == conditions.Progressing && c.Status != corev1.ConditionFalse
	})
	return s
}
