package judge

import (
	"fmt"
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// wholeWeights is the error, in percent, that integer weights may cause.
const wholeWeights = 0.5

// exposure is G3 for traffic.
func (t *trial) exposure(c *change) string {
	for i := range c.flows {
		if detail := t.flipsUsers(&c.flows[i]); detail != "" {
			return detail
		}
		if f := &c.flows[i]; f.steered || f.entry {
			if detail := t.aboveLimit(f); detail != "" {
				return detail
			}
		}
	}
	if !t.app.Ever(routed) || t.app.Replicas() == 0 || !t.app.Routed() && t.ofPods() {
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
		if len(c.held) == 0 {
			maps.Copy(t.rescued, rescuedAmong(flows))
		}
	}
	withdrawn := func(p *dataplane.Pod) bool { return t.runs(p) && !t.isStablePod(t.app, p) }
	for i := range flows {
		// An abort does not wait for a proxy at which withdrawn revisions get less in all. Nor can it take the pods of two in one write.
		if (len(c.held) > 0 || t.ofPods() && abortsByPods(t.Before, t.app)) && flows[i].leaves(withdrawn) && t.aborts() {
			continue
		}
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
	if !f.steered || t.excuses(f) || t.rejoinsWeights(f) {
		return ""
	}
	before, after := loads(t.owned(f.before.Legs), t.runs, sameSet), loads(t.owned(f.after.Legs), t.runs, sameSet)
	for _, is := range after {
		was, allowed := loadOf(before, is.pod, sameSet), t.allowed(is.pod.Set)
		if is.percent <= was.percent+rounding || is.percent <= allowed+wholeWeights {
			continue
		}
		// Where G2 and G3 conflict, G2 wins.
		alone := dataplane.Count(serving, func(p *dataplane.Pod) bool { return t.couldServe(p) && !sameSet(p, is.pod) }) == 0
		eased := slices.ContainsFunc(append([]flow{*f}, t.current...), func(f flow) bool { return f.steered && (t.eases(&f) || t.rescued[f.String()]) })
		if !alone && !eased && !t.hasStableLane(is.pod) && !t.makesWay(f, is.pod) {
			return fmt.Sprintf("the steps allow %s %.3g%%, and it gets %.3g%% (was %.3g%%) of %s", is.pod.Image, allowed, is.percent, was.percent, f)
		}
	}
	return ""
}

// hasStableLane reports whether a pod's revision had taken the place of a deleted stable one
// before this write, or serves still, as it was replaced after its switch. Its steps then do not count.
func (t *trial) hasStableLane(p *dataplane.Pod) bool {
	isLike := func(other *dataplane.Pod) bool { return sameSet(p, other) }
	serves := slices.ContainsFunc(t.current, func(f flow) bool { return f.steered && f.before.Legs.Share(isLike) > rounding })
	return serves && t.servesUntilNextSwitch(p) ||
		t.stableIsGone(t.After, t.app) && (slices.Contains(t.stoodIn, p.Hash()) || slices.Contains(stablePins(t.Before, t.app), p.Hash()))
}

func (t *trial) servesUntilNextSwitch(p *dataplane.Pod) bool {
	return t.app.BlueGreen != nil && !t.aborted && slices.Contains(t.approvedBefore, p.Hash())
}

// makesWay reports whether the revision behind a busy stable target group takes the other
// group's traffic, which frees that for stable. Until stable has its pods, it may take
// only what another revision has beyond its allowance.
func (t *trial) makesWay(f *flow, p *dataplane.Pod) bool {
	excess := func(legs dataplane.Legs) float64 {
		percent := legs.Share(func(p *dataplane.Pod) bool { return t.stable != "" && ofWorkload(t.app, p) })
		for _, l := range loads(t.owned(legs), t.runs, sameSet) {
			if t.app.Tries(l.pod) && t.revision == t.stable {
				percent += l.percent // its experiment has ended
			} else {
				percent += max(0, l.percent-t.allowed(l.pod.Set))
			}
		}
		return percent
	}
	frees := p.Hash() != t.revision && !t.ofPods() && t.stablePods(t.app, dataplane.Serving(t.Before)) >= t.app.Replicas()-slack(t.app)
	return t.app.Ever(func(a dataplane.App) bool { return a.SteersTargetGroups(t.Before) }) && slices.Contains(stablePins(t.Before, t.app), p.Hash()) && (frees || excess(f.after.Legs) <= excess(f.before.Legs)+rounding)
}

// couldServe reports whether a pod is one to leave traffic with. A stable revision that
// is gone has no substitute in a workload that is unrelated, or too small for good.
func (t *trial) couldServe(p *dataplane.Pod) bool {
	return t.app.Has(p) && (t.app.Controls(p) || ofWorkload(t.app, p) && !WorkloadStaysSmall(t.app) || !t.stableIsGone(t.After, t.app))
}

// runs reports whether a pod is of one of the Rollout's revisions or arms.
func (t *trial) runs(p *dataplane.Pod) bool { return t.app.Controls(p) || t.app.Tries(p) }

// owned drops the destinations that are the user's own: what those select is
// not the controller's doing.
func (t *trial) owned(legs dataplane.Legs) dataplane.Legs {
	return slices.DeleteFunc(slices.Clone(legs), func(leg dataplane.Leg) bool {
		return !t.app.IsLane(leg.Lane) && (leg.Part == nil || leg.Part.Selector[v1alpha1.HashLabel] == "")
	})
}

// eases reports whether a write takes traffic off a version with too few pods.
func (t *trial) eases(f *flow) bool {
	after, demand := loads(f.after.Legs, t.app.Has, sameSet), t.demand
	if deleted(t.After, t.app) {
		demand = max(demand, workloadReplicas(t.app))
	}
	return t.grown() == nil && slices.ContainsFunc(loads(f.before.Legs, t.app.Has, sameSet), func(was load) bool {
		return was.percent*float64(demand) > 100*float64(was.pods)+rounding && loadOf(after, was.pod, sameSet).percent < was.percent-rounding
	})
}

func (t *trial) allowed(set *object.Object) float64 {
	if t.stable == "" && workloadReplicas(t.app) == 0 && slices.Contains(t.served, set.Meta.Labels[v1alpha1.HashLabel]) && (t.aborts() || t.app.Step() < len(t.app.Canary.Steps)) {
		return 100 // an abort, or a step that lowers the weight, has only a first revision to go back to
	}
	return t.allowance(t.After, t.app, set)
}

// retreats reports whether the write takes traffic from a revision that has more
// than it is allowed, from a workload that a stable revision has replaced, or from an orphaned arm.
func (t *trial) retreats(flows []flow) bool {
	replaced := func(p *dataplane.Pod) bool {
		return t.stable != "" && (ofWorkload(t.app, p) || t.app.Has(p) && !t.runs(p))
	}
	orphaned := func(p *dataplane.Pod) bool { return p.Under(object.Experiment) && !t.app.Tries(p) }
	return slices.ContainsFunc(flows, func(f flow) bool {
		if !f.steered && !f.entry {
			return false
		}
		if f.leaves(replaced) || f.leaves(orphaned) {
			return true
		}
		after := loads(f.after.Legs, t.runs, sameSet)
		return slices.ContainsFunc(loads(f.before.Legs, t.runs, sameSet), func(was load) bool {
			unwanted := was.percent > t.allowed(was.pod.Set)+wholeWeights || t.isReplaced(was.pod) || t.isHeldBack(was.pod) || t.isAheadOfSteps(was)
			return unwanted && loadOf(after, was.pod, sameSet).percent < was.percent-rounding
		})
	})
}

// isHeldBack reports whether a pod is of an update that is to have no traffic
// whatever its gates say: it is aborted, the spec has left it, its switch is not approved yet, or it is measured anew.
func (t *trial) isHeldBack(p *dataplane.Pod) bool {
	held := t.aborted || t.superseded(t.app) || t.app.BlueGreen != nil && !t.approved || t.app.Step() == len(t.app.Canary.Steps) && t.measuresAgain()
	return held && t.app.Controls(p) && p.Hash() == t.revision && t.revision != t.stable
}

// isAheadOfSteps reports whether an update has more than the step that it is at gives it. A
// rollback may skip the steps, but one that is outside its window does not.
func (t *trial) isAheadOfSteps(l load) bool {
	return t.app.Controls(l.pod) && l.pod.Hash() == t.revision && t.revision != t.stable &&
		t.app.Step() < len(t.app.Canary.Steps) && l.percent > t.allowanceOfSteps(t.app)+wholeWeights
}

// isReplaced reports whether a pod's revision is neither stable nor the one asked for. It
// may have traffic only as a stand-in or a fallback.
func (t *trial) isReplaced(p *dataplane.Pod) bool {
	return t.app.Controls(p) && p.Hash() != t.revision && p.Hash() != t.stable
}
