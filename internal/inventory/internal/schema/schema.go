// Package schema knows the fields of the kinds that plans depend on, and prunes
// all others from a manifest as the API server does.
package schema

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxReported bounds the report on one object, and the search for the names that were meant.
const maxReported = 50

// node is the shape of a value. Below a nil node, anything goes.
type node struct {
	// fields is nil unless the value is an object with fixed names.
	fields members
	// open says that the object may have other fields too.
	open bool
	// items is the shape of a list's items, or of a map's values.
	items *node
	// advice, if set, returns what to do about an unknown name, or "".
	advice func(name string) string
}

type members map[string]*node

func (n *node) has(name string) bool {
	if n == nil {
		return false
	}
	_, ok := n.fields[name]
	return ok
}

// UnknownField is a field that its kind does not have.
type UnknownField struct {
	Path string
	// Fix has the nearest name, or the level at which the field belongs.
	Fix string
}

// Prune removes the fields that an object's kind lacks, and returns the first 50.
// Names are case-sensitive.
//
// A cluster may be newer than this program. So in what a server has stored, a
// field is unknown only if it looks like a slip for another.
func Prune(object *unstructured.Unstructured) []UnknownField {
	p := pruner{stored: object.GetResourceVersion() != "", isRollout: object.GetKind() == "Rollout"}
	p.prune(nil, object.Object, kinds()[object.GetKind()], nil)
	return p.unknown
}

type pruner struct {
	stored, isRollout bool
	unknown           []UnknownField
}

// mayBeNewer reports whether a field under path may be one that came after this program.
// Of a Rollout, only the pod template is passed on.
func (p *pruner) mayBeNewer(path *field.Path) bool {
	return p.stored && (!p.isRollout || strings.HasPrefix(path.String()+".", "spec.template."))
}

// prune compares value with its shape. The object around value has the shape outer.
func (p *pruner) prune(path *field.Path, value any, shape, outer *node) {
	if shape == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			p.prune(path.Index(i), item, shape.items, outer)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			switch {
			case shape.fields == nil, shape.open && !shape.has(name):
				p.prune(path.Child(name), value[name], shape.items, outer)
			case shape.has(name):
				p.prune(path.Child(name), value[name], shape.fields[name], shape)
			case len(p.unknown) == maxReported:
				delete(value, name)
			default:
				if fix := suggest(name, shape, outer); fix != "" || !p.mayBeNewer(path) {
					p.unknown = append(p.unknown, UnknownField{path.Child(name).String(), cmp.Or(fix, "remove it")})
					delete(value, name)
				}
			}
		}
	}
}
