package inventory

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/routing/gatewayapi"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// View is an inventory as one Rollout's planner reads it. It notes how the
// planner resolves references, so that nothing else can resolve them otherwise.
type View struct {
	*Inventory
	Rollout *v1alpha1.Rollout
	// Named are the objects that were asked for by name, and found.
	Named []patch.Ref
	// Empty are the queries that found nothing.
	Empty []patch.Query
}

// Read implements patch.Reader.
func (v *View) Read(_ context.Context, q patch.Query) (found []metav1.Object, _ error) {
	if q.Name == "" {
		found = v.relevant(q)
	} else if item, ok := v.Find(q.Ref); ok {
		found, v.Named = []metav1.Object{item.Object}, append(v.Named, q.Ref)
	}
	if len(found) == 0 {
		v.Empty = append(v.Empty, q)
	}
	// Somebody else's manifests have the Gateway, so it is unknown and not absent.
	if len(found) == 0 && !v.Whole && q.Kind == gatewayapi.Gateway.Name() {
		return nil, apierrors.NewForbidden(schema.GroupResource{Group: gatewayGroup, Resource: "gateways"}, q.Name, errors.New("it is not among the manifests"))
	}
	return found, nil
}

// relevant leaves out of two lists what belongs to other Rollouts. With whole
// lists, planning every Rollout of a namespace would take quadratic time.
func (v *View) relevant(q patch.Query) []metav1.Object {
	switch {
	case q.Controller != "":
	case q.Kind == kinds.ReplicaSet.Name():
		q.Controller = ownerless // The planner looks for ones to adopt.
	case q.Kind == mesh.DestinationRule.Name() && len(v.List(store.OwnedBy(kinds.Experiment, v.Rollout))) == 0:
		// Without arms, it looks for the rules that could hide its subsets.
		if rule, ok := v.DestinationRule(); ok && !strings.HasPrefix(mesh.RuleOf(rule.Object).Host(), "*") {
			return v.rulesByHost[hostKey(q.Namespace, rule.Object)]
		}
	}
	return v.List(q)
}

// Item returns the Rollout's own item.
func (v *View) Item() Item {
	item, _ := v.Find(RefOf(v.Rollout))
	return item
}

// Routing returns the Rollout's routers. It is zero if there are none.
func (v *View) Routing() v1alpha1.TrafficRouting {
	if canary := v.Rollout.Spec.Strategy.Canary; canary != nil && canary.TrafficRouting != nil {
		return *canary.TrafficRouting
	}
	return v1alpha1.TrafficRouting{}
}

// DestinationRule returns the rule that has the Rollout's subsets, if there is one.
func (v *View) DestinationRule() (Item, bool) {
	istio := v.Routing().Istio
	if istio == nil || istio.DestinationRule == nil {
		return Item{}, false
	}
	return v.Find(mesh.DestinationRule.Named(v.Rollout.Namespace, istio.DestinationRule.Name))
}

// SubsetsHost returns the Service that the Rollout's subsets divide, if it has
// subsets and their host is a Service of its namespace.
func (v *View) SubsetsHost() (patch.Ref, bool) {
	rule, ok := v.DestinationRule()
	if !ok {
		return patch.Ref{}, false
	}
	name := mesh.HostService(rule.Object, v.Rollout.Namespace)
	return kinds.Service.Named(v.Rollout.Namespace, name), name != ""
}

// UnknownFields returns those of the Rollout and of the objects that it names.
func (v *View) UnknownFields() []traffic.Problem {
	problems := v.Item().Problems()
	for _, ref := range v.Named {
		item, _ := v.Find(ref)
		problems = append(problems, item.Problems()...)
	}
	return problems
}
