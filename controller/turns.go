package controller

import (
	"context"
	"sync"
)

// These bound the memory and the CPU of measurements. An answer has up to 1 MiB,
// and takes some fifty times that once it is decoded.
const (
	maxRequests             = 32
	maxRequestsPerNamespace = 4
	maxDecoding             = 1
)

// turns lets measurements go ahead, first come first served. A namespace has only a
// few in line at a time, so another's never wait for all of its.
type turns struct {
	requests, decoding chan struct{}

	mu         sync.Mutex
	namespaces map[string]*namespaceTurns
}

type namespaceTurns struct {
	requests chan struct{}
	// users counts the measurements that have a turn or wait for one.
	users int
}

func newTurns() *turns {
	return &turns{requests: make(chan struct{}, maxRequests), decoding: make(chan struct{}, maxDecoding), namespaces: map[string]*namespaceTurns{}}
}

// turn is what one measurement holds, until it ends.
type turn struct {
	*turns
	// cancelled ends any wait. The measurement's result is then thrown away.
	cancelled <-chan struct{}
	releases  []func()
	decodes   bool
}

func (t *turns) begin(ctx context.Context) *turn { return &turn{turns: t, cancelled: ctx.Done()} }

func (t *turn) take(slots chan struct{}) {
	select {
	case slots <- struct{}{}:
		t.releases = append(t.releases, func() { <-slots })
	case <-t.cancelled:
	}
}

// toAsk waits until a server may be asked. The metric's timeout begins afterwards.
func (t *turn) toAsk(namespace string) {
	t.mu.Lock()
	own := t.namespaces[namespace]
	if own == nil {
		own = &namespaceTurns{requests: make(chan struct{}, maxRequestsPerNamespace)}
		t.namespaces[namespace] = own
	}
	own.users++
	t.mu.Unlock()
	t.releases = append(t.releases, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if own.users--; own.users == 0 {
			delete(t.namespaces, namespace)
		}
	})
	t.take(own.requests)
	t.take(t.requests)
}

// toDecode waits until an answer may be decoded and judged. No request may follow. It
// waits even if the measurement is cancelled, as the answer is decoded all the same.
func (t *turn) toDecode() {
	if !t.decodes {
		t.decodes = true
		t.decoding <- struct{}{}
		t.releases = append(t.releases, func() { <-t.decoding })
	}
}

func (t *turn) end() {
	for _, release := range t.releases {
		release()
	}
}
