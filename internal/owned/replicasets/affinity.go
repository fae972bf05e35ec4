package replicasets

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// WithAntiAffinity returns an affinity with the term, if rule asks for one,
// that keeps pods off the nodes of the stable revision, if there is one.
func WithAntiAffinity(affinity *corev1.Affinity, rule *v1alpha1.AntiAffinity, namespace, stableHash string) *corev1.Affinity {
	affinity = WithoutAntiAffinity(affinity)
	if rule == nil || stableHash == "" {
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
			{Key: v1alpha1.HashLabel, Operator: metav1.LabelSelectorOpIn, Values: []string{stableHash}},
		}},
		Namespaces:  []string{namespace},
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

// WithoutAntiAffinity returns a copy of an affinity without that term, or nil if
// nothing is left.
func WithoutAntiAffinity(affinity *corev1.Affinity) *corev1.Affinity {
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
