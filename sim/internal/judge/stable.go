package judge

import (
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// stableUnready is G1.
func (t *trial) stableUnready() string {
	if t.app.Replicas() == 0 {
		return ""
	}
	if hash := t.app.Rollout.Status.StableRS; hash != "" && hash != t.was.Rollout.Status.StableRS && hash != t.stableBefore {
		if dataplane.Count(dataplane.Serving(t.After), func(p *dataplane.Pod) bool { return t.app.Controls(p) && p.Hash() == hash }) == 0 {
			return fmt.Sprintf("status.stableRS now names %s, which has no ready pod", hash)
		}
	}
	for _, id := range stableLanes(t.app) {
		if id.Key != t.Target {
			continue
		}
		was := dataplane.PartsOf(t.Before.Get(t.Target)).Part(id).Selector
		for name, hash := range dataplane.PartsOf(t.After.Get(t.Target)).Part(id).Selector {
			if dataplane.IsHashLabel(name) && hash != was[name] &&
				dataplane.Count(dataplane.Serving(t.After), func(p *dataplane.Pod) bool { return p.Namespace == id.Namespace && p.Labels[name] == hash }) == 0 {
				return fmt.Sprintf("the stable lane now selects %s, which has no ready pod", hash)
			}
		}
	}
	return ""
}

// unpinned returns a selector less its hashes.
func unpinned(selector map[string]string) map[string]string {
	selector = maps.Clone(selector)
	maps.DeleteFunc(selector, func(name, _ string) bool { return dataplane.IsHashLabel(name) })
	return selector
}

func pinned(lane dataplane.Part) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(lane.Selector)), dataplane.IsHashLabel)
}

// stableLeg returns a route's stable lane with the pods that it reaches, even at
// a weight of 0. It is zero if the route has no such lane.
func stableLeg(view dataplane.View, app dataplane.App, route *dataplane.Route) dataplane.Leg {
	for _, d := range route.Destinations {
		if part := view.Routing.Defines(d.Lane); part != nil && slices.Contains(stableLanes(app), part.ID) {
			leg := view.Follow(&dataplane.Route{Router: route.Router, Destinations: []dataplane.Destination{{Lane: d.Lane, Percent: 100}}}).Legs[0]
			leg.Percent = d.Percent
			return leg
		}
	}
	return dataplane.Leg{}
}

// isStablePod reports whether a pod is of the stable revision or, until there is one, of the adopted workload.
func (h *history) isStablePod(app dataplane.App, p *dataplane.Pod) bool {
	return h.stable == "" && ofWorkload(app, p) || app.Controls(p) && p.Hash() == h.stable
}

// stablePods counts those of some pods that are stable's and available.
func (h *history) stablePods(app dataplane.App, pods []*dataplane.Pod) (n int) {
	counted := map[*object.Object]int32{}
	for _, p := range pods {
		if set := object.As[appsv1.ReplicaSet](p.Set); h.isStablePod(app, p) && set != nil && counted[p.Set] < set.Status.AvailableReplicas {
			counted[p.Set]++
			n++
		}
	}
	return n
}

// stablePins returns the hashes that the stable lanes are pinned to.
func stablePins(w object.World, app dataplane.App) (hashes []string) {
	for _, id := range stableLanes(app) {
		if hash := dataplane.PartsOf(w.Get(id.Key)).Part(id).Selector[v1alpha1.HashLabel]; hash != "" {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// followStandIn remembers what has served before there was a stable revision, and what serves from
// the stable lane, or alone, while stable is gone. The controller may also choose any revision but
// the current one, which the spec may then go back to.
func (h *history) followStandIn(c event, app dataplane.App) {
	for _, rs := range c.after.In(object.ReplicaSet, app.Key.Namespace) {
		if hash := rs.Meta.Labels[v1alpha1.HashLabel]; h.stable != "" {
			h.served = nil
		} else if app.Owns(rs) && hasReadyPods(rs) && !slices.Contains(h.served, hash) {
			h.served = append(slices.Clip(h.served), hash)
		}
	}
	if !h.mayBeFirst(c.after, app, h.first) {
		h.first = ""
	}
	if !h.stableIsGone(c.after, app) {
		h.stoodIn = nil
		return
	}
	pods, pins := slices.DeleteFunc(slices.Clone(dataplane.Serving(c.before)), func(p *dataplane.Pod) bool { return !app.Has(p) }), stablePins(c.before, app)
	for _, pod := range pods {
		hash := pod.Hash()
		isOther := func(p *dataplane.Pod) bool { return p.Hash() != hash }
		chosen := hash != h.revision && pod.Set != nil && isMarkedAsStandIn(pod.Set)
		if !slices.Contains(h.stoodIn, hash) && (chosen || len(pins) > 0 && pins[0] == hash || !slices.ContainsFunc(pods, isOther)) {
			h.stoodIn = append(slices.Clip(h.stoodIn), hash)
		}
	}
}

// noteFirst sets [history.first] when the controller has seen everything.
func (h *history) noteFirst(w object.World, app dataplane.App) {
	if slices.Equal(h.served, []string{h.revision}) && h.mayBeFirst(w, app, h.revision) {
		h.first = h.revision
	}
}

func (h *history) mayBeFirst(w object.World, app dataplane.App, hash string) bool {
	return h.stable == "" && app.Rollout.Spec.WorkloadRef == nil && app.Rollout.Status.CurrentPodHash != "" && hasReadyPods(revisionOf(w, app, hash))
}

// stableLanes includes the former ones that have been given no other role.
func stableLanes(app dataplane.App) []dataplane.PartID {
	lanes := ownStableLanes(app)
	for _, former := range app.Former {
		lanes = append(lanes, slices.DeleteFunc(ownStableLanes(former), func(id dataplane.PartID) bool { return slices.Contains(app.LaneIDs(app.Key), id) })...)
	}
	return lanes
}

func ownStableLanes(app dataplane.App) []dataplane.PartID {
	service := func(name string) dataplane.PartID {
		return dataplane.PartID{Key: app.Key.Sibling(object.Service, name)}
	}
	lanes := []dataplane.PartID{service(app.Canary.StableService)}
	if pair := app.Canary.PingPong; pair != nil {
		switch status := &app.Rollout.Status; {
		case status.Canary.StablePingPong == "ping":
			lanes = append(lanes, service(pair.PingService))
		case status.Canary.StablePingPong != "" || status.StableRS != "":
			lanes = append(lanes, service(pair.PongService))
		}
	}
	if rule := app.Istio().DestinationRule; rule != nil {
		lanes = append(lanes, dataplane.PartID{Key: app.Key.Sibling(object.DestinationRule, rule.Name), Subset: rule.StableSubsetName})
	}
	return lanes
}

func isMarkedAsStandIn(rs *object.Object) bool {
	return rs.Meta.Annotations["trafficshift/stands-in-for"] != ""
}
