// Package runs builds the AnalysisRuns and Experiments that a Rollout's steps
// call for. Validation builds each once, so that no update fails half-way.
//
// A problem from this package has no object, and its field starts at the
// step's analysis or experiment.
package runs

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Analysis returns the spec of an analysis's run. mustEnd refuses metrics that
// are measured for ever.
func Analysis(facts *snapshot.Snapshot, spec *v1alpha1.Analysis, mustEnd bool, source *Arguments) (v1alpha1.AnalysisRunSpec, *traffic.Problem) {
	args, problem := source.resolve(spec.Args)
	if problem != nil {
		return v1alpha1.AnalysisRunSpec{}, problem
	}
	return analysis.Build(facts.Objects, analysis.Request{
		Namespace: facts.Rollout.Namespace, Templates: spec.Templates, Args: args, DryRun: spec.DryRun, Retention: spec.MeasurementRetention, MustEnd: mustEnd,
		Measurer: facts.Measurer,
	})
}

// Templates maps each specRef to the pod template that its arms copy.
type Templates map[string]Template

// Template is a pod template, and the fields that its type lacks.
type Template struct {
	Known   *corev1.PodTemplateSpec
	Unknown string
}

// SpecTemplates returns the Rollout's own template for either specRef.
func SpecTemplates(facts *snapshot.Snapshot) Templates {
	own := Template{facts.Template, facts.UnknownFields}
	return Templates{"stable": own, "canary": own}
}

// Experiment returns a step's Experiment.
func Experiment(facts *snapshot.Snapshot, name string, step *v1alpha1.ExperimentStep, templates Templates, source *Arguments) (*v1alpha1.Experiment, *traffic.Problem) {
	ro := facts.Rollout
	ex := &v1alpha1.Experiment{
		TypeMeta:   kinds.Experiment.TypeMeta(),
		ObjectMeta: metav1.ObjectMeta{Namespace: ro.Namespace, Name: name, OwnerReferences: []metav1.OwnerReference{facts.Kind().Controller(ro)}},
		Spec: v1alpha1.ExperimentSpec{
			Duration: step.Duration, ProgressDeadlineSeconds: ro.Spec.ProgressDeadlineSeconds, ScaleDownDelaySeconds: step.ScaleDownDelaySeconds,
			DryRun: step.DryRun, AnalysisRunMetadata: step.AnalysisRunMetadata,
		},
	}
	roles := map[string]traffic.Role{}
	for _, arm := range step.Templates {
		ex.Spec.Templates = append(ex.Spec.Templates, buildArm(facts, arm, templates[arm.SpecRef]))
		if arm.Weight != nil {
			roles[arm.Name] = traffic.Role(arm.SpecRef)
		}
	}
	ex.Annotations = map[string]string{arms.RolesAnnotation: string(edit.JSON(roles)), analysis.DigestAnnotation: analysis.Digest(step)}
	for i, spec := range step.Analyses {
		args, problem := source.resolve(spec.Args)
		if problem != nil {
			problem.Field = fmt.Sprintf(".analyses[%d]%s", i, problem.Field)
			return ex, problem
		}
		ex.Spec.Analyses = append(ex.Spec.Analyses, v1alpha1.ExperimentAnalysis{
			Name: spec.Name, TemplateName: spec.TemplateName, ClusterScope: ptr.Deref(spec.ClusterScope, false), Args: args,
			RequiredForCompletion: spec.RequiredForCompletion,
		})
	}
	return ex, nil
}

func buildArm(facts *snapshot.Snapshot, arm v1alpha1.ExperimentStepTemplate, source Template) v1alpha1.ExperimentTemplate {
	template, config := *podtemplate.WithoutLabel(source.Known, v1alpha1.HashLabel), &facts.Config
	template.Labels, template.Annotations = edit.Merged(template.Labels, arm.Metadata.Labels), edit.Merged(template.Annotations, arm.Metadata.Annotations)
	// An arm's pods are in no lane's target group but their own.
	template.Spec.ReadinessGates = facts.WithoutGates(template.Spec.ReadinessGates,
		config.Service(traffic.Canary, false), config.Service(traffic.Stable, true), config.Service(traffic.Canary, true))
	selector := cmp.Or(arm.Selector, facts.Selector).DeepCopy()
	selector.MatchLabels = edit.Merged(selector.MatchLabels, arm.Metadata.Labels)
	built := v1alpha1.ExperimentTemplate{
		Name: arm.Name, Replicas: arm.Replicas, MinReadySeconds: facts.Rollout.Spec.MinReadySeconds, Selector: selector, Template: template, Service: arm.Service,
		UnknownFields: source.Unknown,
	}
	if arm.Weight != nil && built.Service == nil && config.SendsToServices() {
		built.Service = &v1alpha1.TemplateService{}
	}
	return built
}
