// Package adapter makes a [patch.Cluster] of controller-runtime's clients, for a
// controller that has a reconcile loop of its own. It links nothing else of package controller.
package adapter

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
)

// For returns the cluster behind a client, which may have a cache. live must have none,
// as guards are read through it: pass a manager's GetClient and GetAPIReader, or one
// client without a cache twice.
//
// A kind is read and written in a version that the client's scheme has a Go type for. If
// there is none, it is unstructured, which a manager's client does not cache by default.
// Writes have the field manager "rollouts-controller", which plans expect by default.
func For(c client.Client, live client.Reader) patch.Cluster {
	return cluster{client.WithFieldOwner(c, marks.DefaultFieldManager), live}
}

type cluster struct {
	client client.Client
	live   client.Reader
}

func (cluster) Now() time.Time { return time.Now() }

// kindOf returns the version of a kind to use. Any will do for planning.
func (c cluster) kindOf(ref patch.Ref) (schema.GroupVersionKind, error) {
	kind, scheme := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind), c.client.Scheme()
	if scheme.Recognizes(kind) {
		return kind, nil
	}
	if versions := scheme.VersionsForGroupKind(kind.GroupKind()); len(versions) > 0 {
		return versions[0].WithKind(kind.Kind), nil
	}
	mapping, err := c.client.RESTMapper().RESTMapping(kind.GroupKind())
	if meta.IsNoMatchError(err) {
		return kind, nil // A fake client has no mappings, and a real one will say so again.
	}
	if err != nil {
		return kind, err
	}
	return mapping.GroupVersionKind, nil
}

// empty returns an object or a list of a kind, with its Go type if there is one.
func empty[T runtime.Object](scheme *runtime.Scheme, kind schema.GroupVersionKind, untyped T) T {
	if typed, err := scheme.New(kind); err == nil {
		untyped = typed.(T)
	}
	untyped.GetObjectKind().SetGroupVersionKind(kind)
	return untyped
}

func (c cluster) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	objects, err := c.read(ctx, q)
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil, nil
	}
	return objects, err
}

func (c cluster) read(ctx context.Context, q patch.Query) (objects []metav1.Object, err error) {
	kind, err := c.kindOf(q.Ref)
	if err != nil {
		return nil, err
	}
	if q.Name != "" {
		object := empty[client.Object](c.client.Scheme(), kind, &unstructured.Unstructured{})
		if err := c.client.Get(ctx, client.ObjectKey{Namespace: q.Namespace, Name: q.Name}, object); err != nil {
			return nil, err
		}
		return []metav1.Object{object}, nil
	}
	list := empty[client.ObjectList](c.client.Scheme(), kind.GroupVersion().WithKind(kind.Kind+"List"), &unstructured.UnstructuredList{})
	if err := c.client.List(ctx, list, client.InNamespace(q.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(metav1.Object))
		return nil
	})
	return objects, err
}

// target returns an object that only names another.
func (c cluster) target(ref patch.Ref) (*unstructured.Unstructured, error) {
	kind, err := c.kindOf(ref)
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	object.SetNamespace(ref.Namespace)
	object.SetName(ref.Name)
	return object, err
}

func (c cluster) ResourceVersion(ctx context.Context, ref patch.Ref) (string, error) {
	object, err := c.target(ref)
	if err == nil {
		err = c.live.Get(ctx, client.ObjectKeyFromObject(object), object)
	}
	if meta.IsNoMatchError(err) {
		return "", nil
	}
	return object.GetResourceVersion(), err
}

func (c cluster) Write(ctx context.Context, w patch.Write) error {
	object, err := c.target(w.Target)
	if err != nil {
		return err
	}
	switch w.Verb {
	case patch.JSONPatch:
		return c.patch(ctx, object, w.Subresource, client.RawPatch(types.JSONPatchType, w.Body))
	case patch.MergePatch:
		return c.patch(ctx, object, w.Subresource, client.RawPatch(types.MergePatchType, w.Body))
	case patch.Create:
		return c.create(ctx, object, w)
	case patch.Delete:
		var options metav1.DeleteOptions
		if err := json.Unmarshal(w.Body, &options); err != nil {
			return err
		}
		return c.client.Delete(ctx, object, &client.DeleteOptions{Preconditions: options.Preconditions, PropagationPolicy: options.PropagationPolicy})
	}
	return fmt.Errorf("unknown verb %q", w.Verb)
}

func (c cluster) patch(ctx context.Context, object client.Object, subresource string, body client.Patch) error {
	if subresource != "" {
		return c.client.SubResource(subresource).Patch(ctx, object, body)
	}
	return c.client.Patch(ctx, object, body)
}

func (c cluster) create(ctx context.Context, target *unstructured.Unstructured, w patch.Write) error {
	if w.Subresource != "" {
		eviction := &policyv1.Eviction{}
		if err := json.Unmarshal(w.Body, eviction); err != nil {
			return err
		}
		return c.client.SubResource(w.Subresource).Create(ctx, &corev1.Pod{ObjectMeta: eviction.ObjectMeta}, eviction)
	}
	body := &unstructured.Unstructured{}
	if err := body.UnmarshalJSON(w.Body); err != nil {
		return err
	}
	body.SetGroupVersionKind(target.GroupVersionKind())
	return c.client.Create(ctx, body)
}
