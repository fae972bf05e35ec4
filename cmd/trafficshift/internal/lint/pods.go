package lint

import (
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// podTemplate returns the Rollout's own, or its workload's.
func (s *subject) podTemplate() *corev1.PodTemplateSpec {
	switch workload := s.workload().(type) {
	case *appsv1.Deployment:
		return &workload.Spec.Template
	case *appsv1.ReplicaSet:
		return &workload.Spec.Template
	case *corev1.PodTemplate:
		return &workload.Template
	}
	return &s.Rollout.Spec.Template
}

// podLabels returns the labels of the stable pods, or nil if their template is missing.
func (s *subject) podLabels() labels.Set {
	own := s.podTemplate().Labels
	if canary := s.Rollout.Spec.Strategy.Canary; own != nil && canary != nil && canary.StableMetadata != nil {
		return labels.Merge(own, canary.StableMetadata.Labels)
	}
	return own
}

// refusedNames finds the names that the Rollout's CRD takes and a ReplicaSet does
// not. A workload with such a name is refused as soon as it is applied.
func (s *subject) refusedNames() (problems []traffic.Problem) {
	template := &s.Rollout.Spec.Template
	check := func(field, text string, faults []string, fix string) {
		if text != "" && len(faults) > 0 {
			problems = append(problems, traffic.Problem{
				Object: inventory.RefOf(s.Rollout), Field: "spec.template." + field,
				Detail: fmt.Sprintf("the API server would refuse a ReplicaSet with %.80q here", text), Fix: fix,
			})
		}
	}
	checkName := func(list string, i int, name string) {
		check(fmt.Sprintf("spec.%s[%d].name", list, i), name, validation.IsDNS1123Label(name), "use up to 63 lower-case letters, digits and inner hyphens")
	}
	for _, key := range slices.Sorted(maps.Keys(template.Labels)) {
		value := template.Labels[key]
		check("metadata.labels", key+": "+value, append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)...),
			"use up to 63 letters, digits and inner dots, hyphens and underscores")
	}
	for i := range template.Spec.InitContainers {
		checkName("initContainers", i, template.Spec.InitContainers[i].Name)
	}
	for i := range template.Spec.Containers {
		checkName("containers", i, template.Spec.Containers[i].Name)
	}
	for i := range template.Spec.Volumes {
		checkName("volumes", i, template.Spec.Volumes[i].Name)
	}
	return problems
}

// role is the metadata of some pods, and the lane that has to select them.
type role struct {
	field           string
	metadata        *v1alpha1.Metadata
	service, subset string
}

func (s *subject) roles() []role {
	if spec := s.Rollout.Spec.Strategy.BlueGreen; spec != nil {
		return []role{
			{field: "blueGreen.activeMetadata", metadata: spec.ActiveMetadata, service: spec.ActiveService},
			{field: "blueGreen.previewMetadata", metadata: spec.PreviewMetadata, service: spec.PreviewService},
		}
	}
	spec := s.Rollout.Spec.Strategy.Canary
	stable := role{field: "canary.stableMetadata", metadata: spec.StableMetadata, service: spec.StableService}
	canary := role{field: "canary.canaryMetadata", metadata: spec.CanaryMetadata, service: spec.CanaryService}
	if host, ok := s.SubsetsHost(); ok {
		rule := s.Routing().Istio.DestinationRule
		stable.service, stable.subset, canary.service, canary.subset = host.Name, rule.StableSubsetName, host.Name, rule.CanarySubsetName
	}
	return []role{stable, canary}
}

// overriddenLabels finds a role's label that takes its pods out of their own
// lane. The Rollout must be valid.
func (s *subject) overriddenLabels() (problems []traffic.Problem) {
	for _, r := range s.roles() {
		check := func(lane string, selector map[string]string) {
			for _, key := range slices.Sorted(maps.Keys(selector)) {
				if value, ok := r.metadata.Labels[key]; ok && value != selector[key] {
					problems = append(problems, traffic.Problem{
						Object: inventory.RefOf(s.Rollout), Field: "spec.strategy." + r.field + ".labels",
						Detail: fmt.Sprintf("sets %s=%q, but %s selects by %[1]s=%[4]q and so would have none of these pods", key, value, lane, selector[key]),
						Fix:    "take the label out of the selector, or out of this metadata",
					})
				}
			}
		}
		if r.metadata == nil {
			continue
		}
		if item, ok := s.Find(kinds.Service.Named(s.Rollout.Namespace, r.service)); ok {
			check("Service "+r.service, item.Object.(*corev1.Service).Spec.Selector)
		}
		if item, ok := s.DestinationRule(); ok {
			rule := mesh.RuleOf(item.Object)
			if i := rule.Find(r.subset); i >= 0 {
				check("subset "+r.subset, rule.Labels(i))
			}
		}
	}
	return problems
}
