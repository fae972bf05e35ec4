package dataplane_test

import (
	"fmt"
	"testing"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

func service(selector string) string {
	return "\n---\n{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {" + selector + "}}}"
}

// send says what becomes of a request when one pod, not yet an ALB's target, is ready.
func send(w object.World, request dataplane.Request) string {
	pod := &dataplane.Pod{Namespace: "default", Image: "v1", Labels: map[string]string{"app": "web", "role": "stable"}}
	legs := dataplane.View{Routing: dataplane.RoutingOf(w), Pods: []*dataplane.Pod{pod}, Registering: true}.Send(&request).Legs
	return fmt.Sprintf("v1 %.0f, lost %.0f", legs.Share(dataplane.OfImage("v1")), legs.Unserved())
}

func TestSubsets(t *testing.T) {
	const (
		manifests = `
{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: %[1]s}, spec: {http: [{route: [{destination: {host: %[2]s, subset: s}}]}]}}
---
{apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: web}, spec: {host: %[2]s, subsets: [{name: s, labels: {%[3]s}}]}}
---
{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web},
  spec: {strategy: {canary: {trafficRouting: {istio: {destinationRule: {name: web, stableSubsetName: s}}}}}}}`
		served, lost, outside = "v1 100, lost 0", "v1 0, lost 100", "v1 0, lost 0"
	)
	for _, test := range []struct{ name, routerNamespace, host, labels, service, want string }{
		{"both select the pod", "default", "web", "role: stable", service("app: web"), served},
		{"the subset misses", "default", "web", "app: web, role: canary", service("app: web"), lost},
		{"the Service misses", "default", "web", "role: stable", service("app: other"), lost},
		{"no Service", "default", "web", "role: stable", "", lost},
		{"routed from another namespace", "edge", "web.default.svc.cluster.local", "role: stable", service("app: web"), served},
		{"no Service, routed from another namespace", "edge", "web.default.svc.cluster.local", "role: stable", "", lost},
		{"a host without its domain", "edge", "web.default", "role: stable", service("app: web"), lost},
		{"meant for another namespace", "default", "web.shop.svc.cluster.local", "role: stable", service("app: web"), served},
		{"outside the simulation", "default", "web.shop.svc.cluster.local", "role: stable", "", outside},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := world(t, "default", fmt.Sprintf(manifests, test.routerNamespace, test.host, test.labels)+test.service)
			if got := send(w, dataplane.Request{Router: w.All(object.VirtualService)[0].Key}); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			app := dataplane.AppOf(w, w.All(object.Rollout)[0])
			if !app.IsLane(dataplane.LaneOf(test.host, "s", "default")) || app.IsLane(dataplane.LaneOf("web.elsewhere", "s", "default")) {
				t.Error("the Rollout's lane should be the subset of its DestinationRule's host, and no other")
			}
		})
	}
}

func TestOnlyAnALBRegistersTargets(t *testing.T) {
	const ingress = `
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, annotations: {%s}},
  spec: {ingressClassName: %s, rules: [{http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: web, port: {number: 80}}}}]}}]}}`
	for _, test := range []struct {
		annotations, class string
		alb                bool
	}{
		{"", "null", true},
		{"", "alb-internal", true},
		{"alb.ingress.kubernetes.io/scheme: internal", "private", true},
		{"", "nginx", false},
		{"kubernetes.io/ingress.class: traefik", "null", false},
	} {
		w := world(t, "default", fmt.Sprintf(ingress, test.annotations, test.class)+service("app: web"))
		key := w.All(object.Ingress)[0].Key
		root, below := send(w, dataplane.Request{Router: key}), send(w, dataplane.Request{Router: key, Path: "/cart"})
		got, want := fmt.Sprintf("%d groups; %s; %s", len(dataplane.TargetGroups(w)), root, below), "0 groups; v1 100, lost 0; v1 100, lost 0"
		if test.alb {
			want = "1 groups; v1 100, lost 100; v1 0, lost 100"
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", test, got, want)
		}
	}
}
