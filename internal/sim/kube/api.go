package kube

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/internal/sim/object"
	"github.com/trafficshift/trafficshift/patch"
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
		return c.delete(old, eviction.DeleteOptions)
	case patch.Delete:
		var options metav1.DeleteOptions
		if err := json.Unmarshal(w.Body, &options); err != nil {
			return invalid(key, err)
		}
		return c.delete(old, &options)
	}
	data, err := patched(old, w)
	if err != nil {
		return invalid(key, err)
	}
	return c.update(old, data, w.Subresource == "status", manager)
}

// patched applies a request's bytes to the stored object.
func patched(old *object.Object, w patch.Write) ([]byte, error) {
	document := exposed(old, w)
	switch w.Verb {
	case Replace:
		return w.Body, nil
	case patch.MergePatch:
		return jsonpatch.MergePatch(document, w.Body)
	case patch.JSONPatch:
		operations, err := jsonpatch.DecodePatch(w.Body)
		if err != nil {
			return nil, err
		}
		if len(operations) > maxOperations {
			return nil, fmt.Errorf("a patch has at most %d operations", maxOperations)
		}
		options := jsonpatch.NewApplyOptions()
		options.AccumulatedCopySizeLimit = 2 * maxObjectBytes
		return operations.ApplyWithOptions(document, options)
	}
	return nil, fmt.Errorf("unknown verb %q", w.Verb)
}

// exposed returns the object that a patch is applied to. Most writes are to a
// Rollout's status, and they go much faster without the parts that they neither
// can change nor mention.
func exposed(o *object.Object, w patch.Write) []byte {
	mentions := func(path string) int { return bytes.Count(w.Body, []byte(`"`+path)) }
	if o.Kind != object.Rollout || w.Subresource != "status" || mentions("/spec") > 0 || mentions("/metadata") > mentions("/metadata/resourceVersion") {
		return o.JSON()
	}
	document := `{"metadata":{"resourceVersion":"` + o.Meta.ResourceVersion + `"}`
	if o.Status() != nil {
		document += `,"status":` + string(o.Status())
	}
	return []byte(document + "}")
}

func decode(key object.Key, data []byte, old *object.Object) (*object.Object, error) {
	if len(data) > maxObjectBytes {
		return nil, invalid(key, fmt.Errorf("an object has at most %d bytes", maxObjectBytes))
	}
	o, err := object.Decode(key, data, old)
	if err != nil {
		return nil, invalid(key, err)
	}
	return o, nil
}

func (c *Cluster) create(key object.Key, data []byte, manager string) error {
	if c.World.Get(key) != nil {
		return apierrors.NewAlreadyExists(resourceOf(key), key.Name)
	}
	o, err := decode(key, data, nil)
	if err != nil {
		return err
	}
	if object.TypeOf(key.Kind).StatusApart {
		o.SetStatus(nil)
	}
	if err := admit(o, nil); err != nil {
		return invalid(key, err)
	}
	c.recordManagers(o, nil, manager)
	c.add(o)
	return nil
}

func (c *Cluster) update(old *object.Object, data []byte, toStatus bool, manager string) error {
	next, err := decode(old.Key, data, old)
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
		changed = changed || !bytes.Equal(next.Status(), old.Status())
	}
	annotated := !maps.Equal(next.Meta.Annotations, old.Meta.Annotations)
	if !changed && !annotated && maps.Equal(next.Meta.Labels, old.Meta.Labels) &&
		slices.Equal(next.Meta.Finalizers, old.Meta.Finalizers) && reflect.DeepEqual(next.Meta.OwnerReferences, old.Meta.OwnerReferences) {
		return nil
	}
	if err := admit(next, old); err != nil {
		return invalid(old.Key, err)
	}
	next.Meta.UID, next.Meta.CreationTimestamp, next.Meta.Generation = old.Meta.UID, old.Meta.CreationTimestamp, old.Meta.Generation
	next.Meta.DeletionTimestamp, next.Targets = nil, old.Targets
	if changed && old.Kind != object.Service || annotated && old.Kind == object.Deployment {
		next.Meta.Generation++
	}
	c.recordManagers(next, old, manager)
	c.store(next)
	return nil
}

func (c *Cluster) updateStatus(old, from *object.Object) error {
	if bytes.Equal(from.Status(), old.Status()) {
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

// delete removes an object at once. Its dependents go at the next Sync.
func (c *Cluster) delete(o *object.Object, options *metav1.DeleteOptions) error {
	if options != nil && options.Preconditions != nil {
		p := options.Preconditions
		if p.UID != nil && *p.UID != o.Meta.UID || p.ResourceVersion != nil && *p.ResourceVersion != o.Meta.ResourceVersion {
			return conflict(o.Key)
		}
	}
	c.remove(o.Key)
	return nil
}

// NotFound is the API server's answer for an object that does not exist.
func NotFound(key object.Key) error { return apierrors.NewNotFound(resourceOf(key), key.Name) }

func conflict(key object.Key) error {
	return apierrors.NewConflict(resourceOf(key), key.Name, errors.New("the object has been modified"))
}

func invalid(key object.Key, err error) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid,
		Message: fmt.Sprintf("%s %q is invalid: %v", key.Kind, key.Name, err),
	}}
}

func resourceOf(key object.Key) schema.GroupResource { return schema.GroupResource{Resource: key.Kind} }
