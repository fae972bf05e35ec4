package judge

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// allowance returns the percentage of traffic that the steps reached so far
// allow a ReplicaSet of the Rollout or of its experiments.
func (h *history) allowance(w object.World, app dataplane.App, set *object.Object) float64 {
	status, hash := &app.Rollout.Status, set.Meta.Labels[v1alpha1.HashLabel]
	switch {
	case !app.Owns(set):
		return percentOf(app, armWeight(h.reached(app), set.Meta.Annotations[dataplane.ArmAnnotation]))
	case h.isStable(app, hash), status.CurrentPodHash == "" && h.wasStable(hash):
		return 100
	case hash == h.revision:
		return h.allowanceOfCurrent(app)
	case h.superseded(app) && object.Image(&object.As[appsv1.ReplicaSet](set).Spec.Template.Spec) == app.Image():
		// The status has yet to name the revision that the spec asks for.
		next := *h
		next.update = update{revision: hash}
		return next.allowanceOfCurrent(app)
	case h.stableIsGone(w, app):
		return 100 // an earlier revision stands in for it
	case h.stable == "" && workloadReplicas(app) == 0 && hasReadyPods(set):
		return 100 // it was a first deploy, and nothing better has come yet
	}
	return 0
}

// isStable includes the fallback, once there is a reason to take the promotion back.
func (h *history) isStable(app dataplane.App, hash string) bool {
	return hash == h.stable || hash == h.doubted || hash == h.fallback && (app.Rollout.Status.Abort || h.superseded(app))
}

func (h *history) allowanceOfCurrent(app dataplane.App) float64 {
	if h.skipsSteps(app) {
		return 100
	}
	return h.allowanceOfSteps(app)
}

func (h *history) allowanceOfSteps(app dataplane.App) float64 {
	steps := len(app.Canary.Steps)
	switch {
	case h.aborted, h.lacksApproval(app) != "":
		return 0
	case steps == 0, h.step(app) == steps && !h.unmeasured(app):
		return 100
	}
	var weight int32
	for _, step := range h.reached(app) {
		if step.SetWeight != nil {
			weight = max(weight, *step.SetWeight)
		}
	}
	return percentOf(app, weight)
}

// step returns the status's step, as far as there is evidence for it.
func (h *history) step(app dataplane.App) int { return min(h.passed, app.Step()) }

func (h *history) reached(app dataplane.App) []v1alpha1.Step {
	return app.Canary.Steps[:min(h.step(app)+1, len(app.Canary.Steps))]
}

func (h *history) stableIsGone(w object.World, app dataplane.App) bool {
	return h.stable != "" && revisionOf(w, app, h.stable) == nil
}

func percentOf(app dataplane.App, weight int32) float64 {
	if routing := app.Canary.TrafficRouting; routing != nil && routing.MaxTrafficWeight != nil {
		return 100 * float64(weight) / float64(*routing.MaxTrafficWeight)
	}
	return float64(weight)
}

func armWeight(steps []v1alpha1.Step, name string) (weight int32) {
	for _, step := range steps {
		if step.Experiment == nil {
			continue
		}
		for _, arm := range step.Experiment.Templates {
			if arm.Name == name && arm.Weight != nil {
				weight = max(weight, *arm.Weight)
			}
		}
	}
	return weight
}
