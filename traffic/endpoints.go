package traffic

import (
	"maps"
	"slices"
)

// endpoints says which ready pods are behind each lane.
type endpoints struct {
	selects []int   // by lane
	ready   []int32 // by revision
	total   int32   // the sum of ready
	// misses has the revisions that a lane's other labels leave out.
	misses map[pair]bool
	// parts has the ready pods of the lanes that select only part of a revision.
	parts map[int]int32
}

type pair struct{ lane, revision int }

func (e endpoints) pointing(lane, revision int) endpoints {
	e.selects, e.parts = slices.Clone(e.selects), maps.Clone(e.parts)
	e.selects[lane] = revision
	delete(e.parts, lane)
	return e
}

func (e endpoints) withReady(revision int, ready int32) endpoints {
	// Nothing says which part loses the pods.
	e.parts = maps.Clone(e.parts)
	for lane := range e.parts {
		if e.selects[lane] == revision {
			e.parts[lane] = max(0, e.parts[lane]-(e.ready[revision]-ready))
		}
	}
	e.total += ready - e.ready[revision]
	e.ready = slices.Clone(e.ready)
	e.ready[revision] = ready
	return e
}

// reaches reports whether a lane sends its requests to a revision, if that has pods.
func (e endpoints) reaches(lane, revision int) bool {
	return (e.selects[lane] == revision || e.selects[lane] == everything) && !e.misses[pair{lane, revision}]
}

// behind returns the ready pods that a lane reaches.
func (e endpoints) behind(lane int) (pods int32) {
	switch selected := e.selects[lane]; {
	case selected == everything && e.misses == nil:
		return e.total
	case selected == everything:
		for revision, ready := range e.ready {
			if e.reaches(lane, revision) {
				pods += ready
			}
		}
		return pods
	case selected == nothing || !e.reaches(lane, selected):
		return 0
	default:
		if part, ok := e.parts[lane]; ok {
			return min(part, e.ready[selected])
		}
		return e.ready[selected]
	}
}
