package progress

import (
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// Phase says which of the requests that compete for a Rollout has won.
type Phase int

// The phases, highest first. A new revision is above them all: it withdraws
// every request that was made about the last one.
const (
	// Promoted: the current revision is the stable one.
	Promoted Phase = iota
	// Aborted: the traffic goes back to stable.
	Aborted
	// FullPromotion: the current revision gets everything, as its pods allow.
	FullPromotion
	// Held by spec.paused, an inconclusive result or package accept: the current
	// revision gets no more pods, and no step ends.
	Held
	// Stepping: the steps say what is wanted.
	Stepping
)

// decidePhase is the one table of who wins. Whatever changes a request calls it.
func (p *Progress) decidePhase(facts *snapshot.Snapshot) {
	inconclusive := slices.ContainsFunc(p.Pauses, func(c v1alpha1.PauseCondition) bool { return c.Reason != facts.Outline.PauseReason })
	switch {
	case !p.Updating():
		p.Phase = Promoted
	case p.Abort:
		p.Phase = Aborted
	case facts.InHand != "":
		p.Phase = Held
	case p.PromoteFull:
		p.Phase = FullPromotion
	case facts.Rollout.Spec.Paused, inconclusive:
		p.Phase = Held
	default:
		p.Phase = Stepping
	}
	p.SkipsSteps = p.Phase == Promoted || p.Phase == FullPromotion || p.Baseline == FirstDeploy || p.Hash == p.StableHash ||
		p.AdoptsAtOnce(facts) || p.inRollbackWindow(facts) || p.Fast && facts.Outline.FastRollback
}

// goesOn reports whether the update may start and end things.
func (p *Progress) goesOn() bool { return p.Phase == Stepping || p.Phase == FullPromotion }

// AdoptsAtOnce reports whether the Rollout's first revision replaces a
// workload's pods without the steps.
func (p *Progress) AdoptsAtOnce(facts *snapshot.Snapshot) bool {
	return p.Baseline == Adoption && p.StableHash == "" && !facts.Flags.AdoptsWithSteps
}

// inRollbackWindow reports whether the update goes back to a recent revision
// that has been stable, and has not been aborted since. Being older is not enough.
func (p *Progress) inRollbackWindow(facts *snapshot.Snapshot) bool {
	window := facts.Rollout.Spec.RollbackWindow
	if window == nil || p.Current == nil || p.Stable == nil || !p.Current.CreationTimestamp.Before(&p.Stable.CreationTimestamp) {
		return false
	}
	if !p.Earlier.Has(p.Hash) {
		return false
	}
	var between int32
	for i := range facts.Sets {
		if created := &facts.Sets[i].CreationTimestamp; p.Current.CreationTimestamp.Before(created) && created.Before(&p.Stable.CreationTimestamp) {
			between++
		}
	}
	return between < window.Revisions
}

// rollsBackFast reports whether a new update goes back to an older revision that
// has been stable, and that still has its pods.
func (p *Progress) rollsBackFast(facts *snapshot.Snapshot) bool {
	rs := p.Current
	if !facts.Outline.FastRollback || rs == nil || p.Stable == nil || p.Stable.CreationTimestamp.Before(&rs.CreationTimestamp) || !p.Earlier.Has(p.Hash) {
		return false
	}
	deadline := rs.Revision().ScaleDownAt
	return rs.Replicas() > 0 && (deadline.IsZero() || p.Now.Before(deadline))
}

// MaySwitch reports whether the update has passed the steps before a switch. If
// those are not known, a mistake may have hidden them, and approves nothing.
func (p *Progress) MaySwitch(facts *snapshot.Snapshot) bool {
	return p.Approved || facts.Outline.Routing.Switched && p.Updating() && !p.Abort && !facts.SpecUnknown && p.Steps.Index >= facts.Outline.Approval
}

// keepApproval makes an approval outlast any edit of the gates. With no gate to
// pass, a user can still add one until the switch is due.
func (p *Progress) keepApproval(facts *snapshot.Snapshot) {
	isDue := facts.Outline.Approval > 0 || p.Current.Available() >= facts.Replicas || facts.ServesFromStableLane(p.Current)
	p.Approved = p.Updating() && (p.Approved || isDue && p.MaySwitch(facts))
}
