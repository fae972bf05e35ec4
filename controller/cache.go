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
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/trafficshift/trafficshift/patch"
)

// rediscover is how often a kind that has not been found is looked for again.
const rediscover = 10 * time.Second

// errNotListed is the answer to a query while its kind's first list is under way.
var errNotListed = errors.New("its first list has not arrived")

// kindCache follows the objects of one scope. It shares no lock with the
// others, so a kind that hangs or is forbidden concerns only those who read it.
type kindCache struct {
	scope
	server    *apiServer
	listeners func() []listener
	log       logr.Logger

	// asked is closed by the first query.
	asked     chan struct{}
	markAsked func()
	// again holds a request to look for a missing CRD once more.
	again chan struct{}

	mu sync.Mutex
	// objects is nil until the first list has arrived.
	objects toolscache.Indexer
	// failure is why the objects are not being followed, if they are not.
	failure error
	// stateChanged is closed, and replaced, when objects or failure is set.
	stateChanged chan struct{}
}

func newKindCache(s scope, server *apiServer, listeners func() []listener, log logr.Logger) *kindCache {
	asked := make(chan struct{})
	return &kindCache{
		scope: s, server: server, listeners: listeners, log: log.WithValues("kind", s.kind.GroupKind().String(), "namespace", s.namespace),
		asked: asked, markAsked: sync.OnceFunc(func() { close(asked) }), again: make(chan struct{}, 1), stateChanged: make(chan struct{}),
	}
}

// run follows the objects until ctx ends.
func (c *kindCache) run(ctx context.Context) {
	resource, found := c.awaitResource(ctx)
	if !found {
		return
	}
	informer, err := c.server.newInformer(c.scope, resource, informerEvents{changed: c.changed, watching: c.watching, failed: c.failed})
	if err != nil {
		c.failed(err)
		return
	}
	c.setState(func() { c.failure = nil })
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { informer.RunWithContext(ctx) })
	if !toolscache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		return
	}
	c.setState(func() { c.objects = informer.GetIndexer() })
	// The first list is told of only now that its objects can be read.
	for _, object := range c.all() {
		c.changed(nil, object)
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
		select {
		case <-time.After(rediscover):
		case <-ctx.Done():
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
	c.log.Error(err, "cannot follow a kind")
	if apierrors.IsNotFound(err) {
		err = errNoSuchKind // Its CRD has been deleted.
	}
	c.setState(func() { c.failure = err })
}

// setState makes a change, and tells those who wait for a first answer.
func (c *kindCache) setState(change func()) {
	c.mu.Lock()
	hadObjects := c.objects != nil
	change()
	close(c.stateChanged)
	c.stateChanged = make(chan struct{})
	tell := !hadObjects && (c.objects != nil || c.failure != nil)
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

// state returns the objects, which may be stale or nil, and why they are.
func (c *kindCache) state() (toolscache.Indexer, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	failure := c.failure
	if failure == nil && c.objects == nil {
		failure = errNotListed
	}
	if failure != nil {
		failure = fmt.Errorf("read the kind %s: %w", c.kind.Kind, failure)
	}
	return c.objects, failure
}

// check returns nil if the objects are listed and being watched.
func (c *kindCache) check() error {
	_, err := c.state()
	return err
}

// answer never waits. Stale objects are an answer too.
func (c *kindCache) answer(q patch.Query) ([]metav1.Object, error) {
	c.markAsked()
	objects, err := c.state()
	switch {
	case objects != nil:
		return lookUp(objects, q)
	case errors.Is(err, errNoSuchKind):
		return nil, nil
	}
	return nil, err
}

func (c *kindCache) all() []metav1.Object {
	if objects, _ := c.state(); objects != nil {
		return asObjects(objects.List())
	}
	return nil
}
