package gatewayapi

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// CopyRules is an annotation. Set to "true", it lets a route's rules be copied under
// other names, whatever policies name them.
const CopyRules = "trafficshift/copy-named-rules"

// Target is an object, or with Section one of a route's rules or a Service's ports.
type Target struct{ Kind, Namespace, Name, Section string }

// Targets returns those that a policy names, whatever its kind.
func Targets(object metav1.Object) (targets []Target) {
	policy := jsontree.Unstructured(object)
	if policy == nil {
		return nil
	}
	spec := jsontree.Object(policy.Object["spec"])
	for _, item := range append(slices.Clip(jsontree.List(spec["targetRefs"])), spec["targetRef"]) {
		if ref := jsontree.Object(item); ref != nil {
			targets = append(targets, Target{
				jsontree.Text(ref["kind"]), cmp.Or(jsontree.Text(ref["namespace"]), object.GetNamespace()), jsontree.Text(ref["name"]), jsontree.Text(ref["sectionName"]),
			})
		}
	}
	// A selector may pick any route of its kind.
	for _, item := range jsontree.List(spec["targetSelectors"]) {
		selector := jsontree.Object(item)
		targets = append(targets, Target{Kind: jsontree.Text(selector["kind"]), Namespace: object.GetNamespace(), Section: jsontree.Text(selector["sectionName"])})
	}
	return targets
}

// NamesRule reports whether a policy picks a route's rule by its name.
func NamesRule(object metav1.Object, kind string, route metav1.Object, rule string) bool {
	return rule != "" && slices.ContainsFunc(Targets(object), func(t Target) bool {
		return t.Kind == kind && t.Namespace == route.GetNamespace() && (t.Name == "" || t.Name == route.GetName()) && t.Section == rule
	})
}
