package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
)

// maxFetches is how many objects of a kind are fetched at once.
const maxFetches = 32

// stub stands for a workload in a mirror. Few are ever named by a workloadRef, so
// it has only what it takes to find the object, and to see that it has changed.
type stub struct{ metav1.PartialObjectMetadata }

func stubOf(object metav1.Object) *stub {
	s := &stub{}
	s.Namespace, s.Name, s.ResourceVersion = object.GetNamespace(), object.GetName(), object.GetResourceVersion()
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		s.OwnerReferences = []metav1.OwnerReference{{UID: owner.UID, Controller: owner.Controller}}
	}
	return s
}

// workloads has the objects behind the stubs that have been asked for.
type workloads struct {
	fetch func(toolscache.ObjectName) (metav1.Object, error)
	// ended is told when a fetch has ended, for better or worse.
	ended func(*stub)
	turns chan struct{}

	mu     sync.Mutex
	byName map[toolscache.ObjectName]*workload
}

type workload struct {
	// object is nil if it has not been fetched yet, or was found to be gone.
	object metav1.Object
	// version is that of the stub for which the last fetch succeeded.
	version  string
	fetching bool
	// failure is that of the last fetch, and stands until retryAt.
	failure error
	backoff time.Duration
	retryAt time.Time
}

func newWorkloads(fetch func(toolscache.ObjectName) (metav1.Object, error), ended func(*stub)) *workloads {
	return &workloads{fetch: fetch, ended: ended, turns: make(chan struct{}, maxFetches), byName: map[toolscache.ObjectName]*workload{}}
}

// resolve puts the objects in place of the stubs in an answer. It never waits: while
// an object is being fetched again, the earlier one is the answer.
func (w *workloads) resolve(q patch.Query, found []metav1.Object) (objects []metav1.Object, err error) {
	// A plan lists a namespace's ReplicaSets only for those with a Rollout's hash.
	skips := q.Kind == "ReplicaSet" && q.Name == "" && q.Controller == ""
	objects = found[:0]
	for _, object := range found {
		if s, isStub := object.(*stub); isStub {
			if skips {
				continue
			}
			var failure error
			if object, failure = w.get(s); failure != nil {
				err = fmt.Errorf("get %s %s/%s: %w", q.Kind, s.Namespace, s.Name, failure)
			}
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
	if err != nil {
		return nil, err
	}
	return objects, nil
}

func (w *workloads) get(s *stub) (metav1.Object, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	name := toolscache.MetaObjectToName(s)
	known := w.byName[name]
	if known == nil {
		known = &workload{}
		w.byName[name] = known
	}
	if known.version == s.ResourceVersion || known.object != nil && known.object.GetResourceVersion() == s.ResourceVersion {
		return known.object, nil
	}
	if !known.fetching && !time.Now().Before(known.retryAt) {
		known.fetching = true
		go w.refresh(s, known)
	}
	switch {
	case known.object != nil:
		return known.object, nil
	case known.failure != nil:
		return nil, known.failure
	}
	return nil, errNotListed
}

func (w *workloads) refresh(s *stub, known *workload) {
	w.turns <- struct{}{}
	object, err := w.fetch(toolscache.MetaObjectToName(s))
	<-w.turns
	w.mu.Lock()
	if known.fetching, known.failure = false, err; err == nil {
		known.object, known.version, known.backoff = object, s.ResourceVersion, 0
	} else {
		known.backoff = max(nextBackoff(known.backoff, err), outageBackoff)
		known.retryAt = time.Now().Add(known.backoff)
		time.AfterFunc(known.backoff, func() { w.ended(s) })
	}
	w.mu.Unlock()
	w.ended(s)
}

func (w *workloads) forget(object metav1.Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.byName, toolscache.MetaObjectToName(object))
}

// fetch returns an object, or nil if it is gone. It asks for JSON, as protobuf
// would lose the fields of a pod template that k8s.io/api lacks.
func (c *kindCache) fetch(name toolscache.ObjectName) (metav1.Object, error) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	ref := patch.Ref{APIVersion: c.kind.GroupVersion().String(), Kind: c.kind.Kind, Namespace: name.Namespace, Name: name.Name}
	request, err := c.server.toCollection(ctx, c.server.metadata.Get(), ref)
	var data json.RawMessage
	if err == nil {
		err = doJSON(ctx, request.Name(name.Name), &data)
	}
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	object, err := c.server.scheme.New(c.kind)
	if err != nil {
		return nil, err
	}
	err = store.Decode(data, object)
	return keepContent(object.(metav1.Object)), err
}
