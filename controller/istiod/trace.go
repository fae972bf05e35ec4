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
	look     func(pages *pages, proxyID string) (view, error)

	// push has the version, as the dump of witness shows.
	push    push
	witness string
	// looked has what had been sent to each proxy when it was last dumped.
	looked map[string]push
	// skipped are past that push, and were sent nothing of it.
	skipped sets.Set[string]
	// open has the push that each proxy had not acknowledged at the last poll.
	open map[string]push
	// uses says, of proxies that have left a push open, whether the object concerns them.
	uses  map[string]bool
	dumps int
	// arrivedAt is when every proxy was first seen to have it.
	arrivedAt time.Time
}

// view is what istiod holds for one proxy.
type view struct {
	at push
	// uses says that it has some version of the object, and has that it is the one followed.
	uses, has bool
}

func newTrace(look func(*pages, string) (view, error), carriers ...string) *trace {
	return &trace{carriers: carriers, look: look, looked: map[string]push{}, skipped: sets.New[string](), uses: map[string]bool{}}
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
		v, err := t.look(pages, p.ID)
		if errors.Is(err, errNoMoreDumps) {
			return
		}
		t.looked[p.ID], t.dumps = sent(p), t.dumps+1
		if v.has {
			t.push, t.witness = cmp.Or(t.push, v.at), p.ID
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
	wasOpen := t.open
	t.open = map[string]push{}
	for _, p := range pages.proxies {
		if uses, known := t.uses[p.ID]; known && !uses {
			continue
		}
		if p.lastSent() < t.push && !t.skipped.Has(p.ID) {
			unsent = append(unsent, p.ID)
		}
		for _, kind := range []string{clusters, endpoints, listeners, routes} {
			// An earlier push that is open may be the one that had the version.
			r := p.Resources[kind]
			if r.Acked >= min(r.Sent, t.push) {
				continue
			}
			t.open[p.ID] = max(t.open[p.ID], r.Sent)
			stuck := r.LastError != "" || r.Sent >= t.push && r.Sent <= wasOpen[p.ID]
			if stuck && t.concerns(pages, p.ID) && slices.Contains(t.carriers, kind) {
				sign = cmp.Or(sign, traffic.Sign{Arrival: traffic.Pending, Missing: unacknowledged(p.ID, r.LastError)})
			}
		}
	}
	return sign, len(t.open) == 0 && t.wereSkipped(pages, unsent)
}

// concerns reports whether a proxy is known to use the object. One that does not holds nothing up.
func (t *trace) concerns(pages *pages, proxyID string) bool {
	if _, known := t.uses[proxyID]; !known && t.dumps < maxDumps {
		v, err := t.look(pages, proxyID)
		if !errors.Is(err, errNoMoreDumps) {
			t.dumps++
		}
		if v.uses || v.at >= t.push {
			t.uses[proxyID] = v.uses
		}
	}
	return t.uses[proxyID]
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
