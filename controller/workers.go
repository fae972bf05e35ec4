package controller

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

const (
	// slowPlan is how long a plan may keep its worker. It then goes on without one.
	slowPlan = time.Second
	// maxOverflow is how many plans may be slow, or wait for a worker.
	maxOverflow = 224
	// abortReserve is how many reconciles are kept free of all those, for aborts
	// and for planning.
	abortReserve = 32
	// interruptGrace lets a plan that is not slow end by itself.
	interruptGrace = 200 * time.Millisecond
)

// errBusy means that too many plans are slow or waiting.
var errBusy = errors.New("no worker is free")

// workers limits how many ordinary plans are applied at once. An abort needs no
// worker, so it waits for no other subject's writes.
type workers struct {
	// working has an element for each plan that has a worker, and admitted for
	// each that has one, has had one or waits for one.
	working, admitted chan struct{}
	// cancels has a context.CancelFunc for each subject that is being reconciled.
	cancels sync.Map
}

func newWorkers(count int) *workers {
	return &workers{working: make(chan struct{}, count), admitted: make(chan struct{}, count+maxOverflow)}
}

// goroutines returns how many reconciles must be able to run at once.
func (w *workers) goroutines() int { return cap(w.admitted) + abortReserve }

// take waits for a worker, and reports whether it had to. The caller owes a
// call of release, unless there is an error.
func (w *workers) take(ctx context.Context) (release func(), waited bool, err error) {
	select {
	case w.admitted <- struct{}{}:
	default:
		return nil, false, errBusy
	}
	waited = len(w.working) == cap(w.working)
	select {
	case w.working <- struct{}{}:
	case <-ctx.Done():
		<-w.admitted
		return nil, waited, ctx.Err()
	}
	free := sync.OnceFunc(func() { <-w.working })
	slow := time.AfterFunc(slowPlan, free)
	return func() {
		slow.Stop()
		free()
		<-w.admitted
	}, waited, nil
}

// interruptible returns a context that [workers.interrupt] ends. The caller owes
// a call of done.
func (w *workers) interruptible(ctx context.Context, subject patch.Ref) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	w.cancels.Store(subject, cancel)
	return ctx, func() {
		w.cancels.Delete(subject)
		cancel()
	}
}

// interrupt ends a subject's ordinary plan, so that its abort need not wait for
// it. That is safe, as a plan may stop after any write.
func (w *workers) interrupt(subject patch.Ref) {
	if cancel, ok := w.cancels.Load(subject); ok {
		time.AfterFunc(interruptGrace, cancel.(context.CancelFunc))
	}
}
