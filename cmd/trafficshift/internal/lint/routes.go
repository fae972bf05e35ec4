package lint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
)

// routeIndex says what sends requests to each Service. It is built once, so that
// checking a Rollout does not cost more with every other Rollout in the input.
type routeIndex struct {
	backends map[patch.Ref][]backend
	// forSidecars has the VirtualServices that sidecars use, by host.
	forSidecars map[string][]patch.Ref
	// services has each Service under one pair of its selector.
	services map[label][]*corev1.Service
}

// backend is a place where a route names a Service.
type backend struct {
	object patch.Ref
	field  string
	subset string
	// rule is the name of a Gateway API rule.
	rule string
	// port is zero if the route gives none.
	port intstr.IntOrString
	// byTargetPort says that the proxy finds a port by its targetPort too, as ingress-nginx does.
	byTargetPort bool
	// portField is where the port stands, if that is not field.port.
	portField string
	// idle says that it answers no request: it is a mirror, or has no weight of the user's.
	idle bool
}

// reachesAll reports whether any of the Service's pods may answer.
func (b backend) reachesAll() bool { return b.subset == "" && !b.idle }

type label struct{ namespace, key, value string }

func indexRoutes(inv *inventory.Inventory) *routeIndex {
	index := &routeIndex{map[patch.Ref][]backend{}, map[string][]patch.Ref{}, map[label][]*corev1.Service{}}
	for item := range inv.Items {
		ref, spec := item.Ref(), jsontree.Object(item.Document.Object.Object["spec"])
		switch ref.Kind {
		case "Service":
			index.addService(item.Object.(*corev1.Service))
		case "Ingress":
			index.addIngress(ref, item.Object.(*networkingv1.Ingress))
		case "VirtualService":
			index.addVirtualService(ref, spec)
			for _, host := range sidecarHosts(item) {
				index.forSidecars[host] = append(index.forSidecars[host], ref)
			}
		case "HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute":
			index.addGatewayRoute(ref, spec)
		}
	}
	return index
}

func (index *routeIndex) add(namespace, service string, b backend) {
	ref := kinds.Service.Named(namespace, service)
	index.backends[ref] = append(index.backends[ref], b)
}

// addService picks the pair that has the fewest Services so far: a label such as
// a release's name is on all of them.
func (index *routeIndex) addService(service *corev1.Service) {
	var best label
	for key, value := range service.Spec.Selector {
		if l := (label{service.Namespace, key, value}); key != v1alpha1.HashLabel && (best.key == "" || len(index.services[l]) < len(index.services[best])) {
			best = l
		}
	}
	index.services[best] = append(index.services[best], service)
}

func (index *routeIndex) addIngress(ref patch.Ref, in *networkingv1.Ingress) {
	class := ptr.Deref(in.Spec.IngressClassName, in.Annotations["kubernetes.io/ingress.class"])
	add := func(field string, b *networkingv1.IngressBackend) {
		if b == nil || b.Service == nil || b.Service.Port.Name == "use-annotation" {
			return
		}
		port := intstr.FromInt32(b.Service.Port.Number)
		if name := b.Service.Port.Name; name != "" {
			port = intstr.FromString(name)
		}
		index.add(ref.Namespace, b.Service.Name, backend{object: ref, field: field + ".service", port: port, byTargetPort: strings.Contains(class, "nginx")})
	}
	add("spec.defaultBackend", in.Spec.DefaultBackend)
	for i, rule := range in.Spec.Rules {
		for j := 0; rule.HTTP != nil && j < len(rule.HTTP.Paths); j++ {
			add(fmt.Sprintf("spec.rules[%d].http.paths[%d].backend", i, j), &rule.HTTP.Paths[j].Backend)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(in.Annotations)) {
		if strings.Contains(key, "/actions.") {
			index.addAction(ref, key, in.Annotations[key])
		}
	}
}

// addAction adds the target groups of an ALB's action.
func (index *routeIndex) addAction(ref patch.Ref, key, text string) {
	var action struct {
		ForwardConfig struct {
			TargetGroups []struct {
				ServiceName string
				ServicePort intstr.IntOrString
			}
		}
	}
	_ = json.Unmarshal([]byte(text), &action) // The planner reports a steered one that is broken.
	for _, group := range action.ForwardConfig.TargetGroups {
		index.add(ref.Namespace, group.ServiceName, backend{
			object: ref, portField: "metadata.annotations[" + key + "]", port: intstr.Parse(group.ServicePort.String()), idle: true,
		})
	}
}

func (index *routeIndex) addVirtualService(ref patch.Ref, spec jsontree.Tree) {
	add := func(field string, value any, idle bool) {
		destination := jsontree.Object(value)
		if service, ok := serviceOf(jsontree.Text(destination["host"]), ref.Namespace); ok {
			index.add(service.Namespace, service.Name, backend{
				object: ref, field: field, subset: jsontree.Text(destination["subset"]), port: portOf(jsontree.Object(destination["port"])["number"]), idle: idle,
			})
		}
	}
	for _, protocol := range [...]mesh.Protocol{mesh.HTTP, mesh.TLS, mesh.TCP} {
		for i, item := range jsontree.List(spec[string(protocol)]) {
			field, route := fmt.Sprintf("spec.%s[%d]", protocol, i), jsontree.Object(item)
			entries := jsontree.List(route["route"])
			for j, item := range entries {
				entry := jsontree.Object(item)
				add(fmt.Sprintf("%s.route[%d].destination", field, j), entry["destination"], len(entries) > 1 && jsontree.Number(entry["weight"]) == 0)
			}
			add(field+".mirror", route["mirror"], true)
			for j, mirror := range jsontree.List(route["mirrors"]) {
				add(fmt.Sprintf("%s.mirrors[%d].destination", field, j), jsontree.Object(mirror)["destination"], true)
			}
		}
	}
}

// serviceOf resolves a host that an Istio object of a namespace names.
func serviceOf(host, namespace string) (patch.Ref, bool) {
	name, domain, isFull := strings.Cut(host, ".")
	if isFull {
		namespace, domain, _ = strings.Cut(domain, ".")
	}
	return kinds.Service.Named(namespace, name), name != "" && (!isFull || strings.HasPrefix(domain, "svc."))
}

func (index *routeIndex) addGatewayRoute(ref patch.Ref, spec jsontree.Tree) {
	add := func(field string, rule, target jsontree.Tree, idle bool) {
		if target != nil && cmp.Or(jsontree.Text(target["group"]), "core") == "core" && cmp.Or(jsontree.Text(target["kind"]), "Service") == "Service" {
			index.add(cmp.Or(jsontree.Text(target["namespace"]), ref.Namespace), jsontree.Text(target["name"]), backend{
				object: ref, field: field, rule: jsontree.Text(rule["name"]), port: portOf(target["port"]), idle: idle,
			})
		}
	}
	for i, item := range jsontree.List(spec["rules"]) {
		rule := jsontree.Object(item)
		for j, item := range jsontree.List(rule["backendRefs"]) {
			target := jsontree.Object(item)
			add(fmt.Sprintf("spec.rules[%d].backendRefs[%d]", i, j), rule, target, target["weight"] != nil && jsontree.Number(target["weight"]) == 0)
		}
		for j, filter := range jsontree.List(rule["filters"]) {
			mirror := jsontree.Object(jsontree.Object(filter)["requestMirror"])
			add(fmt.Sprintf("spec.rules[%d].filters[%d].requestMirror.backendRef", i, j), rule, jsontree.Object(mirror["backendRef"]), true)
		}
	}
}

func portOf(number any) intstr.IntOrString { return intstr.FromInt32(int32(jsontree.Number(number))) }
