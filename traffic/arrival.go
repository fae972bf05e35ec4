package traffic

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// await lists the change of a part that some proxy may lack, and takes in its sign.
func (p *planner) await(h *history, change Change) {
	if len(h.held) == 0 {
		return
	}
	change.ID, change.Routes = h.version(), p.routeGuards()
	p.plan.Awaited = append(p.plan.Awaited, change)
	sign := p.signOf(change.ID)
	if sign.Arrival == Pending {
		p.unarrived = cmp.Or(p.unarrived, p.nameOfChange(&change)+" has not reached the proxies: "+cmp.Or(sign.Missing, "there is no sign of it")+"; continues when it has")
	} else if p.podsRegister || h.spansObjects() || h.value == missing || p.unread != "" {
		// Pods register, and other objects arrive, whatever became of this one. No sign speaks for what was not read.
		sign.Arrival = ""
	}
	h.take(sign.Arrival, p.now)
}

func (p *planner) nameOfChange(change *Change) string {
	switch {
	case change.Kind == OfPods:
		return "the first pod of " + p.nameOf(p.find(change.Hash))
	case change.Kind == OfLane:
		return "a change of " + change.Lane.String()
	case len(change.Routes) == 1:
		return "a change of " + change.Routes[0].Object.String()
	}
	return "a change of a route"
}

// spansObjects reports whether a lane's change may be one of its host Service too.
func (h *history) spansObjects() bool {
	return strings.Contains(h.value, leavesOut) || slices.ContainsFunc(h.held, func(e ended) bool { return strings.Contains(e.value, leavesOut) })
}

func (p *planner) signOf(change string) (found Sign) {
	// A control plane that has not read the routes may have missed everything else too.
	for i := range p.routers {
		if behind := p.routers[i].Behind; behind != "" {
			return Sign{change, Pending, behind}
		}
	}
	for _, sign := range p.signs {
		if sign.Change == change && found.Arrival != Pending && (sign.Arrival == Pending || found.Arrival != Arrived) {
			found = sign
		}
	}
	return found
}

func (p *planner) routeGuards() (guards []patch.Guard) {
	for i := range p.routers {
		guards = append(guards, p.routers[i].Guards...)
	}
	return guards
}

// heldFor returns for how long a proxy may have a value of a part that was seen to end at a time.
func (p *planner) heldFor(h *history, at time.Time, lag time.Duration) span {
	if p.now.Before(at.Add(lag)) {
		return span{until: at.Add(lag), queued: h.arrival == Queued}
	}
	return span{until: later(at, h.timerStart(p.now)).Add(lag), queued: h.arrival == Queued, overdue: true}
}

// settledAt returns when no proxy has an earlier value of a part any more.
func (p *planner) settledAt(h *history, lag time.Duration) (at time.Time) {
	for _, e := range h.held {
		if held := p.heldFor(h, e.at, lag); !held.overdue || !p.world.urgent {
			at = later(at, held.until)
		}
	}
	return at
}

// holdSteps keeps an update from going on by routes that the proxies do not have.
func (p *planner) holdSteps() {
	if p.unarrived != "" {
		p.plan.Waits = slices.Insert(p.plan.Waits, 0, Wait{Reason: WaitArrival, Message: p.unarrived})
	}
	rejected := slices.IndexFunc(p.routers, func(r router) bool { return r.Rejected != "" && p.canary != nothing })
	if p.want.Aborted || p.unarrived == "" && rejected < 0 {
		return
	}
	if p.plan.Routed, p.plan.Reached = false, false; rejected >= 0 {
		p.plan.Waits = slices.Insert(p.plan.Waits, 0, Wait{Reason: WaitRejected, Message: p.routers[rejected].Rejected})
	}
}
