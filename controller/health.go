package controller

import (
	"fmt"
	"sync"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// stalled is how long work that waits for no request may take before only a restart can help.
const stalled = time.Minute

// pulse tells whether subjects are still being reconciled, by queueing one that does not
// exist. So a server that is down is no failure, and neither is one plan that hangs:
// a restart would help with neither, and would hold up everybody's aborts.
type pulse struct {
	subject patch.Ref

	mu sync.Mutex
	// queue is nil on a standby.
	queue func(patch.Ref)
	// queuedAt is zero once the subject has been reconciled.
	queuedAt time.Time
}

func newPulse(options *Options) *pulse {
	kind := options.ownerKind()
	subject := patch.Ref{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Name: "(pulse)"}
	if len(options.Namespaces) > 0 {
		subject.Namespace = options.Namespaces[0]
	}
	return &pulse{subject: subject}
}

func (p *pulse) start(queue func(patch.Ref)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queue = queue
}

func (p *pulse) reconciled(subject patch.Ref) {
	if subject == p.subject {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.queuedAt = time.Time{}
	}
}

func (p *pulse) check() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.queue == nil:
	case p.queuedAt.IsZero():
		p.queuedAt = time.Now()
		go p.queue(p.subject) // The queue may be what hangs.
	case time.Since(p.queuedAt) > stalled:
		return fmt.Errorf("the queue has not been worked for %s", time.Since(p.queuedAt).Round(time.Second))
	}
	return nil
}

// checkProgress fails if the changes of some kind no longer reach the plans.
func (r *Reader) checkProgress() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.caches {
		if busy := c.answers.busyFor(); busy > stalled {
			return fmt.Errorf("a change of a %s has been handled for %s", c.kind.Kind, busy.Round(time.Second))
		}
	}
	return nil
}
