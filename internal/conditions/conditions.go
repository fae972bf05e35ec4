// Package conditions names a Rollout's conditions, and edits a list of them.
package conditions

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// Upstream's condition types.
const (
	Progressing    = "Progressing"
	Available      = "Available"
	Completed      = "Completed"
	Healthy        = "Healthy"
	Paused         = "Paused"
	InvalidSpec    = "InvalidSpec"
	ReplicaFailure = "ReplicaFailure"
)

// The CRD prunes unknown fields, so what it has none for is a condition.
const (
	// Waiting has the first of the plan's waits.
	Waiting = "trafficshift/Waiting"
	// Record has all that the controller remembers.
	Record = "trafficshift/Record"
	// Refused has the last write that the server refused. patch.Apply appends it.
	Refused = "trafficshift/Refused"
)

// Upstream's reasons.
const (
	ReasonCreated     = "NewReplicaSetCreated"
	ReasonFound       = "FoundNewReplicaSet"
	ReasonUpdated     = "ReplicaSetUpdated"
	ReasonAvailable   = "NewReplicaSetAvailable"
	ReasonUnavailable = "ReplicaSetNotAvailable"
	ReasonPaused      = "RolloutPaused"
	ReasonResumed     = "RolloutResumed"
	ReasonRetry       = "RolloutRetry"
	ReasonTimedOut    = "ProgressDeadlineExceeded"
	ReasonAborted     = "RolloutAborted"
	ReasonCompleted   = "RolloutCompleted"
)

// Find returns the last condition of a type, or nil.
func Find(list []v1alpha1.Condition, conditionType string) *v1alpha1.Condition {
	for i := range slices.Backward(list) {
		if list[i].Type == conditionType {
			return &list[i]
		}
	}
	return nil
}

// Message returns the message of the condition of a type, or "".
func Message(list []v1alpha1.Condition, conditionType string) string {
	if condition := Find(list, conditionType); condition != nil {
		return condition.Message
	}
	return ""
}

// Editor edits a list, which it copies only when something changes.
type Editor struct {
	List []v1alpha1.Condition
	Now  metav1.Time
}

// Set sets a condition, unless it is so already.
func (e *Editor) Set(conditionType string, status corev1.ConditionStatus, reason, message string) {
	if old := Find(e.List, conditionType); old == nil || old.Status != status || old.Reason != reason || old.Message != message {
		e.Touch(conditionType, status, reason, message)
	}
}

// Touch is Set, with a new lastUpdateTime even if nothing else changes.
func (e *Editor) Touch(conditionType string, status corev1.ConditionStatus, reason, message string) {
	condition := v1alpha1.Condition{Type: conditionType, Status: status, Reason: reason, Message: message, LastUpdateTime: e.Now, LastTransitionTime: e.Now}
	e.List = slices.Clone(e.List)
	old := Find(e.List, conditionType)
	if old == nil {
		e.List = append(e.List, condition)
		return
	}
	if old.Status == status {
		condition.LastTransitionTime = old.LastTransitionTime
	}
	*old = condition
}

// Flag sets a condition that has one reason, whatever words it has now.
func (e *Editor) Flag(conditionType string, value bool, reason, ifTrue, ifFalse string) {
	status, message := corev1.ConditionTrue, ifTrue
	if !value {
		status, message = corev1.ConditionFalse, ifFalse
	}
	if old := Find(e.List, conditionType); old == nil || old.Status != status {
		e.Touch(conditionType, status, reason, message)
	}
}

// Dedupe removes all conditions of a type but the last.
func (e *Editor) Dedupe(conditionType string) {
	isOfType := func(condition v1alpha1.Condition) bool { return condition.Type == conditionType }
	if last := Find(e.List, conditionType); last != nil && last != &e.List[slices.IndexFunc(e.List, isOfType)] {
		e.List = append(slices.DeleteFunc(slices.Clone(e.List), isOfType), *last)
	}
}

// Note sets a condition that is there only while it has a message.
func (e *Editor) Note(conditionType, reason, message string) {
	if message != "" {
		e.Set(conditionType, corev1.ConditionTrue, reason, message)
	} else if Find(e.List, conditionType) != nil {
		e.List = slices.DeleteFunc(slices.Clone(e.List), func(condition v1alpha1.Condition) bool { return condition.Type == conditionType })
	}
}
