package dataplane

import (
	"cmp"
	"slices"
	"strings"
)

// Arrives returns the path with which a request reaches its pods, as far as a
// VirtualService's rewrite.uri changes it.
func (r Routing) Arrives(request *Request) string {
	route, path := r.Route(request), request.path()
	if route == nil || route.istio == nil {
		return path
	}
	rewrite, test := route.istio.Rewrite, route.istio.matched(request)
	if route.Router != request.Router {
		routes := r.Part(PartID{Key: request.Router}).Router.Routes
		root := routes[slices.IndexFunc(routes, func(root *Route) bool { return root.delegate == route.Router && root.accepts(request) })].istio
		rewrite, test = cmp.Or(rewrite, root.Rewrite), cmp.Or(test, root.matched(request))
	}
	switch {
	case rewrite == nil || rewrite.URI == "":
		return path
	case test.Exact != nil || test.Regex != nil:
		return rewrite.URI
	case test.Prefix == "":
		return rewrite.URI + strings.TrimPrefix(path, "/")
	}
	return rewrite.URI + path[len(test.Prefix):]
}

// matched returns the URI test of the first entry that takes a request.
func (r *istioRoute) matched(request *Request) stringMatch {
	for i := range r.Match {
		if r.Match[i].accepts(request, HTTP, r.gateway) {
			return r.Match[i].URI
		}
	}
	return stringMatch{}
}
