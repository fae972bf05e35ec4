package status

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/validate"
)

// Write returns the Rollout's own write, if it needs one, and the status that
// the Rollout then has.
func Write(facts *snapshot.Snapshot, at *progress.Progress, outcome *Outcome, status v1alpha1.RolloutStatus, next record.Record) ([]patch.Write, v1alpha1.RolloutStatus) {
	ro := facts.Rollout
	if same(&ro.Status, &status) && facts.Stored.Holds(&next, &status) {
		return writeMetadata(ro, ownMetadata(facts, at, &status)), ro.Status
	}
	c := conditions.Editor{List: status.Conditions, Now: at.Time()}
	c.Note(conditions.Record, "Stored", record.Encode(&next, &status))
	status.Conditions = c.List
	return writeStatus(ro, &status, slices.Concat(runEvents(facts, at), at.Events, changeEvents(facts, at, &status), outcome.Warnings, invalidEvents(ro, outcome.Problem))...), status
}

// same tries reflect first, which settles a Rollout at rest: the semantic
// comparison allocates for every time that it meets.
func same(a, b *v1alpha1.RolloutStatus) bool {
	return reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

func writeStatus(ro *v1alpha1.Rollout, status *v1alpha1.RolloutStatus, events ...patch.Event) []patch.Write {
	var p edit.Patch
	if edit.Fields(&p, owner.StatusPath(ro), &ro.Status, status); p.Empty() {
		return nil
	}
	reason := "report " + strings.TrimSuffix(string(status.Phase)+": "+status.Message, ": ")
	write := p.Write(owner.Kind(ro), ro, reason, events...)
	// Only a merge patch can make the objects above a path, which may or may not be there.
	if ro.Paths != nil && reflect.ValueOf(&ro.Status).Elem().IsZero() {
		body := owner.StatusPath(ro).Around(status)
		body["metadata"] = metav1.ObjectMeta{ResourceVersion: ro.ResourceVersion}
		write.Verb, write.Body = patch.MergePatch, edit.JSON(body)
	}
	write.Subresource = "status"
	return []patch.Write{write}
}

// Refusals says where patch.Apply is to report a write that is refused.
func Refusals(facts *snapshot.Snapshot, at *progress.Progress, status *v1alpha1.RolloutStatus) *patch.Refusals {
	return &patch.Refusals{Object: facts.Ref(), StatusPath: string(owner.StatusPath(facts.Rollout)), Condition: conditions.Refused, Time: at.Time(), Reported: conditions.Message(status.Conditions, conditions.Refused)}
}

// Warnings returns the events about fields that have no effect, when the spec is new.
func Warnings(facts *snapshot.Snapshot, strategy validate.Strategy) (events []patch.Event) {
	if ro := facts.Rollout; ro.Status.ObservedGeneration != strconv.FormatInt(ro.Generation, 10) {
		for _, problem := range strategy.Ineffective(facts) {
			events = append(events, edit.Warning(patch.ReasonFieldHasNoEffect, problem.Error()))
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
