package rollout

import (
	"strconv"
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// resume returns the position that the stored status has, after what users
// and analyses have done since.
func (o *observed) resume(now time.Time) *position {
	p := &position{
		observed: o, now: now, next: o.Status, stable: o.byHash(o.Status.StableRS),
		index: int(max(0, ptr.Deref(o.Status.CurrentStepIndex, 0))), side: o.stableSide(), picture: o.routing.picture,
	}
	if p.stable == nil {
		p.next.StableRS = ""
	}
	if o.Status.CurrentPodHash == "" {
		p.inferStable()
	}
	// A first revision that became available has earned stable, also if it was
	// aborted or paused, or the next one came before a plan saw it.
	if first := o.byHash(o.Status.CurrentPodHash); p.firstDeploy() && first != o.current && first.ready() >= max(1, steps.Required(o.canary, o.replicas)) {
		p.setStable(first, false)
	}
	if !o.invalid() {
		p.index = min(p.index, len(o.canary.Steps))
		if o.stepsChanged || o.Status.CurrentPodHash != o.hash {
			p.restart()
		}
		p.next.CurrentPodHash, p.next.CurrentStepHash = o.hash, o.stepHash
	}
	p.obeyUser()
	p.followAnalyses()
	p.enterStep()
	p.count()
	return p
}

// inferStable finds the stable revision of a Rollout that has no status, as
// after a restore from backup: it is the one that really has the traffic.
func (p *position) inferStable() {
	var serving traffic.LaneWeight
	for _, lane := range p.picture.Weights(steps.TotalWeight(p.canary)) {
		if lane.Alternates && lane.Weight > serving.Weight || !lane.Alternates && lane.Role == traffic.Stable {
			serving = lane
		}
	}
	if rs := p.byHash(serving.Hash); p.stable == nil && rs.ready() > 0 {
		p.setStable(rs, serving.Role == traffic.Canary)
	}
}

// setStable makes a revision stable. With pingPong its lane may become so too.
func (p *position) setStable(rs *replicaSet, onCanaryLane bool) {
	p.stable, p.next.StableRS = rs, rs.hash
	if p.canary.PingPong == nil {
		return
	}
	if onCanaryLane {
		p.side = p.side.other()
		p.picture = p.readRouting(p.side).picture
	}
	p.next.Canary.StablePingPong = string(p.side)
}

func (p *position) restart() {
	p.restarted, p.index = true, 0
	p.next.Abort, p.next.AbortedAt, p.next.PromoteFull = false, nil, false
	p.clearPauses()
	p.forgetAnalyses()
	if p.Status.CurrentPodHash != p.hash && p.updating() {
		// The update replaces every pod, so a restart that is due has no more to do.
		if p.restarting() && p.find((*replicaSet).overcounts) == nil {
			p.next.RestartedAt = p.Spec.RestartAt
		}
		p.tell("RolloutUpdated", "Rollout updated to revision %d", p.number)
	}
}

// obeyUser acts on the fields of the status that commands change.
func (p *position) obeyUser() {
	status := &p.next
	if (!p.updating() || p.rushed()) && !p.invalid() {
		status.Abort, status.PromoteFull = false, status.PromoteFull && p.updating()
	}
	switch {
	case status.Abort:
		p.abort("")
		return
	case status.AbortedAt != nil:
		status.AbortedAt, p.restarted = nil, true
		p.forgetAnalyses()
	}
	if p.skipsSteps() && !p.invalid() {
		p.index = len(p.canary.Steps)
		p.clearPauses()
	}
	// A pause belongs to the step at which it began, not to one jumped to.
	if began := findCondition(p.Status.Conditions, conditionPausedStep); began != nil && began.Message != strconv.Itoa(p.index) {
		p.clearPauses()
	}
	p.resumed = status.ControllerPause && len(status.PauseConditions) == 0
	if step := p.step(); p.resumed && (step == nil || step.Pause == nil) && !p.invalid() {
		status.ControllerPause = false
	}
}
