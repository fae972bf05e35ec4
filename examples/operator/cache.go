package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/patch"
)

const (
	controllerIndex = "controller"
	// rediscover is how often a kind without a CRD is looked for again.
	rediscover = 10 * time.Second
)

// objectCache is a patch.Reader that hands out the informers' own objects. A
// kind is watched from the first time that it is asked for, so Pods are cached
// only where a Rollout needs them.
type objectCache struct {
	mgr   manager.Manager
	wakes *waker

	mu sync.Mutex
	// informers holds nil for a kind that the cluster does not have.
	informers map[schema.GroupVersionKind]toolscache.SharedIndexInformer
}

func newObjectCache(mgr manager.Manager, wakes *waker) *objectCache {
	return &objectCache{mgr: mgr, wakes: wakes, informers: map[schema.GroupVersionKind]toolscache.SharedIndexInformer{}}
}

// start watches kinds, and keeps looking for those that are not installed.
func (c *objectCache) start(ctx context.Context, kinds []schema.GroupVersionKind) error {
	for _, kind := range kinds {
		if _, err := c.informer(ctx, kind); err != nil {
			return err
		}
	}
	go wait.UntilWithContext(ctx, c.watchNewKinds, rediscover)
	return nil
}

// Read implements patch.Reader.
func (c *objectCache) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	informer, err := c.informer(ctx, schema.FromAPIVersionAndKind(q.APIVersion, q.Kind))
	if informer == nil {
		return nil, err
	}
	select {
	case <-informer.HasSyncedChecker().Done():
	case <-ctx.Done():
		return nil, fmt.Errorf("list the kind %s (may the operator list and watch it?): %w", q.Kind, ctx.Err())
	}
	items, err := lookUp(informer.GetIndexer(), q)
	objects := make([]metav1.Object, len(items))
	for i, item := range items {
		objects[i] = item.(metav1.Object)
	}
	return objects, err
}

func lookUp(indexer toolscache.Indexer, q patch.Query) ([]any, error) {
	switch {
	case q.Name != "":
		item, exists, err := indexer.GetByKey(toolscache.NewObjectName(q.Namespace, q.Name).String())
		if !exists {
			return nil, err
		}
		return []any{item}, nil
	case q.Controller != "":
		return indexer.ByIndex(controllerIndex, q.Namespace+"/"+string(q.Controller))
	default:
		return indexer.ByIndex(toolscache.NamespaceIndex, q.Namespace)
	}
}

func controllerOf(item any) ([]string, error) {
	object := item.(metav1.Object)
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return []string{object.GetNamespace() + "/" + string(owner.UID)}, nil
	}
	return nil, nil
}

func (c *objectCache) informer(ctx context.Context, kind schema.GroupVersionKind) (toolscache.SharedIndexInformer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if informer, known := c.informers[kind]; known {
		return informer, nil
	}
	err := c.watch(ctx, kind)
	if meta.IsNoMatchError(err) {
		c.mgr.GetLogger().Info("the cluster has no such kind; it will be watched once its CRD is installed", "kind", kind.GroupKind())
		c.informers[kind], err = nil, nil
	}
	return c.informers[kind], err
}

func (c *objectCache) watchNewKinds(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for kind, informer := range c.informers {
		if informer != nil {
			continue
		}
		if err := c.watch(ctx, kind); err != nil && !meta.IsNoMatchError(err) {
			c.mgr.GetLogger().Error(err, "looking for a CRD", "kind", kind.GroupKind())
		}
	}
}

// watch starts an informer. The caller holds mu.
func (c *objectCache) watch(ctx context.Context, kind schema.GroupVersionKind) error {
	started, err := c.startInformer(ctx, kind)
	if err != nil {
		return fmt.Errorf("watch the kind %s: %w", kind.Kind, err)
	}
	informer := started.(toolscache.SharedIndexInformer)
	changed := func(item any) {
		if tombstone, ok := item.(toolscache.DeletedFinalStateUnknown); ok {
			item = tombstone.Obj
		}
		if object, ok := item.(metav1.Object); ok {
			c.wakes.changed(kind, object)
		}
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    changed,
		UpdateFunc: func(before, after any) { c.wakes.updated(kind, before.(metav1.Object), after.(metav1.Object)) },
		DeleteFunc: changed,
	})
	c.informers[kind] = informer
	return errors.Join(err, informer.AddIndexers(toolscache.Indexers{controllerIndex: controllerOf}))
}

// startInformer caches a kind in the form that the library reads in place:
// Istio's unstructured, the others typed.
func (c *objectCache) startInformer(ctx context.Context, kind schema.GroupVersionKind) (cache.Informer, error) {
	if c.mgr.GetScheme().Recognizes(kind) {
		return c.mgr.GetCache().GetInformerForKind(ctx, kind, cache.BlockUntilSynced(false))
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return c.mgr.GetCache().GetInformer(ctx, object, cache.BlockUntilSynced(false))
}

// trim drops managedFields, which are half of most objects. Routers and lanes
// keep theirs, because a drift event names who reverted them.
func trim(item any) (any, error) {
	switch object := item.(type) {
	case *corev1.Service, *networkingv1.Ingress, *unstructured.Unstructured:
	case metav1.Object:
		object.SetManagedFields(nil)
	}
	return item, nil
}
