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
	// Decides says that Report does more than report: it promotes, aborts or
	// takes up a run, which a stale cache must not cause.
	Decides bool
	// Revisions carry out [Plan.Scales], and create revisions.
	Revisions []patch.Write
	// Runs start and stop analyses and experiments.
	Runs []patch.Write
	// Evictions carry out [Plan.Evictions].
	Evictions []patch.Write
	// Upkeep moves neither traffic nor pods.
	Upkeep []patch.Write
	// Guards are the revisions and results that the plan was made from.
	Guards []patch.Guard
}

// Busy reports whether there is a write besides the report.
func (w *Writes) Busy() bool { return len(w.Revisions)+len(w.Runs)+len(w.Evictions)+len(w.Upkeep) > 0 }

// Moves reports whether the plan moves traffic or pods.
func (p *Plan) Moves() bool {
	return len(p.Changes.Writes)+len(p.Scales)+len(p.Evictions) > 0
}

// Order returns the plan's changes and the caller's writes in an order that is
// safe to stop anywhere in, with the guards that justify them. The report goes
// first: it says what was observed, and holds the record that later waits rely on.
func (p *Plan) Order(w Writes) patch.Changes {
	changes := patch.Changes{Writes: slices.Concat(w.Report, p.Changes.Writes, w.Revisions, w.Runs, w.Evictions, w.Upkeep)}
	if len(changes.Writes) == 0 {
		return patch.Changes{}
	}
	guards := []patch.Guard{w.Owner}
	if p.Moves() || w.Decides {
		guards = slices.Concat(guards, p.Changes.Guards, w.Guards)
	}
	// The first write checks its own target, which saves a read. So does the
	// second, after a report that is harmless by itself.
	confirmed := map[patch.Ref]bool{changes.Writes[0].Target: true}
	if len(w.Report) > 0 && !w.Decides && len(changes.Writes) > 1 {
		confirmed[changes.Writes[1].Target] = true
	}
	for _, guard := range guards {
		if !confirmed[guard.Object] {
			changes.Guards, confirmed[guard.Object] = append(changes.Guards, guard), true
		}
	}
	return changes
}
