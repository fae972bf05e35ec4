package rollout

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/edit"
	"github.com/trafficshift/trafficshift/internal/kinds"
	"github.com/trafficshift/trafficshift/internal/optional"
	"github.com/trafficshift/trafficshift/internal/podtemplate"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// count fills in the parts of the status that the position does not affect.
func (p *position) count() {
	status := &p.status
	status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.UpdatedReplicas = 0, 0, 0, 0
	for i := range p.sets {
		counts := &p.sets[i].Status
		status.Replicas += counts.Replicas
		status.ReadyReplicas += counts.ReadyReplicas
		status.AvailableReplicas += counts.AvailableReplicas
	}
	if status.HPAReplicas = status.Replicas; p.current != nil {
		status.UpdatedReplicas = p.current.Status.Replicas
	}
	if p.selector != nil && !p.invalid() {
		status.Selector = podtemplate.SelectorString(p.selector)
	}
	p.acknowledge(status)
	p.finishRestart()
}

// acknowledge says which generations a status is about.
func (o *observed) acknowledge(status *v1alpha1.RolloutStatus) {
	status.ObservedGeneration, status.WorkloadObservedGeneration = strconv.FormatInt(o.Generation, 10), ""
	if o.workload != nil {
		status.WorkloadObservedGeneration = strconv.FormatInt(o.workload.object.GetGeneration(), 10)
	} else if o.Spec.WorkloadRef != nil {
		// Argo CD shows no phase while this differs from the annotation.
		status.WorkloadObservedGeneration = o.Annotations[workloadGenerationAnnotation]
	}
}

// report returns the status but for its conditions, phase and message.
func (p *position) report() v1alpha1.RolloutStatus {
	status := p.status
	switch {
	case len(p.canary.Steps) == 0 && !p.invalid():
		status.CurrentStepIndex = nil
	case status.CurrentStepIndex == nil && !p.invalid(), int(optional.Or(status.CurrentStepIndex, 0)) != p.index:
		status.CurrentStepIndex = new(int32(p.index))
	}
	if !p.picture.Partial {
		status.Canary.Weights = p.weights()
	}
	return status
}

func (p *position) weights() *v1alpha1.TrafficWeights {
	lanes := p.picture.Weights(steps.TotalWeight(p.canary))
	if lanes == nil {
		return nil
	}
	weights := &v1alpha1.TrafficWeights{}
	for _, lane := range lanes {
		switch d := (v1alpha1.WeightDestination{Weight: lane.Weight, ServiceName: lane.ID.Service, PodTemplateHash: lane.Hash}); {
		case lane.Role == traffic.Stable:
			weights.Stable = d
		case lane.Role == traffic.Canary:
			weights.Canary = d
		case lane.Weight > 0:
			weights.Additional = append(weights.Additional, d)
		}
	}
	return weights
}

// writeRollout returns the Rollout's own write, if it needs one, and when its
// progress deadline falls. busy says that the plan has other writes.
func (p *position) writeRollout(moves *traffic.Plan, waits []traffic.Wait, busy bool) ([]patch.Write, time.Time) {
	status := p.report()
	r := reporter{position: p, new: &status, moves: moves, waits: waits}
	// Writes that keep failing must not keep the status from being written.
	brisk := p.justProgressed()
	r.conclude(moves.RecordDue, isMoving(moves) && !brisk)
	if sameStatus(&p.Status, &status, busy && brisk) {
		return p.writeMetadata(), r.deadline
	}
	r.conclude(true, isMoving(moves))
	return p.writeStatus(&status, append(p.events, p.invalidEvents()...)...), r.deadline
}

// sameStatus reports whether there is nothing to tell. While other writes are
// under way, pod counts and words about waiting would be out of date at once.
func sameStatus(old, status *v1alpha1.RolloutStatus, busy bool) bool {
	if same := reflect.DeepEqual(old, status); same || !busy {
		return same
	}
	wordless := func(s v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
		s.Message, s.Replicas, s.HPAReplicas, s.UpdatedReplicas, s.ReadyReplicas, s.AvailableReplicas = "", 0, 0, 0, 0, 0
		s.Conditions = slices.DeleteFunc(slices.Clone(s.Conditions), func(c v1alpha1.Condition) bool {
			return c.Type == conditionWaiting || c.Type == conditionProgressing && c.Status != corev1.ConditionFalse
		})
		return s
	}
	return reflect.DeepEqual(wordless(*old), wordless(*status))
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

// writeMetadata waits for a plan without a status write: the two share one
// resourceVersion.
func (p *position) writeMetadata() []patch.Write {
	revision, generation := strconv.FormatInt(p.number, 10), p.status.WorkloadObservedGeneration
	if p.current == nil || p.invalid() {
		revision = p.Annotations[v1alpha1.RevisionAnnotation]
	}
	// The scale subresource cannot be read while spec.replicas is unset.
	setReplicas := p.Spec.Replicas == nil && !p.invalid()
	if p.Annotations[v1alpha1.RevisionAnnotation] == revision && p.Annotations[workloadGenerationAnnotation] == generation && !setReplicas {
		return nil
	}
	var e edit.Patch
	e.Map("/metadata/annotations", p.Annotations, edit.With(edit.With(p.Annotations, v1alpha1.RevisionAnnotation, revision), workloadGenerationAnnotation, generation))
	if setReplicas {
		e.Set("/spec/replicas", p.replicas)
	}
	return []patch.Write{e.Write(kinds.Rollout, p.Rollout, "note revision "+cmp.Or(revision, "numbers")+" on the Rollout")}
}

// refuse reports an invalid Rollout that has no update to look after.
func (o *observed) refuse(now time.Time) Plan {
	status := o.Status
	wait := traffic.Wait{Reason: traffic.WaitInvalidSpec, Message: o.problems[0].Error()}
	c := conditions{list: status.Conditions, now: metav1.NewTime(now.Truncate(time.Second))}
	c.set(conditionInvalid, corev1.ConditionTrue, conditionInvalid, o.invalidMessage())
	c.set(conditionWaiting, corev1.ConditionTrue, string(wait.Reason), wait.Message)
	status.Conditions, status.Phase, status.Message = c.list, v1alpha1.RolloutDegraded, conditionInvalid+": "+o.invalidMessage()
	o.acknowledge(&status)
	plan := Plan{Changes: patch.Changes{Writes: o.writeStatus(&status, o.invalidEvents()...)}, Waits: []traffic.Wait{wait}}
	if len(plan.Changes.Writes) == 0 && o.workload != nil {
		plan.Changes.Writes = (&position{observed: o, status: status}).writeMetadata()
	}
	return plan
}

func (o *observed) invalidMessage() string {
	return "The Rollout " + strconv.Quote(o.Name) + " is invalid: " + o.problems[0].Error()
}

func (o *observed) invalidEvents() []patch.Event {
	if old := findCondition(o.Status.Conditions, conditionInvalid); !o.invalid() || old != nil && old.Message == o.invalidMessage() {
		return nil
	}
	return []patch.Event{edit.Warning(conditionInvalid, o.invalidMessage())}
}

// countCollision gives the next plan another hash to try.
func (o *observed) countCollision() Plan {
	status := o.Status
	status.CollisionCount = new(optional.Or(status.CollisionCount, 0) + 1)
	writes := o.writeStatus(&status)
	writes[0].Reason = "count a collision: the name " + o.setName(o.hash) + " is taken"
	return Plan{Changes: patch.Changes{Writes: writes}}
}
