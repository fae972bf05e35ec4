package traffic

import (
	"slices"

	"github.com/trafficshift/trafficshift/patch"
)

// Writes are the caller's own writes for a [Plan], by what they do.
type Writes struct {
	// Owner is the object that the want was read from.
	Owner patch.Guard
	// Report is the write to Owner, if any, which stores [Plan.Record].
	Report []patch.Write
	// Binds says that the want follows from Report, as when that aborts.
	// Decides adds that it passes a step, promotes or takes up a run, which a
	// stale cache must not cause.
	Binds, Decides bool
	// AbortIsNew says that Owner does not have the abort yet, so the retreat
	// depends on Owner.
	AbortIsNew bool

	// Scales carry out [Plan.Scales], by hash.
	Scales map[string]patch.Write
	// Evictions carry out [Plan.Evictions].
	Evictions []patch.Write
	// Others move neither traffic nor pods. Each list is in order, and depends
	// on no other.
	Others [][]patch.Write

	// Guards are the revisions and results that the plan was made from, and
	// Stable those among them that say what pods the stable revision has.
	Guards []patch.Guard
	Stable []patch.Ref
	// Tests are [patch.Group.Tests] for Owner and Guards, as far as there are any.
	Tests []patch.Write
}

// Busy reports whether there is a write besides the report.
func (w *Writes) Busy() bool { return len(w.Scales)+len(w.Evictions)+len(w.Others) > 0 }

// Moves reports whether the plan moves traffic or pods.
func (p *Plan) Moves() bool {
	return len(p.Changes.Writes)+len(p.Scales)+len(p.Evictions) > 0
}

// dependence is what a plan's moves rest on.
type dependence struct {
	// routeWrites counts the routers' writes, which come before the lanes'.
	routeWrites int
	// movesTraffic is false if the writes are only upkeep of the lanes.
	movesTraffic bool
	// retreat says that the traffic moves only back to stable, and stableSuffices
	// that it may whatever the other revisions and lanes are like.
	retreat, stableSuffices bool
	// stableLanes are the objects of the stable lanes, and laneTests those of all.
	stableLanes []patch.Ref
	laneTests   []patch.Write
	// podsInterdepend says that an unpinned lane spreads its requests over the
	// revisions, so that each change of pods was judged on those before it.
	podsInterdepend bool
	// pooled says that there is no router, so that pod counts are the retreat.
	pooled bool
}

func (p *planner) noteDependence(lanes Lanes) {
	d := &p.plan.dependence
	d.movesTraffic, d.stableSuffices, d.pooled = p.moving, p.stableTakesAll() && !p.pooled, p.pooled
	d.retreat = d.retreat && !p.detours()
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
}

// Order returns the plan's changes and the caller's writes as groups, each with
// only the guards that justify it. The retreat comes first, and depends on no
// other write. Then comes the report, which holds the record that later waits
// rely on.
func (p *Plan) Order(w Writes) patch.Changes {
	if len(w.Report) == 0 && !p.Moves() && !w.Busy() {
		return patch.Changes{}
	}
	d, everything := &p.dependence, slices.Concat([]patch.Guard{w.Owner}, p.Changes.Guards, w.Guards)
	var g grouping
	trafficWrites, laneUpkeep := p.Changes.Writes, []patch.Write(nil)
	if d.routeWrites > 0 || !d.movesTraffic {
		trafficWrites, laneUpkeep = trafficWrites[:d.routeWrites], trafficWrites[d.routeWrites:]
	}
	var moved []string
	if d.retreat {
		moved, trafficWrites = p.addRetreat(&g, &w, trafficWrites, everything), nil
	}
	for _, scale := range p.Scales {
		switch write, ok := w.Scales[scale.Hash]; {
		case !ok || !scale.Retreat:
		case d.pooled:
			g.add(patch.Group{Name: "retreat", Tests: slices.Concat(d.laneTests, w.Tests)}, slices.Concat(everything[1:], w.abortGuards()), write)
		default:
			g.add(patch.Group{Name: "retreat", Tests: w.Tests}, w.abortGuards(), write)
		}
	}

	reportGuards := everything[:1]
	if w.Decides {
		reportGuards = everything
	}
	var reported []string
	if report := g.add(patch.Group{Name: "report"}, reportGuards, w.Report...); len(report) > 0 && (w.Binds || w.Decides || p.RecordDue) {
		// The report carries Owner's version, so what follows need not read that.
		reported, everything = report, everything[1:]
	}
	owner := []patch.Guard{w.Owner}[len(reported):]

	moved = append(moved, g.add(patch.Group{Name: "traffic", After: reported}, everything, trafficWrites...)...)
	after := slices.Concat(reported, moved)
	for _, scale := range p.Scales {
		if write, ok := w.Scales[scale.Hash]; ok && !scale.Retreat {
			if scaled := g.add(patch.Group{Name: "scale", After: after}, everything, write); d.podsInterdepend {
				after = slices.Concat(after, scaled)
			}
		}
	}
	for _, eviction := range w.Evictions {
		g.add(patch.Group{Name: "evict", After: after}, everything, eviction)
	}
	g.add(patch.Group{Name: "lanes", After: reported}, everything, laneUpkeep...)
	for _, writes := range w.Others {
		g.add(patch.Group{Name: "upkeep", After: reported}, owner, writes...)
	}
	return g.changes
}

// addRetreat gives each write a group of its own, and returns their names.
func (p *Plan) addRetreat(g *grouping, w *Writes, writes []patch.Write, everything []patch.Guard) (names []string) {
	d := &p.dependence
	guards := slices.DeleteFunc(slices.Clone(everything[1:]), func(guard patch.Guard) bool {
		return d.stableSuffices && !slices.Contains(d.stableLanes, guard.Object) && !slices.Contains(w.Stable, guard.Object)
	})
	for _, write := range writes {
		// What one router is about to lose is no reason to hold up another.
		own := slices.DeleteFunc(slices.Clone(guards), func(guard patch.Guard) bool {
			return d.routeWrites > 0 && slices.ContainsFunc(writes, func(other patch.Write) bool { return other.Target == guard.Object })
		})
		names = append(names, g.add(patch.Group{Name: "retreat", Tests: slices.Concat(d.laneTests, w.Tests)}, append(own, w.abortGuards()...), write)...)
	}
	return names
}

// abortGuards returns what says that there is an abort. One that Owner was read
// with needs no guard: if it has ended since, no plan has acted on that yet.
func (w *Writes) abortGuards() []patch.Guard {
	if w.AbortIsNew {
		return []patch.Guard{w.Owner}
	}
	return nil
}
