package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kinds"
	"github.com/trafficshift/trafficshift/internal/mesh"
	"github.com/trafficshift/trafficshift/internal/store"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	canaryField = "spec.strategy.canary"
	istioField  = canaryField + ".trafficRouting.istio"
	albField    = canaryField + ".trafficRouting.alb"
)

// routing is a Rollout's lanes and routers, as far as they could be read.
type routing struct {
	// picture has no revisions and no record.
	picture  traffic.Picture
	istio    *istio.Router
	alb      *alb.Router
	problems []traffic.Problem
}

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

// readRouting reads the lanes and routers, given which side is stable.
func (o *observed) readRouting(stable side) (r routing) {
	r.problems = o.validateRouting()
	var lanes *subsets.Set
	var config subsets.Config
	if r.problems == nil {
		config, r.problems = o.laneConfig(stable)
	}
	if r.problems == nil {
		lanes, r.problems = subsets.Read(config)
	}
	if lanes != nil {
		r.picture.Lanes = lanes
		o.readIstio(&r, &config, stable)
		o.readALB(&r, stable)
	}
	r.problems = append(r.problems, o.missingRouters()...)
	r.picture.Partial = r.problems != nil
	return r
}

func (o *observed) missing(field string, ref patch.Ref) traffic.Problem {
	return o.problem(field, ref.String()+" does not exist", "create it, or correct the name")
}

func (o *observed) missingRouters() (problems []traffic.Problem) {
	if spec := o.istio(); spec != nil {
		for i, entry := range virtualServices(spec) {
			if ref := virtualServiceRef(o.Namespace, entry.Name); o.objects.Object(kinds.VirtualService, ref.Namespace, ref.Name) == nil {
				problem := o.missing(virtualServiceField(spec, i)+".name", ref)
				if strings.Contains(entry.Name, ".") {
					problem.Fix += ", in which the last dot starts the namespace"
				}
				problems = append(problems, problem)
			}
		}
	}
	for _, name := range ingressNames(o.alb()) {
		if field := albField + ".ingress"; o.objects.Object(kinds.Ingress, o.Namespace, name) == nil {
			if o.alb().Ingress == "" {
				field += "es"
			}
			problems = append(problems, o.missing(field, kinds.Ingress.Named(o.Namespace, name)))
		}
	}
	return problems
}

func virtualServiceField(spec *v1alpha1.IstioRouting, i int) string {
	if spec.VirtualService != nil {
		return istioField + ".virtualService"
	}
	return istioField + ".virtualServices[" + strconv.Itoa(i) + "]"
}

func (o *observed) laneConfig(stable side) (config subsets.Config, problems []traffic.Problem) {
	config = subsets.Config{Owner: o.ref(), HashLabel: v1alpha1.HashLabel, FieldManager: o.options.FieldManager}
	// Lanes that serve well must stay usable while the template is wrong.
	if !o.invalid() {
		config.PodLabels = o.template.Labels
	}
	for _, lane := range laneServices(o.canary, stable) {
		service := store.Get[*corev1.Service](o.objects, kinds.Service, o.Namespace, lane.name)
		if service == nil {
			problems = append(problems, o.missing(canaryField+lane.field, kinds.Service.Named(o.Namespace, lane.name)))
			continue
		}
		config.Services = append(config.Services, subsets.Service{Object: service, Role: lane.role, Alternates: lane.alternates})
	}
	if o.istio() != nil && o.istio().DestinationRule != nil {
		rule := o.istio().DestinationRule
		config.StableSubset, config.CanarySubset = rule.StableSubsetName, rule.CanarySubsetName
		if config.DestinationRule = o.objects.Object(kinds.DestinationRule, o.Namespace, rule.Name); config.DestinationRule == nil {
			return config, append(problems, o.missing(istioField+".destinationRule.name", kinds.DestinationRule.Named(o.Namespace, rule.Name)))
		}
		host := mesh.RuleOf(config.DestinationRule).Host()
		for _, lane := range laneServices(o.canary, stable) {
			if mesh.Names(host, lane.name, o.Namespace) {
				problems = append(problems, o.problem(canaryField+lane.field,
					fmt.Sprintf("Service %q is the host of the subsets, and pinning it would leave one of them without pods", lane.name), "remove this field"))
			}
		}
	}
	config.Arms = o.armLanes(stable)
	return config, problems
}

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
	config := istio.Config{Owner: o.ref(), FieldManager: o.options.FieldManager, Managed: o.managedNames(), DestinationRule: lanes.DestinationRule}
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
		Owner: o.ref(), FieldManager: o.options.FieldManager, Managed: o.managedNames(),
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
		if !slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Port == spec.ServicePort }) {
			r.problems = append(r.problems, o.problem(albField+".servicePort", fmt.Sprintf("Service %q has no port %d", name, spec.ServicePort), "use a port that both Services have"))
			return
		}
	}
	for _, name := range ingressNames(spec) {
		if ingress := store.Get[*networkingv1.Ingress](o.objects, kinds.Ingress, o.Namespace, name); ingress != nil {
			config.Ingresses = append(config.Ingresses, ingress)
		}
	}
	router, problems := alb.Read(config)
	if r.problems = append(r.problems, problems...); router != nil {
		r.alb, r.picture.Routers = router, append(r.picture.Routers, router)
	}
}
