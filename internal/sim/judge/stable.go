package judge

import (
	"fmt"
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/internal/sim/dataplane"
	"github.com/trafficshift/trafficshift/internal/sim/object"
)

// stableUnready is G1.
func (t *trial) stableUnready() string {
	if t.app.Replicas() == 0 {
		return ""
	}
	if hash := t.app.Rollout.Status.StableRS; hash != "" && hash != t.was.Rollout.Status.StableRS {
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

// unpinsStable reports whether the write takes the hash off the stable lane.
func (t *trial) unpinsStable() bool {
	return slices.ContainsFunc(stableLanes(t.app), func(id dataplane.PartID) bool {
		pinned := func(w object.World) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(dataplane.PartsOf(w.Get(id.Key)).Part(id).Selector)), dataplane.IsHashLabel)
		}
		return pinned(t.Before) && !pinned(t.After)
	})
}

func stableLanes(app dataplane.App) []dataplane.PartID {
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
