package dataplane

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Strategy is one version of a Rollout's spec.strategy. It never changes.
type Strategy struct {
	// Canary has, for a blue-green Rollout, the lanes and the settings that the two
	// strategies have in common. The active Service is then the router too.
	Canary *v1alpha1.CanaryStrategy
	// BlueGreen is nil for a canary.
	BlueGreen *v1alpha1.BlueGreenStrategy
	// StickyBy is [v1alpha1.StickyByAnnotation], if the Rollout has that.
	StickyBy *string
	// Text is equal for equal strategies, and Steering for those that name the same
	// lanes and routes.
	Text, Steering string

	gateway *gatewayConfig
	nginx   nginxConfig
	// istioRoutes are the HTTP routes that are named, each after its VirtualService.
	istioRoutes map[[2]string]bool
}

// strategies are those that a spec has. Only a mistaken one has both.
type strategies struct{ canary, blueGreen *Strategy }

func readStrategies(o *object.Object) strategies {
	spec := object.As[v1alpha1.Rollout](o).Spec.Strategy
	text := string(object.Marshal(spec))
	var stickyBy *string
	if value, set := o.Meta.Annotations[v1alpha1.StickyByAnnotation]; set {
		stickyBy = &value
	}
	if spec.BlueGreen == nil {
		return strategies{canary: canaryStrategy(new(ptr.Deref(spec.Canary, v1alpha1.CanaryStrategy{})), text).with(stickyBy)}
	}
	both := strategies{blueGreen: blueGreenStrategy(spec.BlueGreen, text).with(stickyBy)}
	if spec.Canary != nil {
		both.canary = canaryStrategy(spec.Canary, text).with(stickyBy)
	}
	return both
}

// with completes a new strategy.
func (s *Strategy) with(stickyBy *string) *Strategy {
	if s.StickyBy = stickyBy; stickyBy != nil {
		s.Text += " sticky by " + *stickyBy
	}
	return s
}

// StrategyOf returns the strategy that a Rollout's spec has.
func StrategyOf(o *object.Object) *Strategy {
	both := object.Derived(o, readStrategies)
	if both.canary == nil || both.blueGreen != nil && ReportsBlueGreen(o) {
		return both.blueGreen
	}
	return both.canary
}

// ReportsBlueGreen tells which strategy a Rollout's status is of: only a canary's has a step hash.
func ReportsBlueGreen(o *object.Object) bool {
	return object.As[v1alpha1.Rollout](o).Status.CurrentStepHash == ""
}

func canaryStrategy(spec *v1alpha1.CanaryStrategy, text string) *Strategy {
	s := &Strategy{Canary: spec, Text: text, Steering: string(object.Marshal([]any{spec.StableService, spec.CanaryService, spec.PingPong, spec.TrafficRouting}))}
	if routing := spec.TrafficRouting; routing != nil {
		s.gateway, s.nginx, s.istioRoutes = readGatewayConfig(routing), readNginxConfig(routing), map[[2]string]bool{}
		for _, ref := range s.Istio().VirtualServices {
			for _, name := range ref.Routes {
				s.istioRoutes[[2]string{ref.Name, name}] = true
			}
		}
	}
	return s
}

func blueGreenStrategy(spec *v1alpha1.BlueGreenStrategy, text string) *Strategy {
	return &Strategy{BlueGreen: spec, Text: text, Steering: spec.ActiveService + " " + spec.PreviewService, Canary: &v1alpha1.CanaryStrategy{
		StableService: spec.ActiveService, CanaryService: spec.PreviewService, TrafficRouting: &v1alpha1.TrafficRouting{},
		MaxUnavailable: spec.MaxUnavailable, AbortScaleDownDelaySeconds: spec.AbortScaleDownDelaySeconds,
	}}
}

// SteeringAs returns the strategy with the lanes and routers of another of its kind.
func (s *Strategy) SteeringAs(other *Strategy) *Strategy {
	if s.BlueGreen != nil {
		spec := *s.BlueGreen
		spec.ActiveService, spec.PreviewService = other.BlueGreen.ActiveService, other.BlueGreen.PreviewService
		return blueGreenStrategy(&spec, string(object.Marshal(v1alpha1.Strategy{BlueGreen: &spec}))).with(s.StickyBy)
	}
	spec, from := *s.Canary, other.Canary
	spec.StableService, spec.CanaryService, spec.PingPong, spec.TrafficRouting = from.StableService, from.CanaryService, from.PingPong, from.TrafficRouting
	return canaryStrategy(&spec, string(object.Marshal(v1alpha1.Strategy{Canary: &spec}))).with(s.StickyBy)
}

// LaneIDs returns the Services and subsets that the strategy names, in an order
// that tells their roles.
func (s *Strategy) LaneIDs(rollout object.Key) []PartID {
	pair := ptr.Deref(s.Canary.PingPong, v1alpha1.PingPong{})
	var ids []PartID
	for _, name := range []string{s.Canary.StableService, s.Canary.CanaryService, pair.PingService, pair.PongService} {
		if name != "" {
			ids = append(ids, PartID{Key: rollout.Sibling(object.Service, name)})
		}
	}
	if rule := s.Istio().DestinationRule; rule != nil {
		key := rollout.Sibling(object.DestinationRule, rule.Name)
		ids = append(ids, PartID{key, rule.StableSubsetName}, PartID{key, rule.CanarySubsetName})
	}
	return ids
}

// Routed reports whether the strategy has a router.
func (s *Strategy) Routed() bool { return s.Canary.TrafficRouting != nil }

// Istio returns the Istio settings, which are empty if there are none.
func (s *Strategy) Istio() v1alpha1.IstioRouting {
	if !s.Routed() || s.Canary.TrafficRouting.Istio == nil {
		return v1alpha1.IstioRouting{}
	}
	istio := *s.Canary.TrafficRouting.Istio
	if istio.VirtualService != nil {
		istio.VirtualServices = []v1alpha1.IstioVirtualService{*istio.VirtualService}
	}
	return istio
}

// ALB returns the ALB settings, with RootService the action's name.
func (s *Strategy) ALB() v1alpha1.ALBRouting {
	if !s.Routed() || s.Canary.TrafficRouting.ALB == nil {
		return v1alpha1.ALBRouting{}
	}
	alb := *s.Canary.TrafficRouting.ALB
	if alb.RootService == "" {
		alb.RootService = s.Canary.StableService
	}
	if alb.Ingress != "" {
		alb.Ingresses = []string{alb.Ingress}
	}
	return alb
}

// Resolves reports whether every lane, router and route that the strategy names
// exists, and whether a router that it asks for is one that carries requests.
func (a App) Resolves(r Routing) bool {
	missing := func(id PartID) bool { return r.index(id) < 0 }
	if slices.ContainsFunc(a.LaneIDs(a.Key), missing) {
		return false
	}
	routers := a.ownRouters(r)
	for _, ref := range a.Istio().VirtualServices {
		i := slices.IndexFunc(routers, func(key object.Key) bool { return a.names(ref.Name, key) })
		lacks := func(name string) bool {
			return !slices.ContainsFunc(r.Routes(routers[i]), func(route *Route) bool { return route.Name == name })
		}
		if i < 0 || slices.ContainsFunc(ref.Routes, lacks) {
			return false
		}
	}
	for _, name := range slices.Concat(a.ALB().Ingresses, a.nginx.StableIngresses) {
		if missing(PartID{Key: a.Key.Sibling(object.Ingress, name)}) {
			return false
		}
	}
	return !slices.ContainsFunc(a.namedGatewayRoutes(), missing) && (len(routers) > 0 || !a.Routed())
}
