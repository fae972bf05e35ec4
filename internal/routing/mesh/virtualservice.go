package mesh

import (
	networking "istio.io/api/networking/v1alpha3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// Protocol is a section of a VirtualService.
type Protocol string

// The sections.
const (
	HTTP Protocol = "http"
	TLS  Protocol = "tls"
	TCP  Protocol = "tcp"
)

// Section is the routes of one protocol.
type Section struct {
	protocol Protocol
	list     []any
	message  *networking.VirtualService
}

// Route is what planning needs of a route.
type Route struct {
	Name string
	// Delegate is the VirtualService that the route hands over to, if any.
	Delegate              string
	Destinations, Mirrors []Destination
	// Ports has one entry for each match of a TLS or TCP route.
	Ports    []int64
	SNIHosts []string
}

// Destination is one destination of a route.
type Destination struct {
	Host, Subset string
	Weight       int64
}

// Routes returns one section of a VirtualService.
func Routes(virtualService metav1.Object, protocol Protocol) Section {
	section := Section{protocol: protocol}
	switch spec := spec(virtualService).(type) {
	case jsontree.Tree:
		section.list = jsontree.List(spec[string(protocol)])
	case *networking.VirtualService:
		section.message = spec
	}
	return section
}

// Len returns the number of routes.
func (s Section) Len() int {
	switch {
	case s.message == nil:
		return len(s.list)
	case s.protocol == HTTP:
		return len(s.message.GetHttp())
	case s.protocol == TLS:
		return len(s.message.GetTls())
	}
	return len(s.message.GetTcp())
}

// Tree returns a route as JSON, which must not be modified.
func (s Section) Tree(i int) jsontree.Tree {
	switch {
	case s.message == nil:
		return jsontree.Object(s.list[i])
	case s.protocol == HTTP:
		return treeOf(s.message.GetHttp()[i])
	case s.protocol == TLS:
		return treeOf(s.message.GetTls()[i])
	}
	return treeOf(s.message.GetTcp()[i])
}

// Read fills route, reusing its slices.
func (s Section) Read(i int, route *Route) {
	*route = Route{Destinations: route.Destinations[:0], Mirrors: route.Mirrors[:0], Ports: route.Ports[:0], SNIHosts: route.SNIHosts[:0]}
	switch {
	case s.message == nil:
		route.readTree(jsontree.Object(s.list[i]), s.protocol)
	case s.protocol == HTTP:
		route.readHTTP(s.message.GetHttp()[i])
	case s.protocol == TLS:
		tls := s.message.GetTls()[i]
		route.readDestinations(tls.GetRoute())
		for _, match := range tls.GetMatch() {
			route.Ports = append(route.Ports, int64(match.GetPort()))
			route.SNIHosts = append(route.SNIHosts, match.GetSniHosts()...)
		}
	default:
		tcp := s.message.GetTcp()[i]
		route.readDestinations(tcp.GetRoute())
		for _, match := range tcp.GetMatch() {
			route.Ports = append(route.Ports, int64(match.GetPort()))
		}
	}
}

func (r *Route) readTree(tree jsontree.Tree, protocol Protocol) {
	for _, item := range jsontree.List(tree["route"]) {
		entry := jsontree.Object(item)
		r.Destinations = append(r.Destinations, treeDestination(entry["destination"], jsontree.Number(entry["weight"])))
	}
	if protocol != HTTP {
		for _, match := range jsontree.List(tree["match"]) {
			r.Ports = append(r.Ports, jsontree.Number(jsontree.Object(match)["port"]))
			for _, host := range jsontree.List(jsontree.Object(match)["sniHosts"]) {
				r.SNIHosts = append(r.SNIHosts, jsontree.Text(host))
			}
		}
		return
	}
	r.Name = jsontree.Text(tree["name"])
	if len(r.Destinations) == 0 {
		r.Delegate = jsontree.Text(jsontree.Object(tree["delegate"])["name"])
	}
	if mirror := tree["mirror"]; mirror != nil {
		r.Mirrors = append(r.Mirrors, treeDestination(mirror, 0))
	}
	for _, mirror := range jsontree.List(tree["mirrors"]) {
		r.Mirrors = append(r.Mirrors, treeDestination(jsontree.Object(mirror)["destination"], 0))
	}
}

func treeDestination(value any, weight int64) Destination {
	tree := jsontree.Object(value)
	return Destination{jsontree.Text(tree["host"]), jsontree.Text(tree["subset"]), weight}
}

func (r *Route) readHTTP(http *networking.HTTPRoute) {
	r.Name, r.Delegate = http.GetName(), http.GetDelegate().GetName()
	for _, entry := range http.GetRoute() {
		r.Destinations = append(r.Destinations, messageDestination(entry.GetDestination(), entry.GetWeight()))
	}
	if mirror := http.GetMirror(); mirror != nil {
		r.Mirrors = append(r.Mirrors, messageDestination(mirror, 0))
	}
	for _, mirror := range http.GetMirrors() {
		r.Mirrors = append(r.Mirrors, messageDestination(mirror.GetDestination(), 0))
	}
}

func (r *Route) readDestinations(entries []*networking.RouteDestination) {
	for _, entry := range entries {
		r.Destinations = append(r.Destinations, messageDestination(entry.GetDestination(), entry.GetWeight()))
	}
}

func messageDestination(d *networking.Destination, weight int32) Destination {
	return Destination{d.GetHost(), d.GetSubset(), int64(max(0, weight))}
}
