package traffic

import (
	"slices"

	"github.com/trafficshift/trafficshift/patch"
)

// Two of the groups that [Plan.Order] returns.
const (
	// GroupRetreat begins the name of each group that carries out an abort.
	GroupRetreat = "retreat"
	// GroupTraffic has the other changes of weights or selectors.
	GroupTraffic = "traffic"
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
	// RetreatNeedsOwner says that the retreat is right only for Owner as it was read,
	// as when that does not have the abort yet.
	RetreatNeedsOwner bool
	// Backup stores [Plan.Record] in some other object. It is sent only while a retreat
	// waits for time, so that the wait ends even if Report cannot be written.
	Backup []patch.Write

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
	// Alternatives are [patch.Group.Alternatives] that show stable to have lost no
	// more than [Plan.Spare] pods.
	Alternatives []patch.Write
}

// Busy reports whether there is a write besides the report.
func (w *Writes) Busy() bool { return len(w.Scales)+len(w.Evictions)+len(w.Others) > 0 }

// Moves reports whether the plan moves traffic or pods.
func (p *Plan) Moves() bool {
	return len(p.Changes.Writes)+len(p.Scales)+len(p.Evictions) > 0
}

// Order returns the plan's changes and the caller's writes as groups, each with
// only the guards that justify it. The retreat comes first, and depends on no
// other write. Then comes the report, which holds the record that later waits
// rely on.
func (p *Plan) Order(w Writes) patch.Changes {
	if len(w.Report) == 0 && !p.Moves() && !w.Busy() {
		return patch.Changes{}
	}
	d := &p.dependence
	guards := slices.Concat([]patch.Guard{w.Owner}, p.Changes.Guards, w.Guards)
	var g grouping
	trafficWrites, laneUpkeep := p.Changes.Writes, []patch.Write(nil)
	if d.routeWrites > 0 || !d.movesTraffic {
		trafficWrites, laneUpkeep = trafficWrites[:d.routeWrites], trafficWrites[d.routeWrites:]
	}
	var moved []string
	if d.retreat {
		moved, trafficWrites = p.addRetreat(&g, &w, trafficWrites, guards), nil
	}
	for _, scale := range p.Scales {
		switch write, ok := w.Scales[scale.Hash]; {
		case !ok || !scale.Retreat:
		case d.pooled || scale.Hash != d.stable:
			g.add(patch.Group{Name: GroupRetreat, Tests: slices.Concat(d.laneTests, w.Tests), Alternatives: w.Alternatives}, slices.Concat(guards[1:], w.abortGuards()), write)
		default:
			g.add(patch.Group{Name: GroupRetreat, Tests: w.Tests}, w.abortGuards(), write)
		}
	}

	reportGuards := guards[:1]
	if w.Decides {
		reportGuards = guards
	}
	var reported []string
	if report := g.add(patch.Group{Name: "report"}, reportGuards, w.Report...); len(report) > 0 && (w.Binds || w.Decides || p.RecordDue) {
		// The report carries Owner's version, so what follows need not read that.
		reported, guards = report, guards[1:]
	}
	owner := []patch.Guard{w.Owner}[len(reported):]

	moved = append(moved, g.add(patch.Group{Name: GroupTraffic, After: reported}, guards, trafficWrites...)...)
	after := slices.Concat(reported, moved)
	for _, scale := range p.Scales {
		write, ok := w.Scales[scale.Hash]
		if !ok || scale.Retreat {
			continue
		}
		own := guards
		if d.stableGrows && scale.Hash == d.stable {
			own = slices.DeleteFunc(slices.Clone(guards), func(guard patch.Guard) bool { return slices.Contains(p.Changes.Guards, guard) })
		}
		if scaled := g.add(patch.Group{Name: "scale", After: after}, own, write); d.podsInterdepend {
			after = slices.Concat(after, scaled)
		}
	}
	for _, eviction := range w.Evictions {
		g.add(patch.Group{Name: "evict", After: after}, guards, eviction)
	}
	g.add(patch.Group{Name: "lanes", After: reported}, guards, laneUpkeep...)
	for _, writes := range w.Others {
		g.add(patch.Group{Name: "upkeep", After: reported}, owner, writes...)
	}
	if d.retreatWaits && p.RecordDue {
		g.add(patch.Group{Name: "backup", Tests: w.Tests}, w.abortGuards(), w.Backup...)
	}
	return g.changes
}

// addRetreat gives each write a group of its own, and returns their names.
func (p *Plan) addRetreat(g *grouping, w *Writes, writes []patch.Write, guards []patch.Guard) (names []string) {
	d := &p.dependence
	guards = slices.DeleteFunc(slices.Clone(guards[1:]), func(guard patch.Guard) bool {
		return d.stableSuffices && !slices.Contains(d.retreatGuards, guard.Object) && !slices.Contains(w.Stable, guard.Object)
	})
	// What one router is about to lose is no reason to hold up another.
	if d.routeWrites > 0 {
		guards = withoutTargets(guards, writes)
	}
	for _, write := range writes {
		group := patch.Group{Name: GroupRetreat, Tests: slices.Concat(d.laneTests, w.Tests), Alternatives: w.Alternatives}
		names = append(names, g.add(group, slices.Concat(guards, w.abortGuards()), write)...)
	}
	return names
}

func withoutTargets(guards []patch.Guard, writes []patch.Write) []patch.Guard {
	return slices.DeleteFunc(slices.Clone(guards), func(guard patch.Guard) bool {
		return slices.ContainsFunc(writes, func(write patch.Write) bool { return write.Target == guard.Object })
	})
}

// abortGuards returns what says that there is an abort. One that Owner was read
// with needs no guard: if it has ended since, no plan has acted on that yet.
func (w *Writes) abortGuards() []patch.Guard {
	if w.RetreatNeedsOwner {
		return []patch.Guard{w.Owner}
	}
	return nil
}
