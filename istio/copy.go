package istio

import (
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// routeCopy is a steered route, narrowed to a managed one.
type routeCopy struct {
	traffic.ManagedRoute
	source mesh.Tree
	// rewrite is the source's or its root's. All the matches need the same uri in it.
	rewrite     mesh.Tree
	matches     []narrowed
	canaryEntry int
	// inheritsMirror says that a root has a mirror, which setting that field would replace.
	inheritsMirror bool
}

func (c routeCopy) canary() mesh.Tree {
	if entries := mesh.List(c.source["route"]); c.canaryEntry < len(entries) {
		return mesh.Object(entries[c.canaryEntry])
	}
	return nil
}

// tree returns what the route is once write has made it.
func (c routeCopy) tree() mesh.Tree {
	matches := make([]mesh.Tree, len(c.matches))
	for i, match := range c.matches {
		matches[i] = overlay(match.source, match.tests)
	}
	tree := overlay(c.source, mesh.Tree{"name": c.Name, "match": matches})
	if uri := c.matches[0].rewrite; uri != "" {
		tree["rewrite"] = overlay(c.rewrite, mesh.Tree{"uri": uri})
	}
	if c.Mirror {
		return overlay(tree, c.mirrorFields())
	}
	tree["route"] = []mesh.Tree{overlay(c.canary(), mesh.Tree{"weight": 100})}
	return tree
}

// write narrows the plain copy at path to. Parts are copied from the source,
// at from, by the server, so that fields unknown here come along.
func (c routeCopy) write(p *edit.Patch, to, from edit.Path, canaryEntry int) {
	p.Set(to.Key("name"), c.Name)
	p.Set(to.Key("match"), []mesh.Tree{})
	for i, match := range c.matches {
		path := to.Key("match").Index(i)
		if match.index < 0 {
			p.Set(path, overlay(nil, match.tests))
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
		return
	}
	p.Set(to.Key("route"), []mesh.Tree{})
	p.Copy(from.Key("route").Index(canaryEntry), to.Key("route").Index(0))
	p.Set(to.Key("route").Index(0).Key("weight"), 100)
}

// mirrorFields returns the fields that mirror to the canary. A mirror of the
// user's stays, which takes the list form.
func (c routeCopy) mirrorFields() mesh.Tree {
	destination := c.canary()["destination"]
	mirrors := slices.Clone(mesh.List(c.source["mirrors"]))
	if mirror := c.source["mirror"]; mirror != nil {
		own := mesh.Tree{"destination": mirror}
		if percentage := c.source["mirrorPercentage"]; percentage != nil {
			own["percentage"] = percentage
		} else if old := c.source["mirrorPercent"]; old != nil {
			own["percentage"] = percentageOf(mesh.Number(old))
		}
		mirrors = append(mirrors, own)
	}
	if len(mirrors) == 0 && !c.inheritsMirror {
		return mesh.Tree{"mirror": destination, "mirrorPercentage": percentageOf(int64(c.Percent)), "mirrorPercent": nil}
	}
	mirrors = append(mirrors, mesh.Tree{"destination": destination, "percentage": percentageOf(int64(c.Percent))})
	return mesh.Tree{"mirrors": mirrors, "mirror": nil, "mirrorPercentage": nil, "mirrorPercent": nil}
}

// percentageOf spells 0 as a message does, so that both forms compare equal.
func percentageOf(value int64) mesh.Tree {
	if value == 0 {
		return mesh.Tree{}
	}
	return mesh.Tree{"value": value}
}

// overlay returns a copy of tree with some fields set or, if nil, removed.
func overlay(tree, fields mesh.Tree) mesh.Tree {
	result := mesh.Tree{}
	maps.Copy(result, tree)
	maps.Copy(result, fields)
	maps.DeleteFunc(result, func(key string, value any) bool {
		_, given := fields[key]
		return given && value == nil
	})
	return result
}

func writeOverlay(p *edit.Patch, path edit.Path, tree, fields mesh.Tree) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if fields[key] != nil {
			p.Set(path.Key(key), fields[key])
		} else if tree[key] != nil {
			p.Remove(path.Key(key))
		}
	}
}
