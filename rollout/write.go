package rollout

import (
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// writeRollout returns the Rollout's own write, if it needs one, and when its
// progress deadline falls. busy says that the plan has other writes.
func (p *position) writeRollout(moves *traffic.Plan, waits []traffic.Wait, busy bool) ([]patch.Write, time.Time) {
	// Writes that keep failing must not keep the status from being written.
	progressIsRecent := p.justProgressed()
	least := reporter{position: p, moves: moves, waits: waits, withRecord: moves.RecordDue, movesAreProgress: !progressIsRecent}
	status, deadline := least.conclude()
	// While other writes are under way, a report of progress would be out of date at once.
	if sameStatus(&p.Status, &status) || busy && progressIsRecent && sameButForProgress(&p.Status, &status) {
		return p.writeMetadata(status.WorkloadObservedGeneration), deadline
	}
	// There is a write anyway, so it tells everything.
	all := reporter{position: p, moves: moves, waits: waits, withRecord: true, movesAreProgress: true}
	status, deadline = all.conclude()
	return p.writeStatus(&status, append(p.events, p.invalidEvents()...)...), deadline
}

func (o *observed) writeStatus(status *v1alpha1.RolloutStatus, events ...patch.Event) []patch.Write {
	var p edit.Patch
	if edit.Fields(&p, "/status", &o.Status, status); p.Empty() {
		return nil
	}
	reason := "report " + strings.TrimSuffix(string(status.Phase)+": "+status.Message, ": ")
	write := p.Write(kinds.Rollout, o.Rollout, reason, events...)
	write.Subresource = "status"
	return []patch.Write{write}
}

// countCollision gives the next plan another hash to try.
func (o *observed) countCollision() Plan {
	status := o.Status
	status.CollisionCount = new(ptr.Deref(status.CollisionCount, 0) + 1)
	writes := o.writeStatus(&status)
	writes[0].Reason = "count a collision: the name " + o.setName(o.hash) + " is taken"
	return Plan{Changes: patch.Changes{Writes: writes}}
}

// writeMetadata waits for a plan without a status write: the two share one
// resourceVersion.
func (o *observed) writeMetadata(generation string) []patch.Write {
	revision := strconv.FormatInt(o.number, 10)
	if o.current == nil || o.invalid() {
		revision = o.Annotations[v1alpha1.RevisionAnnotation]
	}
	// The scale subresource cannot be read while spec.replicas is unset.
	setReplicas := o.Spec.Replicas == nil && !o.invalid()
	if o.Annotations[v1alpha1.RevisionAnnotation] == revision && o.Annotations[workloadGenerationAnnotation] == generation && !setReplicas {
		return nil
	}
	reason := "note revision " + revision + " on the Rollout"
	if o.Annotations[v1alpha1.RevisionAnnotation] == revision {
		reason = "note what was observed on the Rollout"
	}
	var e edit.Patch
	e.Map("/metadata/annotations", o.Annotations, edit.With(edit.With(o.Annotations, v1alpha1.RevisionAnnotation, revision), workloadGenerationAnnotation, generation))
	if setReplicas {
		e.Set("/spec/replicas", o.replicas)
	}
	return []patch.Write{e.Write(kinds.Rollout, o.Rollout, reason)}
}
