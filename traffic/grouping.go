package traffic

import (
	"slices"
	"strconv"

	"github.com/trafficshift/trafficshift/patch"
)

// grouping builds [patch.Changes] group by group.
type grouping struct {
	changes patch.Changes
	// listed has the objects that changes has a guard for, and count the groups
	// of each name.
	listed map[patch.Ref]bool
	count  map[string]int
}

// add adds a group, unless it has no writes, and returns its name if it does.
func (g *grouping) add(group patch.Group, guards []patch.Guard, writes ...patch.Write) []string {
	if len(writes) == 0 {
		return nil
	}
	if g.listed == nil {
		g.listed, g.count = map[patch.Ref]bool{}, map[string]int{}
	}
	if g.count[group.Name]++; g.count[group.Name] > 1 {
		group.Name += " " + strconv.Itoa(g.count[group.Name])
	}
	// The first write checks its own target, which saves a read.
	picked := map[patch.Ref]bool{writes[0].Target: true}
	for _, guard := range guards {
		if picked[guard.Object] {
			continue
		}
		group.Guards, picked[guard.Object] = append(group.Guards, guard.Object), true
		if !g.listed[guard.Object] {
			g.changes.Guards, g.listed[guard.Object] = append(g.changes.Guards, guard), true
		}
	}
	group.Tests = testsFor(group.Guards, group.Tests)
	for _, write := range writes {
		write.Group = group.Name
		g.changes.Writes = append(g.changes.Writes, write)
	}
	g.changes.Groups = append(g.changes.Groups, group)
	return []string{group.Name}
}

// testsFor returns those of some tests that are about the guards' objects.
func testsFor(guards []patch.Ref, tests []patch.Write) (kept []patch.Write) {
	for _, test := range tests {
		if slices.Contains(guards, test.Target) {
			kept = append(kept, test)
		}
	}
	return kept
}
