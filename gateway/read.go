package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// The indexes of the first two lanes.
const stable, canary = routes.Stable, routes.Canary

// steering is one Rollout's routes, as they were read. It implements
// [router.Routes] and [router.Marker].
type steering struct {
	spec  router.Spec
	label label
	// steps tell the rules that upstream's plugin left without a name.
	steps []v1alpha1.Step
	arms  []router.ArmLane
	// objects is nil in a release.
	objects router.Objects

	routes []*route
	// others are the routes beside them, as far as they were listed.
	others  []*route
	routing traffic.Routing
}

// Routing implements [traffic.Router].
func (r *steering) Routing() traffic.Routing { return r.routing }

// Locate implements [router.Locator].
func (r *steering) Locate(route int) (at router.Location) {
	for _, rt := range r.routes {
		if i := slices.IndexFunc(rt.steered, func(rule steeredRule) bool { return rule.route == route }); i >= 0 {
			return router.Location{Object: rt.served().Ref(rt.object), Place: strconv.Itoa(rt.steered[i].index)}
		}
	}
	return at
}

// read fills in the routing, and returns each route's first problem.
func (r *steering) read(lanes router.Lanes) (problems []traffic.Problem) {
	r.routing = traffic.Routing{Lanes: []traffic.LaneID{lanes.Stable, lanes.Canary}, MaxTotal: maxWeight}
	for _, arm := range lanes.Arms {
		if arm.ID.Service != "" {
			r.arms, r.routing.Lanes = append(r.arms, arm), append(r.routing.Lanes, arm.ID)
		}
	}
	for _, rt := range r.routes {
		for _, arm := range rt.added.Arms {
			if !slices.Contains(r.routing.Lanes, traffic.LaneID(arm)) {
				r.routing.Lanes = append(r.routing.Lanes, traffic.LaneID(arm))
			}
		}
	}
	for _, rt := range r.routes {
		r.routing.Guards = append(r.routing.Guards, rt.served().Guard(rt.object))
		r.readStatus(rt)
		if problem := r.readRules(rt); problem != nil && !rt.leaving {
			problems = append(problems, *problem)
		}
	}
	r.routing.NeedsUpkeep = r.armsOutOfStep()
	return problems
}

func (r *steering) readRules(rt *route) (first *traffic.Problem) {
	if len(rt.rules) > maxItems {
		return r.problem(rt, fmt.Sprintf("has %d rules, and the API allows %d", len(rt.rules), maxItems), "split it")
	}
	// hidden are the buckets, a mirror's included. They only repeat another rule's weights.
	var hidden []traffic.Route
	start := len(r.routing.Routes)
	for i := range rt.rules {
		rule := rt.rule(i)
		read, twice := r.weigh(rt, rule)
		switch {
		case rt.isBucket(rule, r.spec.Owner), read.Weights[canary] == traffic.Unnamed && r.mirrorsToCanary(rt, rule) && r.isManaged(rt, rule, &read):
			hidden, rt.managed = append(hidden, read), append(rt.managed, i)
			r.readMirrors(rt, rule, true)
			continue
		case r.isManaged(rt, rule, &read):
			read.Managed, rt.managed = true, append(rt.managed, i)
		case read.Weights[stable] == traffic.Unnamed || read.Weights[canary] == traffic.Unnamed:
		case twice != "":
			first = cmp.Or(first, r.problem(rt, fmt.Sprintf("has Service %q twice in spec.rules[%d]", twice, i), "keep one, or give each port a rule of its own"))
		case slices.Contains(r.spec.ManagedRoutes, jsontree.Text(rule["name"])):
			first = cmp.Or(first, r.problem(rt, fmt.Sprintf("has rule %q both as steered and as a managed route", rule["name"]), "give the managed route another name"))
		default:
			read.Kind, read.Leaving = traffic.Steered, rt.leaving
			rt.steered = append(rt.steered, steeredRule{i, len(r.routing.Routes)})
		}
		if reachesLane(&read) {
			r.routing.Routes = append(r.routing.Routes, read)
		}
		r.readMirrors(rt, rule, read.Managed)
		for _, backend := range backendsOf(rule) {
			r.readMirrors(rt, jsontree.Object(backend), read.Managed)
		}
	}
	r.routing.Routes = append(r.routing.Routes, sticky.Strays(hidden, r.routing.Routes[start:])...)
	if first == nil && len(rt.steered) == 0 {
		return r.problem(rt, fmt.Sprintf("has no rule with both Service %q and Service %q of the Rollout's namespace among its backendRefs",
			r.routing.Lanes[stable].Service, r.routing.Lanes[canary].Service), "add both to a rule, the canary with weight 0")
	}
	return first
}

func (r *steering) unnamed() []int64 {
	return slices.Repeat([]int64{traffic.Unnamed}, len(r.routing.Lanes))
}

// weigh returns a rule's weights, and a lane that it names twice.
func (r *steering) weigh(rt *route, rule jsontree.Tree) (read traffic.Route, twice string) {
	read = traffic.Route{Kind: traffic.Fixed, Weights: r.unnamed(), Sticky: rule["sessionPersistence"] != nil}
	for _, item := range backendsOf(rule) {
		backend := jsontree.Object(item)
		switch k := r.laneOf(rt, backend); {
		case k < 0:
			read.Foreign += weightOf(backend)
		case read.Weights[k] == traffic.Unnamed:
			read.Weights[k] = weightOf(backend)
		default:
			read.Weights[k] += weightOf(backend)
			twice = r.routing.Lanes[k].Service
		}
	}
	return read, twice
}

func reachesLane(read *traffic.Route) bool {
	return slices.ContainsFunc(read.Weights, func(weight int64) bool { return weight != traffic.Unnamed })
}

// readMirrors adds the mirrors among the filters of a rule or a backend.
func (r *steering) readMirrors(rt *route, parent jsontree.Tree, managed bool) {
	for _, filter := range jsontree.List(parent["filters"]) {
		if k := r.laneOf(rt, jsontree.Object(mirrorOf(filter)["backendRef"])); k >= 0 {
			mirror := traffic.Route{Kind: traffic.Mirrored, Managed: managed, Weights: r.unnamed()}
			mirror.Weights[k] = 1
			r.routing.Routes = append(r.routing.Routes, mirror)
		}
	}
}

// laneOf returns the index of the lane that a backend is, or -1.
func (r *steering) laneOf(rt *route, backend jsontree.Tree) int {
	name := rt.serviceOf(backend, r.spec.Owner.Namespace)
	if name == "" {
		return -1
	}
	return slices.Index(r.routing.Lanes, traffic.LaneID{Service: name})
}

// backendOf returns a lane's backend in a rule, or nil.
func (r *steering) backendOf(rt *route, rule jsontree.Tree, lane int) jsontree.Tree {
	for _, item := range backendsOf(rule) {
		if backend := jsontree.Object(item); r.laneOf(rt, backend) == lane {
			return backend
		}
	}
	return nil
}

func (r *steering) problem(rt *route, detail, fix string) *traffic.Problem {
	return new(r.spec.Problem(rt.field, rt.String()+" "+detail, fix))
}
