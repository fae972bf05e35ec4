package traffic

import (
	"slices"
	"time"
)

// Wait is a reason why something that is wanted has not happened yet.
type Wait struct {
	Reason WaitReason `json:"reason"`
	// Message says what is awaited and what would end the wait.
	Message string `json:"message"`
	// Until is set if time alone ends the wait.
	Until time.Time `json:"until,omitzero"`
}

// WaitReason classifies a [Wait] for programs. Later releases may add values.
type WaitReason string

// The values of WaitReason.
const (
	// WaitPods: a revision has too few ready pods.
	WaitPods WaitReason = "WaitingForPods"
	// WaitSettle: proxies may not have seen the last change yet.
	WaitSettle WaitReason = "Settling"
	// WaitScaleDownDelay: a revision without traffic keeps its pods for a time.
	WaitScaleDownDelay WaitReason = "ScaleDownDelay"
	// WaitHeld: a move would drop, overload or over-expose traffic.
	WaitHeld WaitReason = "Held"
	// WaitPaused: a pause step, an inconclusive result or spec.paused.
	WaitPaused WaitReason = "Paused"
	// WaitAnalysis: an AnalysisRun or an Experiment has not ended.
	WaitAnalysis WaitReason = "WaitingForAnalysis"
	// WaitAborted: the update was aborted.
	WaitAborted WaitReason = "Aborted"
	// WaitUnanswered: some requests reach no ready pod.
	WaitUnanswered WaitReason = "Unanswered"
	// WaitRefused: the API server has refused a write.
	WaitRefused WaitReason = "Refused"
	// WaitInvalidSpec: there is a [Problem].
	WaitInvalidSpec WaitReason = "InvalidSpec"
)

// RequeueAfter returns how long it is until time ends one of the waits or
// brings one of some deadlines, or 0 if it does neither.
func RequeueAfter(waits []Wait, now time.Time, deadlines ...time.Time) (after time.Duration) {
	consider := func(at time.Time) {
		if left := at.Sub(now); left > 0 && (after == 0 || left < after) {
			after = left
		}
	}
	for _, wait := range waits {
		consider(wait.Until)
	}
	for _, at := range deadlines {
		consider(at)
	}
	return after
}

func (p *planner) wait(reason WaitReason, until time.Time, message string) {
	w := Wait{reason, message, until}
	// Like routes give like waits, one after the other.
	if recent := p.plan.Waits[max(0, len(p.plan.Waits)-8):]; !slices.Contains(recent, w) {
		p.plan.Waits = append(p.plan.Waits, w)
	}
}

// hold adds a wait that time alone does not end.
func (p *planner) hold(what, why string) {
	p.held = true
	p.wait(WaitHeld, time.Time{}, "not "+what+" yet: "+why)
}

// settled reports whether at has come. If not, it adds a wait for doing what.
func (p *planner) settled(at time.Time, what string) bool {
	if p.now.Before(at) {
		p.settling = true
		p.wait(WaitSettle, at, "waiting for the last change to reach the proxies before "+what)
		return false
	}
	return true
}

// IsWaiting reports whether one of the plan's waits has a reason.
func (p *Plan) IsWaiting(reason WaitReason) bool {
	return slices.ContainsFunc(p.Waits, func(w Wait) bool { return w.Reason == reason })
}
