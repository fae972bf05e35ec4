package rollout

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

const defaultDelaySeconds = 30

// move asks package traffic for the safe moves toward what this position wants.
func (p *position) move() (traffic.Plan, error) { return p.safeMoves(p.aim()) }

func (p *position) safeMoves(picture traffic.Picture, want traffic.Want) (traffic.Plan, error) {
	return traffic.Next(picture, want, p.now, traffic.Options{Settle: p.options.Settle, TargetGroupSettle: p.options.ALBSettle})
}

// aim returns what is live and what is wanted.
func (p *position) aim() (traffic.Picture, traffic.Want) {
	picture, want := p.picture, p.want()
	if record := findCondition(p.Status.Conditions, conditionSettle); record != nil {
		picture.Record = record.Message
	}
	active := p.active()
	picture.Revisions = make([]traffic.Revision, 0, len(active))
	for _, rs := range active {
		revision := replicasets.Revision(rs.ReplicaSet, p.nameOf(rs), traffic.Own)
		revision.Available, revision.Ready = min(revision.Available, rs.readyAtMost), min(revision.Ready, rs.readyAtMost)
		revision.Outdated, revision.LastReady = countPods(rs.pods, p.isNextToGo), lastReady(rs.pods)
		picture.Revisions = append(picture.Revisions, revision)
		// Either the status or the cache of pods is behind, and nothing says which.
		// A revision that only looks dead must keep its traffic, too.
		if rs.overcounts() {
			picture.Partial, want.PodsOnly = true, true
		}
	}
	if p.workload.hasPods() {
		picture.Revisions = append(picture.Revisions, p.workload.revision())
	}
	p.aimExperiments(&picture, &want)
	return picture, want
}

// active returns the ReplicaSets that have pods or a role, newest first. Of
// two with one hash, the younger is left alone.
func (p *position) active() []*replicaSet {
	active := make([]*replicaSet, 0, 4)
	for i := range p.sets {
		if rs := &p.sets[i]; rs == p.current || rs == p.stable || rs.replicas() > 0 && rs == p.byHash(rs.hash) {
			active = append(active, rs)
		}
	}
	slices.SortStableFunc(active, func(a, b *replicaSet) int { return cmp.Compare(p.numberOf(b), p.numberOf(a)) })
	return active
}

func (p *position) want() traffic.Want {
	want := traffic.Want{Replicas: p.replicas, Total: steps.TotalWeight(p.canary), Retiring: p.retiring()}
	want.MaxSurge, want.MaxUnavailable = steps.Bounds(p.canary, p.replicas)
	if p.routed() {
		want.MaxSurge = limits.Pods // even while no router can be read
	}
	switch {
	case p.firstDeploy():
		p.wantFirstDeploy(&want)
	case !p.updating():
		want.Stable = traffic.Target{Hash: p.hash, Pods: p.replicas, MinReady: steps.Required(p.canary, p.replicas)}
		want.Repair = p.wasHealthy()
	case p.next.Abort:
		p.wantAbort(&want)
	default:
		p.wantStep(&want)
	}
	if p.adopting() {
		// Without a router, a pinned Service would only shut the new pods out.
		want.Unpinned = p.workload.hash == "" || !p.routed() && !p.adoptsWithSteps()
	}
	return want
}

// wantFirstDeploy leaves the lanes open to every pod, ours or not, until the
// revision has earned them.
func (p *position) wantFirstDeploy(want *traffic.Want) {
	want.Stable, want.Unpinned = traffic.Target{Hash: p.hash, Pods: p.replicas}, true
	if p.frozen() || p.next.Abort {
		want.Stable.Pods = min(p.replicas, p.heldPods())
	}
	if p.changesSides() {
		want.Stable.Pods = 0
	}
}

func (p *position) stableTarget(pods, canaryWeight int32) traffic.Target {
	if p.adopting() {
		return p.workloadAsStable(canaryWeight)
	}
	return traffic.Target{Hash: p.stable.hash, Pods: pods}
}

func (p *position) wantAbort(want *traffic.Want) {
	want.Stable = p.stableTarget(p.replicas, 0)
	if !p.routed() {
		want.Canary.Hash = p.hash
	} else if !p.canary.DynamicStableScale {
		// One sick stable pod must not keep traffic on a revision found bad.
		want.Stable.MinReady = max(1, min(p.replicas, want.Stable.Pods)-max(1, want.MaxUnavailable))
	}
}

func (p *position) wantStep(want *traffic.Want) {
	at := steps.At(p.canary, p.replicas, p.index)
	if p.stepsUnusable {
		// The split stays as it is.
		want.PodsOnly = true
		at = steps.Want{Weight: p.liveWeight(), CanaryPods: p.heldPods(), StablePods: p.replicas}
		if !p.routed() {
			at.StablePods = min(p.replicas, max(p.replicas-at.CanaryPods, p.held(p.stable)))
		}
	}
	want.Canary = traffic.Target{Hash: p.hash, Weight: at.Weight, Pods: at.CanaryPods, MinReady: steps.Required(p.canary, at.CanaryPods)}
	if p.frozen() {
		want.Canary.Pods = min(at.CanaryPods, p.heldPods())
	}
	if p.changesSides() {
		want.Canary.Pods = 0
	}
	if want.Canary.Pods == 0 {
		want.Canary.MinReady = 0
	}
	if !p.routed() {
		at.StablePods = max(at.StablePods, p.replicas-want.Canary.Pods)
	}
	want.Stable = p.stableTarget(at.StablePods, at.Weight)
	want.RaiseInParts = p.adopting() && !p.adoptsWithSteps() && p.scaleDown() == v1alpha1.ScaleDownProgressively
	if !p.skipsSteps() {
		want.Routes = at.Routes
	}
	want.Repair = p.standing()
}

// standing reports whether the step in hand asks for no new routes.
func (p *position) standing() bool {
	if e := p.currentExperiment(); e != nil {
		return e.Status.AvailableAt != nil && arms.Unfinished(e.Experiment)
	}
	step := p.step()
	return step != nil && p.index > 0 && step.SetWeight == nil && step.SetHeaderRoute == nil && step.SetMirrorRoute == nil
}

func (p *position) heldPods() int32 { return p.held(p.current) }

// held returns the pods of a ReplicaSet that may not go further: those that it
// has, scaled as spec.replicas has been since.
func (p *position) held(rs *replicaSet) int32 {
	if rs == nil {
		return 0
	}
	then, err := strconv.ParseInt(rs.Annotations[desiredReplicasAnnotation], 10, 32)
	switch {
	case err != nil || then < 0:
		return rs.replicas()
	case then == 0:
		return p.replicas
	}
	return int32(min((int64(rs.replicas())*int64(p.replicas)+then-1)/then, limits.Pods))
}

func (p *position) liveWeight() int32 {
	for _, lane := range p.picture.Weights(steps.TotalWeight(p.canary)) {
		if lane.Role == traffic.Canary && lane.Hash == p.hash {
			return lane.Weight
		}
	}
	return 0
}

// retiring returns the revisions that have pods and no role.
func (p *position) retiring() (retiring []traffic.Retiring) {
	var delayed int32
	for _, rs := range p.active() {
		r := traffic.Retiring{Hash: rs.hash}
		switch {
		case rs == p.stable, rs == p.current && (!p.next.Abort || p.firstDeploy() || !p.routed()):
			continue
		case !p.routed():
		case rs == p.current:
			r = p.abortedCanary()
		// A canary that was superseded was never relied on, so it gets no delay.
		case !p.canary.DynamicStableScale && p.stable != nil && rs.number < p.numberOf(p.stable):
			if delayed++; delayed <= ptr.Deref(p.canary.ScaleDownDelayRevisionLimit, delayed) {
				r.Delay = seconds(ptr.Deref(p.canary.ScaleDownDelaySeconds, defaultDelaySeconds))
			}
		}
		retiring = append(retiring, r)
	}
	if p.workload.hasPods() && p.stable != nil && p.scaleDown() != v1alpha1.ScaleDownNever {
		retiring = append(retiring, traffic.Retiring{Hash: p.workload.id()})
	}
	return retiring
}

func (p *position) abortedCanary() traffic.Retiring {
	r := traffic.Retiring{Hash: p.hash, ShrinkWithTraffic: p.canary.DynamicStableScale}
	switch delay := p.canary.AbortScaleDownDelaySeconds; {
	case delay != nil && *delay == 0:
		r.Pods = p.heldPods()
	case delay != nil:
		r.Delay = seconds(*delay)
	case !p.canary.DynamicStableScale:
		r.Delay = seconds(defaultDelaySeconds)
	}
	return r
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }
