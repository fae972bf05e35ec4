package canary

import (
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/traffic"
)

// Want implements the strategy's seam.
func (s Strategy) Want(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture) (traffic.Picture, traffic.Want) {
	spec := s.spec
	want := traffic.Want{Replicas: facts.Replicas, Total: steps.TotalWeight(spec), Retiring: s.retiring(facts, at)}
	surge, unavailable := steps.Bounds(spec, facts.Replicas)
	if want.MaxUnavailable = unavailable; !facts.Config.Routed() || spec.DynamicStableScale && spec.MaxSurge != nil {
		want.MaxSurge = &surge
	}
	switch {
	case strategy.HandsBack(facts, at):
		want = strategy.WantHandBack(facts, at, want)
	// The lanes are open to every pod, ours or not, until a revision has earned them.
	case at.Baseline == progress.FirstDeploy:
		want.Stable, want.Unpinned = traffic.Target{Hash: at.Hash, Pods: podsAllowed(facts, at, facts.Replicas)}, true
	case at.Baseline == progress.StableGone:
		// A lane that is pinned stays so, as unpinning it beside other pods may never be safe.
		// An open lane would reach an arm's or a workload's pods too, and those could never give their traffic back.
		hasOthers := len(facts.Experiments) > 0 || facts.Workload.HasPods()
		pins := facts.ServesFromStableLane(at.Current) || hasOthers && facts.Replicas > 0 && at.Current.Available() >= facts.Replicas
		want.Stable, want.Unpinned = traffic.Target{Hash: at.Hash, Pods: facts.Replicas}, !pins
	case at.Phase == progress.Promoted:
		want.Stable, want.Repair = traffic.Target{Hash: at.Hash, Pods: facts.Replicas, MinReady: facts.RequiredPods()}, at.WasHealthy(facts)
	case at.Phase == progress.Aborted:
		want = s.wantAbort(facts, at, want)
	default:
		want = s.wantStep(facts, at, live, want)
	}
	if at.Updating() && !want.Aborted && !at.HasWrongGates(facts) {
		want.Candidate = traffic.Target{Hash: at.Hash, MinReady: facts.RequiredPods()}
	}
	if at.Baseline == progress.Adoption {
		if facts.Workload.ScaleDown != v1alpha1.ScaleDownNever {
			want.Stable.MaxPods = facts.Replicas
		}
		// Without a router, a pinned Service would only shut the new pods out.
		want.Unpinned = !facts.Config.Routed() && at.AdoptsAtOnce(facts)
	}
	return strategy.WithArms(facts, at, live, want)
}

// wantAbort gives stable all its pods and all the traffic. With a router, the
// current revision is among those that retire.
func (s Strategy) wantAbort(facts *snapshot.Snapshot, at *progress.Progress, want traffic.Want) traffic.Want {
	want.Stable, want.Aborted = s.stableTarget(facts, at, facts.Replicas, 0), true
	if !facts.Config.Routed() {
		want.Canary.Hash = at.Hash
	}
	return want
}

func (s Strategy) wantStep(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture, want traffic.Want) traffic.Want {
	spec, replicas, routed := s.spec, facts.Replicas, facts.Config.Routed()
	step := steps.At(spec, replicas, at.Steps.Index)
	if at.AwaitsEvidence && len(spec.Steps) > 0 {
		step = lastStepOrLive(facts, at, live, spec)
	}
	var reached int32
	for _, passed := range spec.Steps[:min(at.Steps.Index, len(spec.Steps))] {
		reached = max(reached, ptr.Deref(passed.SetWeight, 0))
	}
	// A later spec may have been lost, so the canary is given no more than it has.
	if facts.Record.Restored && routed {
		reached, step.Weight = max(reached, step.Weight), min(step.Weight, liveWeight(live, at.Hash, want.Total))
		step.CanaryPods = min(step.CanaryPods, max(at.Current.Replicas(), traffic.Cover(replicas, step.Weight, want.Total)))
	}
	if facts.SpecUnknown {
		// The split stays as it is.
		want.PodsOnly = true
		step = steps.Want{Weight: liveWeight(live, at.Hash, want.Total), CanaryPods: strategy.HeldPods(facts, at.Current), StablePods: replicas}
		if !routed {
			step.StablePods = min(replicas, max(replicas-step.CanaryPods, strategy.HeldPods(facts, at.Stable)))
		}
	}
	want.Canary = traffic.Target{Hash: at.Hash, Weight: step.Weight, Reached: reached, Approved: at.PromoteFull, Pods: podsAllowed(facts, at, step.CanaryPods)}
	// The threshold counts on the other pods coming, and those of a held canary do not.
	short := want.Canary.Pods < step.CanaryPods
	switch {
	case want.Canary.Pods == 0:
	case short:
		want.Canary.MinReady = step.CanaryPods
	default:
		want.Canary.MinReady = steps.Required(spec.ReplicaProgressThreshold, step.CanaryPods)
	}
	if !routed || short {
		step.StablePods = max(step.StablePods, replicas-want.Canary.Pods)
	}
	if step.StablePods == 0 && replicas > 0 && at.StableShared {
		step.StablePods = 1
	}
	want.Stable = s.stableTarget(facts, at, step.StablePods, step.Weight)
	if !at.SkipsSteps {
		want.Routes = step.Routes
	}
	want.Repair = asksNothingNew(facts, at)
	return want
}

// lastStepOrLive keeps a revision at its last step, but takes nothing back from
// one that has earned more.
func lastStepOrLive(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture, spec *v1alpha1.CanaryStrategy) steps.Want {
	step := steps.At(spec, facts.Replicas, len(spec.Steps)-1)
	if !at.Proven {
		return step
	}
	if total := steps.TotalWeight(spec); step.Weight < total && liveWeight(live, at.Hash, total) == total {
		return steps.At(spec, facts.Replicas, len(spec.Steps))
	}
	if pods := min(at.Current.Replicas(), strategy.HeldPods(facts, at.Current), facts.Replicas); pods > step.CanaryPods {
		if step.CanaryPods = pods; !facts.Config.Routed() {
			step.StablePods = facts.Replicas - pods
		}
	}
	return step
}

// stableTarget returns what is wanted of the stable revision, or of the
// workload that stands in for it.
func (s Strategy) stableTarget(facts *snapshot.Snapshot, at *progress.Progress, pods, canaryWeight int32) traffic.Target {
	if at.Baseline != progress.Adoption {
		return traffic.Target{Hash: at.Stable.Hash, Pods: pods}
	}
	w := facts.Workload
	target := strategy.WorkloadTarget(facts, at)
	switch ready := at.Current.Available(); {
	case w.ScaleDown != v1alpha1.ScaleDownProgressively:
	case at.Phase == progress.Aborted:
		target.Pods = max(w.Replicas, facts.Replicas)
	case ready > 0 && at.Phase != progress.Held:
		total := steps.TotalWeight(s.spec)
		target.Pods = max(facts.Replicas-ready, traffic.Cover(facts.Replicas, total-canaryWeight, total))
		return target
	}
	// Steps need the lane pinned, even to a workload smaller than the Rollout.
	// It has carried all the traffic before.
	if !at.SkipsSteps {
		target.MinReady = target.Pods
	}
	return target
}

// asksNothingNew reports whether the step in hand wants the routes as the last did.
func asksNothingNew(facts *snapshot.Snapshot, at *progress.Progress) bool {
	if e := facts.Experiment(at.Steps.Experiment); e != nil {
		return e.Status.AvailableAt != nil && arms.Unfinished(e.Experiment)
	}
	step := at.Step(facts)
	return step != nil && at.Steps.Index > 0 && step.SetWeight == nil && step.SetHeaderRoute == nil && step.SetMirrorRoute == nil
}

// podsAllowed returns how many of some pods the current revision may have now.
func podsAllowed(facts *snapshot.Snapshot, at *progress.Progress, pods int32) int32 {
	switch {
	case at.HasWrongGates(facts):
		return 0
	case at.Phase == progress.Held, at.Phase == progress.Aborted:
		return min(pods, strategy.HeldPods(facts, at.Current))
	}
	return pods
}

func liveWeight(live traffic.Picture, hash string, total int32) int32 {
	for _, lane := range live.Weights(total) {
		if lane.Role == traffic.Canary && lane.Hash == hash {
			return max(0, lane.Weight)
		}
	}
	return 0
}
