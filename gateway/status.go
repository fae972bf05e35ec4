package gateway

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// A route's status says that its parents' controllers have read it, which is before the
// proxies have it. So it can hold an update up, and never hurries one on.

// readStatus notes the first parent that is behind, and the first that rejects a route.
func (r *steering) readStatus(rt *route) {
	if rt.object.Object["status"] == nil {
		return
	}
	for _, parent := range rt.parents() {
		conditions := rt.conditionsOf(parent)
		if seen := observedGeneration(conditions); 0 < seen && seen < rt.object.GetGeneration() {
			r.routing.Behind = cmp.Or(r.routing.Behind, fmt.Sprintf("the controller of %s has read generation %d of %s, and not yet %d", parent, seen, rt, rt.object.GetGeneration()))
		}
		if i := slices.IndexFunc(conditions, isRejection); i >= 0 && !rt.leaving {
			c := jsontree.Object(conditions[i])
			r.routing.Rejected = cmp.Or(r.routing.Rejected, fmt.Sprintf("%s has %s=False from %s: %.60q, %.200q; continues when that is mended",
				rt, c["type"], parent, jsontree.Text(c["reason"]), jsontree.Text(c["message"])))
		}
	}
}

// conditionsOf returns the newest that were reported for a parent: a controller that was
// replaced leaves its own behind. A parent that no controller serves has none.
func (rt *route) conditionsOf(p parent) (newest []any) {
	for _, item := range jsontree.List(jsontree.Object(rt.object.Object["status"])["parents"]) {
		entry := jsontree.Object(item)
		if conditions := jsontree.List(entry["conditions"]); rt.parentOf(entry["parentRef"]) == p && observedGeneration(conditions) >= observedGeneration(newest) {
			newest = conditions
		}
	}
	return newest
}

// observedGeneration is 0 for a controller that reports none.
func observedGeneration(conditions []any) (latest int64) {
	for _, c := range conditions {
		latest = max(latest, jsontree.Number(jsontree.Object(c)["observedGeneration"]))
	}
	return latest
}

func isRejection(condition any) bool {
	c := jsontree.Object(condition)
	kind := jsontree.Text(c["type"])
	return (kind == "Accepted" || kind == "ResolvedRefs") && jsontree.Text(c["status"]) == "False"
}
