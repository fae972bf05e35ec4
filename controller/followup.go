package controller

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// followUpWindow is how long a plan's guards serve its follow-up. Its own last
// write may come as long after them.
const followUpWindow = 500 * time.Millisecond

// movesTraffic picks out the patches of routes and lanes, but for a retreat.
func movesTraffic(w patch.Write) bool {
	return w.Group == traffic.GroupTraffic && w.Verb == patch.JSONPatch
}

// needsFollowUp reports whether the plan only moves traffic. The next one will
// report that, and may pass the step, without waiting for pods or a user.
func (p *plan) needsFollowUp() bool {
	return len(p.Changes.Writes) > 0 && !slices.ContainsFunc(p.Changes.Writes, func(w patch.Write) bool { return !movesTraffic(w) })
}

// follows returns the plan without the guards that were just confirmed for the one
// before. They do not justify what the subject has been asked for since.
func (p plan) follows(before plan, confirmed serverView) plan {
	if p.object != nil && p.object.GetResourceVersion() == before.object.GetResourceVersion() {
		p.Changes.Guards = slices.DeleteFunc(slices.Clone(p.Changes.Guards), confirmed.holds)
	}
	return p
}

// followUps lets a plan wait until the cache has its writes.
type followUps struct {
	cached func(patch.Query) ([]metav1.Object, error)
	// waiting has a channel for each subject that waits.
	waiting sync.Map
}

// changed tells of a change to an object that the subject's last plan read.
func (f *followUps) changed(subject patch.Ref) {
	if waiter, ok := f.waiting.Load(subject); ok {
		select {
		case waiter.(chan struct{}) <- struct{}{}:
		default:
		}
	}
}

// await reports whether the cache has the writes before the window has closed.
func (f *followUps) await(ctx context.Context, subject patch.Ref, writes []patch.Write, server serverView) bool {
	ctx, cancel := context.WithDeadline(ctx, server.since.Add(followUpWindow))
	defer cancel()
	changed := make(chan struct{}, 1)
	f.waiting.Store(subject, changed)
	defer f.waiting.Delete(subject)
	isBehind := func(w patch.Write) bool {
		found, _ := f.cached(patch.Query{Ref: w.Target}) // the next plan reports an error
		return len(found) == 0 || !server.holds(patch.Guard{Object: w.Target, ResourceVersion: found[0].GetResourceVersion()})
	}
	for ctx.Err() == nil {
		if !slices.ContainsFunc(writes, isBehind) {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return false
}
