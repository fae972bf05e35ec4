package traffic

import "github.com/trafficshift/trafficshift/patch"

// dependence is what a plan's moves rest on.
type dependence struct {
	// routeWrites counts the routers' writes, which come before the lanes'.
	routeWrites int
	// movesTraffic is false if the writes are only upkeep of the lanes.
	movesTraffic bool
	// retreat says that the traffic moves only back to stable, and stableSuffices
	// that it may whatever the other revisions and lanes are like.
	retreat, stableSuffices bool
	// retreatWaits says that only time holds it up.
	retreatWaits bool
	// retreatGuards are the objects that such a retreat is guarded by all the same, and
	// laneTests stand in for the guards of lanes.
	retreatGuards []patch.Ref
	laneTests     []patch.Write
	// podsInterdepend says that an unpinned lane spreads its requests over the
	// revisions, so that each change of pods was judged on those before it.
	podsInterdepend bool
	// pooled says that there is no router, so that pod counts are the retreat.
	pooled bool
	// stable is that revision's hash.
	stable string
	// stableGrows says that it gets more pods. That is safe whatever the lanes and
	// routes are like, so edits of those must not hold up an autoscaler.
	stableGrows bool
}

// stableTakesAll reports whether stable has the pods for all the traffic, so that no
// move toward it depends on anything else.
func (p *planner) stableTakesAll() bool {
	return p.spare() >= 0 && len(p.revisions[p.stable].Parts) == 0
}

// spare returns the pods that stable has beyond those, less the slack in an abort.
func (p *planner) spare() int32 {
	if p.want.Aborted {
		return p.available(p.stable) - p.world.groups[p.stable].needsAtLeast(p.want.Replicas, p.world.slack, 1)
	}
	return p.available(p.stable) - p.needs(p.stable, 1)
}

func (p *planner) noteDependence(lanes Lanes) {
	d := &p.plan.dependence
	d.movesTraffic, d.stableSuffices, d.pooled = p.moving, p.stableTakesAll() && !p.pooled, p.pooled
	d.retreat, d.stable = d.retreat && !p.detours(), p.want.Stable.Hash
	// Some retreats end only with a revision's pods.
	for i := range p.revisions {
		d.retreatWaits = d.retreatWaits || p.retreatsByPods(i) && !p.moving && p.settling
	}
	tester, _ := lanes.(LaneTester)
	for i := range p.lanes {
		l := &p.lanes[i]
		d.podsInterdepend = d.podsInterdepend || !p.pooled && l.carries() && p.selects[i] == everything
		if !p.want.Aborted || tester == nil {
			continue
		}
		for _, test := range tester.Tests(l.ID) {
			if isStable(l) {
				d.retreatGuards = append(d.retreatGuards, test.Target)
			}
			if isStable(l) || !d.stableSuffices {
				d.laneTests = append(d.laneTests, test)
			}
		}
	}
	// A write of the routes that the picture does not show yet may have given a lane clients.
	if d.routeWrites == 0 && p.routes.versions != "" {
		for _, guard := range p.routeGuards() {
			d.retreatGuards = append(d.retreatGuards, guard.Object)
		}
	}
	if d.stableSuffices = d.stableSuffices && tester != nil; d.stableSuffices {
		p.plan.Spare = p.spare()
	}
}
