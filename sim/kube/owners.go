package kube

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/sim/object"
)

func controlledBy(owner *object.Object) []metav1.OwnerReference {
	return []metav1.OwnerReference{{
		APIVersion: object.TypeOf(owner.Kind).APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.Meta.UID,
		Controller: new(true), BlockOwnerDeletion: new(true),
	}}
}

// adopt gives an owner the objects of a kind that match its selector and have no controller.
func (c *Cluster) adopt(owner *object.Object, kind string, selector *metav1.LabelSelector) {
	if owner.Terminating() {
		return
	}
	for _, o := range c.World.In(kind, owner.Namespace) {
		if o.Owner() == nil && !o.Terminating() && matches(selector, o.Meta.Labels) {
			o = o.Copy()
			o.Meta.OwnerReferences = slices.Concat(o.Meta.OwnerReferences, controlledBy(owner))
			c.store(o)
		}
	}
}

// collectGarbage deletes the objects whose owners are all gone, and does what the
// finalizers orphan and foregroundDeletion ask.
func (c *Cluster) collectGarbage() {
	for _, o := range c.World {
		if !o.Terminating() && c.abandoned(o) {
			c.terminate(o, o.Meta.Finalizers)
		}
	}
	for _, o := range c.World {
		switch {
		case o.Awaits(metav1.FinalizerOrphanDependents):
			c.orphanDependents(o)
			c.dropFinalizer(o.Key, metav1.FinalizerOrphanDependents)
		case o.Awaits(metav1.FinalizerDeleteDependents) && !c.hasBlockingDependent(o):
			c.dropFinalizer(o.Key, metav1.FinalizerDeleteDependents)
		}
	}
}

// abandoned reports whether every owner of o is gone, or waits for o to go. An
// owner of a kind that the cluster does not hold is taken to exist.
func (c *Cluster) abandoned(o *object.Object) bool {
	return len(o.Meta.OwnerReferences) > 0 && !slices.ContainsFunc(o.Meta.OwnerReferences, func(ref metav1.OwnerReference) bool {
		owner := c.World.Get(o.Sibling(ref.Kind, ref.Name))
		return owner != nil && owner.Meta.UID == ref.UID && !owner.Awaits(metav1.FinalizerDeleteDependents) || object.TypeOf(ref.Kind) == nil
	})
}

func (c *Cluster) orphanDependents(owner *object.Object) {
	toOwner := func(ref metav1.OwnerReference) bool { return ref.UID == owner.Meta.UID }
	for _, o := range c.World {
		if slices.ContainsFunc(o.Meta.OwnerReferences, toOwner) {
			o = o.Copy()
			o.Meta.OwnerReferences = append([]metav1.OwnerReference(nil), slices.DeleteFunc(slices.Clone(o.Meta.OwnerReferences), toOwner)...)
			c.store(o)
		}
	}
}

func (c *Cluster) hasBlockingDependent(owner *object.Object) bool {
	return slices.ContainsFunc(c.World, func(o *object.Object) bool {
		return o.Terminating() && slices.ContainsFunc(o.Meta.OwnerReferences, func(ref metav1.OwnerReference) bool {
			return ref.UID == owner.Meta.UID && ptr.Deref(ref.BlockOwnerDeletion, false)
		})
	})
}

// dropFinalizer reads the object anew, since it may itself have just been orphaned.
func (c *Cluster) dropFinalizer(key object.Key, finalizer string) {
	o := c.World.Get(key)
	c.terminate(o, without(o.Meta.Finalizers, finalizer))
}
