package dataplane

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/object"
)

// App is a Rollout as seen from outside: which pods are its own, and by which
// routers and lanes requests reach them. Only Workload may be nil.
type App struct {
	Key     object.Key
	Rollout *v1alpha1.Rollout
	// Strategy is the one in force, which need not be the spec's.
	*Strategy
	// Former has the Rollout under earlier strategies. Their lanes and routes count as its own.
	Former []App
	// Workload holds the pod template: the Rollout, or what it refers to.
	Workload *object.Object
	Template *corev1.PodTemplateSpec
	// Size is what an unset spec.replicas means.
	Size int

	selector map[string]string
	// host is the Service whose subsets are the lanes, if that is known. It may
	// be in another namespace than the Rollout and its DestinationRule.
	host Lane
}

// AppOf reads a Rollout, which need not be in the world, as its spec now is.
func AppOf(w object.World, o *object.Object) App {
	ro := object.As[v1alpha1.Rollout](o)
	a := App{Key: o.Key, Rollout: ro, Workload: o, Template: &ro.Spec.Template, Size: 1}
	var inherited *metav1.LabelSelector
	if ref := ro.Spec.WorkloadRef; ref != nil {
		a.Workload = w.Get(o.Sibling(ref.Kind, ref.Name))
		if d := object.As[appsv1.Deployment](a.Workload); d != nil {
			a.Template, inherited = &d.Spec.Template, d.Spec.Selector
		} else if rs := object.As[appsv1.ReplicaSet](a.Workload); rs != nil {
			a.Template, inherited = &rs.Spec.Template, rs.Spec.Selector
		} else if t := object.As[corev1.PodTemplate](a.Workload); t != nil {
			a.Template = &t.Template
		} else if sets := w.Owned(object.ReplicaSet, o); len(sets) > 0 {
			// The workload is gone, but the pods that were made from it still serve.
			current := slices.IndexFunc(sets, func(rs *object.Object) bool { return rs.Meta.Labels[v1alpha1.HashLabel] == ro.Status.CurrentPodHash })
			a.Template = &object.As[appsv1.ReplicaSet](sets[max(current, 0)]).Spec.Template
		}
	}
	if selector := cmp.Or(ro.Spec.Selector, inherited); selector != nil {
		a.selector = selector.MatchLabels
	}
	return a.Under(w, StrategyOf(o))
}

// Under returns the Rollout with one strategy, and no former ones.
func (a App) Under(w object.World, s *Strategy) App {
	a.Strategy, a.Former, a.host = s, nil, Lane{}
	if named := s.Istio().DestinationRule; named != nil {
		if rule := w.Get(a.Key.Sibling(object.DestinationRule, named.Name)); rule != nil {
			a.host = LaneOf(object.Derived(rule, readDestinationRule).Host, "", a.Key.Namespace)
		}
	}
	return a
}

// Ever reports whether a test holds under the strategy in force, or a former one.
func (a App) Ever(test func(App) bool) bool { return test(a) || slices.ContainsFunc(a.Former, test) }

// AsListed returns the Rollout without what has left its spec.
func (a App) AsListed() App {
	a.Former = nil
	return a
}

// Replicas returns spec.replicas or, if that is unset, [App.Size].
func (a App) Replicas() int {
	if a.Rollout.Spec.Replicas == nil {
		return a.Size
	}
	return int(*a.Rollout.Spec.Replicas)
}

// Image returns the image that the spec asks for.
func (a App) Image() string { return object.Image(&a.Template.Spec) }

// Step returns the index of the current step.
func (a App) Step() int {
	if a.Rollout.Status.CurrentStepIndex == nil {
		return 0
	}
	return min(max(0, int(*a.Rollout.Status.CurrentStepIndex)), len(a.Canary.Steps))
}

// Active returns the active Service of a blue-green Rollout.
func (a App) Active() object.Key { return a.Key.Sibling(object.Service, a.Canary.StableService) }

// Preview returns its preview Service, which may have no name.
func (a App) Preview() object.Key { return a.Key.Sibling(object.Service, a.Canary.CanaryService) }

// Controls reports whether the Rollout runs a pod, other than in an experiment.
func (a App) Controls(p *Pod) bool { return p.Set != nil && a.Owns(p.Set) }

// Owns reports whether a ReplicaSet is the Rollout's, or is there for it to adopt.
func (a App) Owns(set *object.Object) bool {
	if owner := set.Owner(); owner != nil {
		return set.Sibling(owner.Kind, owner.Name) == a.Key
	}
	return set.Namespace == a.Key.Namespace && set.Meta.Labels[v1alpha1.HashLabel] != "" && object.Selects(a.selector, set.Meta.Labels)
}

// Tries reports whether a pod belongs to one of the Rollout's experiments.
func (a App) Tries(p *Pod) bool {
	return p.Under(object.Experiment) && p.Namespace == a.Key.Namespace && p.Owner.Owner() != nil && p.Owner.Owner().Name == a.Key.Name
}

// Has reports whether a pod runs the application, whoever controls it. Those
// of experiments do not count.
func (a App) Has(p *Pod) bool {
	switch {
	case p.Namespace != a.Key.Namespace || p.Under(object.Experiment):
		return false
	case p.Owner != nil && object.IsRollout(p.Owner.Kind):
		return a.Controls(p)
	case len(a.selector) > 0:
		return object.Selects(a.selector, p.Labels)
	}
	return a.Workload != nil && (p.Owner == a.Workload || p.Set == a.Workload)
}

// names reports whether a reference, "name" or "name.namespace", may mean key.
func (a App) names(ref string, key object.Key) bool {
	rest, ok := strings.CutPrefix(strings.TrimSuffix(ref, ".cluster.local"), key.Name)
	namespace, qualified := strings.CutPrefix(rest, ".")
	return ok && key.Kind == object.VirtualService && (rest == "" && key.Namespace == a.Key.Namespace || qualified && namespace == key.Namespace)
}

// Routers returns the Rollout's routers that exist, in the order of its spec,
// and then the former ones.
func (a App) Routers(r Routing) []object.Key {
	keys := a.ownRouters(r)
	for _, former := range a.Former {
		for _, key := range former.ownRouters(r) {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func (a App) ownRouters(r Routing) []object.Key {
	if active := a.Active(); a.BlueGreen != nil && r.index(PartID{Key: active}) >= 0 {
		return []object.Key{active}
	}
	keys := r.pluggedRouters()
	if keys != nil {
		return keys
	}
	for _, ref := range a.Istio().VirtualServices {
		if i := slices.IndexFunc(r, func(p Part) bool { return a.names(ref.Name, p.ID.Key) }); i >= 0 {
			keys = append(keys, r[i].ID.Key)
		}
	}
	for _, name := range slices.Concat(a.ALB().Ingresses, a.nginx.StableIngresses) {
		if key := a.Key.Sibling(object.Ingress, name); r.index(PartID{Key: key}) >= 0 {
			keys = append(keys, key)
		}
	}
	if a.gateway != nil {
		keys = append(keys, a.gatewayRoutes(r)...)
	}
	return keys
}

// Services returns the Services that select the Rollout's pods when no hash
// narrows them: first the general ones, then stable and then canary.
func (a App) Services(r Routing) []object.Key {
	var keys []object.Key
	for i := range r {
		p := &r[i]
		fits := p.ID.Kind == object.Service && p.ID.Namespace == a.Key.Namespace && len(p.Selector) > 0
		for name, value := range p.Selector {
			fits = fits && (a.Template.Labels[name] == value || IsHashLabel(name) && a.IsLane(p.Lane))
		}
		if fits {
			keys = append(keys, p.ID.Key)
		}
	}
	rank := func(key object.Key) int {
		return slices.Index([]string{a.Canary.StableService, a.Canary.CanaryService}, key.Name)
	}
	slices.SortStableFunc(keys, func(a, b object.Key) int { return rank(a) - rank(b) })
	return keys
}

// IsHashLabel reports whether a label tells revisions apart.
func IsHashLabel(name string) bool {
	return name == v1alpha1.HashLabel || name == appsv1.DefaultDeploymentUniqueLabelKey
}

// IsLane reports whether the Rollout names a lane as stable, canary, ping or pong.
func (a App) IsLane(lane Lane) bool {
	return a.namesLane(lane) || slices.ContainsFunc(a.Former, func(former App) bool { return former.namesLane(lane) })
}

func (a App) namesLane(lane Lane) bool {
	if lane.Service == "" {
		return false
	}
	if rule := a.Istio().DestinationRule; rule != nil && lane.Subset != "" {
		return (lane.Subset == rule.StableSubsetName || lane.Subset == rule.CanarySubsetName) &&
			lane.Namespace == cmp.Or(a.host.Namespace, a.Key.Namespace) && slices.Contains([]string{lane.Service, "", "*"}, a.host.Service)
	}
	if lane.Namespace != a.Key.Namespace || a.BlueGreen != nil && lane.Subset != "" {
		return false
	}
	pair := a.Canary.PingPong
	return lane.Service == a.Canary.StableService || lane.Service == a.Canary.CanaryService ||
		pair != nil && (lane.Service == pair.PingService || lane.Service == pair.PongService)
}

// Steers reports whether the Rollout sets a route's weights.
func (a App) Steers(route *Route) bool {
	return a.Ever(func(a App) bool { return a.namesRoute(route) })
}

func (a App) namesRoute(route *Route) bool {
	switch {
	case route == nil:
		return false
	case a.BlueGreen != nil:
		return route.Router == a.Active()
	case route.plugged:
		return route.Name == "" && slices.ContainsFunc(route.Destinations, func(d Destination) bool { return a.IsLane(d.Lane) })
	case route.gateway != nil:
		return a.choosesGateway(route.gateway) && a.splits(route)
	case a.namesNginxIngress(route.Router):
		return route.Name == a.Canary.StableService
	}
	if alb := a.ALB(); route.Router.Kind == object.Ingress {
		return route.Router.Namespace == a.Key.Namespace && slices.Contains(alb.Ingresses, route.Router.Name) && route.Name == alb.RootService
	}
	return slices.ContainsFunc(a.Istio().VirtualServices, func(ref v1alpha1.IstioVirtualService) bool {
		return a.names(ref.Name, route.Router) && a.picks(ref, route)
	})
}

// Manages reports whether a route is one that steps open and close.
func (a App) Manages(route *Route) bool {
	return a.Ever(func(a App) bool { return a.reserves(route) })
}

func (a App) reserves(route *Route) bool {
	if !a.Routed() {
		return false
	}
	reserved := func(name string) bool {
		return slices.Contains(a.Canary.TrafficRouting.ManagedRoutes, v1alpha1.ManagedRoute{Name: name})
	}
	switch {
	case a.IsBucket(route.Name):
		return true
	case route.gateway != nil:
		// Rules need names of their own: NAME, NAME-1 and so on.
		stem := strings.TrimRight(route.Name, "0123456789")
		return reserved(route.Name) || stem != route.Name && reserved(strings.TrimSuffix(stem, "-")) || a.isNamelessHeaderRule(route)
	case a.namesNginxIngress(route.Router) && !route.plugged:
		return route.Name == byHeader && !a.nginx.testsHeader
	}
	return reserved(route.Name)
}

func (a App) picks(ref v1alpha1.IstioVirtualService, route *Route) bool {
	onPort := func(port int64) bool {
		return slices.Contains(route.Ports, int(port)) || port == 0 && len(route.Ports) == 0
	}
	switch {
	case route.Protocol == HTTP && len(ref.Routes) > 0:
		return a.istioRoutes[[2]string{ref.Name, route.Name}]
	case route.Protocol == TCP && len(ref.TCPRoutes) > 0:
		return slices.ContainsFunc(ref.TCPRoutes, func(r v1alpha1.IstioTCPRoute) bool { return onPort(r.Port) })
	case route.Protocol == TLS && len(ref.TLSRoutes) > 0:
		return slices.ContainsFunc(ref.TLSRoutes, func(r v1alpha1.IstioTLSRoute) bool { return onPort(r.Port) })
	}
	return len(route.Destinations) > 1 && !a.Divides(route)
}

// Entry returns where requests enter by default: the first router or, for a
// Rollout without one, the first Service. It is zero if there is none.
func (a App) Entry(r Routing) object.Key {
	keys := a.ownRouters(r)
	if !a.Routed() {
		keys = a.Services(r)
	}
	if len(keys) == 0 {
		return object.Key{}
	}
	return keys[0]
}

// Pool spreads requests evenly over the application's pods.
func (a App) Pool(v View) Outcome {
	pods := slices.DeleteFunc(slices.Clone(v.Pods), func(p *Pod) bool { return !a.Has(p) && !a.Tries(p) })
	return Outcome{Legs: Legs{{Destination: Destination{Lane{Service: a.Key.Name}, 100}, Pods: pods, Answered: len(pods) > 0}}}
}

// Traffic follows the requests that show an update best: those of the first
// route that the Rollout steers or, if there is none, of the pool.
func (a App) Traffic(v View) Outcome {
	for _, key := range a.ownRouters(v.Routing) {
		if route := v.Routing.Route(&Request{Router: key}); a.Steers(route) {
			return v.Follow(route)
		}
		if routes := v.Routing.Routes(key); slices.ContainsFunc(routes, a.Steers) {
			return v.Follow(routes[slices.IndexFunc(routes, a.Steers)])
		}
	}
	return a.Pool(v)
}
