package istio

import (
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// armAt returns the arm at an index among the lanes. For the stable and the
// canary lane, and for a leftover, it is one that copies nothing.
func (r *VirtualServices) armAt(k int) ArmDestination {
	if i := k - canary - 1; i >= 0 && i < len(r.config.Arms) {
		return r.config.Arms[i]
	}
	return ArmDestination{ID: r.routing.Lanes[k]}
}

// armEntry is an arm's destination, as a copy of the entry at index model.
type armEntry struct {
	ArmDestination
	model int
	tree  jsontree.Tree // what the copy should be, less its weight
}

func (r *VirtualServices) armEntry(arm ArmDestination, at site, route *mesh.Route) armEntry {
	e := armEntry{ArmDestination: arm, model: r.entryOf(at, route, stable), tree: jsontree.Tree{}}
	if arm.LikeRole == traffic.Canary {
		e.model = r.entryOf(at, route, canary)
	}
	model, destination := r.entryTree(at, e.model), jsontree.Tree{}
	maps.Copy(destination, jsontree.Object(model["destination"]))
	if !arm.Bare {
		e.tree = model
	}
	if arm.ID.Subset != "" {
		destination["subset"] = arm.ID.Subset
	} else {
		destination["host"] = mesh.Rename(route.Destinations[e.model].Host, arm.ID.Service)
		// A subset exists for the new host only if a rule was copied with it.
		if !slices.Contains(arm.Subsets, route.Destinations[e.model].Subset) {
			delete(destination, "subset")
		}
	}
	e.tree["destination"] = destination
	return e
}

// entryTree returns a copy of a route's entry, less its weight.
func (r *VirtualServices) entryTree(at site, entry int) jsontree.Tree {
	tree := jsontree.Tree{}
	if entries := jsontree.List(r.section(at).Tree(at.index)["route"]); entry < len(entries) {
		maps.Copy(tree, jsontree.Object(entries[entry]))
	}
	delete(tree, "weight")
	return tree
}

func (e armEntry) write(p *edit.Patch, list, to edit.Path, weight int64) {
	if e.Bare {
		p.Set(to, e.tree)
	} else {
		p.Copy(list.Index(e.model), to)
		p.Set(to.Key("destination"), e.tree["destination"])
	}
	p.Set(to.Key("weight"), weight)
}

func (r *VirtualServices) inStep(arm ArmDestination, at site, route *mesh.Route, entry int) bool {
	return arm.LikeRole == "" || edit.SameJSON(r.entryTree(at, entry), r.armEntry(arm, at, route).tree)
}

func (r *VirtualServices) armsOutOfStep() bool {
	for i, arm := range r.config.Arms {
		var route mesh.Route
		for j, at := range r.sites {
			if k := canary + 1 + i; r.routing.Routes[j].Kind == traffic.Steered && r.routing.Routes[j].Weights[k] != traffic.Unnamed {
				r.section(at).Read(at.index, &route)
				if !r.inStep(arm, at, &route, r.entryOf(at, &route, k)) {
					return true
				}
			}
		}
	}
	return false
}
