package validate

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

const maxNameLength = validation.DNS1123SubdomainMaxLength - len("-0123456789")

// Spec checks the Rollout's own fields, and its workload's template.
func Spec(facts *snapshot.Snapshot, strategy Strategy) []traffic.Problem {
	ro, c := facts.Rollout, Checker{Facts: facts}
	if bad := ro.SpecError; bad != nil {
		c.Add(bad.Field, bad.Detail, "correct the field")
		return c.Problems
	}
	if problem := twoStrategies(facts.Source); problem != nil {
		return []traffic.Problem{*problem}
	}
	if replicas := ro.Spec.Replicas; replicas != nil && (*replicas < 0 || *replicas > limits.Pods) {
		c.Add("spec.replicas", fmt.Sprintf("%d is out of range", *replicas), fmt.Sprintf("use 0 to %d", limits.Pods))
		return c.Problems
	}
	if c.workloadRef(); c.Problems == nil {
		c.podTemplate()
	}
	if len(ro.Name) > maxNameLength {
		c.Add("metadata.name", fmt.Sprintf("has %d characters, too many for a ReplicaSet's name with its hash", len(ro.Name)), fmt.Sprintf("use at most %d", maxNameLength))
	}
	c.NotNegative("spec.minReadySeconds", &ro.Spec.MinReadySeconds)
	c.NotNegative("spec.revisionHistoryLimit", ro.Spec.RevisionHistoryLimit)
	if deadline := int32(facts.ProgressDeadline().Seconds()); deadline <= max(0, ro.Spec.MinReadySeconds) {
		c.Add("spec.progressDeadlineSeconds", fmt.Sprintf("%d is not more than minReadySeconds", deadline), "raise it")
	}
	c.flag(v1alpha1.AdoptWithStepsAnnotation)
	c.flag(v1alpha1.ExperimentInheritAnnotation)
	c.stickyBy()
	return append(c.Problems, strategy.Validate(facts)...)
}

func (c *Checker) flag(annotation string) {
	if value, set := c.Facts.Rollout.Annotations[annotation]; set && value != "true" && value != "false" {
		c.Add("metadata.annotations["+annotation+"]", fmt.Sprintf("is %q", value), `use "true" or "false"`)
	}
}

func (c *Checker) workloadRef() {
	ro, workload := c.Facts.Rollout, c.Facts.Workload
	switch ref := ro.Spec.WorkloadRef; {
	case ref == nil:
	case snapshot.WorkloadKind(ref) == "":
		c.Add("spec.workloadRef", fmt.Sprintf("%q of %q cannot supply a template", ref.Kind, ref.APIVersion), "use Deployment or ReplicaSet of apps/v1, or PodTemplate of v1")
	case workload == nil:
		c.Add("spec.workloadRef.name", snapshot.WorkloadKind(ref).Named(ro.Namespace, ref.Name).String()+" does not exist", "create it, or correct the name")
	// Templating tools add their labels to both, which asks for nothing new.
	case !isSubset(ro.Spec.Template.Labels, workload.Template.Labels) || !isSubset(ro.Spec.Template.Annotations, workload.Template.Annotations):
		c.Add("spec.template", "has labels or annotations that the template of "+workload.Name()+" lacks", "move them there, or remove workloadRef")
	case !slices.Contains([]v1alpha1.ScaleDown{"", v1alpha1.ScaleDownNever, v1alpha1.ScaleDownOnSuccess, v1alpha1.ScaleDownProgressively}, ref.ScaleDown):
		c.Add("spec.workloadRef.scaleDown", fmt.Sprintf("is %q", ref.ScaleDown), "use never, onsuccess or progressively")
	case c.Facts.Flags.AdoptsWithSteps && workload.Kind == kinds.ReplicaSet:
		c.Add("metadata.annotations["+v1alpha1.AdoptWithStepsAnnotation+"]", "a ReplicaSet's pods have no hash that a lane could select", "remove the annotation")
	}
}

func (c *Checker) podTemplate() {
	switch found := podtemplate.Check(c.Facts.Selector, c.Facts.Template); {
	case found == nil:
	case found.Field == "selector":
		c.Add("spec.selector", found.Detail, found.Fix)
	default:
		object, field := c.Facts.TemplateSource()
		found.Object, found.Field = object, field+strings.TrimPrefix(found.Field, "template")
		c.Problems = append(c.Problems, *found)
	}
}

func isSubset(some, all map[string]string) bool {
	return labels.ValidatedSetSelector(some).Matches(labels.Set(all))
}
