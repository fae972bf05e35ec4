package podtemplate

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/trafficshift/trafficshift/traffic"
)

// Check returns what keeps a selector and a template from making a ReplicaSet.
// The problem has no object, and its field starts at their common parent.
func Check(selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) *traffic.Problem {
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return &traffic.Problem{Field: "selector", Detail: "is empty", Fix: "select the pod template's labels"}
	}
	if len(template.Spec.Containers) == 0 {
		return &traffic.Problem{Field: "template.spec.containers", Detail: "is empty", Fix: "add a container, or a workloadRef"}
	}
	for i := range template.Spec.Containers {
		if c := &template.Spec.Containers[i]; c.Name == "" || c.Image == "" {
			return &traffic.Problem{Field: fmt.Sprintf("template.spec.containers[%d]", i), Detail: "lacks a name or an image", Fix: "give it both"}
		}
	}
	switch matches, err := Selects(selector, template.Labels); {
	case err != nil:
		return &traffic.Problem{Field: "selector", Detail: err.Error(), Fix: "correct it"}
	case !matches:
		return &traffic.Problem{
			Field:  "selector",
			Detail: fmt.Sprintf("%q does not match the pod template's labels %q", SelectorString(selector), labels.Set(template.Labels)),
			Fix:    "add the labels to the template",
		}
	}
	return nil
}

// Selects reports whether a selector accepts some labels.
func Selects(selector *metav1.LabelSelector, have map[string]string) (bool, error) {
	if len(selector.MatchExpressions) == 0 { // parsing costs more than a whole plan at rest
		return labels.ValidatedSetSelector(selector.MatchLabels).Matches(labels.Set(have)), nil
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(labels.Set(have)), err
}

// SelectorString returns a selector in the form that queries take.
func SelectorString(selector *metav1.LabelSelector) string {
	if len(selector.MatchExpressions) == 0 {
		return labels.Set(selector.MatchLabels).String()
	}
	return metav1.FormatLabelSelector(selector)
}
