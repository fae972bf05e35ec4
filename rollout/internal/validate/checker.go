package validate

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Checker collects the problems with a Rollout's fields. Strategies use it too.
type Checker struct {
	Facts    *snapshot.Snapshot
	Problems []traffic.Problem
}

// Add notes a problem.
func (c *Checker) Add(field, detail, fix string) {
	c.Problems = append(c.Problems, c.Facts.Problem(field, detail, fix))
}

// NotNegative checks a number that may be unset.
func (c *Checker) NotNegative(field string, value *int32) {
	if value != nil && *value < 0 {
		c.Add(field, fmt.Sprintf("%d is out of range", *value), "use at least 0")
	}
}

// AntiAffinity checks a rule that may be unset.
func (c *Checker) AntiAffinity(field string, rule *v1alpha1.AntiAffinity) {
	switch {
	case rule == nil:
	case (rule.Preferred == nil) == (rule.Required == nil):
		c.Add(field, "has both kinds or neither", "give exactly one")
	case rule.Preferred != nil && (rule.Preferred.Weight < 1 || rule.Preferred.Weight > 100):
		c.Add(field+".preferredDuringSchedulingIgnoredDuringExecution.weight", fmt.Sprintf("%d is out of range", rule.Preferred.Weight), "use 1 to 100")
	}
}

// RoleMetadata checks metadata that is put on live pods and taken off again.
func (c *Checker) RoleMetadata(field string, metadata *v1alpha1.Metadata) {
	selector := c.Facts.Selector
	if metadata == nil || selector == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(metadata.Labels)) {
		_, selected := selector.MatchLabels[key]
		selected = selected || slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool { return e.Key == key })
		switch value := metadata.Labels[key]; {
		case len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) > 0:
			c.Add(field+".labels", fmt.Sprintf("%q: %q is not a valid label", key, value), "use up to 63 letters, digits, dots, hyphens and underscores")
		case key == v1alpha1.HashLabel, selected && value != c.Facts.Template.Labels[key]:
			c.Add(field+".labels", fmt.Sprintf("changing %q would take the pods from their ReplicaSet", key), "use a label that the selector does not")
		}
	}
}
