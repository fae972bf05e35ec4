package dataplane

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/object"
)

// gatewayConfig is what a Rollout says under argoproj-labs/gatewayAPI.
type gatewayConfig struct {
	Namespace, InProgressLabelKey string

	// names and selectors are by kind.
	names     map[string][]string
	selectors map[string]labels.Selector
}

// readGatewayConfig returns nil if there is none. What is malformed chooses no route.
func readGatewayConfig(routing *v1alpha1.TrafficRouting) *gatewayConfig {
	var plugins struct {
		Ours json.RawMessage `json:"argoproj-labs/gatewayAPI"`
	}
	if routing.Plugins == nil || json.Unmarshal(routing.Plugins.Raw, &plugins) != nil || plugins.Ours == nil {
		return nil
	}
	c := &gatewayConfig{names: map[string][]string{}, selectors: map[string]labels.Selector{}}
	var fields map[string]json.RawMessage
	_, _ = json.Unmarshal(plugins.Ours, c), json.Unmarshal(plugins.Ours, &fields)
	for field, value := range fields {
		for _, kind := range object.GatewayKinds {
			var one string
			var many []struct{ Name string }
			var selector *metav1.LabelSelector
			switch form, ok := strings.CutPrefix(strings.ToLower(field), strings.ToLower(kind)); {
			case ok && form == "" && json.Unmarshal(value, &one) == nil:
				c.names[kind] = append(c.names[kind], one)
			case ok && form == "s" && json.Unmarshal(value, &many) == nil:
				for _, route := range many {
					c.names[kind] = append(c.names[kind], route.Name)
				}
			case ok && form == "selector" && json.Unmarshal(value, &selector) == nil:
				c.selectors[kind], _ = metav1.LabelSelectorAsSelector(selector)
			}
		}
	}
	return c
}

// choosesGateway reports whether the Rollout names or selects a route.
func (a App) choosesGateway(g *gatewayRoute) bool {
	if a.gateway == nil || g == nil || g.key.Namespace != cmp.Or(a.gateway.Namespace, a.Key.Namespace) {
		return false
	}
	selector := a.gateway.selectors[g.key.Kind]
	return slices.Contains(a.gateway.names[g.key.Kind], g.key.Name) || selector != nil && selector.Matches(labels.Set(g.meta.Labels))
}

// gatewayRoutes returns the routes that the Rollout chooses, HTTPRoutes first.
func (a App) gatewayRoutes(r Routing) (keys []object.Key) {
	for _, kind := range object.GatewayKinds {
		for i := range r {
			if p := &r[i]; p.ID.Kind == kind && p.Router != nil && a.choosesGateway(p.Router.gateway) {
				keys = append(keys, p.ID.Key)
			}
		}
	}
	return keys
}

// namedGatewayRoutes returns the routes that the Rollout gives by name.
func (a App) namedGatewayRoutes() (ids []PartID) {
	if a.gateway == nil {
		return nil
	}
	for _, kind := range object.GatewayKinds {
		for _, name := range a.gateway.names[kind] {
			if name != "" {
				ids = append(ids, PartID{Key: object.Key{Kind: kind, Namespace: cmp.Or(a.gateway.Namespace, a.Key.Namespace), Name: name}})
			}
		}
	}
	return ids
}

// Deselected returns, for each route that a change of its labels has taken from
// the Rollout's selectors, a strategy that names that route.
func (a App) Deselected(before, after object.World) (strategies []*Strategy) {
	if a.gateway == nil || len(a.gateway.selectors) == 0 {
		return nil
	}
	for _, key := range a.gatewayRoutes(RoutingOf(before)) {
		if o := after.Get(key); o != nil && !a.choosesGateway(RouterOf(o).gateway) {
			s, config := *a.Strategy, *a.gateway
			config.names, config.selectors = map[string][]string{key.Kind: {key.Name}}, nil
			s.gateway, s.Steering = &config, s.Steering+key.String()
			strategies = append(strategies, &s)
		}
	}
	return strategies
}

// InProgressLabel returns the key of the label that marks a Gateway API route
// during an update, or "".
func (a App) InProgressLabel() string {
	if a.gateway == nil {
		return ""
	}
	return cmp.Or(a.gateway.InProgressLabelKey, "rollouts.argoproj.io/gatewayapi-canary")
}

// splits reports whether a route of the user's names two of the Rollout's lanes.
func (a App) splits(route *Route) bool { return a.lanesOf(route) > 1 && !a.Manages(route) }

// lanesOf counts the Rollout's lanes that a route names.
func (a App) lanesOf(route *Route) int {
	var lanes []Lane
	for _, d := range route.Destinations {
		if a.IsLane(d.Lane) && !slices.Contains(lanes, d.Lane) {
			lanes = append(lanes, d.Lane)
		}
	}
	return len(lanes)
}

// isNamelessHeaderRule picks out the rules that older versions of upstream's
// plugin added: to the canary alone, for the headers of a step.
func (a App) isNamelessHeaderRule(route *Route) bool {
	if route.Name != "" || len(route.Destinations) != 1 || route.Destinations[0].Service != a.Canary.CanaryService {
		return false
	}
	rule := &route.gateway.Rules[slices.Index(route.gateway.Routes, route)]
	return len(rule.Matches) > 0 && slices.ContainsFunc(a.Canary.Steps, func(step v1alpha1.Step) bool {
		if step.SetHeaderRoute == nil || len(step.SetHeaderRoute.Match) == 0 || step.SetHeaderRoute.Match[0].HeaderValue == nil {
			return false
		}
		first := step.SetHeaderRoute.Match[0]
		return slices.ContainsFunc(rule.Matches[0].Headers, func(test gatewayTest) bool {
			return test.Name == first.HeaderName && test.Value == cmp.Or(first.HeaderValue.Exact, first.HeaderValue.Regex, first.HeaderValue.Prefix+".*")
		})
	})
}
