package controller

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// A plan that only moves traffic is always followed by one that reports the move,
// and may pass its step. That follow-up needs much the same guards. It is made as
// soon as the cache has the move, and continues the first plan as if they were one.

// followUpWindow is how long after a plan began to read its guards a follow-up may use them.
const followUpWindow = 500 * time.Millisecond

// movesTraffic picks out the patches of routes and lanes, but for a retreat.
func movesTraffic(w patch.Write) bool {
	return w.Group == traffic.GroupTraffic && w.Verb == patch.JSONPatch
}

func (p *plan) onlyMovesTraffic() bool {
	return len(p.Changes.Writes) > 0 && !slices.ContainsFunc(p.Changes.Writes, func(w patch.Write) bool { return !movesTraffic(w) })
}

// withoutConfirmedGuards returns a follow-up less the guards that held for the plan
// before it. Those justify no abort, and nothing that has been asked for since.
func (p plan) withoutConfirmedGuards(subject patch.Ref, before *outcome) plan {
	if p.object != nil && p.object.GetResourceVersion() == before.object.GetResourceVersion() && !p.retreats() {
		p.Changes.Guards = slices.DeleteFunc(slices.Clone(p.Changes.Guards), func(guard patch.Guard) bool {
			return guard.Object != subject && before.server.holds(guard)
		})
	}
	return p
}

// followUps is the listener that tells a subject when the cache has its writes.
type followUps struct {
	mu      sync.Mutex
	waiting map[patch.Ref]*awaitedWrites
}

type awaitedWrites struct {
	// targets are those that have not changed in the cache yet.
	targets []patch.Ref
	over    chan struct{}
}

func newFollowUps() *followUps { return &followUps{waiting: map[patch.Ref]*awaitedWrites{}} }

// expect comes before the writes, as the cache may have one before its answer has
// arrived. The caller owes a call of [followUps.end].
func (f *followUps) expect(subject patch.Ref, writes []patch.Write) *awaitedWrites {
	awaited := &awaitedWrites{over: make(chan struct{})}
	for _, w := range writes {
		awaited.targets = append(awaited.targets, w.Target)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.waiting[subject] = awaited
	return awaited
}

// end ends a subject's wait, if it has one.
func (f *followUps) end(subject patch.Ref) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if awaited := f.waiting[subject]; awaited != nil {
		delete(f.waiting, subject)
		close(awaited.over)
	}
}

// changed takes any change of a target for our write. If it was another's, the
// follow-up is stale, which the target's version shows as for any plan.
func (f *followUps) changed(kind schema.GroupVersionKind, before, _ metav1.Object) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for subject, awaited := range f.waiting {
		// A write may use another version of the API than the cache does.
		awaited.targets = slices.DeleteFunc(awaited.targets, func(target patch.Ref) bool {
			return before != nil && target.Kind == kind.Kind && target.Namespace == before.GetNamespace() && target.Name == before.GetName()
		})
		if len(awaited.targets) == 0 {
			delete(f.waiting, subject)
			close(awaited.over)
		}
	}
}

func (*followUps) answerable(schema.GroupVersionKind) {}

// inTime waits, and reports whether guards that were read at a time may still be used.
func (a *awaitedWrites) inTime(ctx context.Context, readAt time.Time) bool {
	ctx, cancel := context.WithDeadline(ctx, readAt.Add(followUpWindow))
	defer cancel()
	select {
	case <-a.over:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
