package kube

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/object"
)

// The API server's and etcd's limits.
const (
	maxOperations  = 10000
	maxObjectBytes = 3 << 19
)

// Replace is a verb beside those of package patch: the body, a whole object,
// overwrites the target.
const Replace patch.Verb = "replace"

// Write serves one request, and returns the errors that a real server would.
func (c *Cluster) Write(w patch.Write, manager string) error {
	key := object.KeyOf(w.Target)
	t := object.TypeOf(key.Kind)
	if t == nil || w.Subresource == "status" && !t.StatusApart {
		return NotFound(key)
	}
	if w.Verb == patch.Create && w.Subresource == "" {
		return c.create(key, w.Body, manager)
	}
	old := c.World.Get(key)
	if old == nil {
		return NotFound(key)
	}
	switch w.Verb {
	case patch.Create:
		var eviction policyv1.Eviction
		if err := json.Unmarshal(w.Body, &eviction); err != nil {
			return invalid(key, err)
		}
		return c.evict(old, eviction.DeleteOptions)
	case patch.Delete:
		var options metav1.DeleteOptions
		if err := json.Unmarshal(w.Body, &options); err != nil {
			return invalid(key, err)
		}
		return c.delete(old, &options)
	}
	data, err := Patch(exposed(old, w), w)
	if err != nil {
		return invalid(key, err)
	}
	return c.update(old, data, w.Subresource == "status", manager)
}

func (c *Cluster) decode(key object.Key, data []byte, old *object.Object) (*object.Object, error) {
	if len(data) > maxObjectBytes {
		return nil, invalid(key, fmt.Errorf("an object has at most %d bytes", maxObjectBytes))
	}
	o, err := c.OwnKind.Decode(key, data, old)
	if err != nil {
		return nil, invalid(key, err)
	}
	return o, nil
}

func (c *Cluster) create(key object.Key, data []byte, manager string) error {
	if c.World.Get(key) != nil {
		return apierrors.NewAlreadyExists(resourceOf(key), key.Name)
	}
	o, err := c.decode(key, data, nil)
	if err != nil {
		return err
	}
	if object.TypeOf(key.Kind).StatusApart {
		o.SetStatus(nil)
	}
	if err := admit(o, nil); err != nil {
		return err
	}
	if err := c.admitToQuotas(o); err != nil {
		return err
	}
	c.recordManagers(o, nil, manager)
	c.add(o)
	return nil
}

func (c *Cluster) update(old *object.Object, data []byte, toStatus bool, manager string) error {
	next, err := c.decode(old.Key, data, old)
	if err != nil {
		return err
	}
	if version := next.Meta.ResourceVersion; version != "" && version != old.Meta.ResourceVersion {
		return conflict(old.Key)
	}
	if toStatus {
		return c.updateStatus(old, next)
	}
	if next.Meta.UID != "" && next.Meta.UID != old.Meta.UID {
		return invalid(old.Key, errors.New("metadata.uid is immutable"))
	}
	changed := !bytes.Equal(next.Spec(), old.Spec())
	if object.TypeOf(old.Kind).StatusApart {
		next.SetStatus(old)
	} else {
		changed = changed || !sameStatus(next, old)
	}
	annotated := !maps.Equal(next.Meta.Annotations, old.Meta.Annotations)
	if !changed && !annotated && maps.Equal(next.Meta.Labels, old.Meta.Labels) &&
		slices.Equal(next.Meta.Finalizers, old.Meta.Finalizers) && reflect.DeepEqual(next.Meta.OwnerReferences, old.Meta.OwnerReferences) {
		return nil
	}
	if err := admit(next, old); err != nil {
		return err
	}
	if old.Terminating() && len(next.Meta.Finalizers) == 0 {
		c.remove(old.Key)
		return nil
	}
	next.Meta.UID, next.Meta.CreationTimestamp, next.Meta.Generation = old.Meta.UID, old.Meta.CreationTimestamp, old.Meta.Generation
	next.Meta.DeletionTimestamp, next.Meta.DeletionGracePeriodSeconds = old.Meta.DeletionTimestamp, old.Meta.DeletionGracePeriodSeconds
	next.Targets, next.Computed = old.Targets, old.Computed
	if changed && old.Kind != object.Service || annotated && old.Kind == object.Deployment {
		next.Meta.Generation++
	}
	c.recordManagers(next, old, manager)
	c.store(next)
	return nil
}

func (c *Cluster) updateStatus(old, from *object.Object) error {
	if sameStatus(from, old) {
		return nil
	}
	if err := admitStatus(from); err != nil {
		return invalid(old.Key, err)
	}
	next := old.Copy()
	next.SetStatus(from)
	c.store(next)
	return nil
}

// sameStatus ignores the order of members, which a patch may change. Comparing
// lengths first spares most writes the decoding.
func sameStatus(a, b *object.Object) bool {
	x, y := a.Status(), b.Status()
	if len(x) != len(y) || bytes.Equal(x, y) {
		return len(x) == len(y)
	}
	var first, second any
	return json.Unmarshal(x, &first) == nil && json.Unmarshal(y, &second) == nil && reflect.DeepEqual(first, second)
}
