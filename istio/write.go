package istio

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func (at site) path() edit.Path { return edit.Path("/spec/" + at.protocol).Index(at.index) }

func (r *VirtualServices) section(at site) mesh.Section {
	return mesh.Routes(r.services[at.service].Object, at.protocol)
}

// Write implements [traffic.Router].
func (r *VirtualServices) Write(split traffic.Split) (writes []patch.Write) {
	for i := range r.services {
		s := &r.services[i]
		var p edit.Patch
		added := marks.Addition{Routes: s.added.Routes, Stable: marks.Lane(r.config.Stable), Canary: marks.Lane(r.config.Canary), Host: r.host}
		drifted := mesh.HTTP
		var sources []source
		for j, at := range r.sites {
			route := &r.routing.Routes[j]
			if at.service != i || route.Kind != traffic.Steered {
				continue
			}
			weights := split.Weights[j]
			if weights == nil {
				weights = route.Weights
			} else if p.Empty() {
				drifted = at.protocol
			}
			if lanes := r.writeWeights(&p, at, weights); at.protocol == mesh.HTTP {
				sources = append(sources, source{at, sticky.Buckets(r.config.StickyBy, weights), route.Leaving, lanes})
			}
			if split.Retreat && split.Weights[j] != nil {
				r.testRoute(&p, at)
			}
			for k := canary + 1; k < len(weights); k++ {
				if arm := marks.Lane(r.routing.Lanes[k]); weights[k] != traffic.Unnamed && !slices.Contains(added.Arms, arm) {
					added.Arms = append(added.Arms, arm)
				}
			}
		}
		switch {
		case split.SetManaged:
			r.testRoutes(&p, i, s.managed)
			added.Routes = r.replaceRoutes(&p, s.managed, sources, split.Managed)
		case !p.Empty() || r.lacksBuckets(i):
			r.testRoutes(&p, i, s.buckets)
			others := slices.DeleteFunc(slices.Clone(added.Routes), func(name string) bool { return sticky.IsRouteName(name, r.config.Owner) })
			added.Routes = slices.Concat(others, r.replaceRoutes(&p, s.buckets, sources, nil))
		}
		if p.Empty() {
			continue
		}
		p.Annotations(s.annotations, r.marked(s.annotations, added))
		var events []patch.Event
		if split.Repair {
			events = marks.Drift(mesh.VirtualService, s.Object, string(drifted), r.config.FieldManager)
		}
		writes = append(writes, p.WriteFor(split.Retreat, mesh.VirtualService, s.Object, split.Reason, events...))
	}
	return writes
}

// marked returns annotations that record what was added, if anything was.
func (r *VirtualServices) marked(annotations map[string]string, added marks.Addition) map[string]string {
	id := r.config.InstanceID
	if added.Empty() {
		id = ""
	}
	return marks.WithInstance(marks.WithAddition(annotations, r.config.Owner, added), r.config.Owner, id)
}

func (r *VirtualServices) testRoutes(p *edit.Patch, service int, indexes []int) {
	for _, index := range indexes {
		r.testRoute(p, site{service, mesh.HTTP, index})
	}
}

// testRoute makes a patch depend on a route being where it was read, with the
// same destinations. A weight of 0 may or may not be spelt out, so it has no
// test; it cannot have changed unless another has.
func (r *VirtualServices) testRoute(p *edit.Patch, at site) {
	var route mesh.Route
	if r.section(at).Read(at.index, &route); route.Name != "" {
		p.Test(at.path().Key("name"), route.Name)
	}
	for i, d := range route.Destinations {
		entry := at.path().Key("route").Index(i)
		if d.Host != "" {
			p.Test(entry+"/destination/host", d.Host)
		}
		if d.Subset != "" {
			p.Test(entry+"/destination/subset", d.Subset)
		}
		if d.Weight != 0 {
			p.Test(entry+"/weight", d.Weight)
		}
	}
}

// writeWeights sets the weights of one route, adding and removing arms, and
// returns the lanes of the destinations that it then has.
func (r *VirtualServices) writeWeights(p *edit.Patch, at site, weights []int64) (lanes []int) {
	var route mesh.Route
	r.section(at).Read(at.index, &route)
	list, lanes := at.path().Key("route"), r.lanesOf(at, &route)
	var removed []int
	for k, weight := range weights {
		entry := r.entryOf(at, &route, k)
		arm := r.armAt(k)
		switch {
		case weight == traffic.Unnamed && entry >= 0:
			removed = append(removed, entry)
		case weight == traffic.Unnamed:
		case entry < 0 || !r.inStep(arm, at, &route, entry):
			// A new copy goes last, so that the other indexes stay as read.
			r.armEntry(arm, at, &route).write(p, list, list.Index(len(lanes)), weight)
			lanes = append(lanes, k)
			if entry >= 0 {
				removed = append(removed, entry)
			}
		case weight != route.Destinations[entry].Weight:
			p.Set(list.Index(entry).Key("weight"), weight)
		}
	}
	slices.Sort(removed)
	for _, entry := range slices.Backward(removed) {
		p.Remove(list.Index(entry))
		lanes = slices.Delete(lanes, entry, entry+1)
	}
	return lanes
}
