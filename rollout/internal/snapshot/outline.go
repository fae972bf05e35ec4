package snapshot

import (
	"strconv"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
)

// Outliner is the part of a strategy that a snapshot needs.
type Outliner interface {
	// Outline returns the strategy in the terms that all stages share. It reads
	// only the Rollout and the record. firstDeploy says that no pods serve that an update
	// would replace.
	Outline(firstDeploy bool) Outline
}

// Outline is a strategy's spec, and its part of the stored status, in terms
// that do not depend on which strategy it is.
type Outline struct {
	Routing routing.Spec
	// Steps are what a new revision has to pass, in order.
	Steps      []v1alpha1.Step
	Background *v1alpha1.BackgroundAnalysis
	// Gates has one entry for each step, if the strategy made the steps up from
	// other fields. Steps that a user wrote go by their numbers.
	Gates []Gate
	// PauseReason is that of a pause step.
	PauseReason v1alpha1.PauseReason
	// KeptRuns are runs that the status names after their steps have ended.
	KeptRuns []string
	// Approval is the number of steps before a switched lane may take the revision.
	Approval int
	// FastRollback lets a return to a revision that still has its pods skip the steps.
	FastRollback bool
	// HealthyWithOldPods sets the condition Healthy while replaced pods still run.
	HealthyWithOldPods bool
	// NewMetadata is for the pods of a revision that is not stable yet.
	NewMetadata, StableMetadata *v1alpha1.Metadata
	AntiAffinity                *v1alpha1.AntiAffinity
	MaxUnavailable              *intstr.IntOrString
	Threshold                   *v1alpha1.ReplicaProgressThreshold
	Stored                      StepState
}

// Gate names a step that a strategy made up.
type Gate struct {
	// Field is the strategy's field that asks for it, and Passed the event when it ends.
	Field, Passed string
	// RunSuffix ends the name of its AnalysisRun, and RunType is that run's
	// rollout-type. Failure begins the cause of the abort if the run fails.
	RunSuffix, RunType, Failure string
}

// Gate returns the name of a step, or nil if it goes by its number.
func (o *Outline) Gate(index int) *Gate {
	if index >= len(o.Gates) {
		return nil
	}
	return &o.Gates[index]
}

// AnalysisField returns the path of a step's analysis in the Rollout.
func (o *Outline) AnalysisField(index int) string {
	if gate := o.Gate(index); gate != nil {
		return gate.Field
	}
	return o.StepField(index) + ".analysis"
}

// StepState is how far an update has come in its steps.
type StepState struct {
	// Index is that of the step in hand, or the number of steps after the last.
	Index int
	// StepRun, BackgroundRun and Experiment are what the update depends on.
	StepRun, BackgroundRun *v1alpha1.CurrentAnalysisRun
	Experiment             string
}

// RunNames returns the names of the two runs, as far as there are any.
func (s *StepState) RunNames() (names []string) {
	for _, run := range [...]*v1alpha1.CurrentAnalysisRun{s.StepRun, s.BackgroundRun} {
		if run != nil {
			names = append(names, run.Name)
		}
	}
	return names
}

// StepField returns the path of a step in the Rollout.
func (o *Outline) StepField(index int) string {
	return o.Routing.Field + ".steps[" + strconv.Itoa(index) + "]"
}

// analysisTemplates returns every template that the strategy names.
func (o *Outline) analysisTemplates() (refs []v1alpha1.AnalysisTemplateRef) {
	if o.Background != nil {
		refs = append(refs, o.Background.Templates...)
	}
	for _, step := range o.Steps {
		if step.Analysis != nil {
			refs = append(refs, step.Analysis.Templates...)
		}
		if step.Experiment != nil {
			for _, spec := range step.Experiment.Analyses {
				refs = append(refs, v1alpha1.AnalysisTemplateRef{TemplateName: spec.TemplateName, ClusterScope: spec.ClusterScope})
			}
		}
	}
	return refs
}
