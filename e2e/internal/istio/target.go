package istio

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

const clusterDomain = ".svc.cluster.local"

// target is what a client in a namespace dials.
type target struct {
	namespace, host string
	port            int
	// isService is false for a host that only a VirtualService names.
	isService bool
}

// Check says why a request cannot be sent as a gRPC call, or returns nil.
func Check(manifests object.World, request dataplane.Request) error {
	_, err := targetOf(manifests, request)
	return err
}

func targetOf(manifests object.World, request dataplane.Request) (target, error) {
	router := request.Router
	to := target{namespace: router.Namespace, host: router.Name, port: cmp.Or(request.Port, 80)}
	route := dataplane.RoutingOf(manifests).Route(&request)
	switch {
	case router.Kind != object.Service && router.Kind != object.VirtualService:
		return to, fmt.Errorf("%s: Istio takes requests only by way of a VirtualService or a Service, and Traefik of an HTTPRoute or an NGINX Ingress", router)
	case request.Method != "" || strings.Contains(request.Path, "?") || route != nil && !slices.Contains([]string{"", dataplane.HTTP}, route.Protocol):
		return to, fmt.Errorf("%s: a gRPC client takes only http routes, and matches no method or query", &request)
	case router.Kind == object.VirtualService:
		hosts, _, _ := unstructured.NestedStringSlice(manifests.Get(router).Tree(), "spec", "hosts")
		hosts = slices.DeleteFunc(append([]string{request.Host}, hosts...), func(host string) bool { return host == "" })
		if len(hosts) == 0 {
			return to, fmt.Errorf("%s has no hosts; add the VirtualService that delegates to it", router)
		}
		to.host = strings.Replace(hosts[0], "*", "any.example", 1)
	}
	if !strings.Contains(to.host, ".") {
		to.host += "." + router.Namespace + clusterDomain
	}
	lane := dataplane.LaneOf(to.host, "", router.Namespace)
	service := object.As[corev1.Service](manifests.Get(object.Key{Kind: object.Service, Namespace: lane.Namespace, Name: lane.Service}))
	if to.isService = service != nil && strings.HasSuffix(to.host, clusterDomain); to.isService && request.Port == 0 && len(service.Spec.Ports) > 0 {
		to.port = int(service.Spec.Ports[0].Port)
	}
	return to, nil
}

// register adds a ServiceEntry for a host that is no Service: istiod gives a
// client routes only for the hosts in its registry.
func (m *Mesh) register(ctx context.Context, to target) error {
	if to.isService {
		return nil
	}
	entry := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "networking.istio.io/v1", "kind": "ServiceEntry",
		"metadata": map[string]any{"namespace": to.namespace, "name": fmt.Sprintf("%s-%d", strings.ToLower(to.host), to.port)},
		"spec":     map[string]any{"hosts": []any{to.host}, "resolution": "STATIC", "ports": []any{map[string]any{"name": "grpc", "protocol": "GRPC", "number": int64(to.port)}}},
	}}
	return client.IgnoreAlreadyExists(m.cluster.Client.Create(ctx, entry))
}

// BindToMesh makes the VirtualServices that are only for gateways apply to the
// client too, since no gateway runs.
func BindToMesh(manifests []scenario.Manifest) error {
	for i, m := range manifests {
		if m.Key.Kind != object.VirtualService {
			continue
		}
		var u unstructured.Unstructured
		if err := u.UnmarshalJSON(m.JSON); err != nil {
			return err
		}
		if gateways, _, _ := unstructured.NestedStringSlice(u.Object, "spec", "gateways"); len(gateways) > 0 && !slices.Contains(gateways, "mesh") {
			if err := unstructured.SetNestedStringSlice(u.Object, append(gateways, "mesh"), "spec", "gateways"); err != nil {
				return err
			}
			manifests[i].JSON = object.Marshal(u.Object)
		}
	}
	return nil
}
