package traffic

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// Wait is a reason why something that is wanted has not happened yet.
type Wait struct {
	Reason WaitReason `json:"reason"`
	// Message says what is awaited and what would end the wait.
	Message string `json:"message"`
	// Until is set if time alone ends the wait.
	Until time.Time `json:"until,omitzero"`
	// Object is the one that is waited for, or whose change has to wait, if there is one.
	Object patch.Ref `json:"object,omitzero"`
	// Revision is the hash of the pods that the wait is about, if it is about any.
	Revision string `json:"revision,omitempty"`
	// Needed is set if that revision lacks pods. It has Ready of them.
	Ready  int32 `json:"ready,omitempty"`
	Needed int32 `json:"needed,omitempty"`
}

// WaitReason classifies a [Wait] for programs. Later releases may add values.
type WaitReason string

// The values of WaitReason.
const (
	// WaitPods: a revision has too few ready pods.
	WaitPods WaitReason = "WaitingForPods"
	// WaitSettle: proxies may not have seen the last change yet.
	WaitSettle WaitReason = "Settling"
	// WaitArrival: a [Sign] says that they have not.
	WaitArrival WaitReason = "NotArrived"
	// WaitScaleDownDelay: a revision without traffic keeps its pods for a time.
	WaitScaleDownDelay WaitReason = "ScaleDownDelay"
	// WaitHeld: a move would drop, overload or over-expose traffic.
	WaitHeld WaitReason = "Held"
	// WaitPaused: a pause step, an inconclusive result or spec.paused.
	WaitPaused WaitReason = "Paused"
	// WaitAnalysis: an AnalysisRun or an Experiment has not ended.
	WaitAnalysis WaitReason = "WaitingForAnalysis"
	// WaitPlugin: the plugin of a step has said "not yet".
	WaitPlugin WaitReason = "WaitingForPlugin"
	// WaitAborted: the update was aborted.
	WaitAborted WaitReason = "Aborted"
	// WaitUnanswered: some requests reach no ready pod.
	WaitUnanswered WaitReason = "Unanswered"
	// WaitRefused: the API server has refused a write.
	WaitRefused WaitReason = "Refused"
	// WaitRejected: a router does not serve a route as it is written.
	WaitRejected WaitReason = "RouteRejected"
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

// action is a move as a wait tells of it.
type action struct {
	// doing follows "not": "growing revision 2".
	doing string
	// about has the object, the revision and the counts.
	about Wait
}

func (p *planner) onRevision(i int, doing string) action {
	return action{doing, Wait{Object: p.revisions[i].Object, Revision: p.revisions[i].Hash}}
}

func (l *lane) action(doing string) action {
	return action{doing, Wait{Object: l.Object, Revision: l.Hash}}
}

// lacking adds that a revision has only some of the pods that it needs.
func (a action) lacking(r *revision, ready, needed int32) action {
	a.about.Revision, a.about.Ready, a.about.Needed = r.Hash, ready, needed
	return a
}

func (a action) wait(reason WaitReason, until time.Time, message string) Wait {
	a.about.Reason, a.about.Until, a.about.Message = reason, until, message
	return a.about
}

func (p *planner) wait(what action, reason WaitReason, until time.Time, message string) {
	// Like routes give like waits, one after the other.
	if w, recent := what.wait(reason, until, message), p.plan.Waits[max(0, len(p.plan.Waits)-8):]; !slices.Contains(recent, w) {
		p.plan.Waits = append(p.plan.Waits, w)
	}
}

// hold adds a wait that time alone does not end.
func (p *planner) hold(what action, why string) {
	p.held = true
	p.wait(what, WaitHeld, time.Time{}, "not "+what.doing+" yet: "+why)
}

// settled reports whether at has come. If not, it adds a wait for doing what.
func (p *planner) settled(at time.Time, what action) bool {
	if p.now.Before(at) {
		// While a change is pending its time has not begun.
		if p.settling = true; p.unarrived == "" || p.world.urgent {
			p.wait(what, WaitSettle, at, SettleMessage(at, what.doing))
		}
		return false
	}
	return true
}

// SettleMessage words a [WaitSettle] that ends at a time, and holds up doing something.
func SettleMessage(until time.Time, doing string) string {
	return "waiting until " + until.Add(time.Second-1).UTC().Format(time.TimeOnly) + " UTC for the last change to reach the proxies before " + doing
}

// IsWaiting reports whether one of the plan's waits has a reason.
func (p *Plan) IsWaiting(reason WaitReason) bool {
	return slices.ContainsFunc(p.Waits, func(w Wait) bool { return w.Reason == reason })
}

// AwaitsProxies reports whether the plan waits for a change to reach them.
func (p *Plan) AwaitsProxies() bool { return p.IsWaiting(WaitSettle) || p.IsWaiting(WaitArrival) }
