package record

import (
	"iter"
	"slices"
	"strings"
)

// Names is a list of hashes, names or versions, separated by spaces. None is there twice.
type Names string

// All yields the names in order.
func (n Names) All() iter.Seq[string] { return strings.FieldsSeq(string(n)) }

// Has reports whether a name is in the list.
func (n Names) Has(name string) bool {
	for other := range n.All() {
		if other == name {
			return true
		}
	}
	return false
}

// With returns the list with some names at its end, unless it has them.
func (n Names) With(names ...string) Names {
	for _, name := range names {
		if !n.Has(name) {
			n = Names(strings.TrimSpace(string(n) + " " + name))
		}
	}
	return n
}

// Without returns the list less a name.
func (n Names) Without(name string) Names {
	return Names(strings.Join(slices.DeleteFunc(strings.Fields(string(n)), func(other string) bool { return other == name }), " "))
}
