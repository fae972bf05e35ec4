package object

import (
	"iter"
	"slices"
	"sort"
)

// World is every object at one moment, ordered by kind, namespace and name.
// It is never changed in place.
type World []*Object

func (w World) search(key Key) (int, bool) {
	return slices.BinarySearchFunc(w, key, func(o *Object, key Key) int { return o.compare(key) })
}

// Get returns nil if there is no such object.
func (w World) Get(key Key) *Object {
	if i, found := w.search(key); found {
		return w[i]
	}
	return nil
}

// All returns the objects of a kind.
func (w World) All(kind string) World {
	from := sort.Search(len(w), func(i int) bool { return w[i].Kind >= kind })
	n := sort.Search(len(w)-from, func(i int) bool { return w[from+i].Kind != kind })
	return w[from : from+n : from+n]
}

// In returns the objects of a kind in one namespace.
func (w World) In(kind, namespace string) World {
	from, _ := w.search(Key{Kind: kind, Namespace: namespace})
	n := sort.Search(len(w)-from, func(i int) bool { return w[from+i].Kind != kind || w[from+i].Namespace != namespace })
	return w[from : from+n : from+n]
}

// Owned returns the objects of a kind that owner controls.
func (w World) Owned(kind string, owner *Object) World {
	var owned World
	for _, o := range w.In(kind, owner.Namespace) {
		if o.OwnedBy(owner) {
			owned = append(owned, o)
		}
	}
	return owned
}

// OwnerOf returns the object that controls o, or nil.
func (w World) OwnerOf(o *Object) *Object {
	if ref := o.Owner(); ref != nil {
		if owner := w.Get(o.Sibling(ref.Kind, ref.Name)); o.OwnedBy(owner) {
			return owner
		}
	}
	return nil
}

// With returns the world in which o is added, or takes its namesake's place.
func (w World) With(o *Object) World {
	i, found := w.search(o.Key)
	if found {
		return slices.Concat(w[:i], World{o}, w[i+1:])
	}
	return slices.Concat(w[:i], World{o}, w[i:])
}

// Without returns the world in which an object is gone.
func (w World) Without(key Key) World {
	if i, found := w.search(key); found {
		return slices.Concat(w[:i], w[i+1:])
	}
	return w
}

// ChangedSince yields the key of each object that was added, changed or removed.
func (w World) ChangedSince(old World) iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for w, old := w, old; len(w)+len(old) > 0; {
			var key Key
			switch {
			case len(w) > 0 && len(old) > 0 && w[0] == old[0]:
				w, old = w[1:], old[1:]
				continue
			case len(old) == 0 || len(w) > 0 && w[0].compare(old[0].Key) < 0:
				key, w = w[0].Key, w[1:]
			case len(w) == 0 || w[0].Key != old[0].Key:
				key, old = old[0].Key, old[1:]
			default:
				key, w, old = w[0].Key, w[1:], old[1:]
			}
			if !yield(key) {
				return
			}
		}
	}
}

// Selects reports whether labels has every pair of selector.
func Selects(selector, labels map[string]string) bool {
	if len(selector) == 0 {
		return true // sooner than ranging over nothing
	}
	for name, want := range selector {
		if got, ok := labels[name]; !ok || got != want {
			return false
		}
	}
	return true
}
