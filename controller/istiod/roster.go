package istiod

import (
	"context"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/trafficshift/trafficshift/traffic"
)

const (
	// rosterLife is for how long after the last poll its proxies are remembered.
	rosterLife = 10 * time.Minute
	// reconnectTime is for how long a proxy may be gone before it holds updates up.
	// istiod closes each connection about every half hour.
	reconnectTime = 5 * time.Second
	// maxLookups is how many pods one poll may ask for.
	maxLookups = 100
)

// roster has the proxies that have been connected. One that has lost its connection
// is on no istiod's list, and goes on with its old routes.
type roster struct {
	proxies map[string]sighting
	updated time.Time
	// doubtUntil is set when a proxy is gone whose pod may not be read.
	doubtUntil time.Time
}

// sighting has the last poll that listed a proxy, and the first after that.
type sighting struct{ seen, missed time.Time }

func (r *roster) add(connected []proxy, now time.Time) {
	if now.Sub(r.updated) > rosterLife {
		r.proxies = map[string]sighting{}
	}
	r.updated = now
	for id, s := range r.proxies {
		if s.missed.IsZero() {
			r.proxies[id] = sighting{s.seen, now}
		}
	}
	for _, p := range connected {
		r.proxies[p.ID] = sighting{seen: now}
	}
}

// limit returns the most that a sign may say, for the proxies that are gone while their
// pods serve. It forgets those whose pods do not.
func (r *roster) limit(ctx context.Context, c *cluster) traffic.Sign {
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(r.proxies)), func(id string) bool { return r.proxies[id].missed.IsZero() })
	slices.SortStableFunc(gone, func(a, b string) int { return r.proxies[a].missed.Compare(r.proxies[b].missed) })
	for _, id := range gone[:min(len(gone), maxLookups)] {
		switch serves, err := c.stillServes(ctx, id, r.proxies[id].seen); {
		case apierrors.IsForbidden(err):
			r.doubtUntil = r.updated.Add(rosterLife)
		case serves && r.updated.Sub(r.proxies[id].missed) >= reconnectTime:
			return traffic.Sign{Arrival: traffic.Pending, Missing: "proxy " + printable(id) + " was connected to istiod, and no longer is"}
		case serves || err != nil:
			return traffic.Sign{}
		}
		delete(r.proxies, id)
	}
	if len(gone) > maxLookups || r.updated.Before(r.doubtUntil) {
		return traffic.Sign{}
	}
	return traffic.Sign{Arrival: traffic.Arrived}
}
