package rollout

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

const (
	conditionProgressing = "Progressing"
	conditionAvailable   = "Available"
	conditionCompleted   = "Completed"
	conditionHealthy     = "Healthy"
	conditionPaused      = "Paused"
	conditionInvalid     = "InvalidSpec"
	conditionFailure     = "ReplicaFailure"

	// The CRD prunes unknown fields, so what it has none for is a condition.

	// conditionWaiting has the first of Plan.Waits.
	conditionWaiting = "trafficshift/Waiting"
	// conditionSettle has traffic.Plan.Record.
	conditionSettle = "trafficshift/Settle"
	// conditionPausedStep has the index of the step at which a pause began.
	conditionPausedStep = "trafficshift/PausedStep"

	reasonCreated     = "NewReplicaSetCreated"
	reasonFound       = "FoundNewReplicaSet"
	reasonUpdated     = "ReplicaSetUpdated"
	reasonAvailable   = "NewReplicaSetAvailable"
	reasonUnavailable = "ReplicaSetNotAvailable"
	reasonPaused      = "RolloutPaused"
	reasonResumed     = "RolloutResumed"
	reasonRetry       = "RolloutRetry"
	reasonTimedOut    = "ProgressDeadlineExceeded"
	reasonAborted     = "RolloutAborted"
	reasonCompleted   = "RolloutCompleted"
)

func findCondition(list []v1alpha1.Condition, conditionType string) *v1alpha1.Condition {
	for i := range list {
		if list[i].Type == conditionType {
			return &list[i]
		}
	}
	return nil
}

// conditions edits a list, which it copies only when something changes.
type conditions struct {
	list []v1alpha1.Condition
	now  metav1.Time
}

func (c *conditions) set(conditionType string, status corev1.ConditionStatus, reason, message string) {
	if old := findCondition(c.list, conditionType); old == nil || old.Status != status || old.Reason != reason || old.Message != message {
		c.touch(conditionType, status, reason, message)
	}
}

// touch is set, with a new lastUpdateTime even if nothing else changes.
func (c *conditions) touch(conditionType string, status corev1.ConditionStatus, reason, message string) {
	condition := v1alpha1.Condition{Type: conditionType, Status: status, Reason: reason, Message: message, LastUpdateTime: c.now, LastTransitionTime: c.now}
	c.list = slices.Clone(c.list)
	old := findCondition(c.list, conditionType)
	if old == nil {
		c.list = append(c.list, condition)
		return
	}
	if old.Status == status {
		condition.LastTransitionTime = old.LastTransitionTime
	}
	*old = condition
}

// flag sets a condition that has one reason, whatever words it has now.
func (c *conditions) flag(conditionType string, value bool, reason, ifTrue, ifFalse string) {
	status, message := corev1.ConditionTrue, ifTrue
	if !value {
		status, message = corev1.ConditionFalse, ifFalse
	}
	if old := findCondition(c.list, conditionType); old == nil || old.Status != status {
		c.touch(conditionType, status, reason, message)
	}
}

// note sets a condition that is there only while it has a message.
func (c *conditions) note(conditionType, reason, message string) {
	if message != "" {
		c.set(conditionType, corev1.ConditionTrue, reason, message)
	} else if findCondition(c.list, conditionType) != nil {
		c.list = slices.DeleteFunc(slices.Clone(c.list), func(condition v1alpha1.Condition) bool { return condition.Type == conditionType })
	}
}
