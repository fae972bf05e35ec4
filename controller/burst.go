package controller

import (
	"sync"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// burst is about how long a change waits for others. A plan's writes, and the pods
// of a ReplicaSet, arrive one by one; planning once for all of them saves writes.
const burst = 200 * time.Millisecond

// bursts holds the subjects whose objects have changed since their last plan
// began. It queues them together, so that the process wakes once for many.
type bursts struct {
	queue func(subjects ...patch.Ref)
	// isReconciling tells of a subject that is held for longer: if it is waiting
	// for a worker, its plan will see the change.
	isReconciling func(subject patch.Ref) bool

	mu sync.Mutex
	// changed has the time of each subject's first change.
	changed map[patch.Ref]time.Time
	// releasing says that a call of release is due.
	releasing bool
}

func newBursts(queue func(...patch.Ref), isReconciling func(patch.Ref) bool) *bursts {
	return &bursts{queue: queue, isReconciling: isReconciling, changed: map[patch.Ref]time.Time{}}
}

// add notes a change that the cache has already.
func (b *bursts) add(subject patch.Ref) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, held := b.changed[subject]; !held {
		b.changed[subject] = time.Now()
	}
	if !b.releasing {
		b.releasing = true
		time.AfterFunc(burst, b.release)
	}
}

// planning says that a plan is about to read the cache, and so sees every change so far.
func (b *bursts) planning(subject patch.Ref) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.changed, subject)
}

// release queues the subjects that have waited for at least half a burst.
func (b *bursts) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	var due []patch.Ref
	for subject, since := range b.changed {
		if time.Since(since) >= burst/2 && !b.isReconciling(subject) {
			due = append(due, subject)
			delete(b.changed, subject)
		}
	}
	b.queue(due...)
	if b.releasing = len(b.changed) > 0; b.releasing {
		time.AfterFunc(burst, b.release)
	}
}
