package istiod

import (
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	// rosterLife is for how long after the last poll its proxies are remembered.
	rosterLife = 10 * time.Minute
	// maxLookups is how many pods one poll may ask for.
	maxLookups = 100
)

// roster has the proxies that have been connected. One that has lost its connection
// is on no istiod's list, and goes on with its old routes.
type roster struct {
	proxies sets.Set[string]
	updated time.Time
}

func (r *roster) add(connected []proxy, now time.Time) {
	if now.Sub(r.updated) > rosterLife {
		r.proxies = sets.New[string]()
	}
	r.updated = now
	for _, p := range connected {
		r.proxies.Insert(p.ID)
	}
}

// absentee names a proxy that is gone while its pod serves, and forgets those whose pods do not.
func (r *roster) absentee(ctx context.Context, c *cluster, connected []proxy) string {
	gone := r.proxies.Clone()
	for _, p := range connected {
		gone.Delete(p.ID)
	}
	for i, id := range slices.Sorted(maps.Keys(gone)) {
		absent := "proxy " + printable(id) + " was connected to istiod, and no longer is"
		if i == maxLookups {
			return absent
		}
		if ready, err := c.isReady(ctx, id); err != nil {
			return failure(ctx, absent+", and its pod cannot be read", err)
		} else if ready {
			return absent
		}
		r.proxies.Delete(id)
	}
	return ""
}
