package dataplane

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/trafficshift/trafficshift/sim/object"
)

type virtualService struct {
	Hosts, Gateways []string
	HTTP            []istioRoute
	TCP             []istioRoute
	TLS             []istioRoute

	*RouteTable `json:"-"`
	err         error
}

type istioRoute struct {
	Name  string
	Match []istioMatch
	Route []struct {
		Destination istioDestination
		Weight      float64
	}
	Redirect, DirectResponse json.RawMessage
	Delegate                 *struct{ Name, Namespace string }
	Mirror                   *istioDestination
	MirrorPercentage         *percentage
	MirrorPercent            *float64
	Mirrors                  []struct {
		Destination istioDestination
		Percentage  *percentage
	}
	Rewrite *struct{ URI string }

	// gateway is where a request that does not say comes from.
	gateway string
}

type istioDestination struct{ Host, Subset string }

type percentage struct{ Value float64 }

func (p *percentage) or(fallback float64) float64 {
	if p == nil {
		return fallback
	}
	return p.Value
}

type destinationRule struct {
	Host    string
	Subsets []struct {
		Name          string
		Labels        map[string]string
		TrafficPolicy map[string]json.RawMessage
	}

	err error
}

func readDestinationRule(o *object.Object) *destinationRule {
	rule := &destinationRule{}
	rule.err = json.Unmarshal(o.Spec(), rule)
	return rule
}

func readVirtualService(o *object.Object) *virtualService {
	vs := &virtualService{}
	vs.err = json.Unmarshal(o.Spec(), vs)
	vs.RouteTable = &RouteTable{hosts: vs.Hosts, source: string(o.Spec()), byPath: map[string][]int{}}
	vs.add(o.Key, HTTP, vs.HTTP)
	vs.add(o.Key, TCP, vs.TCP)
	vs.add(o.Key, TLS, vs.TLS)
	return vs
}

func (vs *virtualService) add(key object.Key, protocol string, routes []istioRoute) {
	gateway := "mesh"
	if len(vs.Gateways) > 0 {
		gateway = vs.Gateways[0]
	}
	for i := range routes {
		matches := routes[i].Match
		routes[i].gateway = gateway
		route := routes[i].resolve(key, protocol)
		route.accepts = func(r *Request) bool {
			for i := range matches {
				if matches[i].accepts(r, protocol, gateway) {
					return true
				}
			}
			return len(matches) == 0
		}
		index := func(start string) { vs.byPath[start] = append(vs.byPath[start], len(vs.Routes)-1) }
		vs.Routes = append(vs.Routes, route)
		for i := range matches {
			index(matches[i].pathStart(protocol))
			route.Ports = append(route.Ports, matches[i].Port)
			vs.Probes = append(vs.Probes, matches[i].example(key, protocol))
		}
		if len(matches) == 0 {
			index("")
			// The second gets past earlier routes that claim / or the usual port.
			vs.Probes = append(vs.Probes, &Request{Router: key, Protocol: protocol}, &Request{Router: key, Protocol: protocol, Path: "/unclaimed", Port: 1})
		}
	}
}

func (r *istioRoute) resolve(key object.Key, protocol string) *Route {
	route := &Route{Router: key, Protocol: protocol, Name: r.Name, istio: r}
	to := func(d istioDestination, percent float64) Destination {
		return Destination{LaneOf(d.Host, d.Subset, key.Namespace), percent}
	}
	for _, d := range r.Route {
		route.Destinations = append(route.Destinations, to(d.Destination, d.Weight))
	}
	if r.Delegate != nil {
		route.delegate = object.Key{Kind: object.VirtualService, Namespace: cmp.Or(r.Delegate.Namespace, key.Namespace), Name: r.Delegate.Name}
	}
	if r.Redirect != nil || r.DirectResponse != nil || r.Delegate != nil {
		route.Destinations = []Destination{{}}
	}
	apportion(route.Destinations)
	if r.Mirror != nil {
		route.Mirrors = append(route.Mirrors, to(*r.Mirror, r.MirrorPercentage.or(*cmp.Or(r.MirrorPercent, new(100.0)))))
	}
	for _, mirror := range r.Mirrors {
		route.Mirrors = append(route.Mirrors, to(mirror.Destination, mirror.Percentage.or(100)))
	}
	return route
}

// LaneOf resolves a host that an Istio object in a namespace names. A host that
// cannot be a Service's gives the zero Lane.
func LaneOf(host, subset, namespace string) Lane {
	service, rest, _ := strings.Cut(host, ".")
	own, domain, _ := strings.Cut(rest, ".")
	switch {
	case own != "" && (domain == "" || domain == "svc"):
		return Lane{own, host, subset} // Istio takes it literally, and no Service is called so
	case own != "" && domain != "svc.cluster.local":
		return Lane{}
	}
	return Lane{cmp.Or(own, namespace), service, subset}
}
