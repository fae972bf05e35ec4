package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The JSON of the types in this file is hashed into status.currentStepHash.
// Changing a tag or the order of fields restarts every update in progress.

// Step is one step of an update.
type Step struct {
	SetWeight      *int32          `json:"setWeight,omitempty"`
	Pause          *Pause          `json:"pause,omitempty"`
	Experiment     *ExperimentStep `json:"experiment,omitempty"`
	Analysis       *Analysis       `json:"analysis,omitempty"`
	SetCanaryScale *SetCanaryScale `json:"setCanaryScale,omitempty"`
	SetHeaderRoute *SetHeaderRoute `json:"setHeaderRoute,omitempty"`
	SetMirrorRoute *SetMirrorRoute `json:"setMirrorRoute,omitempty"`
	Plugin         *PluginStep     `json:"plugin,omitempty"`
}

// Pause waits for a time, or for a promotion.
type Pause struct {
	// Duration is seconds, or a Go duration. Unset, the pause has no end.
	Duration *intstr.IntOrString `json:"duration,omitempty"`
}

// ExperimentStep runs extra pods of the stable or the new revision for a time.
type ExperimentStep struct {
	Templates []ExperimentStepTemplate `json:"templates"`
	// Duration is a Go duration.
	Duration            string                   `json:"duration,omitempty"`
	Analyses            []ExperimentStepAnalysis `json:"analyses,omitempty"`
	DryRun              []DryRun                 `json:"dryRun,omitempty"`
	AnalysisRunMetadata Metadata                 `json:"analysisRunMetadata"`
	// ScaleDownDelaySeconds defaults to 30.
	ScaleDownDelaySeconds *int32 `json:"scaleDownDelaySeconds,omitempty"`
}

// ExperimentStepTemplate is one arm of an experiment step.
type ExperimentStepTemplate struct {
	Name string `json:"name"`
	// SpecRef is "stable" or "canary".
	SpecRef string `json:"specRef"`
	// Replicas defaults to 1.
	Replicas *int32                `json:"replicas,omitempty"`
	Metadata Metadata              `json:"metadata"`
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Weight is the arm's traffic, which is taken from stable's.
	Weight  *int32           `json:"weight,omitempty"`
	Service *TemplateService `json:"service,omitempty"`
}

// ExperimentStepAnalysis is an analysis that runs during an experiment step.
type ExperimentStepAnalysis struct {
	Name                  string        `json:"name"`
	TemplateName          string        `json:"templateName"`
	ClusterScope          *bool         `json:"clusterScope,omitempty"`
	Args                  []AnalysisArg `json:"args,omitempty"`
	RequiredForCompletion bool          `json:"requiredForCompletion,omitempty"`
}

// Analysis says how to build an AnalysisRun.
type Analysis struct {
	Templates            []AnalysisTemplateRef  `json:"templates,omitempty"`
	Args                 []AnalysisArg          `json:"args,omitempty"`
	DryRun               []DryRun               `json:"dryRun,omitempty"`
	MeasurementRetention []MeasurementRetention `json:"measurementRetention,omitempty"`
	AnalysisRunMetadata  *Metadata              `json:"analysisRunMetadata,omitempty"`
}

// BackgroundAnalysis runs beside the steps.
type BackgroundAnalysis struct {
	Analysis `json:",inline"`

	// StartingStep is the index of the step at which it starts.
	StartingStep *int32 `json:"startingStep,omitempty"`
}

// AnalysisTemplateRef names an AnalysisTemplate or a ClusterAnalysisTemplate.
type AnalysisTemplateRef struct {
	TemplateName string `json:"templateName"`
	ClusterScope *bool  `json:"clusterScope,omitempty"`
}

// AnalysisArg is a value that a Rollout gives to a template's argument.
type AnalysisArg struct {
	Name      string             `json:"name"`
	Value     string             `json:"value,omitempty"`
	ValueFrom *AnalysisArgSource `json:"valueFrom,omitempty"`
}

// AnalysisArgSource takes a value from the Rollout.
type AnalysisArgSource struct {
	// PodTemplateHashValue is "Stable" or "Latest".
	PodTemplateHashValue *string   `json:"podTemplateHashValue,omitempty"`
	FieldRef             *FieldRef `json:"fieldRef,omitempty"`
}

// FieldRef names a field, such as metadata.labels['app'].
type FieldRef struct {
	FieldPath string `json:"fieldPath"`
}

// DryRun names metrics whose results decide nothing.
type DryRun struct {
	MetricName string `json:"metricName"`
}

// MeasurementRetention says how many of a metric's measurements to keep.
type MeasurementRetention struct {
	MetricName string `json:"metricName"`
	Limit      int32  `json:"limit"`
}

// SetCanaryScale sizes the canary apart from its traffic. One field is set.
type SetCanaryScale struct {
	Weight             *int32 `json:"weight,omitempty"`
	Replicas           *int32 `json:"replicas,omitempty"`
	MatchTrafficWeight bool   `json:"matchTrafficWeight,omitempty"`
}

// SetHeaderRoute sends matching requests to the canary. Without Match it
// removes the route.
type SetHeaderRoute struct {
	Name  string        `json:"name,omitempty"`
	Match []HeaderMatch `json:"match,omitempty"`
}

// HeaderMatch tests one request header.
type HeaderMatch struct {
	HeaderName  string       `json:"headerName"`
	HeaderValue *StringMatch `json:"headerValue"`
}

// SetMirrorRoute copies matching requests to the canary. Without Match it
// removes the route.
type SetMirrorRoute struct {
	Name  string       `json:"name"`
	Match []RouteMatch `json:"match,omitempty"`
	// Percentage defaults to 100.
	Percentage *int32 `json:"percentage,omitempty"`
}

// RouteMatch picks the requests that pass all of its tests.
type RouteMatch struct {
	Method  *StringMatch           `json:"method,omitempty"`
	Path    *StringMatch           `json:"path,omitempty"`
	Headers map[string]StringMatch `json:"headers,omitempty"`
}

// StringMatch has exactly one field set.
type StringMatch struct {
	Exact  string `json:"exact,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	Regex  string `json:"regex,omitempty"`
}

// PluginStep is a gate that a function of the controller decides.
type PluginStep struct {
	Name   string                `json:"name"`
	Config *runtime.RawExtension `json:"config,omitempty"`
}
