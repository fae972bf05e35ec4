package controller

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// This file has the label values of upstream's metrics, which are not those of
// a Rollout's status.

var phaseLabels = []string{"Completed", "Progressing", "Paused", "Timeout", "Error", "Abort", "InvalidSpec"}

func phaseLabel(ro *v1alpha1.Rollout) string {
	has := func(match func(v1alpha1.Condition) bool) bool {
		return slices.ContainsFunc(ro.Status.Conditions, match)
	}
	switch {
	case has(func(c v1alpha1.Condition) bool { return c.Type == "InvalidSpec" && c.Status == corev1.ConditionTrue }):
		return "InvalidSpec"
	case ro.Status.Abort:
		return "Abort"
	case has(func(c v1alpha1.Condition) bool { return c.Reason == "ProgressDeadlineExceeded" }):
		return "Timeout"
	case ro.Status.Phase == v1alpha1.RolloutDegraded:
		return "Error"
	case ro.Status.Phase == v1alpha1.RolloutPaused:
		return "Paused"
	case ro.Status.Phase == v1alpha1.RolloutHealthy:
		return "Completed"
	}
	return "Progressing"
}

func strategyLabel(ro *v1alpha1.Rollout) string {
	switch {
	case ro.Spec.Strategy.BlueGreen != nil:
		return "blueGreen"
	case ro.Spec.Strategy.Canary != nil:
		return "canary"
	}
	return "none"
}

// routerLabel names the first router, or is empty.
func routerLabel(ro *v1alpha1.Rollout) string {
	canary := ro.Spec.Strategy.Canary
	if canary == nil || canary.TrafficRouting == nil {
		return ""
	}
	routers, err := canary.TrafficRouting.Routers()
	if err != nil || len(routers) == 0 {
		return ""
	}
	switch key := routers[0].Key; key {
	case "istio":
		return "Istio"
	case "alb":
		return "ALB"
	case "nginx":
		return "Nginx"
	default:
		return key
	}
}

func analysisPhaseLabel(phase v1alpha1.AnalysisPhase) string {
	return string(cmp.Or(phase, v1alpha1.AnalysisPending))
}

func providerLabel(key string) string {
	return cmp.Or(map[string]string{"prometheus": "Prometheus", "datadog": "Datadog", "web": "Web", "job": "Job"}[key], key)
}
