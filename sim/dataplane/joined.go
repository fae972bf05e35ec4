package dataplane

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/sim/object"
)

// A gateway joins the routes of the VirtualServices of one host, in an order
// that changes whenever one is made anew, and tries only the catch-alls last.

// Overtaken returns a request that a change of a VirtualService can take from
// another one on its gateway, or nil.
func Overtaken(w object.World, before, after *object.Object) *Request {
	if before == nil || after == nil || after.Kind != object.VirtualService {
		return nil
	}
	was, is := object.Derived(before, readVirtualService), object.Derived(after, readVirtualService)
	for _, o := range w.All(object.VirtualService) {
		other := object.Derived(o, readVirtualService)
		if o.Key == after.Key || !is.joins(after.Namespace, other, o.Namespace) {
			continue
		}
		for _, theirs := range other.Probes {
			for _, ours := range is.Probes {
				for _, path := range []string{theirs.Path, ours.Path} {
					request := *theirs
					request.Path, request.Method, request.Headers = path, cmp.Or(theirs.Method, ours.Method), map[string]string{}
					maps.Copy(request.Headers, ours.Headers)
					maps.Copy(request.Headers, theirs.Headers)
					if (Routing{{ID: PartID{Key: o.Key}, Router: other.RouteTable}}).Route(&request) != nil && is.takesEarly(&request) && !was.takesEarly(&request) {
						return &request
					}
				}
			}
		}
	}
	return nil
}

// joins reports whether two VirtualServices have a gateway and a host in common.
func (vs *virtualService) joins(namespace string, other *virtualService, otherNamespace string) bool {
	qualified := func(gateway, namespace string) string {
		if gateway = strings.TrimPrefix(gateway, "./"); strings.Contains(gateway, "/") {
			return gateway
		}
		parts := append(strings.Split(gateway, "."), namespace)
		return parts[1] + "/" + parts[0]
	}
	sharesGateway := slices.ContainsFunc(vs.Gateways, func(ours string) bool {
		return ours != "mesh" && slices.ContainsFunc(other.Gateways, func(theirs string) bool { return qualified(ours, namespace) == qualified(theirs, otherNamespace) })
	})
	return sharesGateway && overlap(vs.Hosts, other.Hosts)
}

// takesEarly reports whether an entry that is no catch-all takes a request.
func (vs *virtualService) takesEarly(request *Request) bool {
	return slices.ContainsFunc(vs.HTTP, func(route istioRoute) bool {
		return slices.ContainsFunc(route.Match, func(m istioMatch) bool { return !m.catchesAll() && m.accepts(request, HTTP, route.gateway) })
	})
}

func (m *istioMatch) catchesAll() bool {
	everyPath := m.URI == stringMatch{} || m.URI.Prefix == "/" || m.URI.Regex != nil && m.URI.Regex.source == ".*"
	return everyPath && len(m.Headers)+len(m.WithoutHeaders)+len(m.QueryParams) == 0 && [3]stringMatch{m.Method, m.Authority, m.Scheme} == [3]stringMatch{}
}
