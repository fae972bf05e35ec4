package gateway

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// SurveyNeeds implements [router.Surveyor].
func (Provider) SurveyNeeds(namespace string) (queries []patch.Query) {
	for _, choice := range new(config).choices() {
		queries = append(queries, patch.Query{Ref: choice.kind.Named(namespace, ""), Optional: true})
	}
	return queries
}

// SendersTo implements [router.Surveyor].
func (Provider) SendersTo(to router.Destination, objects router.Objects) (senders []patch.Ref) {
	for _, rt := range routesIn(metav1.NamespaceAll, objects) {
		sends := func(item any) bool {
			backend := jsontree.Object(item)
			return to.Subset == "" && rt.serviceOf(backend, to.Namespace) == to.Host && weightOf(backend) > 0
		}
		for i := range rt.rules {
			if slices.ContainsFunc(backendsOf(rt.rule(i)), sends) {
				senders = append(senders, rt.served().Ref(rt.object))
				break
			}
		}
	}
	return senders
}
