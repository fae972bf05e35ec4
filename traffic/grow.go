package traffic

import (
	"fmt"
	"math"
	"time"
)

// room returns how many pods may be added.
func (p *planner) room() int32 {
	if p.want.MaxSurge == nil {
		return math.MaxInt32
	}
	room := p.want.Replicas + *p.want.MaxSurge
	if !p.pooled {
		// A step's own counts, and the pods for the smallest weight, must fit.
		step := p.want.Canary.Pods
		if p.revisions[p.stable].Origin == Own {
			step += max(p.want.Stable.Pods, Cover(p.want.Replicas, p.want.Total-p.want.Canary.Weight, p.want.Total), p.needs(p.stable, p.unsteeredShare()))
		}
		room = max(room, step)
		for i := range p.routers {
			room = max(room, p.want.Replicas+Cover(p.want.Replicas, p.routers[i].Smallest(p.want.Total), p.want.Total))
		}
	}
	for i := range p.revisions {
		switch r := &p.revisions[i]; {
		case r.Origin != Own:
		case p.pooled:
			room -= r.Replicas
		// A dead stable and its stand-in count once, or together they would keep out the revision that mends them.
		case i != p.stable || p.standIn() == nothing:
			room -= max(r.Replicas, r.Running)
		}
	}
	return room
}

// unsteeredShare returns the most that stable has of a route which will not give it to the canary.
func (p *planner) unsteeredShare() (highest float64) {
	for f := range p.flows {
		// A leaving one may be about to go, so it counts only once nothing else is under way.
		stays := f.route.Kind == Fixed && !f.route.Managed || f.route.Leaving && !p.moving && !p.settling
		if f.router.stable != nothing && stays {
			highest = max(highest, f.part(f.router.stable))
		}
	}
	return highest
}

func (p *planner) grow(i int, room *int32) {
	r, goal := &p.revisions[i], p.goal(i)
	if r.absent || goal < r.Replicas {
		return
	}
	replicas := r.Replicas
	if goal > replicas && p.isDueToGrow(i) {
		replicas = goal
		// With a router, pods that live traffic or a restart needs are not held back.
		if r.Origin == Own && (p.pooled || (i == p.canary || i == p.stable && p.want.Unpinned) && goal == r.target.Pods) {
			replicas = r.Replicas + max(0, min(goal-r.Replicas, *room))
		}
		// New pods take requests when they turn ready, with no further write.
		more := func(pods int64) move {
			return move{asIf: p.withReady(i, r.Replicas), pods: p.withReady(i, r.Replicas+int32(pods))}
		}
		if what := p.onRevision(i, "growing "+r.Name); replicas == r.Replicas {
			p.hold(what, "maxSurge leaves no room; continues when other pods have gone")
		} else {
			replicas = r.Replicas + int32(p.admitsPart(int64(replicas-r.Replicas), more, what))
		}
		if r.Origin == Own {
			*room -= replicas - r.Replicas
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

// isDueToGrow reports whether new pods of a revision could turn ready, and be counted.
func (p *planner) isDueToGrow(revision int) bool {
	r := &p.revisions[revision]
	what := p.onRevision(revision, "growing "+r.Name)
	if max(r.Available, r.Ready) > r.Replicas {
		// Pods that are already stopping would count as ready again.
		p.wait(what, WaitPods, time.Time{}, "not "+what.doing+" yet: its status still counts pods that were removed; continues when it has caught up")
		return false
	}
	// An outage that would excuse its traffic may be the cache's alone.
	if p.overcounted && revision != p.stable && p.behindStableLane(everything) {
		p.hold(what, p.unread)
		return false
	}
	// Its pods could not be kept from that lane once it was unpinned.
	if p.unreleased != "" && revision != p.stable {
		p.hold(what, p.unreleased)
		return false
	}
	for i := range p.lanes {
		l, selected := &p.lanes[i], p.selects[i]
		if owner, _ := p.owner(l); owner != revision || !l.leadsPods() || revision == p.stable {
			continue
		}
		// A busy lane that is unpinned needs the pods before it can be pinned.
		serving := selected == everything && l.steered
		if selected != revision && !serving || l.unregistered {
			p.hold(what, "its pods must register with "+l.ID.String()+"; continues when that Service is idle, selects them and is named by the router")
			return false
		}
		// A pod gets its readiness gates from the selectors that the webhook knows.
		if p.lanes[i].Hash != r.Hash && !serving || !p.settled(p.settledAt(&l.history, p.settle), what) {
			return false
		}
	}
	return true
}
