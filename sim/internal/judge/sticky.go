package judge

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/sim/dataplane"
)

// strandsStickyClients is G2 for the clients that stay with a destination
// whatever its weight. One that a route has only just named has none.
func (t *trial) strandsStickyClients(c *change, f *flow) string {
	before := c.before.StickyLegs(f.before.Route)
	for _, leg := range c.after.StickyLegs(f.after.Route) {
		if !leg.Answered && !t.missesNextPods(f, leg) && slices.ContainsFunc(before, func(was dataplane.Leg) bool { return was.Lane == leg.Lane && was.Answered }) {
			return fmt.Sprintf("sticky clients of %s go unanswered: %s", f, whyUnanswered(dataplane.Legs{leg}))
		}
	}
	return ""
}
