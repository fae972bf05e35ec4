package traffic

import (
	"slices"

	"github.com/trafficshift/trafficshift/patch"
)

// dependence is what a plan's moves rest on.
type dependence struct {
	// routeWrites counts the routers' writes, which come before the lanes'.
	routeWrites int
	// movesTraffic is false if the writes are only upkeep of the lanes.
	movesTraffic bool
	// retreat says that the traffic moves only back to stable, and stableSuffices
	// that it may whatever the other revisions and lanes are like.
	retreat, stableSuffices bool
	// versioned says that every write carries its target's version, as none is a way back.
	versioned bool
	// stableLanes are the objects of the stable lanes, and laneTests those of all.
	stableLanes []patch.Ref
	laneTests   []patch.Write
	// podsInterdepend says that an unpinned lane spreads its requests over the
	// revisions, so that each change of pods was judged on those before it.
	podsInterdepend bool
	// pooled says that there is no router, so that pod counts are the retreat.
	pooled bool
	// observed are the revisions whose pods bear on a decision, and countedOn
	// those whose pods bear on a move. nil stands for every revision, also those
	// that the picture leaves out.
	observed, countedOn []revision
	// unconcerned are the lanes' guards, if the plan points only lanes that no
	// route sends to. The other lanes then make no difference to that.
	unconcerned []patch.Guard
	// growingStable is stable's hash if it gets more pods, which is safe whatever
	// the lanes and routes are like.
	growingStable string
	// stableMayGain says that the stable lane may get more of a route's requests.
	stableMayGain bool
}

func (p *planner) noteDependence(lanes Lanes) {
	d := &p.plan.dependence
	d.movesTraffic, d.stableSuffices, d.pooled = p.moving, p.stableTakesAll() && !p.pooled, p.pooled
	d.retreat, d.versioned = d.retreat && !p.detours(), !p.want.Aborted && !p.partial
	tester, _ := lanes.(LaneTester)
	for i := range p.lanes {
		l := &p.lanes[i]
		d.podsInterdepend = d.podsInterdepend || !p.pooled && l.carries() && p.live.selects[i] == everything
		if !p.want.Aborted || tester == nil {
			continue
		}
		for _, test := range tester.Tests(l.ID) {
			if isStable(l) {
				d.stableLanes = append(d.stableLanes, test.Target)
			}
			if isStable(l) || !d.stableSuffices {
				d.laneTests = append(d.laneTests, test)
			}
		}
	}
	d.stableSuffices = d.stableSuffices && tester != nil
	if p.revisionsAreApart() {
		d.observed, d.countedOn = p.revisions, p.revisions
	}
	if i := p.onlyReceiver(); i != nothing {
		d.countedOn = p.revisions[i : i+1]
		if lanes != nil && d.routeWrites == 0 && !p.switched {
			d.unconcerned = lanes.Guards()
		}
	}
}

// revisionsAreApart reports whether the revisions share neither a lane nor a
// bound on their pods, before this plan and after it. Pods that the picture
// does not show then get no request and take no room.
func (p *planner) revisionsAreApart() bool {
	return !p.pooled && !p.partial && !p.want.KeepToSurge && !p.want.Aborted && p.live.misses == nil &&
		!slices.ContainsFunc(p.revisions, func(r revision) bool { return r.Origin != Own }) &&
		!slices.ContainsFunc(p.lanes, func(l lane) bool { return l.Hash == "" || p.find(l.Hash) == nothing }) &&
		!slices.Contains(p.live.selects, everything)
}

// onlyReceiver returns the one revision that this plan gives traffic, lanes or
// pods to, if that is safe however few pods the others have. Otherwise it
// returns nothing.
func (p *planner) onlyReceiver() int {
	receiver := p.stable
	if p.canary != nothing {
		receiver = p.canary
	}
	d, r := &p.plan.dependence, &p.revisions[receiver]
	touchesOthers := d.stableMayGain || slices.ContainsFunc(p.plan.Scales, func(s Scale) bool { return s.Hash != r.Hash || s.Replicas < r.Replicas })
	switch {
	case !p.revisionsAreApart(), len(p.plan.Evictions) > 0, receiver == p.canary && touchesOthers:
		return nothing
	// One that is short gets traffic only because another is worse off.
	case (d.routeWrites > 0 || receiver == p.stable) && p.available(receiver) < p.needs(receiver, r.allowed):
		return nothing
	// A target group is repointed by whether the revision that it leaves has pods.
	case p.targetGroups, slices.ContainsFunc(p.lanes, func(l lane) bool { return l.targetGroup }):
		return nothing
	}
	for i := range p.lanes {
		if l := &p.lanes[i]; l.written && (l.carries() || p.live.selects[i] != receiver) {
			return nothing
		}
	}
	return receiver
}
