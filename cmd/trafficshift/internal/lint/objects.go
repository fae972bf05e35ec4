package lint

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// workload returns the object that workloadRef names, or nil.
func (s *subject) workload() metav1.Object {
	ref := s.Rollout.Spec.WorkloadRef
	if ref == nil {
		return nil
	}
	item, _ := s.Find(patch.Ref{Kind: ref.Kind, Namespace: s.Rollout.Namespace, Name: ref.Name})
	return item.Object
}

func (s *subject) isManaged(route string) bool {
	return slices.Contains(s.Routing().ManagedRoutes, v1alpha1.ManagedRoute{Name: route})
}

// managedRoutesInGit finds the routes that a sync and the controller would fight over.
func (s *subject) managedRoutesInGit() []traffic.Problem {
	if s.Rollout.Status.CurrentPodHash != "" {
		return nil // In a dump of a running Rollout, such a route is the controller's.
	}
	var problems []traffic.Problem
	for _, ref := range s.Named {
		item, _ := s.Find(ref)
		list := map[string]string{"VirtualService": "http", "HTTPRoute": "rules", "GRPCRoute": "rules"}[ref.Kind]
		found, _, _ := unstructured.NestedFieldNoCopy(item.Document.Object.Object, "spec", list)
		routes, _ := found.([]any)
		for i, route := range routes {
			fields, _ := route.(map[string]any)
			if name, _ := fields["name"].(string); s.isManaged(name) {
				problems = append(problems, traffic.Problem{
					Object: ref,
					Field:  fmt.Sprintf("spec.%s[%d].name", list, i),
					Detail: fmt.Sprintf("%q is one of the managedRoutes of Rollout %s, so the controller would remove this route and every sync would put it back", name, s.Rollout.Name),
					Fix:    "delete the route here, or give it another name",
				})
			}
		}
	}
	return problems
}

// hostWithoutPods finds a Service that empties the subsets, which only narrow it.
func (s *subject) hostWithoutPods() []traffic.Problem {
	rule, hasSubsets := s.DestinationRule()
	pods := s.podLabels()
	if !hasSubsets || pods == nil {
		return nil
	}
	host := mesh.RuleOf(rule.Object).Host()
	ref, _ := serviceOf(host, s.Rollout.Namespace)
	item, found := s.Find(ref)
	switch service, _ := item.Object.(*corev1.Service); {
	case !found && !strings.ContainsAny(host, ".*") && s.Rollout.Status.CurrentPodHash == "":
		return []traffic.Problem{{
			Object: rule.Ref(), Field: "spec.host", Detail: ref.String() + " is not among the manifests, so no subset would have a pod", Fix: "add it, or correct the host",
		}}
	case found && !selects(service, pods):
		return []traffic.Problem{{
			Object: ref,
			Field:  "spec.selector",
			Detail: fmt.Sprintf("%q selects none of the pods of Rollout %s, which have %q, so every subset of DestinationRule %s would be empty", unpinned(service), s.Rollout.Name, pods, rule.Ref().Name),
			Fix:    "use labels that the pods have",
		}}
	}
	return nil
}

// smallerThanDeployment warns that an adoption would end with fewer pods serving.
func (s *subject) smallerThanDeployment() []traffic.Problem {
	deployment, ok := s.workload().(*appsv1.Deployment)
	if !ok || s.Rollout.Spec.Replicas == nil { // Unset, they are the Deployment's.
		return nil
	}
	scaleDown, routing := s.Rollout.Spec.WorkloadRef.ScaleDown, s.Routing()
	drains := scaleDown != "" && scaleDown != v1alpha1.ScaleDownNever || !reflect.ValueOf(routing).IsZero() || s.Rollout.Spec.Strategy.BlueGreen != nil
	ours, theirs := s.size(), s.sizeOf(kinds.Deployment.Name(), deployment.Name, deployment.Spec.Replicas)
	if !drains || ours >= theirs {
		return nil
	}
	return []traffic.Problem{{
		Object: inventory.RefOf(s.Rollout),
		Field:  "spec.replicas",
		Detail: fmt.Sprintf("%d would take over the traffic that the %d pods of Deployment %s carry", ours, theirs, deployment.Name),
		Fix:    fmt.Sprintf("set it to %d, unless fewer are enough", theirs),
	}}
}
