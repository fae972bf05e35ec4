package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// AnalysisRun asks another controller to take measurements and judge them.
//
// +kubebuilder:object:root=true
type AnalysisRun struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   AnalysisRunSpec   `json:"spec"`
	Status AnalysisRunStatus `json:"status,omitzero"`

	// SpecError says why Spec is incomplete, if it could not be decoded.
	SpecError *FieldError `json:"-"`
	// StatusError says the same of Status.
	StatusError *FieldError `json:"-"`
}

// AnalysisRunList is a list of AnalysisRuns.
//
// +kubebuilder:object:root=true
type AnalysisRunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AnalysisRun `json:"items"`
}

// AnalysisRunSpec is the merged content of some templates.
type AnalysisRunSpec struct {
	// Metrics are opaque, so that every provider's settings survive.
	Metrics              []runtime.RawExtension `json:"metrics"`
	Args                 []Argument             `json:"args,omitempty"`
	DryRun               []DryRun               `json:"dryRun,omitempty"`
	MeasurementRetention []MeasurementRetention `json:"measurementRetention,omitempty"`
	Terminate            bool                   `json:"terminate,omitempty"`
}

// AnalysisRunStatus is the verdict so far.
type AnalysisRunStatus struct {
	Phase         AnalysisPhase  `json:"phase,omitempty"`
	Message       string         `json:"message,omitempty"`
	MetricResults []MetricResult `json:"metricResults,omitempty"`
}

// MetricResult is what has been measured of one metric.
type MetricResult struct {
	Name string `json:"name"`
	// Count is how many measurements have ended with a result.
	Count int32 `json:"count,omitempty"`
}

// AnalysisPhase is the state of an AnalysisRun or an Experiment.
type AnalysisPhase string

// The values of AnalysisPhase.
const (
	AnalysisPending      AnalysisPhase = "Pending"
	AnalysisRunning      AnalysisPhase = "Running"
	AnalysisSuccessful   AnalysisPhase = "Successful"
	AnalysisInconclusive AnalysisPhase = "Inconclusive"
	AnalysisError        AnalysisPhase = "Error"
	AnalysisFailed       AnalysisPhase = "Failed"
)

// Finished reports whether the phase is final.
func (p AnalysisPhase) Finished() bool {
	return p == AnalysisSuccessful || p == AnalysisInconclusive || p == AnalysisError || p == AnalysisFailed
}

// Argument is a parameter of an analysis.
type Argument struct {
	Name  string  `json:"name"`
	Value *string `json:"value,omitempty"`
	// ValueFrom is resolved by the controller that takes the measurements.
	ValueFrom *runtime.RawExtension `json:"valueFrom,omitempty"`
}

// AnalysisTemplate holds metrics for the AnalysisRuns of its namespace.
//
// +kubebuilder:object:root=true
type AnalysisTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec AnalysisTemplateSpec `json:"spec"`

	// SpecError says why Spec is incomplete, if it could not be decoded.
	SpecError *FieldError `json:"-"`
}

// AnalysisTemplateList is a list of AnalysisTemplates.
//
// +kubebuilder:object:root=true
type AnalysisTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AnalysisTemplate `json:"items"`
}

// ClusterAnalysisTemplate holds metrics for the AnalysisRuns of any namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type ClusterAnalysisTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec AnalysisTemplateSpec `json:"spec"`

	// SpecError says why Spec is incomplete, if it could not be decoded.
	SpecError *FieldError `json:"-"`
}

// ClusterAnalysisTemplateList is a list of ClusterAnalysisTemplates.
//
// +kubebuilder:object:root=true
type ClusterAnalysisTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ClusterAnalysisTemplate `json:"items"`
}

// AnalysisTemplateSpec is the content of either kind of template.
type AnalysisTemplateSpec struct {
	Metrics              []runtime.RawExtension `json:"metrics,omitempty"`
	Args                 []Argument             `json:"args,omitempty"`
	DryRun               []DryRun               `json:"dryRun,omitempty"`
	MeasurementRetention []MeasurementRetention `json:"measurementRetention,omitempty"`
	// Templates are further templates to merge in.
	Templates []AnalysisTemplateRef `json:"templates,omitempty"`
}
