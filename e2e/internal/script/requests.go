package script

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// requestsOf returns one request for each Rollout, in their order, and then the
// others whose shares the script asks about.
func requestsOf(s *scenario.Scenario, manifests object.World) ([]dataplane.Request, error) {
	var requests []dataplane.Request
	routing := dataplane.RoutingOf(manifests)
	appOf := func(i int) dataplane.App { return dataplane.AppOf(manifests, manifests.Get(s.Rollouts()[i])) }
	for i, key := range s.Rollouts() {
		request := mainRequest(appOf(i), routing)
		if request.Router.Name == "" {
			return nil, fmt.Errorf("%s: no request can reach it; add its router or, if it has no router, a Service", key)
		}
		requests = append(requests, request)
	}
	for _, step := range s.Script {
		var condition scenario.Condition
		if step.Await != nil {
			condition = step.Await.Condition
		} else if step.Hold != nil {
			condition = step.Hold.Condition
		}
		request := condition.Request.Request
		if request.Router = appOf(s.Subject(step)).Entry(routing); condition.Request.Via != "" {
			request.Router = s.Resolve(condition.Request.Via)
		}
		if condition.Share != nil && !slices.ContainsFunc(requests, func(r dataplane.Request) bool { return r.String() == request.String() }) {
			requests = append(requests, request)
		}
	}
	return requests, nil
}

// mainRequest returns a request that takes a route which the Rollout steers. One
// that comes by way of a delegating router goes first: a delegate has no host.
func mainRequest(app dataplane.App, routing dataplane.Routing) dataplane.Request {
	var direct []dataplane.Request
	for _, part := range routing {
		if part.Router == nil {
			continue
		}
		for _, request := range append([]*dataplane.Request{{Router: part.ID.Key}}, part.Router.Probes...) {
			if route := routing.Route(request); app.Steers(route) && route.Router != request.Router {
				return *request
			} else if app.Steers(route) {
				direct = append(direct, *request)
			}
		}
	}
	entry := app.Entry(routing)
	if i := slices.IndexFunc(direct, func(r dataplane.Request) bool { return r.Router == entry }); i >= 0 {
		return direct[i]
	}
	return dataplane.Request{Router: entry}
}

// sharesOf returns where the simulator's data plane sends each request.
func sharesOf(w object.World, requests []dataplane.Request) []load.Shares {
	view, all := dataplane.ViewOf(w), make([]load.Shares, len(requests))
	for i := range requests {
		legs, shares := view.Send(&requests[i]).Legs, load.Shares{}
		for _, leg := range legs {
			for _, pod := range leg.Pods {
				shares[sim.VersionName(pod)] += leg.Percent / float64(len(leg.Pods))
			}
		}
		if unserved := legs.Unserved(); unserved > roundingError {
			shares[load.Unanswered] = unserved
		}
		all[i] = shares
	}
	return all
}
