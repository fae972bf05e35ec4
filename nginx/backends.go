package nginx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// ingress-nginx keeps a split with the backend, which is a Service and a port, and
// the oldest Ingress that names a backend sets it up. So others can turn ours off.

// misreading is why the proxy would not follow a canary Ingress.
type misreading struct{ detail, fix string }

// findMisreading looks at a pair and at the Ingresses of its namespace.
func (in *ingresses) findMisreading(p *pair, neighbours []*networkingv1.Ingress, objects router.Objects) *misreading {
	if p.users == nil {
		return nil
	}
	if on, _ := strconv.ParseBool(p.users.Annotations[in.config.prefix()+"/ssl-passthrough"]); on {
		return &misreading{
			fmt.Sprintf("Ingress %q has ssl-passthrough, with which ingress-nginx splits nothing", p.users.Name), "end TLS at the Ingress, or use a TLSRoute of Gateway API",
		}
	}
	for _, other := range neighbours {
		switch {
		case in.isOurs(other) || !mayShareController(p.users, other):
		case in.namesCanaryBackend(other, p.users, objects):
			return &misreading{
				fmt.Sprintf("Ingress %q sends to Service %q too, and ingress-nginx then ignores either that path or the canary's weight", other.Name, in.service(canary)),
				"remove that path, and reach the canary with canary-by-header or canary-by-cookie",
			}
		case in.isCanary(other) && slices.ContainsFunc(neighbours, func(split *networkingv1.Ingress) bool { return in.splitsStable(other, split) }):
			return &misreading{
				fmt.Sprintf("Ingress %q is another canary of Service %q, and ingress-nginx follows only one", other.Name, in.service(stable)), "delete that Ingress",
			}
		}
	}
	return nil
}

func (in *ingresses) isCanary(ingress *networkingv1.Ingress) bool {
	return ingress.Annotations[in.keys.canary] == "true"
}

func (in *ingresses) isOurs(ingress *networkingv1.Ingress) bool {
	return slices.ContainsFunc(in.pairs, func(p pair) bool { return p.ours == ingress })
}

// mayShareController takes an Ingress without a class for one of any.
func mayShareController(a, b *networkingv1.Ingress) bool {
	classOf := func(ingress *networkingv1.Ingress) string {
		return cmp.Or(ptr.Deref(ingress.Spec.IngressClassName, ""), ingress.Annotations[classAnnotation])
	}
	return classOf(a) == classOf(b) || classOf(a) == "" || classOf(b) == ""
}

// namesCanaryBackend reports whether other names the canary Service on a port that is split for users.
func (in *ingresses) namesCanaryBackend(other, users *networkingv1.Ingress, objects router.Objects) bool {
	ports := portsTo(other, in.service(canary))
	if backend := other.Spec.DefaultBackend; backend != nil && backend.Service != nil && backend.Service.Name == in.service(canary) {
		ports = append(ports, backend.Service.Port)
	}
	return slices.ContainsFunc(ports, func(theirs networkingv1.ServiceBackendPort) bool {
		service := in.canaryService(objects)
		return slices.ContainsFunc(portsTo(users, in.service(stable)), func(ours networkingv1.ServiceBackendPort) bool {
			return ours == theirs || service != nil && indexOfPort(service, ours) == indexOfPort(service, theirs)
		})
	})
}

// splitsStable reports whether a canary Ingress has a host and path that split sends to the stable Service.
func (in *ingresses) splitsStable(canary, split *networkingv1.Ingress) bool {
	for _, rule := range split.Spec.Rules {
		for _, path := range pathsOf(&rule) {
			if sendsTo(&path, in.service(stable)) && !in.isCanary(split) && hasPath(canary, rule.Host, path.Path) {
				return true
			}
		}
	}
	return false
}

func hasPath(ingress *networkingv1.Ingress, host, path string) bool {
	return slices.ContainsFunc(ingress.Spec.Rules, func(rule networkingv1.IngressRule) bool {
		return rule.Host == host && slices.ContainsFunc(pathsOf(&rule), func(have networkingv1.HTTPIngressPath) bool { return have.Path == path })
	})
}

// canaryService returns nil if there is none.
func (in *ingresses) canaryService(objects router.Objects) *corev1.Service {
	service, _ := objects.Get(patch.Ref{APIVersion: "v1", Kind: "Service", Namespace: in.spec.Owner.Namespace, Name: in.service(canary)}).(*corev1.Service)
	return service
}

// indexOfPort finds a Service's port by its number, its name or its targetPort, or returns -1.
func indexOfPort(service *corev1.Service, port networkingv1.ServiceBackendPort) int {
	name := nameOf(port)
	return slices.IndexFunc(service.Spec.Ports, func(have corev1.ServicePort) bool {
		return name == strconv.Itoa(int(have.Port)) || name == have.Name || name == have.TargetPort.String()
	})
}

func nameOf(port networkingv1.ServiceBackendPort) string {
	return cmp.Or(port.Name, strconv.Itoa(int(port.Number)))
}
