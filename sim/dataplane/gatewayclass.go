package dataplane

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/sim/object"
)

// gatewayClass is what a GatewayClass says of its implementation.
type gatewayClass struct {
	name              string
	ControllerName    string
	SupportedFeatures json.RawMessage
}

func readGatewayClass(o *object.Object) *gatewayClass {
	class := &gatewayClass{name: o.Name}
	_, _ = json.Unmarshal(o.Spec(), class), json.Unmarshal(o.Status(), class) // a malformed one can do nothing
	return class
}

// classes returns those of a route's Gateways, as far as they exist.
func (g *gatewayRoute) classes(w object.World) (classes []*gatewayClass) {
	for _, ref := range g.ParentRefs {
		gateway := w.Get(object.Key{Kind: object.Gateway, Namespace: cmp.Or(ref.Namespace, g.key.Namespace), Name: ref.Name})
		if ref.Kind != object.Gateway || gateway == nil {
			continue
		}
		spec, _ := gateway.Tree()["spec"].(map[string]any)
		name, _ := spec["gatewayClassName"].(string)
		if class := w.Get(object.Key{Kind: object.GatewayClass, Name: name}); class != nil {
			classes = append(classes, object.Derived(class, readGatewayClass))
		}
	}
	return classes
}

func isAWS(controller string) bool { return strings.HasPrefix(controller, "gateway.k8s.aws/") }

// controllers returns those that serve a route, by its classes and by its status.
func (g *gatewayRoute) controllers(w object.World) []string {
	names := slices.Clone(g.reporters)
	for _, class := range g.classes(w) {
		names = append(names, class.ControllerName)
	}
	return names
}

// balancedRoutes returns the routes whose Gateway is a cloud's load balancer.
func balancedRoutes(w object.World) (routes []*gatewayRoute) {
	for _, kind := range object.GatewayKinds {
		for _, o := range w.All(kind) {
			g := RouterOf(o).gateway
			if g != nil && slices.ContainsFunc(g.controllers(w), func(name string) bool { return isAWS(name) || name == "networking.gke.io/gateway" }) {
				routes = append(routes, g)
			}
		}
	}
	return routes
}

// SteersTargetGroups reports whether one of the Rollout's routers is a load balancer.
func (a App) SteersTargetGroups(w object.World) bool {
	return len(a.ALB().Ingresses) > 0 || slices.ContainsFunc(balancedRoutes(w), a.choosesGateway)
}

// RefusedByGateway says why a gateway would fail a route that the API server stores, or returns "".
func RefusedByGateway(w object.World, o *object.Object) string {
	if o == nil || RouterOf(o) == nil || RouterOf(o).gateway == nil {
		return ""
	}
	g := RouterOf(o).gateway
	for _, rule := range g.Rules {
		for _, backend := range rule.BackendRefs {
			if backend.Weight > 999 && slices.ContainsFunc(g.controllers(w), isAWS) {
				return "AWS takes no weight above 999"
			}
		}
	}
	// A class need not list all that it can do, and its user may know better.
	if o.Meta.Annotations["trafficshift/gateway-mirrors"] == "true" || !slices.ContainsFunc(g.Routes, func(r *Route) bool { return len(r.Mirrors) > 0 }) {
		return ""
	}
	for _, class := range g.classes(w) {
		if !strings.Contains(string(class.SupportedFeatures), `"HTTPRouteRequestMirror"`) {
			return fmt.Sprintf("GatewayClass %s has no mirrors", class.name)
		}
	}
	return ""
}
