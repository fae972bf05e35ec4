package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/gates"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/traffic"
)

// stepAnnotation holds the index of the step that an Experiment is.
const stepAnnotation = "trafficshift/step"

func (p *position) stepExperiment() *v1alpha1.ExperimentStep {
	if step := p.step(); step != nil {
		return step.Experiment
	}
	return nil
}

func (o *observed) experimentNamed(name string) *arms.Experiment {
	if i := slices.IndexFunc(o.experiments, func(e *arms.Experiment) bool { return e.Name == name }); i >= 0 {
		return o.experiments[i]
	}
	return nil
}

func (p *position) currentExperiment() *arms.Experiment {
	return p.experimentNamed(p.next.Canary.CurrentExperiment)
}

func (p *position) experimentSeries() analysis.Series {
	return analysis.Series{Base: p.stepName(), Separator: "-"}
}

func (p *position) followExperiment() {
	name := p.next.Canary.CurrentExperiment
	if name == "" {
		return
	}
	e := p.currentExperiment()
	// Upstream names an Experiment by a hash that may not be the ReplicaSet's.
	ofThisStep := p.experimentSeries().Has(name) || e != nil && e.Annotations[stepAnnotation] == ""
	taken := e == nil && p.objects.Object(kinds.Experiment, p.Namespace, name) != nil || e != nil && e.Ambiguous
	current := p.invalid() || p.stepExperiment() != nil && ofThisStep && !taken
	if current && e != nil {
		current = p.obeyResult("Experiment "+name, e.Status.Phase, e.Status.Message, v1alpha1.PausedByInconclusiveExperiment, p.resumed)
	}
	if !current {
		p.next.Canary.CurrentExperiment = ""
	}
}

func (p *position) startExperiment() {
	if p.next.Canary.CurrentExperiment != "" || p.stepExperiment() == nil {
		return
	}
	p.next.Canary.CurrentExperiment = p.experimentSeries().Next(func(name string) bool {
		if e := p.experimentNamed(name); e != nil {
			return arms.Unfinished(e.Experiment) && !e.Ambiguous
		}
		return p.objects.Object(kinds.Experiment, p.Namespace, name) == nil
	})
}

// aimExperiments wants the current experiment's arms, and retires all others.
func (p *position) aimExperiments(picture *traffic.Picture, want *traffic.Want) {
	for _, e := range p.experiments {
		running := e == p.currentExperiment() && arms.Unfinished(e.Experiment)
		weights := map[string]int32{}
		// The arms are compared with each other, so they get traffic together.
		if step := p.stepExperiment(); running && step != nil && (e.Status.AvailableAt != nil || e.Available()) {
			for _, arm := range step.Templates {
				weights[arm.Name] = ptr.Deref(arm.Weight, 0)
			}
		}
		e.Aim(picture, want, running, weights)
	}
}

func (p *position) planExperiments(moves *traffic.Plan) (plan arms.Plan) {
	name, step := p.next.Canary.CurrentExperiment, p.stepExperiment()
	if name != "" && step != nil && p.currentExperiment() == nil && !p.invalid() {
		ex, _ := p.buildExperiment(name, step, p.armSources(), p.argSource()) // validateAnalyses has found no problem
		ex.Labels = edit.With(p.Labels, v1alpha1.HashLabel, p.hash)
		ex.Annotations[v1alpha1.RevisionAnnotation], ex.Annotations[stepAnnotation] = strconv.FormatInt(p.number, 10), strconv.Itoa(p.index)
		plan.Writes = append(plan.Writes, edit.Create(kinds.Experiment, ex, "start Experiment "+name+": the update has come to it",
			edit.Normal("ExperimentCreated", "Created Experiment "+name)))
	}
	for _, e := range p.experiments {
		weighted := step != nil && slices.ContainsFunc(step.Templates, func(arm v1alpha1.ExperimentStepTemplate) bool { return ptr.Deref(arm.Weight, 0) > 0 })
		own := e.Plan(arms.Situation{Stop: e.Name != name, Serving: !weighted || moves.Routed, Scales: moves.Scales}, p.now)
		plan.Writes, plan.Waits = append(plan.Writes, own.Writes...), append(plan.Waits, own.Waits...)
		plan.Deadline = cmp.Or(plan.Deadline, own.Deadline)
	}
	return plan
}

// armSources maps each specRef to the template that its arms copy.
type armSources map[string]*corev1.PodTemplateSpec

func (p *position) armSources() armSources {
	sources := armSources{"stable": p.template, "canary": p.template}
	if p.current != nil {
		sources["canary"] = &p.current.Spec.Template
	}
	if p.stable != nil {
		sources["stable"] = &p.stable.Spec.Template
	} else if p.adopting() && len(p.workload.sets) > 0 {
		sources["stable"] = withoutLabel(&p.workload.sets[0].Spec.Template, appsv1.DefaultDeploymentUniqueLabelKey)
	}
	return sources
}

// buildExperiment returns a step's Experiment. A problem has no object, and its
// field starts at the step's experiment.
func (o *observed) buildExperiment(name string, step *v1alpha1.ExperimentStep, sources armSources, source *argSource) (*v1alpha1.Experiment, *traffic.Problem) {
	ex := &v1alpha1.Experiment{
		TypeMeta:   kinds.Experiment.TypeMeta(),
		ObjectMeta: metav1.ObjectMeta{Namespace: o.Namespace, Name: name, OwnerReferences: []metav1.OwnerReference{kinds.Rollout.Controller(o.Rollout)}},
		Spec: v1alpha1.ExperimentSpec{
			Duration: step.Duration, ProgressDeadlineSeconds: o.Spec.ProgressDeadlineSeconds, ScaleDownDelaySeconds: step.ScaleDownDelaySeconds,
			DryRun: step.DryRun, AnalysisRunMetadata: step.AnalysisRunMetadata,
		},
	}
	roles := map[string]traffic.Role{}
	for _, arm := range step.Templates {
		ex.Spec.Templates = append(ex.Spec.Templates, o.buildArm(arm, sources[arm.SpecRef]))
		if arm.Weight != nil {
			roles[arm.Name] = traffic.Role(arm.SpecRef)
		}
	}
	ex.Annotations = map[string]string{armsAnnotation: string(edit.JSON(roles))}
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

func (o *observed) buildArm(arm v1alpha1.ExperimentStepTemplate, source *corev1.PodTemplateSpec) v1alpha1.ExperimentTemplate {
	template := *withoutLabel(source, v1alpha1.HashLabel)
	template.Labels, template.Annotations = edit.Merged(template.Labels, arm.Metadata.Labels), edit.Merged(template.Annotations, arm.Metadata.Annotations)
	// An arm's pods are in no lane's target group but their own.
	template.Spec.ReadinessGates = gates.Without(template.Spec.ReadinessGates, o.canary.CanaryService, o.serviceOf(ping), o.serviceOf(pong))
	selector := cmp.Or(arm.Selector, o.selector).DeepCopy()
	selector.MatchLabels = edit.Merged(selector.MatchLabels, arm.Metadata.Labels)
	built := v1alpha1.ExperimentTemplate{
		Name: arm.Name, Replicas: arm.Replicas, MinReadySeconds: o.Spec.MinReadySeconds, Selector: selector, Template: template, Service: arm.Service,
	}
	if arm.Weight != nil && built.Service == nil && o.armsNeedServices() {
		built.Service = &v1alpha1.TemplateService{}
	}
	return built
}

func (o *observed) validateExperiment(step *v1alpha1.ExperimentStep) *traffic.Problem {
	ex, problem := o.buildExperiment(o.Name+"-check", step, armSources{"stable": o.template, "canary": o.template}, o.argSource())
	if problem != nil {
		return problem
	}
	if problem = arms.Observe(o.objects, ex).Problem; problem != nil {
		problem.Field = strings.TrimPrefix(problem.Field, "spec")
	}
	return problem
}
