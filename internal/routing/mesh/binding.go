package mesh

import (
	"slices"
	"strings"

	networking "istio.io/api/networking/v1alpha3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// Sidecars is the name that stands for the sidecars in a list of gateways.
const Sidecars = "mesh"

// Binding says where a VirtualService is used. A delegate has no hosts.
type Binding struct {
	// Hosts are in lower case, and a short one is spelt out.
	Hosts []string
	// Gateways are as [Gateways] returns them, and never empty.
	Gateways []string
}

// BindingOf returns where a VirtualService is used.
func BindingOf(virtualService metav1.Object) (b Binding) {
	var hosts, gateways []string
	switch spec := spec(virtualService).(type) {
	case jsontree.Tree:
		hosts, gateways = Texts(spec["hosts"]), Texts(spec["gateways"])
	case *networking.VirtualService:
		hosts, gateways = spec.GetHosts(), spec.GetGateways()
	}
	namespace := virtualService.GetNamespace()
	for _, host := range hosts {
		if host != "*" && !strings.Contains(host, ".") {
			host += "." + namespace + ".svc.cluster.local"
		}
		b.Hosts = append(b.Hosts, strings.ToLower(host))
	}
	if b.Gateways = Gateways(gateways, namespace); len(gateways) == 0 {
		b.Gateways = []string{Sidecars}
	}
	return b
}

// Texts returns a value as a list of strings.
func Texts(value any) (texts []string) {
	for _, item := range jsontree.List(value) {
		texts = append(texts, jsontree.Text(item))
	}
	return texts
}

// Gateways returns the gateways that an object of a namespace names, each as
// NAMESPACE/NAME or [Sidecars].
func Gateways(names []string, namespace string) (gateways []string) {
	for _, name := range names {
		name = strings.TrimPrefix(name, "./")
		switch short, domain, dotted := strings.Cut(name, "."); {
		case name == Sidecars, strings.Contains(name, "/"):
		case dotted:
			name = Service(domain) + "/" + short
		default:
			name = namespace + "/" + name
		}
		gateways = append(gateways, name)
	}
	return gateways
}

// AtGateway reports whether some gateway uses the VirtualService.
func (b Binding) AtGateway() bool {
	return slices.ContainsFunc(b.Gateways, func(gateway string) bool { return gateway != Sidecars })
}

// SharesHost reports whether some request has a host of both.
func (b Binding) SharesHost(other Binding) bool {
	covers := func(wide, host string) bool {
		suffix, wild := strings.CutPrefix(wide, "*")
		return wide == host || wild && strings.HasSuffix(host, suffix)
	}
	for _, host := range b.Hosts {
		if slices.ContainsFunc(other.Hosts, func(theirs string) bool { return covers(host, theirs) || covers(theirs, host) }) {
			return true
		}
	}
	return false
}
