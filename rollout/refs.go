package rollout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// routingRefs returns the lanes' and routers' objects that a Rollout names.
func routingRefs(ro *v1alpha1.Rollout) (refs []patch.Ref) {
	canary := ro.Spec.Strategy.Canary
	if canary == nil {
		return nil
	}
	for _, service := range laneServices(canary, ping) {
		refs = append(refs, kinds.Service.Named(ro.Namespace, service.name))
	}
	routers := cmp.Or(canary.TrafficRouting, &v1alpha1.TrafficRouting{})
	if routers.Istio != nil {
		if rule := routers.Istio.DestinationRule; rule != nil {
			refs = append(refs, kinds.DestinationRule.Named(ro.Namespace, rule.Name))
		}
		for _, entry := range virtualServices(routers.Istio) {
			refs = append(refs, virtualServiceRef(ro.Namespace, entry.Name))
		}
	}
	for _, name := range ingressNames(routers.ALB) {
		refs = append(refs, kinds.Ingress.Named(ro.Namespace, name))
	}
	return refs
}

type laneService struct {
	name, field string
	role        traffic.Role
	alternates  bool
}

func laneServices(canary *v1alpha1.CanaryStrategy, stable side) (services []laneService) {
	if canary.StableService != "" {
		services = append(services, laneService{canary.StableService, ".stableService", traffic.Stable, false})
	}
	if canary.CanaryService != "" {
		services = append(services, laneService{canary.CanaryService, ".canaryService", traffic.Canary, false})
	}
	if pair := canary.PingPong; pair != nil {
		pingRole, pongRole := traffic.Stable, traffic.Canary
		if stable == pong {
			pingRole, pongRole = pongRole, pingRole
		}
		services = append(services,
			laneService{pair.PingService, ".pingPong.pingService", pingRole, true}, laneService{pair.PongService, ".pingPong.pongService", pongRole, true})
	}
	return services
}

func virtualServices(spec *v1alpha1.IstioRouting) []v1alpha1.IstioVirtualService {
	if spec.VirtualService != nil {
		return []v1alpha1.IstioVirtualService{*spec.VirtualService}
	}
	return spec.VirtualServices
}

// virtualServiceRef reads "name" or "name.namespace", which may go on as a host.
func virtualServiceRef(namespace, name string) patch.Ref {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".svc.cluster.local"), ".cluster.local")
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		name, namespace = name[:dot], name[dot+1:]
	}
	return kinds.VirtualService.Named(namespace, name)
}

func ingressNames(spec *v1alpha1.ALBRouting) []string {
	switch {
	case spec == nil:
		return nil
	case spec.Ingress != "":
		return []string{spec.Ingress}
	}
	return slices.Compact(slices.Sorted(slices.Values(spec.Ingresses)))
}
