package status

import (
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Refuse reports an invalid Rollout that has nothing to look after. facts may be nil.
func Refuse(ro *v1alpha1.Rollout, facts *snapshot.Snapshot, problem *traffic.Problem, now time.Time) ([]patch.Write, traffic.Wait) {
	var workload *snapshot.Workload
	var unanswered string
	if facts != nil {
		workload, unanswered = facts.Workload, outage(facts, problem)
	}
	status, message := acknowledged(ro, workload), invalidMessage(ro, problem)
	wait := traffic.Wait{Reason: traffic.WaitInvalidSpec, Message: problem.Error(), Object: problem.Object}
	c := conditions.Editor{List: status.Conditions, Now: metav1.NewTime(now.Truncate(time.Second))}
	c.Set(conditions.InvalidSpec, corev1.ConditionTrue, conditions.InvalidSpec, message)
	c.Set(conditions.Waiting, corev1.ConditionTrue, string(wait.Reason), wait.Message)
	status.Conditions, status.Phase, status.Message = c.List, v1alpha1.RolloutDegraded, conditions.InvalidSpec+": "+message+unanswered
	writes := writeStatus(ro, &status, invalidEvents(ro, problem)...)
	if len(writes) == 0 && workload != nil {
		writes = writeMetadata(ro, metadata{revision: ro.Annotations[v1alpha1.RevisionAnnotation], workloadGeneration: status.WorkloadObservedGeneration})
	}
	return writes, wait
}

// outage ends a message with a lane that has requests and misses the workload's pods.
func outage(facts *snapshot.Snapshot, reported *traffic.Problem) string {
	switch problems := facts.Routing.Problems; {
	case !facts.Workload.HasPods():
		return ""
	case facts.Routing.Picture.Lanes == nil && len(problems) > 0 && problems[0] != *reported:
		return "; " + problems[0].Error()
	}
	live, workload := facts.Routing.Picture, facts.Workload.Revision()
	live.Revisions = []traffic.Revision{workload}
	if unanswered := live.Unanswered(workload.Hash); unanswered != "" {
		return "; " + unanswered
	}
	return ""
}

func invalidMessage(ro *v1alpha1.Rollout, problem *traffic.Problem) string {
	return "The " + owner.Kind(ro).Name() + " " + strconv.Quote(ro.Name) + " is invalid: " + problem.Error()
}

// invalidEvents warns of a problem, if there is one, when it is first reported.
func invalidEvents(ro *v1alpha1.Rollout, problem *traffic.Problem) []patch.Event {
	if problem == nil || conditions.Message(ro.Status.Conditions, conditions.InvalidSpec) == invalidMessage(ro, problem) {
		return nil
	}
	return []patch.Event{edit.Warning(patch.ReasonInvalidSpec, invalidMessage(ro, problem))}
}
