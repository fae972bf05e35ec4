package rollout

import (
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// An invalid Rollout starts nothing and ends no step. An update in hand keeps
// its split, follows spec.replicas, and can be aborted.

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
		plan.Changes.Writes = o.writeMetadata(status.WorkloadObservedGeneration)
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
