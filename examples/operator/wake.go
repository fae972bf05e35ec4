package main

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

// burst is how long a change waits for others. A plan's writes, and the pods of
// a ReplicaSet, arrive one by one; planning once for all of them saves writes.
const burst = 100 * time.Millisecond

// subjects are the kinds that are reconciled: Rollouts, Experiments, and what a
// Rollout may leave behind.
var subjects = []schema.GroupVersionKind{
	{Group: "argoproj.io", Version: "v1alpha1", Kind: "Rollout"},
	{Group: "argoproj.io", Version: "v1alpha1", Kind: "Experiment"},
	{Version: "v1", Kind: "Service"},
	{Group: "networking.k8s.io", Version: "v1", Kind: "Ingress"},
	{Group: "networking.istio.io", Version: "v1beta1", Kind: "VirtualService"},
	{Group: "networking.istio.io", Version: "v1beta1", Kind: "DestinationRule"},
}

func isSubject(object metav1.Object) bool {
	switch object.(type) {
	case *v1alpha1.Rollout, *v1alpha1.Experiment:
		return true
	}
	return len(rollout.Owners(object)) > 0
}

// waker queues a subject when an answer to its last plan's queries changes. As
// a plan depends on nothing else but the time, that covers every reference
// without knowing what any of them means.
type waker struct {
	queue workqueue.TypedDelayingInterface[patch.Ref]

	mu      sync.Mutex
	askers  map[patch.Query]sets.Set[patch.Ref]
	queries map[patch.Ref]sets.Set[patch.Query]
}

func newWaker() *waker {
	return &waker{askers: map[patch.Query]sets.Set[patch.Ref]{}, queries: map[patch.Ref]sets.Set[patch.Query]{}}
}

func refOf(kind schema.GroupVersionKind, object metav1.Object) patch.Ref {
	return patch.Ref{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (w *waker) updated(kind schema.GroupVersionKind, before, after metav1.Object) {
	// Most updates are to a Rollout's status, which no other plan reads.
	if _, ok := after.(*v1alpha1.Rollout); ok && before.GetUID() == after.GetUID() && before.GetGeneration() == after.GetGeneration() {
		w.queue.AddAfter(refOf(kind, after), burst)
		return
	}
	w.changed(kind, before)
	w.changed(kind, after)
}

// changed wakes those whose queries the object answers.
func (w *waker) changed(kind schema.GroupVersionKind, object metav1.Object) {
	self := refOf(kind, object)
	list := self
	list.Name = ""
	if isSubject(object) {
		w.queue.AddAfter(self, burst)
	}
	answered := []patch.Query{{Ref: self}, {Ref: list}}
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		answered = append(answered, patch.Query{Ref: list, Controller: owner.UID})
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, q := range answered {
		for subject := range w.askers[q] {
			w.queue.AddAfter(subject, burst)
		}
	}
}

// track returns the reader for one reconcile of subject.
func (w *waker) track(subject patch.Ref, reader patch.Reader) *trackingReader {
	return &trackingReader{waker: w, subject: subject, reader: reader, asked: sets.New[patch.Query]()}
}

type trackingReader struct {
	waker   *waker
	subject patch.Ref
	reader  patch.Reader
	asked   sets.Set[patch.Query]
}

// Read subscribes before it reads, so that no change falls in between.
func (t *trackingReader) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	// A subject needs no subscription to itself, and one that is gone keeps none.
	if q.Ref != t.subject {
		t.subscribe(q)
	}
	return t.reader.Read(ctx, q)
}

func (t *trackingReader) subscribe(q patch.Query) {
	t.asked.Insert(q)
	w := t.waker
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.askers[q] == nil {
		w.askers[q] = sets.New[patch.Ref]()
	}
	w.askers[q].Insert(t.subject)
}

// done ends the subscriptions that this reconcile did not renew.
func (t *trackingReader) done() {
	w := t.waker
	w.mu.Lock()
	defer w.mu.Unlock()
	for q := range w.queries[t.subject] {
		if !t.asked.Has(q) && w.askers[q].Delete(t.subject).Len() == 0 {
			delete(w.askers, q)
		}
	}
	w.queries[t.subject] = t.asked
	if len(t.asked) == 0 {
		delete(w.queries, t.subject)
	}
}
