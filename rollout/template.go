package rollout

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
)

// A ReplicaSet's template is the Rollout's, plus what depends on its role and
// is not hashed: metadata, an anti-affinity term and a lane's readiness gates.

// hasTemplate reports whether a ReplicaSet has the spec's template.
func (o *observed) hasTemplate(rs *replicaSet) bool {
	have, want := rs.Spec.Template, *o.template
	if len(have.Spec.Containers) != len(want.Spec.Containers) {
		return false
	}
	have.ObjectMeta = o.restamp(have.ObjectMeta, nil, stampOf(rs))
	want.ObjectMeta = o.restamp(want.ObjectMeta, nil)
	delete(have.Labels, v1alpha1.HashLabel)
	delete(want.Labels, v1alpha1.HashLabel)
	have.Spec.Affinity, want.Spec.Affinity = withoutSeparation(have.Spec.Affinity), withoutSeparation(want.Spec.Affinity)
	if gates := have.Spec.ReadinessGates; slices.Equal(gates, o.gatesFor(ping)) || slices.Equal(gates, o.gatesFor(pong)) {
		want.Spec.ReadinessGates = gates
	}
	return podtemplate.Equal(&have, &want)
}

// stampOf returns the role's metadata that a ReplicaSet's template has.
func stampOf(rs *replicaSet) *v1alpha1.Metadata {
	return marks.Decode[*v1alpha1.Metadata](rs.Annotations, stampAnnotation)
}

// stampFor returns the metadata that a ReplicaSet's role calls for. nil is the
// current one that is still to be created.
func (p *position) stampFor(rs *replicaSet) *v1alpha1.Metadata {
	switch {
	case rs == p.current && p.updating() && !p.firstDeploy():
		return p.canary.CanaryMetadata
	case rs == p.current || rs == p.stable:
		return p.canary.StableMetadata
	}
	return nil
}

// restamp returns the labels and annotations of meta with one stamp in place
// of some others. A key that the template has too gets its value back.
func (o *observed) restamp(meta metav1.ObjectMeta, stamp *v1alpha1.Metadata, others ...*v1alpha1.Metadata) metav1.ObjectMeta {
	result := metav1.ObjectMeta{Labels: edit.Merged(meta.Labels), Annotations: edit.Merged(meta.Annotations)}
	undo := func(have, stamped, original map[string]string) {
		for key, value := range stamped {
			if was, ok := original[key]; ok && have[key] == value {
				have[key] = was
			} else if have[key] == value {
				delete(have, key)
			}
		}
	}
	for _, other := range others {
		if other != nil {
			undo(result.Labels, other.Labels, o.template.Labels)
			undo(result.Annotations, other.Annotations, o.template.Annotations)
		}
	}
	if stamp != nil {
		maps.Copy(result.Labels, stamp.Labels)
		maps.Copy(result.Annotations, stamp.Annotations)
	}
	return result
}

func encodeStamp(stamp *v1alpha1.Metadata) string {
	if stamp == nil || len(stamp.Labels)+len(stamp.Annotations) == 0 {
		return ""
	}
	return string(edit.JSON(stamp))
}

// separated returns an affinity with the term, if one is asked for, that keeps
// the current revision's pods off the stable one's nodes.
func (p *position) separated(affinity *corev1.Affinity) *corev1.Affinity {
	affinity = withoutSeparation(affinity)
	rule := p.canary.AntiAffinity
	if rule == nil || p.stable == nil {
		return affinity
	}
	if affinity == nil {
		affinity = &corev1.Affinity{}
	}
	if affinity.PodAntiAffinity == nil {
		affinity.PodAntiAffinity = &corev1.PodAntiAffinity{}
	}
	term := corev1.PodAffinityTerm{
		LabelSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: v1alpha1.HashLabel, Operator: metav1.LabelSelectorOpIn, Values: []string{p.stable.hash}},
		}},
		Namespaces:  []string{p.Namespace},
		TopologyKey: corev1.LabelHostname,
	}
	if anti := affinity.PodAntiAffinity; rule.Preferred != nil {
		anti.PreferredDuringSchedulingIgnoredDuringExecution = append(anti.PreferredDuringSchedulingIgnoredDuringExecution,
			corev1.WeightedPodAffinityTerm{Weight: rule.Preferred.Weight, PodAffinityTerm: term})
	} else {
		anti.RequiredDuringSchedulingIgnoredDuringExecution = append(anti.RequiredDuringSchedulingIgnoredDuringExecution, term)
	}
	return affinity
}

// withoutSeparation returns a copy of an affinity without that term, or nil if
// nothing is left.
func withoutSeparation(affinity *corev1.Affinity) *corev1.Affinity {
	if affinity = affinity.DeepCopy(); affinity == nil {
		return nil
	}
	isOurs := func(term corev1.PodAffinityTerm) bool {
		selector := term.LabelSelector
		return selector != nil && len(selector.MatchLabels) == 0 && len(selector.MatchExpressions) == 1 &&
			selector.MatchExpressions[0].Key == v1alpha1.HashLabel && selector.MatchExpressions[0].Operator == metav1.LabelSelectorOpIn
	}
	if anti := affinity.PodAntiAffinity; anti != nil {
		anti.RequiredDuringSchedulingIgnoredDuringExecution = slices.DeleteFunc(anti.RequiredDuringSchedulingIgnoredDuringExecution, isOurs)
		anti.PreferredDuringSchedulingIgnoredDuringExecution = slices.DeleteFunc(anti.PreferredDuringSchedulingIgnoredDuringExecution,
			func(term corev1.WeightedPodAffinityTerm) bool { return isOurs(term.PodAffinityTerm) })
		if anti.Size() == 0 {
			affinity.PodAntiAffinity = nil
		}
	}
	if *affinity == (corev1.Affinity{}) {
		return nil
	}
	return affinity
}
