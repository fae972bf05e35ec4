package controller

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

const controllerIndex = "controller"

// informerEvents are what an informer reports.
type informerEvents struct {
	// changed is not called for the objects of the first list.
	changed func(before, after metav1.Object)
	// watching says that the server has accepted a watch.
	watching func()
	// failed says that a list or a watch has failed. The informer tries again.
	failed func(error)
}

// newInformer returns an informer that has not started, and never resyncs.
func (s *apiServer) newInformer(of scope, resource metav1.APIResource, events informerEvents) (toolscache.SharedIndexInformer, error) {
	if !resource.Namespaced {
		of.namespace = metav1.NamespaceAll
	}
	of.kind.Version = resource.Version
	source, example, err := s.listWatch(of, resource.Name)
	if err != nil {
		return nil, err
	}
	informer := toolscache.NewSharedIndexInformerWithOptions(withDeadlines(source, events.watching), example, toolscache.SharedIndexInformerOptions{
		Indexers:          toolscache.Indexers{toolscache.NamespaceIndex: toolscache.MetaNamespaceIndexFunc, controllerIndex: controllerOf},
		ObjectDescription: of.kind.Kind,
	})
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(item any, isInInitialList bool) {
			if !isInInitialList {
				events.changed(nil, item.(metav1.Object))
			}
		},
		UpdateFunc: func(before, after any) { events.changed(before.(metav1.Object), after.(metav1.Object)) },
		DeleteFunc: func(item any) {
			if tombstone, ok := item.(toolscache.DeletedFinalStateUnknown); ok {
				item = tombstone.Obj
			}
			if object, ok := item.(metav1.Object); ok {
				events.changed(object, nil)
			}
		},
	})
	return informer, errors.Join(err, informer.SetTransform(dropManagedFields),
		informer.SetWatchErrorHandlerWithContext(func(ctx context.Context, _ *toolscache.Reflector, err error) {
			if ctx.Err() == nil {
				events.failed(err)
			}
		}))
}

// listWatch returns a scope's objects in the form that planning reads in place,
// and an example of that form.
func (s *apiServer) listWatch(of scope, resource string) (*toolscache.ListWatch, runtime.Object, error) {
	if !s.scheme.Recognizes(of.kind) {
		client, err := dynamic.NewForConfigAndClient(s.config, s.http)
		if err != nil {
			return nil, nil, err
		}
		objects := client.Resource(of.kind.GroupVersion().WithResource(resource)).Namespace(of.namespace)
		return &toolscache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				return objects.List(ctx, options)
			},
			WatchFuncWithContext: objects.Watch,
		}, &unstructured.Unstructured{}, nil
	}
	client, err := apiutil.RESTClientForGVK(of.kind, false, false, s.config, serializer.NewCodecFactory(s.scheme), s.http)
	if err != nil {
		return nil, nil, err
	}
	example, err := s.scheme.New(of.kind)
	return toolscache.NewFilteredListWatchFromClient(client, resource, of.namespace, func(options *metav1.ListOptions) {
		if of.kind == podKind {
			options.LabelSelector = v1alpha1.HashLabel // Most pods of a cluster are not ours.
		}
	}), example, err
}

func withDeadlines(source *toolscache.ListWatch, watching func()) *toolscache.ListWatch {
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			ctx, cancel := context.WithTimeout(ctx, listTimeout)
			defer cancel()
			return source.ListWithContext(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			ctx, cancel := context.WithTimeout(ctx, watchTimeout)
			unanswered := time.AfterFunc(listTimeout, cancel)
			defer unanswered.Stop()
			w, err := source.WatchWithContext(ctx, options)
			if err != nil {
				cancel()
				return nil, err
			}
			watching()
			return w, nil
		},
	}
}

// dropManagedFields halves most objects. Routers and lanes keep theirs, because
// a drift event names who reverted them.
func dropManagedFields(item any) (any, error) {
	switch object := item.(type) {
	case *corev1.Service, *networkingv1.Ingress, *unstructured.Unstructured:
	case metav1.Object:
		object.SetManagedFields(nil)
	}
	return item, nil
}

func controllerOf(item any) ([]string, error) {
	object := item.(metav1.Object)
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return []string{object.GetNamespace() + "/" + string(owner.UID)}, nil
	}
	return nil, nil
}

func lookUp(indexer toolscache.Indexer, q patch.Query) ([]metav1.Object, error) {
	if q.Name != "" {
		item, exists, err := indexer.GetByKey(toolscache.NewObjectName(q.Namespace, q.Name).String())
		if !exists {
			return nil, err
		}
		return []metav1.Object{item.(metav1.Object)}, nil
	}
	if q.Namespace == metav1.NamespaceAll && q.Controller == "" {
		return asObjects(indexer.List()), nil
	}
	index, key := toolscache.NamespaceIndex, q.Namespace
	if q.Controller != "" {
		index, key = controllerIndex, q.Namespace+"/"+string(q.Controller)
	}
	items, err := indexer.ByIndex(index, key)
	return asObjects(items), err
}

func asObjects(items []any) []metav1.Object {
	objects := make([]metav1.Object, len(items))
	for i, item := range items {
		objects[i] = item.(metav1.Object)
	}
	return objects
}
