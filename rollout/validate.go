package rollout

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// Validate returns the mistakes that [Next] would report as InvalidSpec.
// Correcting them may bring others to light. It fails only if the state is
// incomplete.
func Validate(state *State) ([]traffic.Problem, error) {
	if err := state.check(); err != nil {
		return nil, err
	}
	return observe(state, Options{}).problems, nil
}

// refusals returns why a Rollout is not one that this package plans. Nothing
// but its status is then touched.
func refusals(ro *v1alpha1.Rollout) []traffic.Problem {
	const leave = "leave this Rollout to upstream's controller, with an instance id"
	refuse := func(field, detail, fix string) []traffic.Problem {
		return []traffic.Problem{{Object: kinds.Rollout.Ref(ro), Field: field, Detail: detail, Fix: fix}}
	}
	canary := ro.Spec.Strategy.Canary
	switch {
	case ro.Spec.Strategy.BlueGreen != nil:
		return refuse("spec.strategy.blueGreen", "only the canary strategy is supported", "use canary, or "+leave)
	// What is left of such a spec is not what the user wrote: replicas may read 0.
	case ro.SpecError != nil && (canary == nil || !strings.HasPrefix(ro.SpecError.Field, "spec.template")):
		return refuse(ro.SpecError.Field, ro.SpecError.Detail, "correct the field")
	case canary == nil:
		return refuse("spec.strategy", "has no canary", "add canary: {} for a rolling update, or with steps")
	case ptr.Deref(ro.Spec.Replicas, 1) < 0 || ptr.Deref(ro.Spec.Replicas, 1) > limits.Pods:
		return refuse("spec.replicas", fmt.Sprintf("%d is out of range", *ro.Spec.Replicas), fmt.Sprintf("use 0 to %d", limits.Pods))
	case canary.TrafficRouting == nil:
		return nil
	}
	routers := canary.TrafficRouting
	for _, other := range [...]struct {
		name string
		spec *runtime.RawExtension
	}{
		{"nginx", routers.Nginx}, {"smi", routers.SMI}, {"ambassador", routers.Ambassador}, {"appMesh", routers.AppMesh},
		{"traefik", routers.Traefik}, {"apisix", routers.Apisix}, {"plugins", routers.Plugins},
	} {
		if other.spec != nil {
			return refuse(canaryField+".trafficRouting."+other.name, "only Istio and ALB are supported", "use one of those, or "+leave)
		}
	}
	if routers.Istio == nil && routers.ALB == nil {
		return refuse(canaryField+".trafficRouting", "names no router", "add istio or alb, or remove it")
	}
	return nil
}

// checker collects the problems with a Rollout's own fields.
type checker struct {
	*observed
	found []traffic.Problem
}

func (c *checker) add(field, detail, fix string) {
	c.found = append(c.found, c.problem(field, detail, fix))
}

func (c *checker) between(field string, value *int32, lowest, highest int32) {
	switch {
	case value == nil || *value >= lowest && *value <= highest:
	case highest == math.MaxInt32:
		c.add(field, fmt.Sprintf("%d is out of range", *value), fmt.Sprintf("use at least %d", lowest))
	default:
		c.add(field, fmt.Sprintf("%d is out of range", *value), fmt.Sprintf("use %d to %d", lowest, highest))
	}
}

func (c *checker) notNegative(field string, value *int32) { c.between(field, value, 0, math.MaxInt32) }

const maxNameLength = validation.DNS1123SubdomainMaxLength - len("-0123456789")

func (o *observed) validateSpec() []traffic.Problem {
	c := checker{observed: o}
	if bad := o.SpecError; bad != nil {
		c.add(bad.Field, bad.Detail, "correct the field")
		return c.found
	}
	if c.workloadRef(); c.found == nil {
		c.podTemplate()
	}
	if len(o.Name) > maxNameLength {
		c.add("metadata.name", fmt.Sprintf("has %d characters, too many for a ReplicaSet's name with its hash", len(o.Name)), fmt.Sprintf("use at most %d", maxNameLength))
	}
	spec, canary := &o.Spec, o.canary
	c.notNegative("spec.minReadySeconds", &spec.MinReadySeconds)
	c.notNegative("spec.revisionHistoryLimit", spec.RevisionHistoryLimit)
	if deadline := ptr.Deref(spec.ProgressDeadlineSeconds, defaultDeadlineSeconds); deadline <= max(0, spec.MinReadySeconds) {
		c.add("spec.progressDeadlineSeconds", fmt.Sprintf("%d is not more than minReadySeconds", deadline), "raise it")
	}
	c.notNegative(canaryField+".scaleDownDelaySeconds", canary.ScaleDownDelaySeconds)
	c.notNegative(canaryField+".scaleDownDelayRevisionLimit", canary.ScaleDownDelayRevisionLimit)
	c.notNegative(canaryField+".abortScaleDownDelaySeconds", canary.AbortScaleDownDelaySeconds)
	c.notNegative(canaryField+".minPodsPerReplicaSet", canary.MinPodsPerReplicaSet)
	switch {
	case !o.routed() && canary.ScaleDownDelaySeconds != nil:
		c.add(canaryField+".scaleDownDelaySeconds", "needs a router", "add trafficRouting, or remove this")
	case !o.routed() && canary.DynamicStableScale:
		c.add(canaryField+".dynamicStableScale", "needs a router", "add trafficRouting, or remove this")
	case canary.DynamicStableScale && canary.ScaleDownDelaySeconds != nil:
		c.add(canaryField+".scaleDownDelaySeconds", "cannot be used with dynamicStableScale", "remove one of them")
	}
	if rule := canary.AntiAffinity; rule != nil && (rule.Preferred == nil) == (rule.Required == nil) {
		c.add(canaryField+".antiAffinity", "has both kinds or neither", "give exactly one")
	} else if rule != nil && rule.Preferred != nil {
		c.between(canaryField+".antiAffinity.preferredDuringSchedulingIgnoredDuringExecution.weight", &rule.Preferred.Weight, 1, 100)
	}
	c.stamp(canaryField+".canaryMetadata", canary.CanaryMetadata)
	c.stamp(canaryField+".stableMetadata", canary.StableMetadata)
	c.flag(v1alpha1.AdoptWithStepsAnnotation)
	c.flag(v1alpha1.ExperimentInheritAnnotation)
	return append(c.found, steps.Validate(o.ref(), canary)...)
}

func (c *checker) flag(annotation string) {
	if value, set := c.Annotations[annotation]; set && value != "true" && value != "false" {
		c.add("metadata.annotations["+annotation+"]", fmt.Sprintf("is %q", value), `use "true" or "false"`)
	}
}

func (c *checker) workloadRef() {
	ref := c.Spec.WorkloadRef
	switch {
	case ref == nil:
	case workloadKind(ref) == "":
		c.add("spec.workloadRef", fmt.Sprintf("%q of %q cannot supply a template", ref.Kind, ref.APIVersion), "use Deployment or ReplicaSet of apps/v1, or PodTemplate of v1")
	case c.workload == nil:
		c.found = append(c.found, c.missing("spec.workloadRef.name", workloadKind(ref).Named(c.Namespace, ref.Name)))
	case len(c.Spec.Template.Labels)+len(c.Spec.Template.Annotations) > 0:
		c.add("spec.template", "is given beside workloadRef", "remove one of them")
	case !slices.Contains([]v1alpha1.ScaleDown{"", v1alpha1.ScaleDownNever, v1alpha1.ScaleDownOnSuccess, v1alpha1.ScaleDownProgressively}, ref.ScaleDown):
		c.add("spec.workloadRef.scaleDown", fmt.Sprintf("is %q", ref.ScaleDown), "use never, onsuccess or progressively")
	case c.adoptsWithSteps() && c.workload.kind == kinds.ReplicaSet:
		c.add("metadata.annotations["+v1alpha1.AdoptWithStepsAnnotation+"]", "a ReplicaSet's pods have no hash that a lane could select", "remove the annotation")
	}
}

func (c *checker) podTemplate() {
	if found := podtemplate.Check(c.selector, c.template); found != nil {
		problem := c.problem("spec."+found.Field, "", "")
		if found.Field != "selector" {
			problem = c.templateProblem(found.Field)
		}
		problem.Detail, problem.Fix = found.Detail, found.Fix
		c.found = append(c.found, problem)
	}
}

// templateProblem returns an empty problem with a field of the pod template,
// in the object that has it.
func (o *observed) templateProblem(field string) traffic.Problem {
	switch w := o.workload; {
	case w == nil:
		return traffic.Problem{Object: o.ref(), Field: "spec." + field}
	case w.kind == kinds.PodTemplate:
		return traffic.Problem{Object: w.kind.Ref(w.object), Field: field}
	default:
		return traffic.Problem{Object: w.kind.Ref(w.object), Field: "spec." + field}
	}
}

// stamp checks metadata that is put on live pods and taken off again.
func (c *checker) stamp(field string, stamp *v1alpha1.Metadata) {
	if stamp == nil || c.selector == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(stamp.Labels)) {
		_, selected := c.selector.MatchLabels[key]
		selected = selected || slices.ContainsFunc(c.selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool { return e.Key == key })
		switch value := stamp.Labels[key]; {
		case len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) > 0:
			c.add(field+".labels", fmt.Sprintf("%q: %q is not a valid label", key, value), "use up to 63 letters, digits, dots, hyphens and underscores")
		case key == v1alpha1.HashLabel, selected && value != c.template.Labels[key]:
			c.add(field+".labels", fmt.Sprintf("changing %q would take the pods from their ReplicaSet", key), "use a label that the selector does not")
		}
	}
}
