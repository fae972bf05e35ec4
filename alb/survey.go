package alb

import (
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// SurveyNeeds implements [router.Surveyor].
func (Provider) SurveyNeeds(namespace string) []patch.Query {
	return []patch.Query{{Ref: kinds.Ingress.Named(namespace, ""), Optional: true}}
}

// SendersTo implements [router.Surveyor], for Ingresses of any class.
func (Provider) SendersTo(to router.Destination, objects router.Objects) (senders []patch.Ref) {
	for _, object := range objects.List(kinds.Ingress.Named(to.Namespace, "")) {
		if in, ok := object.(*networkingv1.Ingress); ok && to.Subset == "" && slices.Contains(servicesOf(in), to.Host) {
			senders = append(senders, kinds.Ingress.Ref(in))
		}
	}
	return senders
}
