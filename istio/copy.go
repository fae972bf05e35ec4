package istio

import (
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/traffic"
)

// routeCopy is a steered route, narrowed to a managed one.
type routeCopy struct {
	traffic.ManagedRoute
	source jsontree.Tree
	// rewrite is the source's or its root's. All the matches need the same uri in it.
	rewrite jsontree.Tree
	matches []narrowed
	// lanes has the lane of each of the source's destinations, or -1.
	lanes []int
	// bucket, if set, has the users that the matches pick.
	bucket *sticky.Bucket
	// inheritsMirror says that a root has a mirror, which setting that field would replace.
	inheritsMirror bool
}

func (c routeCopy) canary() jsontree.Tree {
	return c.entry(slices.Index(c.lanes, canary))
}

func (c routeCopy) entry(i int) jsontree.Tree {
	if entries := jsontree.List(c.source["route"]); i < len(entries) {
		return jsontree.Object(entries[i])
	}
	return nil
}

// destination is one of the source's that a copy keeps.
type destination struct {
	entry int
	// weight is 0 to leave it as it is.
	weight int64
}

// destinations returns those that the copy keeps of a source with some lanes, or nil for all.
func (c routeCopy) destinations(lanes []int) (kept []destination) {
	switch {
	case c.bucket != nil:
		for entry, lane := range lanes {
			if lane == c.bucket.Lane {
				kept = append(kept, destination{entry, c.bucket.Weight})
			} else if lane < 0 {
				kept = append(kept, destination{entry: entry})
			}
		}
	case !c.Mirror:
		kept = []destination{{slices.Index(lanes, canary), 100}}
	}
	return kept
}

// tree returns what the route is once write has made it.
func (c routeCopy) tree() jsontree.Tree {
	matches := make([]jsontree.Tree, len(c.matches))
	for i, match := range c.matches {
		matches[i] = jsontree.With(match.source, match.tests)
	}
	tree := jsontree.With(c.source, jsontree.Tree{"name": c.Name, "match": matches})
	if uri := c.matches[0].rewrite; uri != "" {
		tree["rewrite"] = jsontree.With(c.rewrite, jsontree.Tree{"uri": uri})
	}
	if c.Mirror {
		tree = jsontree.With(tree, c.mirrorFields())
	}
	var entries []jsontree.Tree
	for _, d := range c.destinations(c.lanes) {
		entry := c.entry(d.entry)
		if d.weight > 0 {
			entry = jsontree.With(entry, jsontree.Tree{"weight": d.weight})
		}
		entries = append(entries, entry)
	}
	if entries != nil {
		tree["route"] = entries
	}
	return tree
}

// write narrows the plain copy at path to. Parts are copied from the source,
// at from, by the server, so that fields unknown here come along. lanes are the
// source's by then.
func (c routeCopy) write(p *edit.Patch, to, from edit.Path, lanes []int) {
	p.Set(to.Key("name"), c.Name)
	p.Set(to.Key("match"), []jsontree.Tree{})
	for i, match := range c.matches {
		path := to.Key("match").Index(i)
		if match.index < 0 {
			p.Set(path, jsontree.With(nil, match.tests))
			continue
		}
		p.Copy(from.Key("match").Index(match.index), path)
		writeOverlay(p, path, match.source, match.tests)
	}
	if uri := c.matches[0].rewrite; uri != "" {
		if c.source["rewrite"] == nil {
			p.Set(to.Key("rewrite"), c.rewrite)
		}
		p.Set(to.Key("rewrite").Key("uri"), uri)
	}
	if c.Mirror {
		writeOverlay(p, to, c.source, c.mirrorFields())
	}
	for i, d := range c.destinations(lanes) {
		if i == 0 {
			p.Set(to.Key("route"), []jsontree.Tree{})
		}
		p.Copy(from.Key("route").Index(d.entry), to.Key("route").Index(i))
		if d.weight > 0 {
			p.Set(to.Key("route").Index(i).Key("weight"), d.weight)
		}
	}
}

// mirrorFields returns the fields that mirror to the canary. A mirror of the
// user's stays, which takes the list form.
func (c routeCopy) mirrorFields() jsontree.Tree {
	destination := c.canary()["destination"]
	mirrors := slices.Clone(jsontree.List(c.source["mirrors"]))
	if mirror := c.source["mirror"]; mirror != nil {
		own := jsontree.Tree{"destination": mirror}
		if percentage := c.source["mirrorPercentage"]; percentage != nil {
			own["percentage"] = percentage
		} else if old := c.source["mirrorPercent"]; old != nil {
			own["percentage"] = percentageOf(jsontree.Number(old))
		}
		mirrors = append(mirrors, own)
	}
	if len(mirrors) == 0 && !c.inheritsMirror {
		return jsontree.Tree{"mirror": destination, "mirrorPercentage": percentageOf(int64(c.Percent)), "mirrorPercent": nil}
	}
	mirrors = append(mirrors, jsontree.Tree{"destination": destination, "percentage": percentageOf(int64(c.Percent))})
	return jsontree.Tree{"mirrors": mirrors, "mirror": nil, "mirrorPercentage": nil, "mirrorPercent": nil}
}

// percentageOf spells 0 as a message does, so that both forms compare equal.
func percentageOf(value int64) jsontree.Tree {
	if value == 0 {
		return jsontree.Tree{}
	}
	return jsontree.Tree{"value": value}
}

func writeOverlay(p *edit.Patch, path edit.Path, tree, fields jsontree.Tree) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if fields[key] != nil {
			p.Set(path.Key(key), fields[key])
		} else if tree[key] != nil {
			p.Remove(path.Key(key))
		}
	}
}
