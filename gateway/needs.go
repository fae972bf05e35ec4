package gateway

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/gatewayapi"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// needs collects the queries of one Rollout.
type needs struct {
	router.Setup
	spec *router.Spec
	// namespace is that of the routes.
	namespace string
	steps     []v1alpha1.Step
	objects   router.Objects
}

func (n *needs) addRoutes(c *choice) {
	if c.empty() {
		return
	}
	list := c.kind.Named(n.namespace, "")
	if c.lists(n.spec) {
		n.Needs = append(n.Needs, patch.Query{Ref: list})
	}
	if c.hasRivalsElsewhere(n.spec, n.steps) {
		n.UpdateNeeds = append(n.UpdateNeeds, patch.Query{Ref: c.kind.Named(metav1.NamespaceAll, ""), Optional: true})
	}
	if n.spec.ShrinksStable && n.namespace != n.spec.Owner.Namespace {
		n.UpdateNeeds = append(n.UpdateNeeds, patch.Query{Ref: list})
	}
	for _, named := range c.named {
		if ref := c.kind.Named(n.namespace, named.Name); named.Name != "" {
			n.Needs = append(n.Needs, patch.Query{Ref: ref})
			n.addNeighbours(c.kind, n.objects.Get(ref))
		}
	}
	if selector, err := metav1.LabelSelectorAsSelector(c.selector); c.selector != nil && err == nil {
		for _, object := range n.objects.List(list) {
			if selector.Matches(labels.Set(object.GetLabels())) {
				n.addNeighbours(c.kind, object)
			}
		}
	}
}

// addNeighbours adds the Gateways and the policies of a route, which may be nil.
func (n *needs) addNeighbours(kind kinds.Kind, object metav1.Object) {
	rt, copies := route{kind: kind, object: jsontree.Unstructured(object)}, copiesRules(n.spec, n.steps)
	if rt.object == nil {
		return
	}
	// A Gateway changes with each of its routes, so it is read only if it has more to tell.
	if copies || len(rt.controllers()) == 0 {
		n.Needs = append(n.Needs, rt.parentNeeds(n.objects)...)
	}
	if copies {
		n.UpdateNeeds = append(n.UpdateNeeds, newRoute(kind, rt.object, n.spec.Owner).policyNeeds()...)
	}
}

func (n *needs) addForArms() {
	if slices.ContainsFunc(n.steps, func(step v1alpha1.Step) bool { return step.Experiment != nil }) {
		n.UpdateNeeds = append(n.UpdateNeeds, patch.Query{Ref: gatewayapi.BackendTLSPolicy.Named(n.spec.Owner.Namespace, ""), Optional: true})
	}
}

func (n *needs) addGrants() {
	if n.namespace != n.spec.Owner.Namespace {
		n.UpdateNeeds = append(n.UpdateNeeds, patch.Query{Ref: gatewayapi.ReferenceGrant.Named(n.spec.Owner.Namespace, ""), Optional: true})
	}
}
