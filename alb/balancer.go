package alb

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// BalancerNeeds implements [router.Balancer].
func (Provider) BalancerNeeds(namespace string) []patch.Query {
	return []patch.Query{{Ref: kinds.Ingress.Named(namespace, "")}, {Ref: kinds.Service.Named(namespace, "")}}
}

// Registers implements [router.Balancer], for an ALB's Ingresses and for the Services
// that get an NLB. Google's Ingresses and endpoint groups register pods likewise.
func (Provider) Registers(namespace string, podLabels map[string]string, objects router.Objects) bool {
	var targets []string
	for _, object := range objects.List(kinds.Ingress.Named(namespace, "")) {
		if in, ok := object.(*networkingv1.Ingress); ok {
			targets = append(targets, targetsOf(in)...)
		}
	}
	for _, object := range objects.List(kinds.Service.Named(namespace, "")) {
		if service, ok := object.(*corev1.Service); ok && routes.MaySelect(service, podLabels) && (slices.Contains(targets, service.Name) || getsNLB(service) || hasEndpointGroup(service)) {
			return true
		}
	}
	return false
}

// targetsOf returns the Services for which an Ingress has a target group, if it
// may be an ALB's. A name may occur more than once.
func targetsOf(in *networkingv1.Ingress) []string {
	if !mayBeALB(in) {
		return nil
	}
	return slices.DeleteFunc(servicesOf(in), func(name string) bool { return name == "" })
}

// mayBeALB errs toward waiting: the names of classes are free, and the default
// one is not known here.
func mayBeALB(in *networkingv1.Ingress) bool {
	forAnother := false
	for key := range in.Annotations {
		if strings.HasPrefix(key, defaultPrefix+"/") {
			return true
		}
		// Such as nginx.ingress.kubernetes.io and traefik.ingress.kubernetes.io.
		forAnother = forAnother || strings.Contains(key, ".ingress.kubernetes.io/") && !strings.Contains(key, "alb")
	}
	class := cmp.Or(in.Annotations["kubernetes.io/ingress.class"], ptr.Deref(in.Spec.IngressClassName, ""))
	return class == "" && !forAnother || strings.Contains(class, "alb") || strings.HasPrefix(class, "gce") ||
		slices.ContainsFunc(backends(in), func(backend networkingv1.IngressServiceBackend) bool { return actionOf(&backend) != "" })
}

// servicesOf returns the Services that an Ingress names, under any prefix.
func servicesOf(in *networkingv1.Ingress) (services []string) {
	for _, backend := range backends(in) {
		if actionOf(&backend) == "" {
			services = append(services, backend.Name)
		}
	}
	for key, text := range in.Annotations {
		if strings.Contains(key, "/actions.") {
			a, _ := parseAction(text) // a broken one serves nothing
			for _, t := range a.targets() {
				services = append(services, t.service)
			}
		}
	}
	return services
}

func getsNLB(service *corev1.Service) bool {
	const prefix = "service.beta.kubernetes.io/aws-load-balancer-"
	if class := service.Spec.LoadBalancerClass; class != nil {
		return *class == "service.k8s.aws/nlb" || *class == "eks.amazonaws.com/nlb"
	}
	kind, targets := service.Annotations[prefix+"type"], service.Annotations[prefix+"nlb-target-type"]
	if kind == "nlb-ip" || kind == "external" && targets != "" {
		return true
	}
	// EKS Auto Mode needs no class. Its settings, or the name of what it has built, give it away.
	return service.Spec.Type == corev1.ServiceTypeLoadBalancer && (kind == "external" || targets != "" || service.Annotations[prefix+"scheme"] != "" ||
		slices.ContainsFunc(service.Status.LoadBalancer.Ingress, func(at corev1.LoadBalancerIngress) bool {
			return strings.HasPrefix(at.Hostname, "k8s-") && strings.Contains(at.Hostname, ".elb.")
		}))
}

// hasEndpointGroup leaves aside {"ingress": true}, which GKE puts on every Service.
// That makes a group only for an Ingress.
func hasEndpointGroup(service *corev1.Service) bool {
	return service.Annotations["cloud.google.com/neg-status"] != "" || strings.Contains(service.Annotations["cloud.google.com/neg"], `"exposed_ports"`)
}
