// Package istio is the router for Istio: it reads shares from, and writes them
// to, VirtualServices. It changes the weights of its lanes' destinations, adds
// and removes its own routes and arms, and leaves everything else as written.
package istio

import (
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// Config says which routes a rollout steers. Its objects are never modified.
type Config struct {
	// Owner is the object that traffic is moved for. The lanes are in its
	// namespace, and problems are reported against it.
	Owner patch.Ref
	// InstanceID, if set, is recorded with the marks. It says which of several
	// controllers is to release them.
	InstanceID string
	// FieldManager is the name under which the caller writes, so that a revert
	// by another can be told. It defaults to "rollouts-controller".
	FieldManager string

	// Stable and Canary are both subsets or both Services.
	Stable, Canary traffic.LaneID
	// DestinationRule has the subsets, if they are. It gives their host.
	DestinationRule metav1.Object
	// Reserved are subsets whose weight is [traffic.Route.Reserved].
	Reserved []string
	Arms     []ArmDestination
	// ManagedRoutes claims the routes of these names that reach a lane: they
	// are replaced or removed. Routes that were opened here need not be listed.
	ManagedRoutes   []string
	VirtualServices []VirtualService
	// StickyBy, if set, keeps each user on one lane of the steered HTTP routes.
	StickyBy router.Identifier
	// Others are the VirtualServices that may delegate to these, or share a
	// gateway with them. Managed routes depend on both. It may include these.
	Others []metav1.Object
}

// ArmDestination is a lane whose destination is added as a copy of another's.
type ArmDestination struct {
	ID traffic.LaneID
	// LikeRole is the role to copy. Without it the destination is left as it is.
	LikeRole traffic.Role
	// Bare copies only the host and the port.
	Bare bool
	// Subsets, for a Service, are those that its own DestinationRules define.
	// Its destination keeps no other.
	Subsets []string
}

// VirtualService picks the routes to steer in one object. A section for which
// nothing is picked is steered if exactly one of its routes has both lanes.
type VirtualService struct {
	// Object is unstructured, or a struct whose field Spec is the
	// istio.io/api message, as in istio.io/client-go. It is read in place.
	Object metav1.Object
	// Routes are names of HTTP routes.
	Routes   []string
	TLS, TCP []Port
	// Leaving are names of HTTP routes that are steered as [traffic.Route.Leaving].
	// They keep their users' buckets, and get no managed route.
	Leaving []string
	// Field is where Owner says all this, for problems.
	Field string
}

// Port picks the TLS or TCP routes that match exactly this port, 0 for none,
// and for TLS this set of SNI hosts.
type Port struct {
	Number   int64
	SNIHosts []string
}

// VirtualServices are those of one rollout. It implements [traffic.Router].
type VirtualServices struct {
	config   Config
	host     string // of the subsets
	services []service
	routing  traffic.Routing
	// sites says where each of routing.Routes is.
	sites []site
}

// The indexes of the first two lanes.
const stable, canary = routes.Stable, routes.Canary

// service is one VirtualService as it was read.
type service struct {
	*VirtualService
	annotations map[string]string
	additions   marks.Additions
	added       marks.Addition
	// managed holds the indexes of all our routes, and buckets those of them that
	// divide a steered route's users.
	managed, buckets []int
	// incomplete is a steered lane's host that lacks its domain, if there is one.
	incomplete string
	elsewhere  bool
	roots      []root
	neighbours []neighbour
}

type site struct {
	service  int
	protocol mesh.Protocol
	index    int
}

// Read returns a router for the routes that can be steered, or nil if there are
// none, and the problems of the others. With problems, traffic can still go
// back to stable, and does nothing else.
func Read(config Config) (*VirtualServices, []traffic.Problem) {
	if field := config.omission(); field != "" {
		return nil, []traffic.Problem{{Object: config.Owner, Field: "istio.Config." + field, Detail: "is not set", Fix: "set it"}}
	}
	r := &VirtualServices{config: config}
	if config.DestinationRule != nil {
		r.host = mesh.RuleOf(config.DestinationRule).Host()
	}
	r.readMarks()
	var problems []traffic.Problem
	for i := range r.services {
		if len(config.Others) > 0 {
			r.services[i].findOthers(config.Others)
		}
		if problem := r.readRoutes(i, true); problem != nil {
			problems = append(problems, *problem)
		}
	}
	if !slices.ContainsFunc(r.routing.Routes, isPicked) {
		return nil, problems
	}
	r.routing.NeedsUpkeep, r.routing.Partial = r.armsOutOfStep(), problems != nil
	for i := range r.services {
		r.routing.NeedsUpkeep = r.routing.NeedsUpkeep || r.lacksBuckets(i)
	}
	return r, problems
}

func isPicked(route traffic.Route) bool { return route.Kind == traffic.Steered && !route.Leaving }

func (c *Config) omission() (field string) {
	switch {
	case c.Owner.Name == "":
		return "Owner"
	case c.Stable == c.Canary:
		return "Stable or Canary"
	case c.Stable.Subset != "" && !mesh.Readable(c.DestinationRule):
		return "DestinationRule"
	case len(c.VirtualServices) == 0 || slices.ContainsFunc(c.VirtualServices, func(vs VirtualService) bool { return !mesh.Readable(vs.Object) }):
		return "VirtualServices"
	}
	return ""
}

// readMarks lists the lanes, with the arms that only a mark still knows of.
func (r *VirtualServices) readMarks() {
	lanes := append(make([]traffic.LaneID, 0, 2+len(r.config.Arms)), r.config.Stable, r.config.Canary)
	for _, arm := range r.config.Arms {
		lanes = append(lanes, arm.ID)
	}
	r.services = make([]service, len(r.config.VirtualServices))
	for i := range r.services {
		s := &r.services[i]
		s.VirtualService = &r.config.VirtualServices[i]
		s.annotations, s.elsewhere = s.Object.GetAnnotations(), r.isElsewhere(s.Object)
		if s.additions = marks.Decode[marks.Additions](s.annotations, marks.Added); s.additions != nil {
			s.added = s.additions[marks.Key(r.config.Owner)]
		}
		for _, arm := range s.added.Arms {
			if !slices.Contains(lanes, traffic.LaneID(arm)) {
				lanes = append(lanes, traffic.LaneID(arm))
			}
		}
		r.routing.Guards = append(r.routing.Guards, mesh.VirtualService.Guard(s.Object))
	}
	r.routing.Lanes = lanes
}

// Routing implements [traffic.Router].
func (r *VirtualServices) Routing() traffic.Routing {
	if r == nil {
		return traffic.Routing{Partial: true}
	}
	return r.routing
}

// isElsewhere reports whether an object's short hosts are of another namespace than the lanes.
func (r *VirtualServices) isElsewhere(object metav1.Object) bool {
	namespace := object.GetNamespace()
	return namespace != r.config.Owner.Namespace && namespace != "" && r.config.Owner.Namespace != ""
}

// laneOf returns the index of the lane that a destination of a VirtualService is, or -1.
func (r *VirtualServices) laneOf(service int, d *mesh.Destination) int {
	if r.services[service].elsewhere && !strings.Contains(d.Host, ".") {
		return -1
	}
	namespace := r.config.Owner.Namespace
	for k, id := range r.routing.Lanes {
		if id.Subset != "" && id.Subset == d.Subset && (d.Host == r.host || mesh.Covers(r.host, d.Host, namespace)) ||
			id.Service != "" && mesh.Names(d.Host, id.Service, namespace) {
			return k
		}
	}
	return -1
}

// entryOf returns the index of a lane among a route's destinations, or -1.
func (r *VirtualServices) entryOf(at site, route *mesh.Route, lane int) int {
	return slices.IndexFunc(route.Destinations, func(d mesh.Destination) bool { return r.laneOf(at.service, &d) == lane })
}

// lanesOf returns [VirtualServices.laneOf] for each of a route's destinations.
func (r *VirtualServices) lanesOf(at site, route *mesh.Route) []int {
	lanes := make([]int, len(route.Destinations))
	for i := range lanes {
		lanes[i] = r.laneOf(at.service, &route.Destinations[i])
	}
	return lanes
}

// Locate implements router.Locator.
func (r *VirtualServices) Locate(route int) router.Location {
	at := r.sites[route]
	return router.Location{Object: mesh.VirtualService.Ref(r.services[at.service].Object), Place: string(at.protocol) + "/" + strconv.Itoa(at.index)}
}
