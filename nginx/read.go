package nginx

import (
	"fmt"
	"slices"
	"strconv"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// The indexes of the lanes in a route's weights.
const stable, canary = 0, 1

// leastTotal is what a smaller canary-weight-total counts as.
const leastTotal = 100

// ingresses are one Rollout's, as they were read. They implement
// [router.Routes] and [router.Marker].
type ingresses struct {
	spec    router.Spec
	config  *config
	keys    keys
	owner   metav1.Object
	pairs   []pair
	routing traffic.Routing
}

// pair is an Ingress of the user's and its canary Ingress. One of them may be nil.
type pair struct {
	users, ours *networkingv1.Ingress
	ref         patch.Ref // of ours
	// field is where the Rollout names users. It is empty once it no longer does.
	field string
	// usersIsGone says that the user's Ingress does not exist, so that ours gets no request.
	usersIsGone bool
	// route is the pair's index in [traffic.Routing.Routes].
	route int
	// misread is set if the proxy may ignore ours.
	misread *misreading
}

// Read implements [router.Provider].
func (Provider) Read(spec router.Spec, lanes router.Lanes, objects router.Objects) (router.Routes, []traffic.Problem) {
	c, problems := router.Decode[config](spec)
	if c == nil {
		return nil, problems
	}
	in := &ingresses{spec: spec, config: c, keys: keysUnder(c.prefix()), owner: objects.Get(spec.Owner)}
	in.routing = traffic.Routing{Lanes: []traffic.LaneID{lanes.Stable, lanes.Canary}, NeedsStable: true}
	for field, name := range c.names {
		problems = append(problems, in.addNamed(field, name, objects)...)
	}
	listed := objects.List(ingressRef(spec.Owner.Namespace, ""))
	neighbours := make([]*networkingv1.Ingress, 0, len(listed))
	for _, object := range listed {
		ingress, ok := object.(*networkingv1.Ingress)
		if !ok {
			continue
		}
		if neighbours = append(neighbours, ingress); metav1.IsControlledBy(ingress, in.owner) && !in.has(ingress.Name) && (Provider{}).Owners(ingress) != nil {
			isUsers := func(other metav1.Object) bool { return canaryRef(spec.Owner, other.GetName()).Name == ingress.Name }
			in.add(pair{ours: ingress, ref: ingressRef(ingress.Namespace, ingress.Name), usersIsGone: !slices.ContainsFunc(listed, isUsers)})
		}
	}
	for i := range in.pairs {
		// Stable may then have every request, whatever the weight says.
		if in.pairs[i].misread = in.findMisreading(&in.pairs[i], neighbours, objects); in.pairs[i].misread != nil {
			in.routing.Routes = append(in.routing.Routes, traffic.Route{Kind: traffic.Fixed, Weights: []int64{1, traffic.Unnamed}})
		}
	}
	if len(in.pairs) == 0 || in.isCanaryMisnamed(objects) {
		return nil, problems
	}
	in.routing.Partial = problems != nil
	return in, problems
}

// isCanaryMisnamed reports whether the canary Service does not exist, and a canary Ingress has
// weight for another. That weight would pass for requests that go unanswered.
func (in *ingresses) isCanaryMisnamed(objects router.Objects) bool {
	return in.canaryService(objects) == nil && slices.ContainsFunc(in.pairs, func(p pair) bool {
		return p.ours != nil && in.weightsOf(p.ours)[canary] > 0 && len(portsTo(p.ours, in.service(canary))) == 0
	})
}

// Routing implements [traffic.Router].
func (in *ingresses) Routing() traffic.Routing { return in.routing }

// Locate implements [router.Locator].
func (in *ingresses) Locate(route int) router.Location {
	return router.Location{Object: in.pairs[slices.IndexFunc(in.pairs, func(p pair) bool { return p.route == route })].ref}
}

func (in *ingresses) has(canaryName string) bool {
	return slices.ContainsFunc(in.pairs, func(p pair) bool { return p.ref.Name == canaryName })
}

func (in *ingresses) addNamed(field, name string, objects router.Objects) (problems []traffic.Problem) {
	ref, p := ingressRef(in.spec.Owner.Namespace, name), pair{ref: canaryRef(in.spec.Owner, name), field: field}
	p.ours, _ = objects.Get(p.ref).(*networkingv1.Ingress)
	refuse := func(detail, fix string) []traffic.Problem {
		return []traffic.Problem{in.spec.Problem(field, detail, fix)}
	}
	switch users, exists := objects.Get(ref).(*networkingv1.Ingress); {
	case in.has(p.ref.Name):
		return refuse(fmt.Sprintf("would share the canary Ingress %q with an earlier entry", p.ref.Name), "use shorter names")
	case p.ours != nil && !metav1.IsControlledBy(p.ours, in.owner) && !in.isOrphan(p.ours):
		return refuse(p.ref.String()+" exists, and this Rollout does not control it", "delete it, or rename your Ingress")
	case !exists:
		problems, p.usersIsGone = []traffic.Problem{in.spec.Missing(field, ref)}, true
	case in.isCanary(users):
		problems = refuse(ref.String()+" is itself a canary Ingress", "name the Ingress that it belongs to")
	case len(portsTo(users, in.service(stable))) == 0:
		problems = refuse(fmt.Sprintf("%s has no path to Service %q", ref, in.service(stable)), "send a path to the stable Service")
	default:
		p.users = users
		in.routing.Guards = append(in.routing.Guards, patch.Guard{Object: ref, ResourceVersion: users.ResourceVersion})
	}
	// Without the user's Ingress ours is idle, but an abort must still empty it.
	if p.users != nil || p.ours != nil {
		in.add(p)
	}
	return problems
}

// isOrphan reports whether a canary Ingress has lost its Rollout, as it does by
// kubectl delete --cascade=orphan or a restore from backup.
func (in *ingresses) isOrphan(ours *networkingv1.Ingress) bool {
	return len(ours.OwnerReferences) == 0 && (in.isCanary(ours) || ours.Annotations[addedAnnotation] != "") && len(portsTo(ours, in.service(canary))) > 0
}

func (in *ingresses) service(lane int) string { return in.routing.Lanes[lane].Service }

func (in *ingresses) add(p pair) {
	guard, weights := patch.Guard{Object: p.ref}, []int64{leastTotal, 0}
	if p.ours != nil {
		guard.ResourceVersion, weights = p.ours.ResourceVersion, in.weightsOf(p.ours)
	}
	p.route = len(in.routing.Routes)
	in.pairs, in.routing.Guards = append(in.pairs, p), append(in.routing.Guards, guard)
	route := traffic.Route{Kind: traffic.Steered, Weights: weights, Leaving: p.field == "", Sticky: p.users != nil && p.users.Annotations[in.keys.affinity] != ""}
	if p.usersIsGone && weights[canary] == 0 {
		route = traffic.Route{Kind: traffic.Fixed, Weights: []int64{0, 0}, Leaving: route.Leaving}
	}
	in.routing.Routes = append(in.routing.Routes, route)
	if in.hasHeaderRoute(&p) {
		in.routing.Routes = append(in.routing.Routes, traffic.Route{Kind: traffic.Fixed, Managed: true, Weights: []int64{traffic.Unnamed, 1}})
	}
	if in.hasOwnWayToCanary(&p) {
		in.routing.Routes = append(in.routing.Routes, traffic.Route{Kind: traffic.Fixed, Weights: []int64{traffic.Unnamed, 1}})
	}
	in.routing.NeedsUpkeep = in.routing.NeedsUpkeep || !in.isUpToDate(&p)
}

func (in *ingresses) weightsOf(ours *networkingv1.Ingress) []int64 {
	number := func(key string) int64 {
		n, err := strconv.ParseInt(ours.Annotations[key], 10, 32)
		if err != nil || ours.Annotations[in.keys.canary] != "true" {
			return 0 // as the proxy reads it
		}
		return max(0, n)
	}
	total := int64(leastTotal)
	if ours.Annotations[in.keys.total] != "" {
		total = max(total, number(in.keys.total))
	}
	weight := min(number(in.keys.weight), total)
	return []int64{total - weight, weight}
}

// hasOwnWayToCanary reports whether some requests reach the canary Service
// whatever its weight, by a test or a path of the user's.
func (in *ingresses) hasOwnWayToCanary(p *pair) bool {
	if p.users != nil && len(portsTo(p.users, in.service(canary))) > 0 {
		return true
	}
	tests := func(annotations map[string]string) bool {
		return annotations[in.keys.cookie] != "" || annotations[in.keys.header] != "" && annotations[routeAnnotation] == ""
	}
	return p.ours != nil && tests(p.ours.Annotations) || p.users != nil && tests(in.config.annotations())
}

// portsTo returns the port of each path to a Service.
func portsTo(ingress *networkingv1.Ingress, service string) (ports []networkingv1.ServiceBackendPort) {
	for _, rule := range ingress.Spec.Rules {
		for _, path := range pathsOf(&rule) {
			if sendsTo(&path, service) {
				ports = append(ports, path.Backend.Service.Port)
			}
		}
	}
	return ports
}

func pathsOf(rule *networkingv1.IngressRule) []networkingv1.HTTPIngressPath {
	if rule.HTTP == nil {
		return nil
	}
	return rule.HTTP.Paths
}

func sendsTo(path *networkingv1.HTTPIngressPath, service string) bool {
	return path.Backend.Service != nil && path.Backend.Service.Name == service
}
