package notifications

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/argoproj/notifications-engine/pkg/api"
	"github.com/argoproj/notifications-engine/pkg/services"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

func resourceOf(apiVersion, kind string) schema.GroupVersionResource {
	return schema.FromAPIVersionAndKind(apiVersion, kind).GroupVersion().WithResource(strings.ToLower(kind) + "s")
}

// variables returns what a configuration's templates and conditions see.
func (n *Notifier) variables(configMap *corev1.ConfigMap, secret *corev1.Secret) api.GetVars {
	// The runs cost a request, and few configurations use them.
	usesRuns := slices.ContainsFunc(slices.Collect(maps.Values(configMap.Data)), func(text string) bool { return strings.Contains(text, "analysisRuns") })
	return func(object map[string]any, _ services.Destination) map[string]any {
		ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
		defer cancel()
		ro := (&unstructured.Unstructured{Object: object}).DeepCopy()
		var runs []any
		err := n.fillTemplate(ctx, ro)
		if usesRuns {
			var failure error
			runs, failure = n.runsOf(ctx, ro)
			err = errors.Join(err, failure)
		}
		if err != nil {
			n.log.Error(err, "a notification may lack details", "namespace", ro.GetNamespace(), "name", ro.GetName())
		}
		return map[string]any{
			"rollout": ro.Object, "analysisRuns": runs, "secrets": secret.Data,
			"time": map[string]any{"Now": time.Now, "Parse": func(text string) (time.Time, error) { return time.Parse(time.RFC3339, text) }},
		}
	}
}

// fillTemplate gives a Rollout the pod template of its workload, if it names one.
func (n *Notifier) fillTemplate(ctx context.Context, ro *unstructured.Unstructured) error {
	ref, _, _ := unstructured.NestedStringMap(ro.Object, "spec", "workloadRef")
	apiVersion, path := "apps/v1", []string{"spec", "template"}
	switch ref["kind"] {
	case "Deployment", "ReplicaSet":
	case "PodTemplate":
		apiVersion, path = "v1", path[1:]
	default:
		return nil
	}
	workload, err := n.client.Resource(resourceOf(apiVersion, ref["kind"])).Namespace(ro.GetNamespace()).Get(ctx, ref["name"], metav1.GetOptions{})
	if err != nil {
		return err
	}
	template, _, _ := unstructured.NestedFieldNoCopy(workload.Object, path...)
	return unstructured.SetNestedField(ro.Object, template, "spec", "template")
}

// runsOf returns the AnalysisRuns of a Rollout's revision, newest first.
func (n *Notifier) runsOf(ctx context.Context, ro *unstructured.Unstructured) (runs []any, _ error) {
	hash, _, _ := unstructured.NestedString(ro.Object, "status", "currentPodHash")
	list, err := n.client.Resource(resourceOf(v1alpha1.APIVersion, "AnalysisRun")).Namespace(ro.GetNamespace()).
		List(ctx, metav1.ListOptions{LabelSelector: labels.Set{v1alpha1.HashLabel: hash}.String()})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(list.Items, func(a, b unstructured.Unstructured) int {
		return b.GetCreationTimestamp().Compare(a.GetCreationTimestamp().Time)
	})
	for _, run := range list.Items {
		if metav1.IsControlledBy(&run, ro) && run.GetAnnotations()[v1alpha1.RevisionAnnotation] == ro.GetAnnotations()[v1alpha1.RevisionAnnotation] {
			runs = append(runs, run.Object)
		}
	}
	return runs, nil
}
