package controller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/patch"
)

// Reader is a [patch.Reader] that hands out the objects that it watches, without
// a copy. A kind is watched from the first time that it is asked for.
//
// The kinds of package v1alpha1 and of the core, apps and networking groups have
// their Go types, and all others are unstructured. Of Pods it holds only those
// with the label rollouts-pod-template-hash. If the cluster does not serve a kind
// in the version asked for, it answers in another. It is safe for concurrent use.
type Reader struct {
	server     *apiServer
	namespaces []string
	// keep returns what is cached of an object.
	keep func(metav1.Object) metav1.Object
	log  logr.Logger

	// mu is never held during a request.
	mu        sync.Mutex
	caches    map[scope]*kindCache
	listeners []listener
	// launch runs a cache until the manager stops. It is nil while the manager
	// is not running.
	launch func(*kindCache)
}

// scope is the objects of a kind in one namespace, or in all.
type scope struct {
	kind      schema.GroupVersionKind
	namespace string
}

// listener is told of what may change the answer to a query.
type listener interface {
	// changed has no before for a new object, and no after for a deleted one.
	changed(kind schema.GroupVersionKind, before, after metav1.Object)
	// answerable says that a kind's queries no longer end in errNotListed.
	answerable(kind schema.GroupVersionKind)
}

// NewReader returns a Reader that runs with the manager, leader or not. With
// namespaces, it watches namespace by namespace, and so needs no cluster-wide
// permission: those, and any other that a query names.
func NewReader(mgr manager.Manager, namespaces ...string) (*Reader, error) {
	server, err := connect(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	return addReader(mgr, server, namespaces, keepContent)
}

func addReader(mgr manager.Manager, server *apiServer, namespaces []string, keep func(metav1.Object) metav1.Object) (*Reader, error) {
	r := &Reader{server: server, namespaces: slices.Clone(namespaces), keep: keep, log: mgr.GetLogger(), caches: map[scope]*kindCache{}}
	return r, mgr.Add(onEveryReplica(r.run))
}

// onEveryReplica is a runnable that does not wait for leadership.
type onEveryReplica func(context.Context) error

func (run onEveryReplica) Start(ctx context.Context) error { return run(ctx) }

func (onEveryReplica) NeedLeaderElection() bool { return false }

func (r *Reader) run(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	r.mu.Lock()
	r.launch = func(c *kindCache) { running.Go(func() { c.run(ctx) }) }
	for _, c := range r.caches {
		r.launch(c)
	}
	r.mu.Unlock()

	<-ctx.Done()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.launch = nil
	return nil
}

// Read implements [patch.Reader]. It waits up to a minute for a kind's first
// list, and returns the server's error if that is refused.
func (r *Reader) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	if r.spansCaches(q) {
		return r.readEach(q, func(q patch.Query) ([]metav1.Object, error) { return r.Read(ctx, q) })
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	c := r.cacheFor(kindOf(q.Ref), q.Namespace)
	for {
		changed := c.nextState()
		objects, err := c.answer(q)
		if !errors.Is(err, errNotListed) {
			return objects, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", err, ctx.Err())
		}
	}
}

// readNow is Read without the wait: it may return errNotListed.
func (r *Reader) readNow(q patch.Query) ([]metav1.Object, error) {
	if r.spansCaches(q) {
		return r.readEach(q, r.readNow)
	}
	return r.cacheFor(kindOf(q.Ref), q.Namespace).answer(q)
}

// cachedVersion returns the resourceVersion of an object, or "". It starts no watch.
func (r *Reader) cachedVersion(object patch.Ref) string {
	kind := kindOf(object).GroupKind()
	r.mu.Lock()
	defer r.mu.Unlock()
	for of, c := range r.caches {
		// A write names the version that is served, and a query the one that it knows.
		if of.kind.GroupKind() != kind {
			continue
		}
		if found := c.mirror.get(toolscache.NewObjectName(object.Namespace, object.Name)); found != nil {
			return found.GetResourceVersion()
		}
	}
	return ""
}

// spansCaches reports whether a query lists every namespace, of which a Reader
// without cluster-wide permission sees only its own.
func (r *Reader) spansCaches(q patch.Query) bool {
	return q.Name == "" && q.Namespace == metav1.NamespaceAll && len(r.namespaces) > 0 && !slices.Contains(r.namespaces, metav1.NamespaceAll)
}

func (r *Reader) readEach(q patch.Query, read func(patch.Query) ([]metav1.Object, error)) (all []metav1.Object, _ error) {
	for _, q.Namespace = range r.namespaces {
		objects, err := read(q)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// Watch starts to watch kinds that no query has asked for yet. If a kind was
// found to have no CRD, it looks for one again.
func (r *Reader) Watch(kinds ...schema.GroupVersionKind) {
	for _, c := range r.cachesOf(kinds...) {
		c.lookAgain()
	}
}

// require keeps looking for the CRD of a kind without which nobody could ask for anything.
func (r *Reader) require(kind schema.GroupVersionKind) {
	for _, c := range r.cachesOf(kind) {
		c.markAsked()
	}
}

// OnChange has notify called for every object that is cached now, and then for
// each that is added, changed or deleted. Calls may be concurrent, and must not
// block. Use it to wake a loop of your own.
func (r *Reader) OnChange(notify func(patch.Ref)) { r.subscribe(refListener(notify)) }

type refListener func(patch.Ref)

func (notify refListener) changed(kind schema.GroupVersionKind, before, after metav1.Object) {
	if after == nil {
		after = before
	}
	notify(refOf(kind, after))
}

func (refListener) answerable(schema.GroupVersionKind) {}

func (r *Reader) subscribe(l listener) {
	r.mu.Lock()
	r.listeners = append(r.listeners, l)
	caches := slices.Collect(maps.Values(r.caches))
	r.mu.Unlock()
	for _, c := range caches {
		for _, object := range c.mirror.all() {
			l.changed(c.kind, nil, object)
		}
	}
}

func (r *Reader) subscribers() []listener {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.listeners // Only ever appended to.
}

// check returns why some of the kinds are not being followed. Only the required
// one must have a CRD.
func (r *Reader) check(required schema.GroupVersionKind, kinds []schema.GroupVersionKind) error {
	var failures []error
	for _, c := range r.cachesOf(kinds...) {
		if err := c.check(); c.kind == required || !errors.Is(err, errNoSuchKind) {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

func (r *Reader) cachesOf(kinds ...schema.GroupVersionKind) (caches []*kindCache) {
	for _, kind := range kinds {
		if len(r.namespaces) == 0 {
			caches = append(caches, r.cacheFor(kind, metav1.NamespaceAll))
		}
		for _, namespace := range r.namespaces {
			caches = append(caches, r.cacheFor(kind, namespace))
		}
	}
	return caches
}

func (r *Reader) cacheFor(kind schema.GroupVersionKind, namespace string) *kindCache {
	if len(r.namespaces) == 0 {
		namespace = metav1.NamespaceAll
	}
	key := scope{kind, namespace}
	r.mu.Lock()
	defer r.mu.Unlock()
	c, known := r.caches[key]
	if !known {
		c = newKindCache(key, r.server, r.keep, r.subscribers, r.log)
		r.caches[key] = c
		if r.launch != nil {
			r.launch(c)
		}
	}
	return c
}
