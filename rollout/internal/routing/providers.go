package routing

import (
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// LeaveToUpstream is the way out for a Rollout that this library cannot plan.
const LeaveToUpstream = "leave this Rollout to upstream's controller, with an instance id"

// namedRouters returns the routers of spec, or why they cannot be configured at all.
func namedRouters(owner patch.Ref, spec *Spec, providers []router.Provider) ([]v1alpha1.RouterConfig, *traffic.Problem) {
	refuse := func(field, detail, fix string) ([]v1alpha1.RouterConfig, *traffic.Problem) {
		return nil, &traffic.Problem{Object: owner, Field: field, Detail: detail, Fix: fix}
	}
	named, err := spec.Routers.Routers()
	switch {
	case err != nil:
		return refuse(spec.Field+".trafficRouting.plugins", "is not an object", "give each router's configuration under its key")
	case len(named) == 0:
		return refuse(spec.Field+".trafficRouting", "names no router", "add one of "+keysOf(providers)+", or remove it")
	}
	for i, config := range named {
		switch {
		case providerOf(config, providers) == nil:
			return refuse(spec.fieldOf(config), "this controller has only the routers "+keysOf(providers), "use one of those, add a router as trafficshift's docs/routers.md says, or "+LeaveToUpstream)
		case slices.ContainsFunc(named[:i], func(other v1alpha1.RouterConfig) bool { return other.Key == config.Key }):
			return refuse(spec.fieldOf(config), "names a router a second time", "keep one of the two")
		}
	}
	return named, nil
}

func (s *Spec) fieldOf(config v1alpha1.RouterConfig) string {
	if config.Plugin {
		return s.Field + ".trafficRouting.plugins[" + config.Key + "]"
	}
	return s.Field + ".trafficRouting." + config.Key
}

func providerOf(config v1alpha1.RouterConfig, providers []router.Provider) router.Provider {
	for _, provider := range providers {
		if provider.Describe().Key == config.Key {
			return provider
		}
	}
	return nil
}

func keysOf(providers []router.Provider) string {
	keys := make([]string, len(providers))
	for i, provider := range providers {
		keys[i] = provider.Describe().Key
	}
	return strings.Join(keys, ", ")
}
