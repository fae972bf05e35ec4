// Package inventory makes files stand in for a cluster's cache.
package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/cli/manifest"
	"github.com/trafficshift/trafficshift/patch"
)

// placeholder stands for a resourceVersion that a file leaves out.
const placeholder = "unknown"

// Inventory is the objects of the kinds that a plan can depend on.
type Inventory struct {
	// Rollouts are in the order of the input. There is at least one.
	Rollouts []*v1alpha1.Rollout
	// Documents are those that were not ignored, each once and with its namespace.
	Documents []manifest.Document

	items map[key]Item
	// lists has keys without a name.
	lists map[key][]metav1.Object
}

// Item is an object and its source.
type Item struct {
	Document manifest.Document
	// Object has a namespace, a UID and a resourceVersion, even if its
	// document does not.
	Object metav1.Object
}

type key struct{ kind, namespace, name string }

// New decodes the documents and ignores those of other kinds. An object without
// a namespace is put in that of the first Rollout that has one, or in "default".
func New(documents []manifest.Document) (*Inventory, error) {
	inv := &Inventory{items: map[key]Item{}, lists: map[key][]metav1.Object{}}
	home := homeNamespace(documents)
	for _, d := range documents {
		object, err := decode(d.Object)
		if err == nil && object != nil {
			err = inv.add(Item{d, object}, home)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", d, title(d), err)
		}
	}
	if len(inv.Rollouts) == 0 {
		return nil, noRollout(documents)
	}
	for _, item := range inv.items {
		inv.linkOwners(item.Object)
	}
	return inv, nil
}

func title(d manifest.Document) string {
	if d.Object.GetName() == "" {
		return d.Object.GetKind()
	}
	return d.Object.GetKind() + " " + d.Object.GetName()
}

func noRollout(documents []manifest.Document) error {
	if len(documents) == 0 {
		return errors.New("the input has no objects; pass a Rollout and the objects that it names")
	}
	var kinds []string
	for _, d := range documents {
		kinds = append(kinds, d.Object.GetKind())
	}
	slices.Sort(kinds)
	return fmt.Errorf("%s: found the kinds %q but no Rollout of %s; pass one, and the objects that it names",
		documents[0].File, slices.Compact(kinds), v1alpha1.APIVersion)
}

func homeNamespace(documents []manifest.Document) string {
	for _, d := range documents {
		if d.Object.GetKind() == "Rollout" && d.Object.GetNamespace() != "" {
			return d.Object.GetNamespace()
		}
	}
	return metav1.NamespaceDefault
}

func (inv *Inventory) add(item Item, home string) error {
	object, kind := item.Object, item.Document.Object.GetKind()
	object.SetNamespace(cmp.Or(object.GetNamespace(), home))
	if kind == "ClusterAnalysisTemplate" {
		object.SetNamespace("")
	}
	item.Document.Object = item.Document.Object.DeepCopy()
	item.Document.Object.SetNamespace(object.GetNamespace())
	k := key{kind, object.GetNamespace(), object.GetName()}
	if first, ok := inv.items[k]; ok {
		if reflect.DeepEqual(first.Document.Object, item.Document.Object) {
			return nil
		}
		return fmt.Errorf("metadata.name: %s defines it too, differently; pass only one of the two", first.Document)
	}
	object.SetUID(cmp.Or(object.GetUID(), types.UID(k.kind+"/"+k.namespace+"/"+k.name)))
	object.SetResourceVersion(cmp.Or(object.GetResourceVersion(), placeholder))
	inv.items[k] = item
	inv.Documents = append(inv.Documents, item.Document)
	k.name = ""
	inv.lists[k] = append(inv.lists[k], object)
	if ro, ok := object.(*v1alpha1.Rollout); ok {
		inv.Rollouts = append(inv.Rollouts, ro)
	}
	return nil
}

// linkOwners finds owners by name where a dump was cleaned of its UIDs.
func (inv *Inventory) linkOwners(object metav1.Object) {
	references := object.GetOwnerReferences()
	for i, reference := range references {
		owner, ok := inv.items[key{reference.Kind, object.GetNamespace(), reference.Name}]
		if ok && (reference.UID == "" || owner.Document.Object.GetUID() == "") {
			references[i].UID = owner.Object.GetUID()
			object.SetOwnerReferences(references)
		}
	}
}

// Find returns an object, whichever version of its API ref names.
func (inv *Inventory) Find(ref patch.Ref) (Item, bool) {
	item, ok := inv.items[key{ref.Kind, ref.Namespace, ref.Name}]
	return item, ok
}

// Read implements patch.Reader.
func (inv *Inventory) Read(_ context.Context, q patch.Query) ([]metav1.Object, error) {
	if q.Name == "" && q.Namespace == metav1.NamespaceAll {
		var all []metav1.Object
		for k, list := range inv.lists {
			if k.kind == q.Kind {
				all = append(all, list...)
			}
		}
		return all, nil
	}
	if q.Name == "" {
		return slices.DeleteFunc(slices.Clone(inv.lists[key{q.Kind, q.Namespace, ""}]), func(object metav1.Object) bool {
			owner := metav1.GetControllerOfNoCopy(object)
			return q.Controller != "" && (owner == nil || owner.UID != q.Controller)
		}), nil
	}
	if item, ok := inv.Find(q.Ref); ok {
		return []metav1.Object{item.Object}, nil
	}
	return nil, nil
}

// RefOf names a Rollout.
func RefOf(ro *v1alpha1.Rollout) patch.Ref {
	return patch.Ref{APIVersion: v1alpha1.APIVersion, Kind: "Rollout", Namespace: ro.Namespace, Name: ro.Name}
}
