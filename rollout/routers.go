package rollout

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// pair returns the Services that a router sends to.
func (o *observed) pair(stable side, preferPingPong bool) (stableService, canaryService string) {
	if o.canary.PingPong != nil && (preferPingPong || o.canary.StableService == "") {
		return o.serviceOf(stable), o.serviceOf(stable.other())
	}
	return o.canary.StableService, o.canary.CanaryService
}

func (o *observed) managedNames() (names []string) {
	for _, route := range o.canary.TrafficRouting.ManagedRoutes {
		names = append(names, route.Name)
	}
	return names
}

func (o *observed) readIstio(r *routing, lanes *subsets.Config, stable side) {
	spec := o.istio()
	if spec == nil {
		return
	}
	config := istio.Config{Owner: o.ref(), FieldManager: o.options.FieldManager, ManagedRoutes: o.managedNames(), DestinationRule: lanes.DestinationRule}
	if rule := spec.DestinationRule; rule != nil {
		config.Stable.Subset, config.Canary.Subset, config.Reserved = rule.StableSubsetName, rule.CanarySubsetName, rule.AdditionalSubsetNames
	} else {
		config.Stable.Service, config.Canary.Service = o.pair(stable, false)
	}
	config.Arms = istioArms(r.picture.Lanes.Lanes(), lanes)
	for i, entry := range virtualServices(spec) {
		ref := virtualServiceRef(o.Namespace, entry.Name)
		object := o.objects.Object(kinds.VirtualService, ref.Namespace, ref.Name)
		if object == nil {
			continue
		}
		// An object that is listed twice is still written once.
		j := slices.IndexFunc(config.VirtualServices, func(vs istio.VirtualService) bool { return vs.Object == object })
		if j < 0 {
			j, config.VirtualServices = len(config.VirtualServices), append(config.VirtualServices, istio.VirtualService{Object: object, Field: virtualServiceField(spec, i)})
		}
		pick(&config.VirtualServices[j], entry)
	}
	if config.VirtualServices == nil {
		return // missingRouters says so
	}
	router, problems := istio.Read(config)
	if r.problems = append(r.problems, problems...); router != nil {
		r.istio, r.picture.Routers = router, append(r.picture.Routers, router)
	}
}

func pick(vs *istio.VirtualService, entry v1alpha1.IstioVirtualService) {
	vs.Routes = append(vs.Routes, entry.Routes...)
	for _, route := range entry.TLSRoutes {
		vs.TLS = append(vs.TLS, istio.Port{Number: route.Port, SNIHosts: route.SNIHosts})
	}
	for _, route := range entry.TCPRoutes {
		vs.TCP = append(vs.TCP, istio.Port{Number: route.Port})
	}
}

func (o *observed) readALB(r *routing, stable side) {
	spec := o.alb()
	if spec == nil {
		return
	}
	config := alb.Config{
		Owner: o.ref(), FieldManager: o.options.FieldManager, ManagedRoutes: o.managedNames(),
		Action: cmp.Or(spec.RootService, o.canary.StableService), Prefix: spec.AnnotationPrefix, Port: spec.ServicePort,
	}
	config.Stable, config.Canary = o.pair(stable, true)
	if sticky := spec.StickinessConfig; sticky != nil {
		if config.StickySeconds = new(int64); sticky.Enabled {
			*config.StickySeconds = sticky.DurationSeconds
		}
	}
	for _, lane := range r.picture.Lanes.Lanes() {
		if lane.ID.Service != "" && lane.Role != traffic.Stable && lane.Role != traffic.Canary {
			config.Arms = append(config.Arms, lane.ID.Service)
		}
	}
	for _, name := range []string{config.Stable, config.Canary} {
		service := store.Get[*corev1.Service](o.objects, kinds.Service, o.Namespace, name)
		if service != nil && !slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Port == spec.ServicePort }) {
			r.problems = append(r.problems, o.problem(albField+".servicePort", fmt.Sprintf("Service %q has no port %d", name, spec.ServicePort), "use a port that both Services have"))
			return
		}
	}
	for _, name := range ingressNames(spec) {
		if ingress := store.Get[*networkingv1.Ingress](o.objects, kinds.Ingress, o.Namespace, name); ingress != nil {
			config.Ingresses = append(config.Ingresses, ingress)
		}
	}
	if config.Ingresses == nil {
		return // missingRouters says so
	}
	router, problems := alb.Read(config)
	if r.problems = append(r.problems, problems...); router != nil {
		r.alb, r.picture.Routers = router, append(r.picture.Routers, router)
	}
}
