package alb

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// Provider is the router for a Rollout's trafficRouting.alb. It implements
// [router.Provider], and package rollout registers it by default.
type Provider struct{}

// Describe implements [router.Provider].
func (Provider) Describe() router.Description {
	return router.Description{Key: "alb", HeaderRoutes: true, MaxArms: maxTargetGroups - 2, PrefersPingPong: true, GateService: gateService, GatePrefix: anyGatePrefix}
}

// Configure implements [router.Provider].
func (Provider) Configure(spec router.Spec, objects router.Objects) (setup router.Setup, problems []traffic.Problem) {
	routing, problems := router.Decode[v1alpha1.ALBRouting](spec)
	if routing == nil {
		return setup, problems
	}
	problems = routes.CheckOneOrMany(spec, "ingress", "ingresses", routing.Ingress != "", len(routing.Ingresses))
	if usesPingPong(&spec) && routing.RootService == "" {
		problems = append(problems, spec.Problem(".rootService", "is needed with pingPong, as neither Service is always stable", "name the Ingress's backend"))
	}
	if sticky := routing.StickinessConfig; sticky != nil && sticky.Enabled && (sticky.DurationSeconds < 1 || sticky.DurationSeconds > 604800) {
		problems = append(problems, spec.Problem(".stickinessConfig.durationSeconds", fmt.Sprintf("%d is out of range", sticky.DurationSeconds), "use 1 to 604800"))
	}
	for _, name := range ingressNames(routing) {
		if name == "" {
			continue
		}
		ref, prefix := kinds.Ingress.Named(spec.Owner.Namespace, name), cmp.Or(routing.AnnotationPrefix, defaultPrefix)
		setup.Needs = append(setup.Needs, patch.Query{Ref: ref})
		in, exists := objects.Get(ref).(*networkingv1.Ingress)
		if !exists {
			continue
		}
		for _, service := range servicesIn(in, prefix, cmp.Or(routing.RootService, spec.Service(traffic.Stable, false))) {
			setup.UpdateNeeds = append(setup.UpdateNeeds, patch.Query{Ref: kinds.Service.Named(spec.Owner.Namespace, service)})
		}
		if len(spec.ManagedRoutes) > 0 && groupOf(in, prefix) != "" {
			setup.UpdateNeeds = append(setup.UpdateNeeds, patch.Query{Ref: kinds.Ingress.Named(metav1.NamespaceAll, "")})
		}
	}
	return setup, problems
}

// servicesIn returns the Services that an action names.
func servicesIn(in *networkingv1.Ingress, prefix, name string) (services []string) {
	a, _ := parseAction(in.Annotations[prefix+"/actions."+name]) // Read has the problem
	for _, t := range a.targets() {
		if t.service != "" {
			services = append(services, t.service)
		}
	}
	return services
}

// withNeighbours adds the Services and the other Ingresses that bear on a configuration.
func withNeighbours(config Config, objects router.Objects) Config {
	names := slices.Concat([]string{config.Stable, config.Canary}, config.Arms)
	for _, in := range config.Ingresses {
		names = append(names, servicesIn(in, cmp.Or(config.Prefix, defaultPrefix), config.Action)...)
	}
	config.Services = map[string]*corev1.Service{}
	for _, name := range names {
		if service, exists := objects.Get(kinds.Service.Named(config.Owner.Namespace, name)).(*corev1.Service); exists {
			config.Services[name] = service
		}
	}
	if len(config.ManagedRoutes) > 0 {
		for _, object := range objects.List(kinds.Ingress.Named(metav1.NamespaceAll, "")) {
			if other, ok := object.(*networkingv1.Ingress); ok {
				config.Others = append(config.Others, other)
			}
		}
	}
	return config
}

func usesPingPong(spec *router.Spec) bool {
	return slices.ContainsFunc(spec.Services, func(service router.Service) bool { return service.Alternates })
}

func ingressNames(routing *v1alpha1.ALBRouting) []string {
	if routing.Ingress != "" {
		return []string{routing.Ingress}
	}
	return slices.Compact(slices.Sorted(slices.Values(routing.Ingresses)))
}

// Read implements [router.Provider].
func (Provider) Read(spec router.Spec, lanes router.Lanes, objects router.Objects) (router.Routes, []traffic.Problem) {
	routing, problems := router.Decode[v1alpha1.ALBRouting](spec)
	if routing == nil {
		return nil, problems
	}
	config := configFor(spec, routing, lanes)
	for _, name := range []string{config.Stable, config.Canary} {
		service, exists := objects.Get(kinds.Service.Named(spec.Owner.Namespace, name)).(*corev1.Service)
		if exists && !slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool { return port.Port == config.Port }) {
			return nil, []traffic.Problem{spec.Problem(".servicePort", fmt.Sprintf("Service %q has no port %d", name, config.Port), "use a port that both Services have")}
		}
	}
	var missing []traffic.Problem
	for _, name := range ingressNames(routing) {
		ref := kinds.Ingress.Named(spec.Owner.Namespace, name)
		switch object, exists := objects.Get(ref).(*networkingv1.Ingress); {
		case exists:
			config.Ingresses = append(config.Ingresses, object)
		case routing.Ingress != "":
			missing = append(missing, spec.Missing(".ingress", ref))
		default:
			missing = append(missing, spec.Missing(".ingresses", ref))
		}
	}
	if config.Ingresses == nil {
		return nil, missing
	}
	r, problems := Read(withNeighbours(config, objects))
	if problems = append(problems, missing...); r == nil {
		return nil, problems
	}
	return rolloutRoutes{r, spec}, problems
}

func configFor(spec router.Spec, routing *v1alpha1.ALBRouting, lanes router.Lanes) Config {
	config := Config{
		Owner: spec.Owner, InstanceID: spec.InstanceID, FieldManager: spec.FieldManager, ManagedRoutes: spec.ManagedRoutes,
		Stable: lanes.Stable.Service, Canary: lanes.Canary.Service,
		Action: cmp.Or(routing.RootService, lanes.Stable.Service), Prefix: routing.AnnotationPrefix, Port: routing.ServicePort,
	}
	if sticky := routing.StickinessConfig; sticky != nil {
		if config.StickySeconds = new(int64); sticky.Enabled {
			*config.StickySeconds = sticky.DurationSeconds
		}
	}
	for _, arm := range lanes.Arms {
		if arm.ID.Service != "" {
			config.Arms = append(config.Arms, arm.ID.Service)
		}
	}
	return config
}

// rolloutRoutes implements [router.Routes].
type rolloutRoutes struct {
	*Ingresses
	spec router.Spec
}

// Owners implements [router.Provider].
func (Provider) Owners(object metav1.Object) []patch.Ref {
	annotations := object.GetAnnotations()
	return marks.Owners(object, append(marks.Keys(annotations, marks.Added), marks.Keys(annotations, upstreamMark)...)...)
}

// Release implements [router.Provider].
func (Provider) Release(_ string, object metav1.Object, owner patch.Ref) []patch.Write {
	if in, ok := object.(*networkingv1.Ingress); ok {
		return Release(in, owner)
	}
	return nil
}
