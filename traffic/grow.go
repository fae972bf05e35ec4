package traffic

import (
	"fmt"
	"math"
	"time"
)

// room returns how many pods may be added.
func (p *planner) room() int32 {
	if !p.pooled && !p.want.KeepToSurge {
		return math.MaxInt32
	}
	room := p.want.Replicas + p.want.MaxSurge
	if !p.pooled {
		// A step's own counts, and the pods for the smallest weight, must fit.
		step := p.want.Canary.Pods
		if p.revisions[p.stable].Origin == Own {
			step += max(p.want.Stable.Pods, Cover(p.want.Replicas, p.want.Total-p.want.Canary.Weight, p.want.Total))
		}
		room = max(room, step)
		for i := range p.routers {
			room = max(room, p.want.Replicas+Cover(p.want.Replicas, p.routers[i].Smallest(p.want.Total), p.want.Total))
		}
	}
	for i := range p.revisions {
		if r := &p.revisions[i]; r.Origin == Own && p.pooled {
			room -= r.Replicas
		} else if r.Origin == Own {
			room -= max(r.Replicas, r.Running)
		}
	}
	return room
}

func (p *planner) grow(i int, room *int32) {
	r, goal := &p.revisions[i], p.goal(i)
	if r.absent || goal < r.Replicas {
		return
	}
	replicas := r.Replicas
	if goal > replicas && p.mayGrow(i) {
		replicas = goal
		// With a router, pods that live traffic or a restart needs are not held back.
		if r.Origin == Own && (p.pooled || (i == p.canary || i == p.stable && p.want.Unpinned) && goal == r.target.Pods) {
			replicas = r.Replicas + max(0, min(goal-r.Replicas, *room))
		}
		if r.Origin == Own {
			*room -= replicas - r.Replicas
		}
		if replicas == r.Replicas {
			p.hold("growing "+r.Name, "maxSurge leaves no room; continues when other pods have gone")
		}
	}
	switch {
	case replicas > r.Replicas:
		p.scale(i, replicas, time.Time{}, fmt.Sprintf("grow %s from %d to %d pods: %s", r.Name, r.Replicas, replicas, p.purpose(i)))
	case !r.ScaleDownAt.IsZero():
		p.scale(i, replicas, time.Time{}, "keep "+r.Name+": it is wanted again")
	}
}

func (p *planner) purpose(i int) string {
	switch r := &p.revisions[i]; {
	case r.Outdated > 0 && r.target.Pods == 1:
		return "its only pod is to be replaced"
	case p.stuckWith(i) > r.target.Pods:
		return "its traffic has nowhere else to go"
	case r.Origin == Experimental:
		return "an experiment runs it"
	case i == p.stable && p.want.Unpinned:
		return "there is no stable revision yet"
	case i == p.stable:
		return "it is the stable revision"
	case r.standby:
		return "an abort would go back to it"
	case p.switched && r.allowed == 0:
		return "it is to be previewed"
	default:
		return "it is to carry " + percent(r.allowed)
	}
}

func (p *planner) mayGrow(i int) bool {
	r := &p.revisions[i]
	what := "growing " + r.Name
	switch {
	case max(r.Available, r.Ready) > r.Replicas:
		// Pods that are already stopping would count as ready again.
		p.wait(WaitPods, time.Time{}, "not "+what+" yet: its status still counts pods that were removed; continues when it has caught up")
		return false
	case i == p.stable:
		return true
	case p.partial:
		p.hold(what, p.whyPartial())
		return false
	}
	for j := range p.lanes {
		if !p.admits(j, i, what) {
			return false
		}
	}
	return true
}

// admits reports whether a lane is ready for a revision's new pods: it
// selects them if they must register with it, and else it keeps them out.
func (p *planner) admits(lane, revision int, what string) bool {
	l, selected := &p.lanes[lane], p.live.selects[lane]
	if l.other {
		return true
	}
	unbounded := p.revisions[revision].allowed >= 1
	if owner, _ := p.owner(l); owner == revision && l.leadsPods() {
		// A busy lane that was unpinned may need more pods before it can be pinned again.
		serving := selected == everything && l.steered && unbounded && p.live.ready[revision] > 0
		if selected != revision && !serving || l.unregistered {
			p.hold(what, "its pods must register with "+l.ID.String()+"; continues when that Service is idle, selects them and is named by the router")
			return false
		}
		return p.settled(l.seenAt, what)
	}
	// A lane that has no other ready pod loses its requests without these.
	lastResort := revision == p.canary && p.live.total == p.live.ready[revision]
	switch {
	case selected == revision && !unbounded && p.stuckWith(revision) > p.revisions[revision].target.Pods:
		// A proxy that still has the lane unpinned would send more pods more of its traffic.
		return p.settled(l.seenAt, what)
	case selected == revision, selected == nothing && l.Missing:
		return true
	case selected != everything:
		// Proxies may still have the lane unpinned.
		idle := !l.steered && l.Role != Stable && !p.now.Before(p.routesSettleAt)
		return idle || l.isArm() || p.settled(l.seenAt, what)
	case unbounded, lastResort:
		return true
	case l.steered || l.unmanaged && (l.Role == Stable || revision != p.canary):
		p.hold(what, l.ID.String()+" is unpinned and would send it traffic; continues when that is pinned")
		return false
	}
	return p.settled(p.routesSettleAt, what)
}
