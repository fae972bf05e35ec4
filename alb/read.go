package alb

import (
	"cmp"
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/traffic"
)

// backends returns an Ingress's Service backends.
func backends(object *networkingv1.Ingress) (all []networkingv1.IngressServiceBackend) {
	add := func(backend *networkingv1.IngressBackend) {
		if backend != nil && backend.Service != nil {
			all = append(all, *backend.Service)
		}
	}
	for _, rule := range object.Spec.Rules {
		for _, path := range pathsOf(rule) {
			add(&path.Backend)
		}
	}
	add(object.Spec.DefaultBackend)
	return all
}

func pathsOf(rule networkingv1.IngressRule) []networkingv1.HTTPIngressPath {
	if rule.HTTP == nil {
		return nil
	}
	return rule.HTTP.Paths
}

// actionOf returns the action that a backend asks for, or "".
func actionOf(backend *networkingv1.IngressServiceBackend) string {
	if backend == nil || backend.Port.Name != useAnnotation {
		return ""
	}
	return backend.Name
}

// targetsOf returns where a backend sends requests.
func (r *Router) targetsOf(object *networkingv1.Ingress, backend networkingv1.IngressServiceBackend) []target {
	if name := actionOf(&backend); name != "" {
		a, _ := parseAction(object.Annotations[r.actionKey(name)]) // a broken one serves nothing
		return a.targets()
	}
	return []target{{service: backend.Name, port: cmp.Or(backend.Port.Name, fmt.Sprint(backend.Port.Number)), weight: 1}}
}

func (r *Router) read(in ingress) {
	steered, _ := parseAction(in.Annotations[r.actionKey(r.config.Action)])
	r.routing.Routes = append(r.routing.Routes, r.weigh(traffic.Steered, steered.targets()))
	r.routing.NeedsUpkeep = r.routing.NeedsUpkeep || steered.setStickiness(r.config.StickySeconds)
	seen := map[networkingv1.IngressServiceBackend]bool{}
	for _, backend := range backends(in.Ingress) {
		if name := actionOf(&backend); name != r.config.Action && !seen[backend] {
			seen[backend] = true
			route := r.weigh(traffic.Fixed, r.targetsOf(in.Ingress, backend))
			route.Managed = slices.Contains(in.managed, name)
			if slices.Max(route.Weights) != traffic.Unnamed {
				r.routing.Routes = append(r.routing.Routes, route)
			}
		}
	}
	r.routing.Guards = append(r.routing.Guards, kinds.Ingress.Guard(in))
	r.ingresses = append(r.ingresses, in)
}

func (r *Router) laneOf(service string) int {
	return slices.Index(r.routing.Lanes, traffic.LaneID{Service: service})
}

func (r *Router) weigh(kind traffic.RouteKind, targets []target) traffic.Route {
	route := traffic.Route{Kind: kind, Weights: slices.Repeat([]int64{traffic.Unnamed}, len(r.routing.Lanes))}
	for _, t := range targets {
		if k := r.laneOf(t.service); k >= 0 {
			route.Weights[k] = max(0, route.Weights[k]) + t.weight
		} else {
			route.Foreign += t.weight
		}
	}
	return route
}
