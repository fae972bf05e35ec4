package rollout

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// Statuses are compared field by field, because reflection would take a tenth
// of a plan at rest. A test fails if a field is left out.

func sameStatus(a, b *v1alpha1.RolloutStatus) bool {
	return sameNews(a, b) && a.Message == b.Message && slices.Equal(a.Conditions, b.Conditions) &&
		a.Replicas == b.Replicas && a.HPAReplicas == b.HPAReplicas && a.UpdatedReplicas == b.UpdatedReplicas &&
		a.ReadyReplicas == b.ReadyReplicas && a.AvailableReplicas == b.AvailableReplicas
}

// sameButForProgress leaves out pod counts and words about waiting.
func sameButForProgress(a, b *v1alpha1.RolloutStatus) bool {
	lasting := func(conditions []v1alpha1.Condition) []v1alpha1.Condition {
		return slices.DeleteFunc(slices.Clone(conditions), func(c v1alpha1.Condition) bool {
			return c.Type == conditionWaiting || c.Type == conditionProgressing && c.Status != corev1.ConditionFalse
		})
	}
	return sameNews(a, b) && slices.Equal(lasting(a.Conditions), lasting(b.Conditions))
}

// sameNews compares the fields in which any change is worth a write.
func sameNews(a, b *v1alpha1.RolloutStatus) bool {
	return a.ObservedGeneration == b.ObservedGeneration && a.WorkloadObservedGeneration == b.WorkloadObservedGeneration &&
		a.CurrentPodHash == b.CurrentPodHash && a.StableRS == b.StableRS && a.CurrentStepHash == b.CurrentStepHash &&
		sameValue(a.CurrentStepIndex, b.CurrentStepIndex) && sameValue(a.CollisionCount, b.CollisionCount) &&
		a.Abort == b.Abort && a.AbortedAt.Equal(b.AbortedAt) && a.PromoteFull == b.PromoteFull && a.RestartedAt.Equal(b.RestartedAt) &&
		a.ControllerPause == b.ControllerPause && slices.Equal(a.PauseConditions, b.PauseConditions) &&
		a.Selector == b.Selector && a.Phase == b.Phase && sameCanary(&a.Canary, &b.Canary)
}

func sameCanary(a, b *v1alpha1.CanaryStatus) bool {
	return sameValue(a.CurrentStepAnalysisRunStatus, b.CurrentStepAnalysisRunStatus) &&
		sameValue(a.CurrentBackgroundAnalysisRunStatus, b.CurrentBackgroundAnalysisRunStatus) &&
		a.CurrentExperiment == b.CurrentExperiment && a.StablePingPong == b.StablePingPong && sameWeights(a.Weights, b.Weights)
}

func sameWeights(a, b *v1alpha1.TrafficWeights) bool {
	return a == b || a != nil && b != nil && a.Stable == b.Stable && a.Canary == b.Canary && slices.Equal(a.Additional, b.Additional)
}

func sameValue[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }
