package istio

import (
	"fmt"
	"slices"
	"strings"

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
func (Provider) AddLanes(spec router.Spec, lanes subsets.Config, arms []router.WeightedArm, objects router.Objects) (subsets.Config, []traffic.Problem) {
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
		subset := subsets.ArmCopy{ID: traffic.LaneID{Subset: arm.Name}, Role: arm.Role, Bare: arm.Bare, PodLabels: arm.PodLabels}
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
func withPolicies(arms []subsets.ArmCopy, namespace string, objects router.Objects) []subsets.ArmCopy {
	arms = slices.Clone(arms)
	for i := range arms {
		arm := &arms[i]
		for _, rule := range readable(objects.List(mesh.DestinationRule.Named(namespace, ""))) {
			if mesh.Service(rule.GetName()) != arm.ID.Service {
				continue
			}
			arm.TakenRuleNames = append(arm.TakenRuleNames, rule.GetName())
			if owner := metav1.GetControllerOfNoCopy(rule); owner != nil && owner.UID == arm.Controller.UID && owner.Name == arm.Controller.Name {
				arm.DestinationRules = append(arm.DestinationRules, rule)
			}
		}
		if arm.Like.Service != "" {
			arm.LikeDestinationRules = rulesFor(arm.Like.Service, namespace, objects)
		}
	}
	return arms
}

// rulesFor returns the DestinationRules that name a Service, in Istio's order.
func rulesFor(service, namespace string, objects router.Objects) []metav1.Object {
	return slices.DeleteFunc(readable(objects.List(mesh.DestinationRule.Named(namespace, ""))), func(rule metav1.Object) bool {
		host := mesh.RuleOf(rule).Host()
		return !mesh.Names(host, service, namespace) || mesh.Incomplete(host, namespace)
	})
}

// inheritedSubsets returns the subsets that a copy of a Service has: those of the
// Service's rules or, if it has none, of the wildcard rules that cover both.
func inheritedSubsets(service, namespace string, objects router.Objects) (names []string) {
	rules := rulesFor(service, namespace, objects)
	if len(rules) == 0 {
		rules = slices.DeleteFunc(readable(objects.List(mesh.DestinationRule.Named(namespace, ""))), func(rule metav1.Object) bool {
			suffix, wild := strings.CutPrefix(mesh.RuleOf(rule).Host(), "*")
			return !wild || !strings.HasSuffix("."+namespace+".svc.cluster.local", suffix)
		})
	}
	for _, object := range rules {
		rule := mesh.RuleOf(object)
		for i := range rule.Len() {
			names = append(names, rule.Name(i))
		}
	}
	return names
}

// ReleaseLanes implements [router.LaneProvider].
func (p Provider) ReleaseLanes(kind string, object metav1.Object, spec router.Spec) []patch.Write {
	routing, _ := router.Decode[v1alpha1.IstioRouting](spec) // the Rollout's status has the problem
	if routing == nil {
		return nil
	}
	rule, namespace := routing.DestinationRule, spec.Owner.Namespace
	isSteered := func(entry v1alpha1.IstioVirtualService) bool {
		return virtualServiceRef(namespace, entry.Name) == mesh.VirtualService.Ref(object)
	}
	switch {
	case kind == mesh.VirtualService.Name() && slices.ContainsFunc(virtualServices(routing), isSteered):
		return nil
	case kind != mesh.DestinationRule.Name() || rule == nil || mesh.DestinationRule.Named(namespace, rule.Name) != mesh.DestinationRule.Ref(object):
		return p.Release(kind, object, spec.Owner) // it is needed only as one of a list
	}
	if object = mesh.Converted(object); object == nil {
		return nil
	}
	return subsets.ReleaseSubsets(object, spec.Owner, v1alpha1.HashLabel, rule.StableSubsetName, rule.CanarySubsetName)
}

// FindNeeds implements [router.LaneFinder].
func (Provider) FindNeeds(namespace string) []patch.Query {
	return []patch.Query{{Ref: mesh.DestinationRule.Named(namespace, ""), Optional: true}}
}

// FindLanes implements [router.LaneFinder].
func (Provider) FindLanes(owner patch.Ref, objects router.Objects) (lanes []traffic.Lane) {
	for _, rule := range readable(objects.List(mesh.DestinationRule.Named(owner.Namespace, ""))) {
		lanes = append(lanes, subsets.Find(rule, owner, v1alpha1.HashLabel)...)
	}
	return lanes
}
