package istio

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// SurveyNeeds implements [router.Surveyor].
func (Provider) SurveyNeeds(namespace string) []patch.Query {
	return []patch.Query{{Ref: mesh.VirtualService.Named(namespace, ""), Optional: true}}
}

// SendersTo implements [router.Surveyor].
func (Provider) SendersTo(to router.Destination, objects router.Objects) (senders []patch.Ref) {
	for _, virtualService := range readable(objects.List(mesh.VirtualService.Named(metav1.NamespaceAll, ""))) {
		if sendsTo(virtualService, to) {
			senders = append(senders, mesh.VirtualService.Ref(virtualService))
		}
	}
	return senders
}

func sendsTo(virtualService metav1.Object, to router.Destination) bool {
	isIt := func(d mesh.Destination) bool {
		// A short host is of the VirtualService's own namespace.
		return (strings.Contains(d.Host, ".") || virtualService.GetNamespace() == to.Namespace) &&
			(to.Subset == "" || to.Subset == d.Subset) && mesh.Covers(to.Host, d.Host, to.Namespace)
	}
	var route mesh.Route
	for _, protocol := range [...]mesh.Protocol{mesh.HTTP, mesh.TLS, mesh.TCP} {
		section := mesh.Routes(virtualService, protocol)
		for i := range section.Len() {
			if section.Read(i, &route); slices.ContainsFunc(route.Destinations, isIt) {
				return true
			}
		}
	}
	return false
}
