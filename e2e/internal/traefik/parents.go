package traefik

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/sim/object"
)

// spec is what an HTTPRoute or an Ingress says of where requests enter.
type spec struct {
	ParentRefs []struct{ Namespace, Name, SectionName string }
	Hostnames  []string
	Rules      []struct{ Host string }
}

func specOf(router *object.Object) (s spec) {
	_ = json.Unmarshal(router.Spec(), &s) // The simulator has played it.
	return s
}

func firstHost(router *object.Object) string {
	s := specOf(router)
	for _, rule := range s.Rules {
		s.Hostnames = append(s.Hostnames, rule.Host)
	}
	return strings.Replace(cmp.Or(s.Hostnames...), "*", "any", 1)
}

// sectionsOf returns the names of the listeners, in the order of their ports.
func sectionsOf(manifests object.World) []string {
	sections := []string{"http"}
	for _, route := range manifests.All(object.HTTPRoute) {
		for _, parent := range specOf(route).ParentRefs {
			if parent.SectionName != "" && !slices.Contains(sections, parent.SectionName) {
				sections = append(sections, parent.SectionName)
			}
		}
	}
	return sections
}

// listenerOf returns the index of the listener at which a router's requests enter.
func listenerOf(manifests object.World, router *object.Object) int {
	if parents := specOf(router).ParentRefs; len(parents) > 0 {
		return max(0, slices.Index(sectionsOf(manifests), parents[0].SectionName))
	}
	return 0
}

// addParents creates what a cluster's owner would have, and manifests lack.
func addParents(ctx context.Context, c *cluster.Cluster, manifests object.World) error {
	var errs []error
	create := func(o client.Object) { errs = append(errs, client.IgnoreAlreadyExists(c.Client.Create(ctx, o))) }
	create(gatewayObject("GatewayClass", "", "traefik", map[string]any{"controllerName": "traefik.io/gateway-controller"}))
	// Every Gateway has a listener for each section that any route names.
	var listeners []any
	for i, section := range sectionsOf(manifests) {
		listeners = append(listeners, map[string]any{
			"name": section, "protocol": "HTTP", "port": int64(firstPort + i), "allowedRoutes": map[string]any{"namespaces": map[string]any{"from": "All"}},
		})
	}
	for _, route := range manifests.All(object.HTTPRoute) {
		for _, parent := range specOf(route).ParentRefs {
			namespace := cmp.Or(parent.Namespace, route.Namespace)
			errs = append(errs, c.AddNamespace(ctx, namespace))
			create(gatewayObject("Gateway", namespace, parent.Name, map[string]any{"gatewayClassName": "traefik", "listeners": listeners}))
		}
	}
	for _, ingress := range manifests.All(object.Ingress) {
		create(&networkingv1.IngressClass{
			ObjectMeta: metav1.ObjectMeta{Name: ptr.Deref(object.As[networkingv1.Ingress](ingress).Spec.IngressClassName, "nginx")},
			Spec:       networkingv1.IngressClassSpec{Controller: "k8s.io/ingress-nginx"},
		})
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("create the Gateways and classes: %w", err)
	}
	return nil
}

func gatewayObject(kind, namespace, name string, spec map[string]any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "gateway.networking.k8s.io/v1", "kind": kind, "metadata": map[string]any{"namespace": namespace, "name": name}, "spec": spec,
	}}
}
