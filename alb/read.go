package alb

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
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
func (r *Ingresses) targetsOf(object *networkingv1.Ingress, backend networkingv1.IngressServiceBackend) []target {
	if name := actionOf(&backend); name != "" {
		a, _ := parseAction(object.Annotations[r.actionKey(name)]) // a broken one serves nothing
		return a.targets()
	}
	return []target{{service: backend.Name, port: cmp.Or(backend.Port.Name, fmt.Sprint(backend.Port.Number)), weight: 1}}
}

func (r *Ingresses) read(in ingress) {
	steered, _ := parseAction(in.Annotations[r.actionKey(r.config.Action)])
	in.stickyTargets, in.login = r.findStickyTargets(in, steered), r.findServiceLogin(in)
	for _, t := range steered.targets() {
		if r.laneOf(t.service) < 0 {
			in.foreign++
		}
	}
	route := r.weigh(traffic.Steered, steered.targets())
	route.Sticky, route.MaxLanes = steered.sticky() || r.wantsStickiness(steered), max(1, maxTargetGroups-in.foreign)
	if in.stickyTargets != (patch.Ref{}) && !steered.sticky() || in.login != (serviceLogin{}) {
		route.MaxLanes = 1
	}
	r.routing.Routes = append(r.routing.Routes, route)
	r.routing.NeedsUpkeep = r.routing.NeedsUpkeep || steered.setStickiness(r.stickySeconds(in))
	seen := map[networkingv1.IngressServiceBackend]bool{}
	for _, backend := range backends(in.Ingress) {
		if name := actionOf(&backend); name != r.config.Action && !seen[backend] {
			seen[backend] = true
			route := r.weigh(traffic.Fixed, r.targetsOf(in.Ingress, backend))
			a, _ := parseAction(in.Annotations[r.actionKey(name)]) // a broken one keeps nobody
			route.Managed = slices.Contains(in.managed, name)
			route.Sticky = len(a.groups) > 1 && a.sticky()
			if slices.Max(route.Weights) != traffic.Unnamed {
				r.routing.Routes = append(r.routing.Routes, route)
			}
		}
	}
	r.routing.Guards = append(r.routing.Guards, kinds.Ingress.Guard(in))
	r.ingresses = append(r.ingresses, in)
}

func (r *Ingresses) laneOf(service string) int {
	return slices.Index(r.routing.Lanes, traffic.LaneID{Service: service})
}

func (r *Ingresses) weigh(kind traffic.RouteKind, targets []target) traffic.Route {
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

// portFor returns a Service's port as an action spells it, which is part of its
// target group's identity. A new group gets the name that another lane has for it.
func (r *Ingresses) portFor(a *action, service string) string {
	port := fmt.Sprint(r.config.Port)
	for _, t := range a.targets() {
		if t.service == service && t.port != "" {
			return t.port
		}
		isNamed := func(p corev1.ServicePort) bool { return p.Port == r.config.Port && p.Name == t.port }
		if own := r.config.Services[service]; own != nil && t.port != "" && r.laneOf(t.service) >= 0 && slices.ContainsFunc(own.Spec.Ports, isNamed) {
			port = t.port
		}
	}
	return port
}

// Locate implements router.Locator. Each Ingress has one steered route.
func (r *Ingresses) Locate(route int) router.Location {
	before := slices.DeleteFunc(slices.Clone(r.routing.Routes[:route]), func(other traffic.Route) bool { return other.Kind != traffic.Steered })
	return router.Location{Object: kinds.Ingress.Ref(r.ingresses[len(before)]), Place: r.actionKey(r.config.Action)}
}
