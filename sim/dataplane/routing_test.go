package dataplane_test

import (
	"cmp"
	"fmt"
	"testing"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/object"
)

const routers = `
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: root}
spec:
  gateways: [edge, mesh]
  http:
    - {name: header, match: [{headers: {X-Id: {regex: "[a-c]{2}\\d+|x"}}, withoutHeaders: {skip: {}}}], route: [{destination: {host: a}}]}
    - {name: query, match: [{queryParams: {v: {exact: "1 2"}}}, {method: {exact: PUT}}], route: [{destination: {host: a}}]}
    - {name: folded, match: [{uri: {exact: /Case}, ignoreUriCase: true}], redirect: {uri: /}}
    - {name: inside, match: [{gateways: [mesh], sourceLabels: {a: b}}], route: [{destination: {host: a}}]}
    - {name: port, match: [{port: 9090, authority: {prefix: metrics}}], route: [{destination: {host: a}}]}
    - {match: [{uri: {prefix: /api}}], delegate: {name: leaf}}
    - name: rest
      route:
        - {destination: {host: a.ns.svc.cluster.local, subset: s}, weight: 1}
        - {destination: {host: undefined}, weight: 1}
        - {destination: {host: www.example.com}, weight: 2}
  tls: [{match: [{port: 443, sniHosts: ["*.example.com"]}], route: [{destination: {host: a}, weight: 0}]}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: leaf}
spec: {http: [{name: delegated, match: [{uri: {prefix: /api/v2}}], route: [{destination: {host: a}}]}]}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: a}
spec: {host: a, subsets: [{name: s, labels: {v: "1"}}]}
---
{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {app: a}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: alb
  annotations:
    alb.ingress.kubernetes.io/actions.testers: '{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"a","weight":0}]}}'
    alb.ingress.kubernetes.io/conditions.testers: '[{"field":"http-header","httpHeaderConfig":{"httpHeaderName":"x","values":["a*z?"]}}]'
spec:
  rules:
    - http:
        paths:
          - {path: /*, pathType: ImplementationSpecific, backend: {service: {name: testers, port: {name: use-annotation}}}}
          - {path: /shop, pathType: Prefix, backend: {service: {name: unannotated, port: {name: use-annotation}}}}
          - {path: /shop/cart, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}
`

// world puts manifests without a namespace into the given one.
func world(t *testing.T, namespace, manifests string) object.World {
	t.Helper()
	var w object.World
	for _, doc := range fixture.Documents(t, manifests) {
		o, err := object.Decode(object.Key{Kind: doc.Object.GetKind(), Namespace: cmp.Or(doc.Object.GetNamespace(), namespace), Name: doc.Object.GetName()}, object.Marshal(doc.Object), nil)
		if err != nil {
			t.Fatal(err)
		}
		w = w.With(o)
	}
	return w
}

func view(t *testing.T) dataplane.View {
	t.Helper()
	return dataplane.View{Routing: dataplane.RoutingOf(world(t, "ns", routers)), Pods: []*dataplane.Pod{
		{Namespace: "ns", Image: "v1", Labels: map[string]string{"app": "a", "v": "1"}},
		{Namespace: "ns", Image: "v2", Labels: map[string]string{"app": "a", "v": "2"}},
		{Namespace: "ns", Image: "v2", Labels: map[string]string{"app": "b", "v": "1"}},
		{Namespace: "other", Image: "v2", Labels: map[string]string{"app": "a", "v": "1"}},
	}}
}

func TestSend(t *testing.T) {
	type headers = map[string]string
	root, alb := object.Key{Kind: object.VirtualService, Namespace: "ns", Name: "root"}, object.Key{Kind: object.Ingress, Namespace: "ns", Name: "alb"}
	const rest = "rest: v1 25, lost 25"
	for _, test := range []struct {
		request dataplane.Request
		want    string
	}{
		{dataplane.Request{Router: root}, rest},
		{dataplane.Request{Router: root, Headers: headers{"x-id": "ab12"}}, "header: v1 50, lost 0"},
		{dataplane.Request{Router: root, Headers: headers{"x-id": "ab12!"}}, rest},
		{dataplane.Request{Router: root, Headers: headers{"x-id": "x", "skip": ""}}, rest},
		{dataplane.Request{Router: root, Path: "/?v=1+2"}, "query: v1 50, lost 0"},
		{dataplane.Request{Router: root, Method: "PUT"}, "query: v1 50, lost 0"},
		{dataplane.Request{Router: root, Path: "/case"}, "folded: v1 0, lost 0"},
		{dataplane.Request{Router: root, Path: "/api/v2/x"}, "delegated: v1 50, lost 0"},
		{dataplane.Request{Router: root, Path: "/api/v1"}, rest},
		{dataplane.Request{Router: root, Protocol: dataplane.TLS, Host: "a.example.com"}, ": v1 50, lost 0"},
		{dataplane.Request{Router: root, Protocol: dataplane.TLS, Host: "example.org"}, "no route"},
		{dataplane.Request{Router: alb}, "no route"},
		{dataplane.Request{Router: alb, Headers: headers{"X": "azzz"}}, "testers: v1 50, lost 0"},
		{dataplane.Request{Router: alb, Headers: headers{"X": "azzz"}, Path: "/shop"}, "unannotated: v1 0, lost 100"},
		{dataplane.Request{Router: alb, Path: "/shop/cart/1"}, "a: v1 50, lost 0"},
		{dataplane.Request{Router: alb, Path: "/shopping"}, "no route"},
	} {
		got := "no route"
		if o := view(t).Send(&test.request); o.Route != nil {
			got = fmt.Sprintf("%s: v1 %.0f, lost %.0f", o.Route.Name, o.Legs.Share(dataplane.OfImage("v1")), o.Legs.Unserved())
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", &test.request, got, test.want)
		}
	}
}

func TestProbesReachEveryRoute(t *testing.T) {
	routing := view(t).Routing
	reached := map[string]bool{}
	for _, part := range routing {
		if part.Router == nil {
			continue
		}
		for _, probe := range part.Router.Probes {
			if route := routing.Route(probe); route != nil {
				reached[route.Name] = true
			}
		}
	}
	for _, name := range []string{"header", "query", "folded", "inside", "port", "delegated", "rest", "", "testers", "unannotated", "a"} {
		if !reached[name] {
			t.Errorf("no probe takes the route %q", name)
		}
	}
}
