// Package inventory makes files stand in for a cluster's cache.
package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/inventory/internal/schema"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/internal/routing/gatewayapi"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// placeholder stands for a resourceVersion that a file leaves out.
const placeholder = "unknown"

// Inventory is the objects of the kinds that a plan can depend on.
type Inventory struct {
	// Rollouts are in the order of the input. There is at least one.
	Rollouts []*v1alpha1.Rollout
	// Documents are those that were not ignored, each once and with its namespace.
	Documents []manifest.Document
	// Whole says that the documents are all of a cluster, as a scenario's are.
	Whole bool
	// Unread are ignored objects that act on others, as policies and autoscalers do, with their namespace.
	Unread []manifest.Document

	items map[key]Item
	lists map[listKey][]metav1.Object
	// rulesByHost has the DestinationRules by the first label of their host.
	rulesByHost map[key][]metav1.Object
}

// Item is an object and its source.
type Item struct {
	Document manifest.Document
	// Object has a namespace, a UID and a resourceVersion, even if its
	// document does not.
	Object metav1.Object
	// Unknown are the fields that were pruned from both.
	Unknown []schema.UnknownField
}

// Ref names the object.
func (item Item) Ref() patch.Ref {
	o := item.Document.Object
	return patch.Ref{APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

// Problems returns the unknown fields as problems.
func (item Item) Problems() (problems []traffic.Problem) {
	for _, field := range item.Unknown {
		ref := item.Ref()
		problems = append(problems, traffic.Problem{Object: ref, Field: field.Path, Detail: ref.Kind + " has no such field, so it would have no effect", Fix: field.Fix})
	}
	return problems
}

type key struct{ kind, namespace, name string }

// listKey is a query for a list. An empty field narrows nothing.
type listKey struct {
	kind, namespace string
	controller      types.UID
}

// ownerless stands for the controller of objects that have none.
const ownerless types.UID = "/"

// New decodes the documents and ignores those of other kinds. An object without
// a namespace is put in that of the first Rollout that has one, or in "default".
func New(documents []manifest.Document) (*Inventory, error) {
	inv := &Inventory{items: map[key]Item{}, lists: map[listKey][]metav1.Object{}, rulesByHost: map[key][]metav1.Object{}}
	home := homeNamespace(documents)
	for _, d := range documents {
		if Ignores(d) {
			inv.addIfItActs(d, home)
			continue
		}
		if err := inv.add(d, home); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", d, title(d), err)
		}
	}
	if len(inv.Rollouts) == 0 {
		return nil, noRollout(documents)
	}
	for item := range inv.Items {
		inv.linkOwners(item.Object)
		inv.index(item)
	}
	return inv, nil
}

func (inv *Inventory) addIfItActs(d manifest.Document, home string) {
	if jsontree.Object(d.Object.Object["spec"])["scaleTargetRef"] != nil || len(gatewayapi.Targets(d.Object)) > 0 {
		d.Object = d.Object.DeepCopy()
		d.Object.SetNamespace(cmp.Or(d.Object.GetNamespace(), home))
		inv.Unread = append(inv.Unread, d)
	}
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

func (inv *Inventory) add(d manifest.Document, home string) error {
	d.Object = d.Object.DeepCopy()
	unknown := schema.Prune(d.Object)
	object, err := decode(d.Object)
	if err != nil {
		return err
	}
	item, kind := Item{d, object, unknown}, d.Object.GetKind()
	object.SetNamespace(cmp.Or(object.GetNamespace(), home))
	if kind == "ClusterAnalysisTemplate" || kind == "GatewayClass" {
		object.SetNamespace("")
	}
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

func (inv *Inventory) index(item Item) {
	ref, controller := item.Ref(), ownerless
	if owner := metav1.GetControllerOfNoCopy(item.Object); owner != nil {
		controller = owner.UID
	}
	for _, k := range slices.Compact([]listKey{{ref.Kind, "", ""}, {ref.Kind, ref.Namespace, ""}, {ref.Kind, ref.Namespace, controller}}) {
		inv.lists[k] = append(inv.lists[k], item.Object)
	}
	if ref.Kind == mesh.DestinationRule.Name() {
		k := hostKey(ref.Namespace, item.Object)
		inv.rulesByHost[k] = append(inv.rulesByHost[k], item.Object)
	}
}

func hostKey(namespace string, rule metav1.Object) key {
	return key{namespace: namespace, name: mesh.Service(mesh.RuleOf(rule).Host())}
}

// Items yields every object, in the order of the input.
func (inv *Inventory) Items(yield func(Item) bool) {
	for _, d := range inv.Documents {
		if !yield(inv.items[key{d.Object.GetKind(), d.Object.GetNamespace(), d.Object.GetName()}]) {
			return
		}
	}
}

// Find returns an object, whichever version of its API ref names.
func (inv *Inventory) Find(ref patch.Ref) (Item, bool) {
	item, ok := inv.items[key{ref.Kind, ref.Namespace, ref.Name}]
	return item, ok
}

// List answers a query without a name. The result must not be modified.
func (inv *Inventory) List(q patch.Query) []metav1.Object {
	return inv.lists[listKey{q.Kind, q.Namespace, q.Controller}]
}

// RefOf names a Rollout.
func RefOf(ro *v1alpha1.Rollout) patch.Ref {
	return patch.Ref{APIVersion: v1alpha1.APIVersion, Kind: "Rollout", Namespace: ro.Namespace, Name: ro.Name}
}
