package lint

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/cli/inventory"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func (s *subject) routing() v1alpha1.TrafficRouting {
	if canary := s.rollout.Spec.Strategy.Canary; canary != nil && canary.TrafficRouting != nil {
		return *canary.TrafficRouting
	}
	return v1alpha1.TrafficRouting{}
}

// istioObjects yields the content of the Rollout's objects of an Istio kind.
func (s *subject) istioObjects(kind string) iter.Seq2[patch.Ref, map[string]any] {
	return func(yield func(patch.Ref, map[string]any) bool) {
		for _, ref := range s.named {
			if item, _ := s.inv.Find(ref); ref.Kind == kind && !yield(ref, item.Document.Object.Object) {
				return
			}
		}
	}
}

// workload returns the object that workloadRef names, or nil.
func (s *subject) workload() metav1.Object {
	ref := s.rollout.Spec.WorkloadRef
	if ref == nil {
		return nil
	}
	item, _ := s.inv.Find(patch.Ref{Kind: ref.Kind, Namespace: s.rollout.Namespace, Name: ref.Name})
	return item.Object
}

// managedRoutesInGit finds the routes that a sync and the controller would fight over.
func (s *subject) managedRoutesInGit() []traffic.Problem {
	if s.rollout.Status.CurrentPodHash != "" {
		return nil // In a dump of a running Rollout, such a route is the controller's.
	}
	var problems []traffic.Problem
	for _, ref := range s.named {
		item, _ := s.inv.Find(ref)
		list := map[string]string{"VirtualService": "http", "HTTPRoute": "rules", "GRPCRoute": "rules"}[ref.Kind]
		found, _, _ := unstructured.NestedFieldNoCopy(item.Document.Object.Object, "spec", list)
		routes, _ := found.([]any)
		for i, route := range routes {
			fields, _ := route.(map[string]any)
			if name, _ := fields["name"].(string); slices.Contains(s.routing().ManagedRoutes, v1alpha1.ManagedRoute{Name: name}) {
				problems = append(problems, traffic.Problem{
					Object: ref,
					Field:  fmt.Sprintf("spec.%s[%d].name", list, i),
					Detail: fmt.Sprintf("%q is one of the managedRoutes of Rollout %s, so the controller would remove this route and every sync would put it back", name, s.rollout.Name),
					Fix:    "delete the route here, or give it another name",
				})
			}
		}
	}
	return problems
}

// hostWithoutPods finds a Service that empties the subsets, which only narrow it.
func (s *subject) hostWithoutPods() []traffic.Problem {
	istio, pods := s.routing().Istio, s.podLabels()
	if istio == nil || istio.DestinationRule == nil || pods == nil {
		return nil
	}
	for rule, content := range s.istioObjects("DestinationRule") {
		host, _, _ := unstructured.NestedString(content, "spec", "host")
		parts := append(strings.Split(host, "."), rule.Namespace)
		ref := patch.Ref{APIVersion: "v1", Kind: "Service", Namespace: parts[1], Name: parts[0]}
		item, ok := s.inv.Find(ref)
		switch {
		case rule.Name != istio.DestinationRule.Name:
			continue
		case !ok && !strings.ContainsAny(host, ".*") && s.rollout.Status.CurrentPodHash == "":
			return []traffic.Problem{{
				Object: rule, Field: "spec.host", Detail: ref.String() + " is not among the manifests, so no subset would have a pod", Fix: "add it, or correct the host",
			}}
		case !ok:
			continue
		}
		selector := labels.Set(maps.Clone(item.Object.(*corev1.Service).Spec.Selector))
		delete(selector, v1alpha1.HashLabel)
		if !labels.SelectorFromValidatedSet(selector).Matches(pods) {
			return []traffic.Problem{{
				Object: ref,
				Field:  "spec.selector",
				Detail: fmt.Sprintf("%q selects none of the pods of Rollout %s, which have %q, so every subset of DestinationRule %s would be empty", selector, s.rollout.Name, pods, rule.Name),
				Fix:    "use labels that the pods have",
			}}
		}
	}
	return nil
}

// podLabels returns the labels of the stable pods, or nil if their template is missing.
func (s *subject) podLabels() labels.Set {
	template := &s.rollout.Spec.Template
	switch workload := s.workload().(type) {
	case *appsv1.Deployment:
		template = &workload.Spec.Template
	case *appsv1.ReplicaSet:
		template = &workload.Spec.Template
	case *corev1.PodTemplate:
		template = &workload.Template
	}
	if canary := s.rollout.Spec.Strategy.Canary; template.Labels != nil && canary != nil && canary.StableMetadata != nil {
		return labels.Merge(template.Labels, canary.StableMetadata.Labels)
	}
	return template.Labels
}

// smallerThanDeployment warns that an adoption would end with fewer pods serving.
func (s *subject) smallerThanDeployment() []traffic.Problem {
	deployment, ok := s.workload().(*appsv1.Deployment)
	if !ok {
		return nil
	}
	scaleDown, routing := s.rollout.Spec.WorkloadRef.ScaleDown, s.routing()
	drains := scaleDown != "" && scaleDown != v1alpha1.ScaleDownNever || !reflect.ValueOf(routing).IsZero() || s.rollout.Spec.Strategy.BlueGreen != nil
	ours, theirs := replicas(s.rollout.Spec.Replicas), replicas(deployment.Spec.Replicas)
	if !drains || ours >= theirs {
		return nil
	}
	return []traffic.Problem{{
		Object: inventory.RefOf(s.rollout),
		Field:  "spec.replicas",
		Detail: fmt.Sprintf("%d would take over the traffic that the %d pods of Deployment %s carry", ours, theirs, deployment.Name),
		Fix:    fmt.Sprintf("set it to %d, unless fewer are enough", theirs),
	}}
}

func replicas(count *int32) int32 {
	if count == nil {
		return 1
	}
	return *count
}
