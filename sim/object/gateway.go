package object

// The routes of Gateway API.
const (
	HTTPRoute = "HTTPRoute"
	GRPCRoute = "GRPCRoute"
	TCPRoute  = "TCPRoute"
	TLSRoute  = "TLSRoute"
)

// The parents of routes, and their classes.
const (
	Gateway      = "Gateway"
	GatewayClass = "GatewayClass"
)

const gatewayVersion, envoyVersion = "gateway.networking.k8s.io/v1", "gateway.envoyproxy.io/v1alpha1"

// GatewayKinds are the routes of Gateway API.
var GatewayKinds = []string{HTTPRoute, GRPCRoute, TCPRoute, TLSRoute}

type members = map[string]any

// defaultRoute applies the defaults of Gateway API's CRDs.
func defaultRoute(kind string, spec members) {
	service := members{"group": "", "kind": "Service"}
	each(spec, "parentRefs", members{"group": "gateway.networking.k8s.io", "kind": "Gateway"}, nil)
	if kind == HTTPRoute {
		fill(spec, members{"rules": []any{members{}}})
	}
	mirrors := func(parent members) {
		each(parent, "filters", nil, func(filter members) {
			mirror, _ := filter["requestMirror"].(members)
			backend, _ := mirror["backendRef"].(members)
			fill(backend, service)
		})
	}
	each(spec, "rules", nil, func(rule members) {
		if kind == HTTPRoute {
			fill(rule, members{"matches": []any{members{}}})
		}
		each(rule, "matches", nil, func(match members) {
			if kind == HTTPRoute {
				fill(match, members{"path": members{}})
			}
			path, _ := match["path"].(members)
			call, _ := match["method"].(members)
			fill(path, members{"type": "PathPrefix", "value": "/"})
			fill(call, members{"type": "Exact"})
			each(match, "headers", members{"type": "Exact"}, nil)
			each(match, "queryParams", members{"type": "Exact"}, nil)
		})
		each(rule, "backendRefs", service, mirrors)
		each(rule, "backendRefs", members{"weight": 1}, nil)
		mirrors(rule)
	})
}

// each fills in the objects of a list, and then visits them if visit is set.
func each(parent members, name string, defaults members, visit func(members)) {
	list, _ := parent[name].([]any)
	for _, item := range list {
		if member, ok := item.(members); ok {
			if fill(member, defaults); visit != nil {
				visit(member)
			}
		}
	}
}

// fill adds the members that an object, which may be nil, lacks.
func fill(object, defaults members) {
	for name, value := range defaults {
		if object != nil && object[name] == nil {
			object[name] = value
		}
	}
}
