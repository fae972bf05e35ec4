package status

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/plan/conditions"
	"github.com/trafficshift/trafficshift/internal/plan/progress"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/internal/plan/validate"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Write returns the Rollout's own write, if it needs one, and the status that
// the Rollout then has. busy says that the plan has other writes.
func Write(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, status v1alpha1.RolloutStatus, busy bool, warnings ...patch.Event) ([]patch.Write, v1alpha1.RolloutStatus) {
	ro := facts.Rollout
	recordIsDue := moves.RecordDue && moves.Record != conditions.Message(ro.Status.Conditions, conditions.Settle)
	busy = busy || at.Current != nil && at.Current.Status.ObservedGeneration < at.Current.Generation
	if !recordIsDue && (same(&ro.Status, &status) || busy && canWait(facts, at, moves, status)) {
		return writeMetadata(ro, ownMetadata(facts, at, &status)), ro.Status
	}
	c := conditions.Editor{List: status.Conditions, Now: at.Time()}
	c.Note(conditions.Settle, "Observed", moves.Record)
	status.Conditions = c.List
	return writeStatus(ro, &status, slices.Concat(at.Events, warnings, invalidEvents(ro, at.Problem))...), status
}

// canWait reports whether a status says only what other writes are about to outdate.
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
	return last != nil && at.Now.Sub(last.LastUpdateTime.Time) <= min(10*time.Second, facts.ProgressDeadline()/10)
}

// same tries reflect first, which settles a Rollout at rest: the semantic
// comparison allocates for every time that it meets.
func same(a, b *v1alpha1.RolloutStatus) bool {
	return reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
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

func writeStatus(ro *v1alpha1.Rollout, status *v1alpha1.RolloutStatus, events ...patch.Event) []patch.Write {
	var p edit.Patch
	if edit.Fields(&p, "/status", &ro.Status, status); p.Empty() {
		return nil
	}
	reason := "report " + strings.TrimSuffix(string(status.Phase)+": "+status.Message, ": ")
	write := p.Write(kinds.Rollout, ro, reason, events...)
	write.Subresource = "status"
	return []patch.Write{write}
}

// Refusals says where patch.Apply is to report a write that is refused.
func Refusals(facts *snapshot.Snapshot, at *progress.Progress, status *v1alpha1.RolloutStatus) *patch.Refusals {
	return &patch.Refusals{Object: facts.Ref(), Condition: conditions.Refused, Time: at.Time(), Reported: conditions.Message(status.Conditions, conditions.Refused)}
}

// Warnings returns the events about fields that have no effect, when the spec is new.
func Warnings(facts *snapshot.Snapshot, strategy validate.Strategy) (events []patch.Event) {
	if ro := facts.Rollout; ro.Status.ObservedGeneration != strconv.FormatInt(ro.Generation, 10) {
		for _, problem := range strategy.Ineffective(facts) {
			events = append(events, edit.Warning("FieldHasNoEffect", problem.Error()))
		}
	}
	return events
}

// CountCollision returns the write that gives the next plan another hash to try.
func CountCollision(facts *snapshot.Snapshot) []patch.Write {
	status := facts.Rollout.Status
	status.CollisionCount = new(ptr.Deref(status.CollisionCount, 0) + 1)
	writes := writeStatus(facts.Rollout, &status)
	writes[0].Reason = "count a collision: the name " + facts.SetName(facts.Desired.Hash) + " is taken"
	return writes
}
