package controller

import (
	"context"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// listAndWatch fills the mirror and keeps it up to date, until a new list is needed.
// An informer would go on by itself, but with the same version of the API, and
// only after up to a minute.
func (c *kindCache) listAndWatch(ctx context.Context, resource metav1.APIResource) error {
	of := c.scope
	if !resource.Namespaced {
		of.namespace = metav1.NamespaceAll
	}
	of.kind.Version = resource.Version
	source, example, err := c.server.listWatch(of, resource.Name, c.answers.through(c.server.http))
	if err != nil {
		return err
	}
	defer c.answers.end()
	return toolscache.NewReflectorWithOptions(&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return c.listPage(ctx, source, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return c.watchWhenUp(ctx, source, options)
		},
	}, example, c.mirror, toolscache.ReflectorOptions{Name: of.kind.Kind, TypeDescription: of.kind.Kind}).ListAndWatchWithContext(ctx)
}

// listPage returns what is kept of one page, so that no list is ever whole in memory.
func (c *kindCache) listPage(ctx context.Context, source *toolscache.ListWatch, options metav1.ListOptions) (runtime.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	// For "0" the server ignores the limit, and may answer with less than we have seen.
	options.ResourceVersion = ""
	page, err := source.ListWithContext(ctx, options)
	if err != nil {
		return nil, err
	}
	header, err := meta.ListAccessor(page)
	if err != nil {
		return nil, err
	}
	kept := &metainternalversion.List{ListMeta: metav1.ListMeta{ResourceVersion: header.GetResourceVersion(), Continue: header.GetContinue()}}
	return kept, meta.EachListItemWithAlloc(page, func(item runtime.Object) error {
		kept.Items = append(kept.Items, c.mirror.keep(item.(metav1.Object)).(runtime.Object))
		return nil
	})
}

// watchWhenUp outlasts an outage, as the reflector's own retries are up to a minute apart.
func (c *kindCache) watchWhenUp(ctx context.Context, source *toolscache.ListWatch, options metav1.ListOptions) (w watch.Interface, err error) {
	ended := wait.PollUntilContextCancel(ctx, outageBackoff, true, func(context.Context) (bool, error) {
		if w, err = startWatch(ctx, source, options); err == nil {
			c.watching()
		} else if isOutage(err) && ctx.Err() == nil {
			c.failed(err)
			return false, nil
		}
		return true, nil
	})
	if ended != nil {
		return nil, ended
	}
	return w, err
}

func startWatch(ctx context.Context, source *toolscache.ListWatch, options metav1.ListOptions) (watch.Interface, error) {
	ctx, cancel := context.WithTimeout(ctx, watchTimeout)
	unanswered := time.AfterFunc(listTimeout, cancel)
	defer unanswered.Stop()
	w, err := source.WatchWithContext(ctx, options)
	if err != nil {
		cancel()
	}
	return w, err
}

// listWatch returns a scope's objects in the form that planning reads in place,
// and an example of that form.
func (s *apiServer) listWatch(of scope, resource string, httpClient *http.Client) (*toolscache.ListWatch, runtime.Object, error) {
	if !s.scheme.Recognizes(of.kind) {
		client, err := dynamic.NewForConfigAndClient(s.config, httpClient)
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
	client, err := apiutil.RESTClientForGVK(of.kind, false, false, s.config, serializer.NewCodecFactory(s.scheme), httpClient)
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
