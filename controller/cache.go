package controller

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
)

const (
	// rediscover is how often a kind that has not been found is looked for again.
	rediscover = 10 * time.Second
	// firstRelist is the least time between the end of a watch and the next list.
	firstRelist = 200 * time.Millisecond
)

// errNotListed is the answer to a query while its kind's first list, or
// the first fetch of its workload, is under way.
var errNotListed = errors.New("it is not cached yet")

// kindCache follows the objects of one scope. It shares no lock with the
// others, so a kind that hangs or is forbidden concerns only those who read it.
type kindCache struct {
	scope
	server    *apiServer
	listeners func() []listener
	log       logr.Logger

	mirror    *mirror
	workloads *workloads
	answers   answerReader

	// asked is closed by the first query.
	asked     chan struct{}
	markAsked func()
	// again holds a request to look for a missing CRD once more.
	again chan struct{}

	mu sync.Mutex
	// listed says that the first list has arrived.
	listed bool
	// failure is why the objects are not being followed, if they are not.
	failure error
	// stateChanged is closed, and replaced, when listed or failure is set.
	stateChanged chan struct{}
}

func newKindCache(s scope, server *apiServer, keep func(metav1.Object) metav1.Object, listeners func() []listener, log logr.Logger) *kindCache {
	asked := make(chan struct{})
	c := &kindCache{
		scope: s, server: server, listeners: listeners, log: log.WithValues("kind", s.kind.GroupKind().String(), "namespace", s.namespace),
		asked: asked, markAsked: sync.OnceFunc(func() { close(asked) }), again: make(chan struct{}, 1), stateChanged: make(chan struct{}),
	}
	c.mirror = &mirror{objects: newIndexer(), keep: keep, changed: c.changed, listed: func() { c.setState(func() { c.listed = true }) }}
	c.workloads = newWorkloads(c.fetch, func(s *stub) { c.changed(s, s) })
	return c
}

// run follows the objects until ctx ends.
func (c *kindCache) run(ctx context.Context) {
	for delay := time.Duration(0); sleep(ctx, delay); {
		resource, found := c.awaitResource(ctx)
		if !found {
			return
		}
		began := time.Now()
		err := c.listAndWatch(ctx, resource)
		if ctx.Err() != nil {
			return
		}
		// Its CRD has been deleted, or serves other versions now.
		if apierrors.IsNotFound(err) {
			c.server.forget(c.kind)
		}
		if err != nil {
			c.failed(err)
		}
		if time.Since(began) > rediscover {
			delay = 0
		}
		delay = min(max(nextBackoff(delay, err), firstRelist), rediscover)
	}
}

// awaitResource returns once the server has the kind, or ctx has ended.
func (c *kindCache) awaitResource(ctx context.Context) (resource metav1.APIResource, found bool) {
	for missing := false; ; {
		resource, err := c.server.resourceOf(ctx, c.kind)
		switch {
		case err == nil || ctx.Err() != nil:
			return resource, err == nil
		case errors.Is(err, errNoSuchKind):
			if !missing {
				c.log.Info("the cluster has no such kind; it will be watched once it is installed and needed")
				c.setState(func() { c.failure = err })
			}
			missing = true
		case missing:
			// The last answer stands, so that no plan fails over a kind that is not there.
			c.log.Error(err, "cannot look for a CRD")
		default:
			c.failed(err)
		}
		// A CRD that nobody needs costs no requests.
		if missing {
			select {
			case <-c.asked:
			case <-c.again:
				continue
			case <-ctx.Done():
			}
		}
		if !missing && isOutage(err) {
			sleep(ctx, outageBackoff)
		} else {
			sleep(ctx, rediscover)
		}
	}
}

func (c *kindCache) lookAgain() {
	if !errors.Is(c.check(), errNoSuchKind) {
		return
	}
	select {
	case c.again <- struct{}{}:
	default:
	}
}

func (c *kindCache) changed(before, after metav1.Object) {
	if after == nil {
		c.workloads.forget(before)
	}
	for _, l := range c.listeners() {
		l.changed(c.kind, before, after)
	}
}

func (c *kindCache) watching() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failure = nil
}

func (c *kindCache) failed(err error) {
	// An outage is tried every second, and logged once.
	if !isOutage(err) || !isOutage(c.check()) {
		c.log.Error(err, "cannot follow a kind")
	}
	c.setState(func() { c.failure = err })
}

// setState makes a change, and tells those who wait for a first answer.
func (c *kindCache) setState(change func()) {
	c.mu.Lock()
	wasListed := c.listed
	change()
	close(c.stateChanged)
	c.stateChanged = make(chan struct{})
	tell := !wasListed && (c.listed || c.failure != nil)
	c.mu.Unlock()
	if tell {
		for _, l := range c.listeners() {
			l.answerable(c.kind)
		}
	}
}

func (c *kindCache) nextState() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stateChanged
}

// state reports whether there are objects, which may be stale, and why they are.
func (c *kindCache) state() (listed bool, _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	failure := c.failure
	if failure == nil && !c.listed {
		failure = errNotListed
	}
	if failure != nil {
		failure = fmt.Errorf("read the kind %s: %w", c.kind.Kind, failure)
	}
	return c.listed, failure
}

// check returns nil if the objects are listed and being watched.
func (c *kindCache) check() error {
	_, err := c.state()
	return err
}

// answer never waits. Stale objects are an answer too.
func (c *kindCache) answer(q patch.Query) ([]metav1.Object, error) {
	c.markAsked()
	switch listed, err := c.state(); {
	case errors.Is(err, errNoSuchKind) && !listed:
		return nil, nil
	case !listed:
		return nil, err
	}
	found, err := c.mirror.lookUp(q)
	if err != nil {
		return nil, err
	}
	return c.workloads.resolve(q, found)
}
