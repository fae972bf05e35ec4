package gateway

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// The controllers whose Gateways are a cloud's load balancers, by how their names begin.
const (
	awsController    = "gateway.k8s.aws/"
	googleController = "networking.gke.io/gateway"
)

// maxAWSWeight is the most that AWS's controller takes. More stops its whole Gateway.
const maxAWSWeight = 999

func (rt *route) hasTargetGroups(objects router.Objects) bool {
	return rt.isServedBy(awsController, objects) || rt.isServedBy(googleController, objects)
}

// noteBalancers tells the routing of the routes whose pods must register.
func (r *steering) noteBalancers() {
	if !slices.ContainsFunc(r.routes, func(rt *route) bool { return rt.hasTargetGroups(r.objects) }) {
		return
	}
	r.routing.TargetGroups, r.routing.KeepsLanes = true, true
	if slices.ContainsFunc(r.routes, func(rt *route) bool { return rt.isServedBy(awsController, r.objects) }) {
		r.routing.MaxTotal = maxAWSWeight
	}
	// checkSessions lets no update begin with a sticky rule.
	for i := range r.routing.Routes {
		r.routing.Routes[i].Sticky = false
	}
}

// checkSessions finds a rule whose clients would stay with a lane while that is repointed. A target
// group would have to be taken out of the rule first, which would then not be steered.
func (r *steering) checkSessions(rt *route) *traffic.Problem {
	for _, rule := range rt.steered {
		if r.routing.TargetGroups && !rt.leaving && rt.rule(rule.index)["sessionPersistence"] != nil {
			return &traffic.Problem{
				Object: rt.served().Ref(rt.object), Field: fmt.Sprintf("spec.rules[%d].sessionPersistence", rule.index),
				Detail: "keeps clients with a Service that has no pods while a load balancer registers the next ones", Fix: "remove it",
			}
		}
	}
	return nil
}

// BalancerNeeds implements [router.Balancer].
func (p Provider) BalancerNeeds(namespace string) []patch.Query {
	return append(p.SurveyNeeds(namespace), patch.Query{Ref: kinds.Service.Named(namespace, "")})
}

// FurtherNeeds implements [router.IndirectBalancer].
func (Provider) FurtherNeeds(namespace string, objects router.Objects) (queries []patch.Query) {
	for _, rt := range routesIn(namespace, objects) {
		if len(rt.controllers()) == 0 {
			queries = append(queries, rt.parentNeeds(objects)...)
		}
	}
	return queries
}

// Registers implements [router.Balancer], for the Gateways of AWS and of Google.
func (Provider) Registers(namespace string, podLabels map[string]string, objects router.Objects) bool {
	var targets []string
	for _, rt := range routesIn(metav1.NamespaceAll, objects) {
		if !rt.hasTargetGroups(objects) {
			continue
		}
		for i := range rt.rules {
			for _, backend := range backendsOf(rt.rule(i)) {
				targets = append(targets, rt.serviceOf(jsontree.Object(backend), namespace))
			}
		}
	}
	return targets != nil && slices.ContainsFunc(objects.List(kinds.Service.Named(namespace, "")), func(object metav1.Object) bool {
		service, ok := object.(*corev1.Service)
		return ok && slices.Contains(targets, service.Name) && routes.MaySelect(service, podLabels)
	})
}

func routesIn(namespace string, objects router.Objects) (found []*route) {
	for _, choice := range new(config).choices() {
		for _, object := range objects.List(choice.kind.Named(namespace, "")) {
			if rt := newRoute(choice.kind, object, patch.Ref{}); rt != nil {
				found = append(found, rt)
			}
		}
	}
	return found
}
