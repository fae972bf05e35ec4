package istiod

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/trafficshift/trafficshift/traffic"
)

const (
	// margin is for how long every proxy must have had a change. istiod switches a proxy
	// to a push just before it sends that, and Envoy acknowledges a cluster before it is warm.
	margin = 500 * time.Millisecond
	// maxDumps is how many one change is worth. In a large mesh each has many megabytes.
	maxDumps = 32
)

// trace follows a version of an object to the proxies of one istiod. A proxy that is in
// sync may be waiting for istiod's next push, so it first finds a push that has the version.
type trace struct {
	// carriers are the kinds of resource that have the object.
	carriers []string
	// look returns the push that a proxy is at, and whether that has the version.
	look func(pages *pages, proxyID string) (at push, has bool, err error)

	// push has the version, as the dump of witness shows.
	push    push
	witness string
	// looked has what had been sent to each proxy when it was last dumped.
	looked map[string]push
	// skipped are past that push, and were sent nothing of it.
	skipped sets.Set[string]
	dumps   int
	// arrivedAt is when every proxy was first seen to have it.
	arrivedAt time.Time
}

func newTrace(look func(*pages, string) (push, bool, error), carriers ...string) *trace {
	return &trace{carriers: carriers, look: look, looked: map[string]push{}, skipped: sets.New[string]()}
}

func (t *trace) sign(pages *pages) traffic.Sign {
	t.findPush(pages)
	sign, everywhere := t.checkProxies(pages)
	switch {
	case !everywhere:
		t.arrivedAt = time.Time{}
	case t.arrivedAt.IsZero():
		t.arrivedAt = time.Now()
	case time.Since(t.arrivedAt) >= margin:
		sign.Arrival = traffic.Arrived
	}
	return sign
}

// findPush dumps the proxies that have been sent something new, the latest first. It goes
// on checking the witness, which may have shown an earlier version with the same content.
func (t *trace) findPush(pages *pages) {
	sent := func(p proxy) push { return p.Resources[t.carriers[0]].Sent }
	for _, p := range slices.SortedStableFunc(slices.Values(pages.proxies), func(a, b proxy) int { return cmp.Compare(sent(b), sent(a)) }) {
		if last, looked := t.looked[p.ID]; looked && last == sent(p) || t.push != 0 && p.ID != t.witness || t.dumps >= maxDumps {
			continue
		}
		at, has, err := t.look(pages, p.ID)
		if errors.Is(err, errNoMoreDumps) {
			return
		}
		t.looked[p.ID], t.dumps = sent(p), t.dumps+1
		if has {
			t.push, t.witness = cmp.Or(t.push, at), p.ID
			return
		}
		t.push, t.skipped = 0, sets.New[string]()
	}
}

// checkProxies reports whether each proxy has all that it was to be sent of the push.
func (t *trace) checkProxies(pages *pages) (sign traffic.Sign, everywhere bool) {
	if t.push == 0 {
		return sign, false
	}
	var unsent []string
	everywhere = true
	for _, p := range pages.proxies {
		if p.lastSent() < t.push && !t.skipped.Has(p.ID) {
			unsent = append(unsent, p.ID)
		}
		for _, kind := range []string{clusters, endpoints, listeners, routes} {
			r := p.Resources[kind]
			if r.Sent < t.push || r.Acked >= t.push {
				continue
			}
			if everywhere = false; slices.Contains(t.carriers, kind) {
				return traffic.Sign{Arrival: traffic.Pending, Missing: unacknowledged(p.ID, r.LastError)}, false
			}
		}
	}
	return sign, t.wereSkipped(pages, unsent) && everywhere
}

func unacknowledged(proxyID, refusal string) string {
	if refusal != "" {
		return "proxy " + printable(proxyID) + " has refused it with " + printable(refusal)
	}
	return "proxy " + printable(proxyID) + " has not acknowledged it"
}

// wereSkipped tells proxies that the push did not concern from those that it has yet to get to.
func (t *trace) wereSkipped(pages *pages, proxies []string) bool {
	if t.dumps+len(proxies) > maxDumps {
		return len(proxies) == 0
	}
	for _, id := range proxies {
		dump, err := pages.dump(id)
		if errors.Is(err, errNoMoreDumps) {
			return false
		}
		if t.dumps++; dump.push() < t.push {
			return false
		}
		t.skipped.Insert(id)
	}
	return true
}
