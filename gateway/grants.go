package gateway

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/gatewayapi"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// checkGrants finds a lane that a route in another namespace may not send to. If no grant
// that can be read covers stable either, the route needs none, as in a mesh, or is served by
// one that cannot be seen. A first revision is let through, as it needs only that lane.
func (r *steering) checkGrants(rt *route, update *router.Update) *traffic.Problem {
	ro, _ := r.objects.Get(r.spec.Owner).(*v1alpha1.Rollout)
	granted := r.grantedServices(rt)
	if ro == nil || ro.Status.StableRS == "" || rt.leaving || slices.Contains(granted, "") || !slices.Contains(granted, r.routing.Lanes[stable].Service) {
		return nil
	}
	refuse := func(lacking, fix string) *traffic.Problem {
		return r.problem(rt, fmt.Sprintf("has a ReferenceGrant in namespace %s for Service %q and none for %s, whose share would be answered with 500",
			r.spec.Owner.Namespace, r.routing.Lanes[stable].Service, lacking), fix)
	}
	switch name := r.routing.Lanes[canary].Service; {
	case !slices.Contains(granted, name):
		return refuse(fmt.Sprintf("Service %q", name), "add that to the grant's spec.to")
	case len(update.Experiments) > 0:
		return refuse("the Service of an arm", "remove the names from the grant's spec.to, or take the weight off the arms")
	}
	return nil
}

// grantedServices returns those that a route may name from another namespace. "" stands for all.
func (r *steering) grantedServices(rt *route) (names []string) {
	if rt.object.GetNamespace() == r.spec.Owner.Namespace {
		return []string{""}
	}
	isRoute := func(item any) bool {
		from := jsontree.Object(item)
		return jsontree.Text(from["kind"]) == rt.kind.Name() && jsontree.Text(from["namespace"]) == rt.object.GetNamespace()
	}
	for _, object := range r.objects.List(gatewayapi.ReferenceGrant.Named(r.spec.Owner.Namespace, "")) {
		grant := jsontree.Unstructured(object)
		if grant == nil || !slices.ContainsFunc(jsontree.List(jsontree.Object(grant.Object["spec"])["from"]), isRoute) {
			continue
		}
		for _, item := range jsontree.List(jsontree.Object(grant.Object["spec"])["to"]) {
			if to := jsontree.Object(item); jsontree.Text(to["kind"]) == kinds.Service.Name() {
				names = append(names, jsontree.Text(to["name"]))
			}
		}
	}
	return names
}
