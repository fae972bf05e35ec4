package progress

import (
	"cmp"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// Paused reports whether the Rollout waits for a person or for a pause's time.
func (p *Progress) Paused(facts *snapshot.Snapshot) bool {
	return facts.Rollout.Spec.Paused || len(p.Pauses) > 0
}

func (p *Progress) clearPauses() { p.Pauses, p.ControllerPause, p.resumed = nil, false, false }

func (p *Progress) pausedAt(reason v1alpha1.PauseReason) time.Time {
	for _, pause := range p.Pauses {
		if pause.Reason == reason {
			// A start of zero would read as no pause at all.
			return cmp.Or(pause.StartTime.Time, p.Now)
		}
	}
	return time.Time{}
}

func (p *Progress) pause(facts *snapshot.Snapshot, reason v1alpha1.PauseReason) {
	if p.pausedAt(reason).IsZero() {
		p.Pauses = append(slices.Clip(p.Pauses), v1alpha1.PauseCondition{Reason: reason, StartTime: p.Time()})
		p.tell(patch.ReasonPaused, "Rollout is paused (%s)", reason)
	}
	p.ControllerPause = true
	p.decidePhase(facts)
}
