package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

func (p *position) clearPauses() {
	p.next.PauseConditions, p.next.ControllerPause, p.resumed = nil, false, false
}

// pauses returns the pause conditions, that of the step last: it may be over.
func (p *position) pauses() []v1alpha1.PauseCondition {
	pauses := p.next.PauseConditions
	if len(pauses) > 1 && pauses[0].Reason == v1alpha1.PausedByStep {
		return slices.Concat(pauses[1:], pauses[:1])
	}
	return pauses
}

func (p *position) pausedAt(reason v1alpha1.PauseReason) time.Time {
	for _, pause := range p.next.PauseConditions {
		if pause.Reason == reason {
			// A start of zero would read as no pause at all.
			return cmp.Or(pause.StartTime.Time, p.now)
		}
	}
	return time.Time{}
}

func (p *position) pause(reason v1alpha1.PauseReason) {
	if p.pausedAt(reason).IsZero() {
		p.next.PauseConditions = append(slices.Clip(p.next.PauseConditions), v1alpha1.PauseCondition{Reason: reason, StartTime: p.stamp()})
		p.tell(reasonPaused, "Rollout is paused (%s)", reason)
	}
	p.next.ControllerPause = true
}
