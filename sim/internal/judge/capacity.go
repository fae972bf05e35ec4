package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// blackhole is the part of G2 about having any pod at all.
func (t *trial) blackhole(c *change) string {
	if t.app.Replicas() == 0 {
		return ""
	}
	for i := range c.flows {
		f := &c.flows[i]
		recreates := !t.app.Routed() && t.ofPods() && maxSurge(t.app) == 0
		if (f.request == nil || recreates) && maxUnavailable(t.app) >= t.app.Replicas() {
			continue // the user has allowed every pod to be down
		}
		if t.previewsNothing(f) {
			continue
		}
		if was, is := f.before.Legs.Unserved(), f.after.Legs.Unserved(); is > was+t.unowed(f)+rounding {
			return fmt.Sprintf("%.3g%% of %s goes unanswered (was %.3g%%): %s", is, f, was, whyUnanswered(f.after.Legs))
		}
		if stranded := t.strandsStickyClients(c, f); stranded != "" {
			return stranded
		}
		for _, mirror := range f.after.Mirrors {
			already := func(was dataplane.Leg) bool { return was.Lane == mirror.Lane && !was.Answered }
			if !mirror.Answered && !slices.ContainsFunc(f.before.Mirrors, already) {
				return fmt.Sprintf("%s is mirrored to nothing: %s", f, whyUnanswered(dataplane.Legs{mirror}))
			}
		}
	}
	return ""
}

// previewsNothing reports whether a flow ends at a preview Service that is to be
// analysed with no pods. The old version must not answer in their place.
func (t *trial) previewsNothing(f *flow) bool {
	spec := t.app.BlueGreen
	if spec == nil || spec.PrePromotionAnalysis == nil || !ptr.Equal(spec.PreviewReplicaCount, new(int32)) || len(f.after.Legs) != 1 {
		return false
	}
	service := t.app.Key.Sibling(object.Service, f.after.Legs[0].Service)
	return service != t.app.Active() && dataplane.PartsOf(t.After.Get(service)).Part(dataplane.PartID{Key: service}).Selector[v1alpha1.HashLabel] == t.revision
}

// missesNextPods reports whether a user's own clients or routes send to a Service that the Rollout does not
// name, and whose labels leave out stable, or the pods that are left. An abort or the update must empty it.
func (t *trial) missesNextPods(f *flow, leg dataplane.Leg) bool {
	named, labels := t.app.AsListed(), t.app.Template.Labels
	for _, hash := range append([]string{t.stable}, t.stoodIn...) {
		if stable := object.As[appsv1.ReplicaSet](revisionOf(t.Before, t.app, hash)); stable != nil {
			labels = stable.Spec.Template.Labels
			break
		}
	}
	if f.request == nil || leg.Part == nil || named.IsLane(leg.Lane) || f.request.Router.Kind != object.Service && (t.app.Steers(f.before.Route) || pinned(*leg.Part)) {
		return false
	}
	left := dataplane.ViewOf(t.After)
	if t.Target.Kind == object.ReplicaSet && slices.ContainsFunc(left.Pods, t.app.Has) && len(withinReach(left, leg)) == 0 {
		return true
	}
	// A proxy with an older selector is about to get the live one.
	return !object.Selects(unpinned(leg.Part.Selector), labels) || !object.Selects(unpinned(left.Routing.Part(leg.Part.ID).Selector), labels)
}

// unowed returns the percentage of a flow for which no pod is kept.
func (t *trial) unowed(f *flow) float64 {
	among := func(legs dataplane.Legs) (percent float64) {
		for _, leg := range legs {
			if t.endsWithItsArm(f, leg) || t.missesNextPods(f, leg) {
				percent += leg.Percent
			}
		}
		return percent
	}
	return max(among(f.before.Legs), among(f.after.Legs))
}

// endsWithItsArm reports whether a user's own route, or a deleted Rollout's, sends to the
// Service of an experiment's arm, which ends with the experiment.
func (t *trial) endsWithItsArm(f *flow, leg dataplane.Leg) bool {
	isArm := len(leg.Pods) > 0 && leg.Pods[0].Set != nil && leg.Pods[0].Set.Meta.Annotations[dataplane.ArmAnnotation] != ""
	return isArm && !t.app.IsLane(leg.Lane) && leg.Part != nil && pinned(*leg.Part) && (!t.app.Steers(f.before.Route) || t.After.Get(t.app.Key) == nil)
}

// dropsOrphanedArm reports whether a deleted Rollout's route gives up an arm, whose pods are no longer its own.
func (t *trial) dropsOrphanedArm(f *flow) bool {
	endsWithItsArm := func(leg dataplane.Leg) bool { return t.endsWithItsArm(f, leg) }
	orphaned := func(p *dataplane.Pod) bool { return p.Under(object.Experiment) && !t.app.Tries(p) }
	return deleted(t.After, t.app) && f.leaves(orphaned) ||
		t.After.Get(t.app.Key) == nil && len(f.after.Legs) < len(f.before.Legs) && slices.ContainsFunc(f.before.Legs, endsWithItsArm)
}

func whyUnanswered(legs dataplane.Legs) string {
	var causes []string
	for _, leg := range legs {
		switch {
		case leg.Answered:
		case len(leg.Pods) > 0:
			causes = append(causes, leg.String()+" has no registered target yet")
		case leg.Part == nil && leg.Namespace != "":
			causes = append(causes, leg.String()+" is not defined")
		default:
			causes = append(causes, leg.String()+" has no ready pod")
		}
	}
	return cmp.Or(strings.Join(causes, ", "), "no route takes it")
}

// overload is the part of G2 about having enough pods.
func (t *trial) overload(c *change) string {
	if was := t.Before.Get(t.Target); !t.app.Routed() && was != nil && was.Meta.Annotations[dataplane.ArmAnnotation] != "" {
		return "" // an arm's pods only ever lent a hand
	}
	same := alike(sameSet)
	if !t.app.Routed() {
		same = samePool
	}
	replicas, short := t.owed(t.retreats(t.current) || t.retreats(c.flows))
	for i := range c.flows {
		f := &c.flows[i]
		if !t.sized(f) || t.excuses(f) || t.dropsOrphanedArm(f) || len(c.held) > 0 && t.leavesRollingWorkload(f) || t.followsRelief(f) {
			continue
		}
		before := loads(f.before.Legs, t.app.Has, same)
		for _, is := range loads(f.after.Legs, t.app.Has, same) {
			was := loadOf(before, is.pod, same)
			if is.gap(replicas) <= max(short, was.gap(replicas)) || t.app.Controls(is.pod) && is.pod.Hash() == t.revision && t.scaledByHand() ||
				t.asBeforeAdoption(is, short) || relieves(t.app, f, is, same) ||
				(!t.ofPods() || is.percent > was.percent+rounding) && t.pastThreshold(is.pods, is.needs(replicas)) {
				continue
			}
			return fmt.Sprintf("%s takes %.3g%% of %s on %d ready pods and needs %d", t.nameOf(is.pod), is.percent, f, is.pods, is.needs(replicas))
		}
	}
	return ""
}

// leavesRollingWorkload reports whether a flow leaves too few pods of a Deployment that is
// about to delete those too. Like a rescue, that does not wait for a proxy.
func (t *trial) leavesRollingWorkload(lagging *flow) bool {
	return !t.ofPods() && rolls(t.Before, t.app) &&
		slices.ContainsFunc(t.current, func(f flow) bool { return f.steered && f.String() == lagging.String() && t.eases(&f) })
}

func (t *trial) nameOf(pod *dataplane.Pod) string {
	if t.app.Routed() {
		return pod.Image
	}
	return t.app.Key.String()
}

// owed returns the number of pods that all the traffic needs, and by how many
// this write may leave a version short of its part of them.
func (t *trial) owed(retreats bool) (replicas, short int) {
	aborted := t.aborts()
	switch {
	case deleted(t.After, t.app) && t.app.Rollout.Spec.WorkloadRef != nil && WorkloadStaysSmall(t.app):
		return min(t.demand, workloadReplicas(t.app)), 0 // the user has chosen the size that is left
	case t.After.Get(t.app.Key) == nil && t.Target == t.app.Key && len(t.app.LaneIDs(t.app.Key)) == 0:
		return min(t.demand, workloadReplicas(t.app)) - maxUnavailable(t.app), 0 // with no lanes there is no traffic to hand back
	case t.After.Get(t.app.Key) == nil && revisionOf(t.After, t.app, t.stable) != nil:
		return min(t.demand, replicasOf(revisionOf(t.After, t.app, t.stable))), 0 // nobody scales an orphan
	case t.Target.Kind == object.Pod && t.app.Routed() && t.app.Canary.DynamicStableScale && t.app.Canary.MaxSurge != nil:
		return t.demand, slack(t.app) // stable may have no more than its share, rounded down
	case t.Target.Kind == object.Pod:
		return t.demand - slack(t.app), 0
	case !t.app.Routed():
		return t.demand - maxUnavailable(t.app), 0
	case aborted && (!t.ofPods() || !t.app.Canary.DynamicStableScale), retreats:
		return t.demand, slack(t.app)
	}
	return t.demand, 0
}

// relieves reports whether traffic left a revision whose pods were at least as busy
// as the receiver's now are.
func relieves(app dataplane.App, f *flow, receiver load, same alike) bool {
	after := loads(f.after.Legs, app.Has, same)
	return slices.ContainsFunc(loads(f.before.Legs, app.Has, same), func(was load) bool {
		return loadOf(after, was.pod, same).percent < was.percent-rounding && was.perPod() >= receiver.perPod()-rounding
	})
}

// scaledByHand reports whether a setCanaryScale, at this step or the next, sets
// the size of the canary.
func (t *trial) scaledByHand() bool {
	steps, current := t.app.Canary.Steps, t.app.Step()
	if current == len(steps) && !t.unmeasured(t.app) && !t.measuresAgain() {
		return false
	}
	inForce := func(at int) bool {
		for _, step := range slices.Backward(steps[:min(at+1, len(steps))]) {
			if scale := step.SetCanaryScale; scale != nil {
				return scale.Replicas != nil || scale.Weight != nil
			}
		}
		return false
	}
	return inForce(current) || inForce(current+1)
}

// measuresAgain reports whether the background run that the status names has yet to measure.
func (t *trial) measuresAgain() bool {
	named := t.app.Rollout.Status.Canary.CurrentBackgroundAnalysisRunStatus
	if named == nil {
		return hasBackground(t.app) && !t.skipsSteps(t.app)
	}
	all, _ := measured(t.After.Get(t.app.Key.Sibling(object.AnalysisRun, named.Name)))
	return !all && named.Status != v1alpha1.AnalysisSuccessful
}

// asBeforeAdoption reports whether traffic stays with, or returns to, a Deployment that
// the steps still protect, however small it is. It may be short of that size as stable may.
func (t *trial) asBeforeAdoption(l load, short int) bool {
	d, ro := object.As[appsv1.Deployment](t.app.Workload), t.app.Rollout
	protected := t.aborts() || t.stableIsGone(t.Before, t.app) || ro.Annotations[v1alpha1.AdoptWithStepsAnnotation] == "true"
	takesItsPods := t.Target.Kind == object.Deployment || t.Target.Kind == object.Pod
	return d != nil && l.pod.Owner == t.app.Workload && !takesItsPods && protected && l.pods+short >= int(*d.Spec.Replicas)
}

func (t *trial) pastThreshold(pods, needed int) bool {
	switch threshold := t.app.Canary.ReplicaProgressThreshold; {
	case threshold == nil:
		return false
	case threshold.Type == "Percent":
		return 100*pods >= int(threshold.Value)*needed
	default:
		return pods >= int(threshold.Value)
	}
}
