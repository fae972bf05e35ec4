// Package alb is the router for the AWS Load Balancer Controller: it reads
// shares from, and writes them to, the action annotations of Ingresses. Target
// groups and settings that are not its own stay.
//
// It follows the controller's source and documentation, and has not been run
// against AWS.
package alb

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/internal/kinds"
	"github.com/trafficshift/trafficshift/internal/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Config says which action a rollout steers. Its objects are never modified.
type Config struct {
	// Owner is the object that traffic is moved for.
	Owner patch.Ref
	// FieldManager is the name under which the writes are made. It defaults
	// to "rollouts-controller".
	FieldManager string

	Ingresses []*networkingv1.Ingress
	// Action is the name of the backend whose annotation has the weights.
	Action string
	// Prefix defaults to "alb.ingress.kubernetes.io".
	Prefix string
	// Stable, Canary and Arms are the lanes' Services, which all have Port.
	Stable, Canary string
	Arms           []string
	Port           int32
	// StickySeconds, if set, is how long a client stays with a target group.
	// 0 turns that off.
	StickySeconds *int64
	// Managed are the names that header routes may have.
	Managed []string
}

// Router is the Ingresses of one rollout. It implements [traffic.Router].
type Router struct {
	config    Config
	ingresses []ingress
	routing   traffic.Routing
}

// The positions of the first two lanes.
const stable, canary = 0, 1

// useAnnotation is the port name with which a backend asks for its action.
const useAnnotation = "use-annotation"

// ingress is one Ingress as it was read.
type ingress struct {
	*networkingv1.Ingress
	// route is the index of its action in Routing.Routes.
	route int
	// managed are the header routes that it may have from us.
	managed []string
}

// Read returns a router for the Ingresses that can be steered, and the
// problems of the others. The router is nil if there are none of the first.
func Read(config Config) (*Router, []traffic.Problem) {
	r := newRouter(config)
	var problems []traffic.Problem
	for _, object := range config.Ingresses {
		in := r.newIngress(object)
		if problem := r.check(in); problem != nil {
			problems = append(problems, *problem)
			continue
		}
		r.read(in)
	}
	if r.ingresses == nil {
		return nil, problems
	}
	return r, problems
}

func newRouter(config Config) *Router {
	config.Prefix = cmp.Or(config.Prefix, "alb.ingress.kubernetes.io")
	// A weight is at most 999. Only a lone one can be 1000, and is written as 999.
	r := &Router{config: config, routing: traffic.Routing{TargetGroups: true, MaxTotal: maxWeight + 1}}
	services := slices.Concat([]string{config.Stable, config.Canary}, config.Arms)
	for _, object := range config.Ingresses {
		for _, arm := range r.added(object).Arms {
			if !slices.Contains(services, arm.Service) {
				services = append(services, arm.Service)
			}
		}
	}
	for _, service := range services {
		r.routing.Lanes = append(r.routing.Lanes, traffic.LaneID{Service: service})
	}
	return r
}

func (r *Router) added(object *networkingv1.Ingress) marks.Addition {
	return marks.Decode[marks.Additions](object.Annotations, marks.Added)[marks.Key(r.config.Owner)]
}

func (r *Router) newIngress(object *networkingv1.Ingress) ingress {
	managed := slices.Concat(r.config.Managed, r.added(object).Routes)
	slices.Sort(managed)
	return ingress{Ingress: object, route: len(r.routing.Routes), managed: slices.Compact(managed)}
}

// Routing implements [traffic.Router].
func (r *Router) Routing() traffic.Routing { return r.routing }

func (r *Router) actionKey(name string) string { return r.config.Prefix + "/actions." + name }

func (r *Router) conditionsKey(name string) string { return r.config.Prefix + "/conditions." + name }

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
	r.routing.Outdated = r.routing.Outdated || steered.setStickiness(r.config.StickySeconds)
	seen := map[networkingv1.IngressServiceBackend]bool{}
	for _, backend := range backends(in.Ingress) {
		if name := actionOf(&backend); name != r.config.Action && !seen[backend] {
			seen[backend] = true
			route := r.weigh(traffic.Fixed, r.targetsOf(in.Ingress, backend))
			if route.Managed = slices.Contains(in.managed, name); slices.Max(route.Weights) != traffic.Unnamed {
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

// check returns what keeps an Ingress from being steered.
func (r *Router) check(in ingress) *traffic.Problem {
	problem := func(field, detail, fix string) *traffic.Problem {
		return &traffic.Problem{Object: kinds.Ingress.Ref(in), Field: field, Detail: detail, Fix: fix}
	}
	name, key, all := r.config.Action, r.actionKey(r.config.Action), backends(in.Ingress)
	if !slices.ContainsFunc(all, func(b networkingv1.IngressServiceBackend) bool { return b.Name == name }) {
		return problem("spec.rules", fmt.Sprintf("no path has the backend %q", name), "add one with the port name use-annotation, or correct rootService")
	}
	if !slices.ContainsFunc(all, func(b networkingv1.IngressServiceBackend) bool { return actionOf(&b) == name }) {
		return problem("spec.rules", fmt.Sprintf("the backend %q has a real port, so the load balancer ignores the weights", name), "set its port to {name: use-annotation}")
	}
	record := marks.Decode[map[string][]string](in.Annotations, marks.ALBAnnotations)
	for _, owner := range slices.Sorted(maps.Keys(record)) {
		for _, action := range append([]string{name}, r.config.Managed...) {
			if owner != r.config.Owner.Name && slices.Contains(record[owner], r.actionKey(action)) {
				return problem("metadata.annotations["+r.actionKey(action)+"]", fmt.Sprintf("belongs to %s %q", r.config.Owner.Kind, owner), "give each its own action, or delete that one")
			}
		}
	}
	field := "metadata.annotations[" + key + "]"
	a, err := parseAction(in.Annotations[key])
	if err != nil {
		return problem(field, err.Error(), "correct it, or remove it to have it written")
	}
	targets := a.targets()
	for i, t := range targets {
		if r.laneOf(t.service) >= 0 && slices.ContainsFunc(targets[:i], func(earlier target) bool { return earlier.service == t.service }) {
			return problem(field, fmt.Sprintf("names Service %q twice", t.service), "keep one, or give each port its own action")
		}
	}
	if route := r.weigh(traffic.Steered, targets); route.Foreign > 0 && slices.Max(route.Weights) == traffic.Unnamed {
		return problem(field, fmt.Sprintf("forwards to neither %q nor %q", r.config.Stable, r.config.Canary), "name them, or remove it to have it written")
	}
	return nil
}
