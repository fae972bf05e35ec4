package judge

import (
	"fmt"
	"maps"
	"math"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/sim/dataplane"
	"github.com/trafficshift/trafficshift/internal/sim/object"
)

// wholeWeights is the error, in percent, that integer weights may cause.
const wholeWeights = 0.5

// exposure is G3 for traffic.
func (t *trial) exposure(c *change) string {
	for i := range c.flows {
		if f := &c.flows[i]; f.steered || f.entry {
			if detail := t.aboveLimit(f); detail != "" {
				return detail
			}
		}
	}
	if !t.live || !t.app.Routed() || t.app.Replicas() == 0 {
		return ""
	}
	flows, later := c.flows, ""
	if grown := t.grown(); grown != nil {
		// New pods take traffic when they turn ready, with no further write.
		started := *c
		started.after.Pods = dataplane.Started(t.After, grown, maxForeseen)
		if was := t.Before.Get(t.Target); was != nil {
			started.before.Pods = dataplane.Started(t.Before, was, maxForeseen)
		}
		started.before.Registering, started.after.Registering = false, false
		flows, later = t.flows(&started), " once its pods are ready"
	}
	for i := range flows {
		if detail := t.aboveSteps(&flows[i], c.before.Pods); detail != "" {
			return detail + later
		}
	}
	return ""
}

// maxForeseen bounds the pods that are imagined for one ReplicaSet.
const maxForeseen = 10000

func (t *trial) aboveLimit(f *flow) string {
	for _, image := range slices.Sorted(maps.Keys(t.Limit)) {
		was, is := f.before.Legs.Share(dataplane.OfImage(image)), f.after.Legs.Share(dataplane.OfImage(image))
		if is > was+rounding && is > t.Limit[image]+wholeWeights {
			return fmt.Sprintf("%s gets %.3g%% of %s (was %.3g%%), above the limit of %.3g%%", image, is, f, was, t.Limit[image])
		}
	}
	return ""
}

func (t *trial) aboveSteps(f *flow, serving []*dataplane.Pod) string {
	if !f.steered || t.excuses(f) {
		return ""
	}
	ours := func(p *dataplane.Pod) bool { return t.app.Controls(p) || t.app.Tries(p) }
	before, after := loads(t.owned(f.before.Legs), ours, sameSet), loads(t.owned(f.after.Legs), ours, sameSet)
	for _, is := range after {
		was, allowed := loadOf(before, is.pod, sameSet), t.allowed(is.pod.Set)
		if is.percent <= was.percent+rounding || is.percent <= allowed+wholeWeights {
			continue
		}
		// Where G2 and G3 conflict, G2 wins.
		alone := dataplane.Count(serving, func(p *dataplane.Pod) bool { return t.app.Has(p) && !sameSet(p, is.pod) }) == 0
		if !alone && !t.eases(f) && !t.workloadRolling() {
			return fmt.Sprintf("the steps allow %s %.3g%%, and it gets %.3g%% (was %.3g%%) of %s", is.pod.Image, allowed, is.percent, was.percent, f)
		}
	}
	return ""
}

// owned drops the destinations that are the user's own: what those select is
// not the controller's doing.
func (t *trial) owned(legs dataplane.Legs) dataplane.Legs {
	return slices.DeleteFunc(slices.Clone(legs), func(leg dataplane.Leg) bool {
		return !t.app.IsLane(leg.Lane) && (leg.Part == nil || leg.Part.Selector[v1alpha1.HashLabel] == "")
	})
}

// eases reports whether a write takes traffic off a version with too few pods.
func (t *trial) eases(f *flow) bool {
	after := loads(f.after.Legs, t.app.Has, sameSet)
	return t.grown() == nil && slices.ContainsFunc(loads(f.before.Legs, t.app.Has, sameSet), func(was load) bool {
		return was.percent*float64(t.demand) > 100*float64(was.pods)+rounding && loadOf(after, was.pod, sameSet).percent < was.percent-rounding
	})
}

// workloadRolling reports whether no one hash names the adopted Deployment's
// pods, so that a lane can reach them only by selecting every revision.
func (t *trial) workloadRolling() bool {
	d := object.As[appsv1.Deployment](t.app.Workload)
	return d != nil && t.app.Rollout.Status.StableRS == "" &&
		(d.Status.ObservedGeneration < d.Generation || d.Status.UpdatedReplicas < d.Status.Replicas)
}

// grown returns the ReplicaSet that the write scales up, if it does.
func (t *trial) grown() *object.Object {
	after := t.After.Get(t.Target)
	if replicasOf(after) > replicasOf(t.Before.Get(t.Target)) {
		return after
	}
	return nil
}

func replicasOf(o *object.Object) int {
	if rs := object.As[appsv1.ReplicaSet](o); rs != nil {
		return int(*rs.Spec.Replicas)
	}
	return 0
}

// tooManyPods is G3 without a router, where pods stand for traffic.
func (t *trial) tooManyPods() string {
	grown := t.grown()
	if t.app.Routed() || grown == nil || !t.app.Owns(grown) {
		return ""
	}
	percent := t.allowed(grown)
	allowed := int(math.Ceil(percent*float64(t.app.Replicas())/100 - rounding))
	if restarting := !t.app.Rollout.Spec.RestartAt.Equal(t.app.Rollout.Status.RestartedAt); restarting &&
		dataplane.Count(dataplane.Serving(t.Before), t.app.Has) == 1 {
		allowed++ // the only ready pod cannot be replaced without one more
	}
	if percent >= 100 || replicasOf(grown) <= allowed {
		return ""
	}
	return fmt.Sprintf("the steps allow %s %.3g%%, which is %d pods, and it gets %d", grown.Key, percent, allowed, replicasOf(grown))
}

// allowed returns the percentage of traffic that the steps reached so far allow
// a ReplicaSet of the Rollout or of its experiments.
func (t *trial) allowed(set *object.Object) float64 {
	status, steps := &t.app.Rollout.Status, t.app.Canary.Steps
	reached := steps[:min(t.app.Step()+1, len(steps))]
	var weight int32
	switch hash := set.Meta.Labels[v1alpha1.HashLabel]; {
	case !t.app.Owns(set):
		weight = armWeight(reached, set.Meta.Annotations[dataplane.ArmAnnotation])
	case hash == status.StableRS:
		return 100
	case hash != status.CurrentPodHash:
		return 0
	case t.firstDeploy(t.app) || status.PromoteFull:
		return 100
	case status.Abort:
		return 0
	case t.app.Step() == len(steps):
		return 100
	default:
		for _, step := range reached {
			if step.SetWeight != nil {
				weight = max(weight, *step.SetWeight)
			}
		}
	}
	if routing := t.app.Canary.TrafficRouting; routing != nil && routing.MaxTrafficWeight != nil {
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

// firstDeploy reports whether there is nothing for the steps to protect.
func (t *trial) firstDeploy(app dataplane.App) bool {
	if t.revision(app.Rollout.Status.StableRS) != nil {
		return false
	}
	adopts := app.Rollout.Spec.WorkloadRef != nil && app.Rollout.Annotations[v1alpha1.AdoptWithStepsAnnotation] == "true"
	return !adopts || dataplane.Count(dataplane.Serving(t.Before), func(p *dataplane.Pod) bool { return app.Has(p) && !app.Controls(p) }) == 0
}

// revision returns the Rollout's ReplicaSet with a hash, or nil.
func (t *trial) revision(hash string) *object.Object {
	for _, rs := range t.After.In(object.ReplicaSet, t.app.Key.Namespace) {
		if t.app.Owns(rs) && rs.Meta.Labels[v1alpha1.HashLabel] == hash {
			return rs
		}
	}
	return nil
}
