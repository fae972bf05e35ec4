package bluegreen

import (
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/traffic"
)

const defaultDelaySeconds = 30

// Want implements the strategy's seam.
func (s *Strategy) Want(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture) (traffic.Picture, traffic.Want) {
	want := traffic.Want{Replicas: facts.Replicas, Total: 100, MaxUnavailable: facts.MaxUnavailable()}
	live.GatedCanary = facts.IsGatedBy(s.spec.PreviewService)
	if at.Updating() {
		want.Candidate = traffic.Target{Hash: at.Hash, MinReady: facts.Replicas}
	}
	current := traffic.Target{Hash: at.Hash, Pods: facts.Replicas}
	switch {
	case strategy.HandsBack(facts, at):
		return strategy.WithArms(facts, at, live, strategy.WantHandBack(facts, at, want))
	// The Services are open to every pod, ours or not, until a revision has earned them.
	case at.Baseline == progress.FirstDeploy:
		if at.Abort {
			current.Pods = min(current.Pods, strategy.HeldPods(facts, at.Current))
		}
		want.Stable, want.Unpinned = current, true
	case at.Baseline == progress.StableGone, at.Phase == progress.Promoted:
		want.Stable = current
	case at.Phase == progress.Aborted:
		want.Stable, want.Aborted = stableTarget(facts, at), true
		want.Candidate = traffic.Target{}
	default:
		want = s.wantUpdate(facts, at, live, want)
	}
	want.Retiring = s.retiring(facts, at, &want)
	// A canary strategy that came before may have left some.
	return strategy.WithArms(facts, at, live, want)
}

func (s *Strategy) wantUpdate(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture, want traffic.Want) traffic.Want {
	activeHash, _ := selected(live, traffic.Stable)
	want.Stable = stableTarget(facts, at)
	// A revision that was superseded after its switch serves until the next one.
	if active := facts.Sets.ByHash(activeHash); active.Available() > 0 && active != at.Current && active != at.Stable && at.Superseded.Has(active.Hash) && !at.Withdrawn.Has(active.Hash) {
		want.Stable, want.Standby = traffic.Target{Hash: active.Hash, Pods: facts.Replicas}, []traffic.Target{want.Stable}
	}

	want.Canary = traffic.Target{Hash: at.Hash, Pods: facts.Replicas}
	held, approved := at.Phase == progress.Held, at.MaySwitch(facts)
	// A sync that unpins the active Service does not undo the switch.
	switched := activeHash == at.Hash || activeHash == "" && (at.Steps.StepRun != nil || s.ro.Status.BlueGreen.ActiveSelector == at.Hash)
	if approved && (!held || switched) {
		want.Canary.Weight = want.Total
	}
	if count := s.spec.PreviewReplicaCount; count != nil && !approved && facts.Replicas > 0 {
		want.Canary.Pods = min(max(0, *count), limits.Pods)
	}
	if facts.Record.Guessed && want.Canary.Weight == 0 {
		want.Canary.Pods = min(want.Canary.Pods, strategy.HeldPods(facts, at.Current))
	}
	switch want.Canary.Approved = approved; {
	case held:
		want.CanaryLane = traffic.NotYet
	case want.Canary.Pods == 0 && at.StepAnalysis(facts) != nil:
		want.CanaryLane = traffic.WithoutPods
	}
	return want
}

// stableTarget returns what is wanted of the stable revision, or of the workload
// that stands in for it.
func stableTarget(facts *snapshot.Snapshot, at *progress.Progress) traffic.Target {
	if at.Baseline == progress.Adoption {
		target := strategy.WorkloadTarget(facts, at)
		// The gates need the active Service pinned, even to a workload smaller than
		// the Rollout. It has carried all the traffic before.
		if !at.SkipsSteps {
			target.MinReady = target.Pods
		}
		return target
	}
	return traffic.Target{Hash: at.Stable.Hash, Pods: facts.Replicas}
}

// retiring returns the revisions that have pods and no place in want.
func (s *Strategy) retiring(facts *snapshot.Snapshot, at *progress.Progress, want *traffic.Want) (retiring []traffic.Retiring) {
	var delayed int32
	for _, rs := range at.Active(facts) {
		r := traffic.Retiring{Hash: rs.Hash}
		switch {
		case rs == at.Stable, rs.Hash == want.Stable.Hash, rs.Hash == want.Canary.Hash:
			continue
		case rs == at.Current:
			if r.Delay = delay(s.spec.AbortScaleDownDelaySeconds); r.Delay == 0 {
				r.Pods = strategy.HeldPods(facts, rs)
			}
		default:
			if delayed++; delayed <= ptr.Deref(s.spec.ScaleDownDelayRevisionLimit, delayed) {
				r.Delay = delay(s.spec.ScaleDownDelaySeconds)
			}
		}
		retiring = append(retiring, r)
	}
	if w := facts.Workload; w.HasPods() && at.Stable != nil && w.ScaleDown != v1alpha1.ScaleDownNever {
		retiring = append(retiring, traffic.Retiring{Hash: w.ID()})
	}
	return retiring
}

func delay(seconds *int32) time.Duration {
	return time.Duration(ptr.Deref(seconds, defaultDelaySeconds)) * time.Second
}
