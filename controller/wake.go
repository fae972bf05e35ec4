package controller

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/patch"
)

// The priorities in the queue.
const (
	ordinaryPriority = iota
	abortPriority
)

// waker queues a subject when an answer to its last plan's queries changes. As
// a plan depends on nothing else but the time, that covers every reference
// without knowing what any of them means.
type waker struct {
	queue   priorityqueue.PriorityQueue[patch.Ref]
	options *Options
	// interrupt is told of a subject that may have to abort.
	interrupt func(subject patch.Ref)

	seed maphash.Seed

	mu sync.Mutex
	// Most of these lists are short, and as sets they would outweigh the objects.
	askers  map[queryHash][]patch.Ref
	queries map[patch.Ref][]queryHash
}

// queryHash stands for a query, at a tenth of its size. A collision only costs a plan.
type queryHash uint64

func (w *waker) hash(q patch.Query) queryHash { return queryHash(maphash.Comparable(w.seed, q)) }

// hashKind stands for every query of a kind that could not be answered.
func (w *waker) hashKind(kind schema.GroupVersionKind) queryHash {
	return queryHash(maphash.Comparable(w.seed, kind))
}

func newWaker(options *Options, interrupt func(patch.Ref)) *waker {
	return &waker{
		options: options, interrupt: interrupt, seed: maphash.MakeSeed(),
		askers: map[queryHash][]patch.Ref{}, queries: map[patch.Ref][]queryHash{},
	}
}

// changed implements listener.
func (w *waker) changed(kind schema.GroupVersionKind, before, after metav1.Object) {
	woken := sets.New[patch.Ref]()
	for _, object := range []metav1.Object{before, after} {
		if object == nil {
			continue
		}
		if w.options.isSubject(object) {
			woken.Insert(refOf(kind, object))
		}
		if !isRolloutStatusUpdate(before, after) {
			w.addAskers(woken, kind, object)
		}
	}
	if before == nil || w.options.callsForAbort(before) || !w.options.callsForAbort(after) {
		w.wake(woken.UnsortedList()...)
		return
	}
	for subject := range woken {
		w.interrupt(subject)
		w.wakeFirst(subject)
	}
}

// isRolloutStatusUpdate picks out the commonest change, which matters to no
// plan but the Rollout's own. That is not so when the record changes: it may let
// go of a lane or a router, which can then be released.
func isRolloutStatusUpdate(before, after metav1.Object) bool {
	was, _ := before.(*v1alpha1.Rollout)
	is, _ := after.(*v1alpha1.Rollout)
	return was != nil && is != nil && was.UID == is.UID && was.Generation == is.Generation &&
		was.Labels[v1alpha1.InstanceIDLabel] == is.Labels[v1alpha1.InstanceIDLabel] &&
		slices.Equal(was.Finalizers, is.Finalizers) &&
		conditions.Message(was.Status.Conditions, conditions.Record) == conditions.Message(is.Status.Conditions, conditions.Record)
}

// addAskers adds the subjects whose queries an object answers.
func (w *waker) addAskers(woken sets.Set[patch.Ref], kind schema.GroupVersionKind, object metav1.Object) {
	self := refOf(kind, object)
	list := self
	list.Name = ""
	everywhere := list
	everywhere.Namespace = metav1.NamespaceAll
	answered := []patch.Query{{Ref: self}, {Ref: list}, {Ref: everywhere}}
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		answered = append(answered, patch.Query{Ref: list, Controller: owner.UID})
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, q := range answered {
		woken.Insert(w.askers[w.hash(q)]...)
	}
}

// answerable implements listener.
func (w *waker) answerable(kind schema.GroupVersionKind) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wake(slices.Clone(w.askers[w.hashKind(kind)])...)
}

// wake queues subjects at once. The queue keeps the slice.
func (w *waker) wake(subjects ...patch.Ref) {
	w.queue.AddWithOpts(priorityqueue.AddOpts{}, subjects...)
}

// wakeFirst queues a subject ahead of the ordinary ones.
func (w *waker) wakeFirst(subject patch.Ref) {
	w.queue.AddWithOpts(priorityqueue.AddOpts{Priority: new(abortPriority)}, subject)
}

// track returns the reader for one plan of subject.
func (w *waker) track(subject patch.Ref, read func(patch.Query) ([]metav1.Object, error)) *trackingReader {
	return &trackingReader{waker: w, subject: subject, read: read, asked: sets.New[queryHash]()}
}

type trackingReader struct {
	waker   *waker
	subject patch.Ref
	read    func(patch.Query) ([]metav1.Object, error)
	asked   sets.Set[queryHash]
}

// Read subscribes before it reads, so that no change falls in between.
func (t *trackingReader) Read(_ context.Context, q patch.Query) ([]metav1.Object, error) {
	// A subject needs no subscription to itself, and one that is gone keeps none.
	if q.Ref != t.subject {
		t.subscribe(t.waker.hash(q))
	}
	if objects, err := t.read(q); err == nil {
		return objects, nil
	}
	t.subscribe(t.waker.hashKind(kindOf(q.Ref)))
	return t.read(q)
}

func (t *trackingReader) subscribe(q queryHash) {
	t.asked.Insert(q)
	w := t.waker
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.queries[t.subject], q) {
		w.queries[t.subject], w.askers[q] = append(w.queries[t.subject], q), append(w.askers[q], t.subject)
	}
}

// done ends the subscriptions that this plan did not renew.
func (t *trackingReader) done() {
	w := t.waker
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, q := range w.queries[t.subject] {
		if !t.asked.Has(q) {
			remove(w.askers, q, func(subject patch.Ref) bool { return subject == t.subject })
		}
	}
	remove(w.queries, t.subject, func(q queryHash) bool { return !t.asked.Has(q) })
}

// remove deletes some items of a list, and the list once it is empty.
func remove[K comparable, V any](lists map[K][]V, key K, some func(V) bool) {
	if lists[key] = slices.DeleteFunc(lists[key], some); len(lists[key]) == 0 {
		delete(lists, key)
	}
}
