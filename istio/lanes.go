package istio

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// AddLanes implements [router.LaneProvider]. With a destinationRule it adds the
// subsets. Without one it gives each arm's Service the policy of its model.
func (Provider) AddLanes(spec router.Spec, lanes subsets.Config, arms []router.Arm, objects router.Objects) (subsets.Config, []traffic.Problem) {
	routing, problems := router.Decode[v1alpha1.IstioRouting](spec)
	if routing == nil {
		return lanes, problems
	}
	rule, namespace := routing.DestinationRule, spec.Owner.Namespace
	if rule == nil {
		lanes.Arms = withPolicies(lanes.Arms, namespace, objects)
		return lanes, nil
	}
	ref := mesh.DestinationRule.Named(namespace, rule.Name)
	if lanes.DestinationRule = mesh.Converted(objects.Get(ref)); lanes.DestinationRule == nil {
		problem := spec.Missing(".destinationRule.name", ref)
		problem.Detail += fmt.Sprintf(", so requests to the subsets %q and %q go unanswered", rule.StableSubsetName, rule.CanarySubsetName)
		return lanes, []traffic.Problem{problem}
	}
	for _, service := range spec.Services {
		if mesh.Names(mesh.RuleOf(lanes.DestinationRule).Host(), service.Name, namespace) {
			return lanes, []traffic.Problem{{
				Object: spec.Owner, Field: service.Field, Fix: "remove this field",
				Detail: fmt.Sprintf("Service %q is the host of the subsets, and pinning it would leave one of them without pods", service.Name),
			}}
		}
	}
	if name := mesh.HostService(lanes.DestinationRule, namespace); name != "" {
		service, _ := objects.Get(kinds.Service.Named(namespace, name)).(*corev1.Service)
		lanes.Host = &subsets.Service{Name: name, Object: service}
	}
	lanes.StableSubset, lanes.CanarySubset, lanes.Arms = rule.StableSubsetName, rule.CanarySubsetName, slices.Clip(lanes.Arms)
	for _, arm := range arms {
		subset := subsets.Arm{ID: traffic.LaneID{Subset: arm.Name}, Role: arm.Role, Bare: arm.Bare, PodLabels: arm.PodLabels}
		switch arm.Like {
		case traffic.Stable:
			subset.Like.Subset = rule.StableSubsetName
		case traffic.Canary:
			subset.Like.Subset = rule.CanarySubsetName
		}
		lanes.Arms = append(lanes.Arms, subset)
	}
	return lanes, nil
}

// subsetNeeds returns the queries for a DestinationRule and for its host.
func subsetNeeds(name, namespace string, objects router.Objects) []patch.Query {
	if name == "" {
		return nil
	}
	needs := append(make([]patch.Query, 0, 3), patch.Query{Ref: mesh.DestinationRule.Named(namespace, name)})
	if host := mesh.HostService(mesh.Converted(objects.Get(needs[0].Ref)), namespace); host != "" {
		needs = append(needs, patch.Query{Ref: kinds.Service.Named(namespace, host)})
	}
	return needs
}

// withPolicies finds the DestinationRules of the arms' Services and of their models.
func withPolicies(arms []subsets.Arm, namespace string, objects router.Objects) []subsets.Arm {
	arms = slices.Clone(arms)
	for i := range arms {
		arm := &arms[i]
		if rule := objects.Get(mesh.DestinationRule.Named(namespace, arm.ID.Service)); rule != nil {
			if owner := metav1.GetControllerOfNoCopy(rule); owner != nil && owner.UID == arm.Controller.UID && owner.Name == arm.Controller.Name {
				arm.DestinationRule = mesh.Converted(rule)
			}
		}
		if arm.Like.Service != "" {
			arm.LikeDestinationRule = ruleFor(arm.Like.Service, namespace, objects)
		}
	}
	return arms
}

// ruleFor returns the DestinationRule whose policy a Service has: as in Istio,
// the oldest that has one.
func ruleFor(service, namespace string, objects router.Objects) (oldest metav1.Object) {
	for _, object := range objects.List(mesh.DestinationRule.Named(namespace, "")) {
		object = mesh.Converted(object)
		switch rule := mesh.RuleOf(object); {
		case !mesh.Names(rule.Host(), service, namespace):
		case rule.Tree()["trafficPolicy"] != nil:
			return object
		case oldest == nil:
			oldest = object
		}
	}
	return oldest
}

// ReleaseLanes implements [router.LaneProvider].
func (Provider) ReleaseLanes(kind string, object metav1.Object, spec router.Spec) []patch.Write {
	routing, _ := router.Decode[v1alpha1.IstioRouting](spec) // the Rollout's status has the problem
	if routing == nil || routing.DestinationRule == nil || kind != mesh.DestinationRule.Name() {
		return nil
	}
	if object = mesh.Converted(object); object == nil {
		return nil
	}
	rule := routing.DestinationRule
	return subsets.ReleaseSubsets(object, spec.Owner, v1alpha1.HashLabel, rule.StableSubsetName, rule.CanarySubsetName)
}
