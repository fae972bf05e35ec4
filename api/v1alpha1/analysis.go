package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// AnalysisRun asks for measurements, and a verdict on them.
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
	TTLStrategy          *TTLStrategy           `json:"ttlStrategy,omitempty"`
}

// TTLStrategy says how long a finished run is kept. Unset means for ever.
type TTLStrategy struct {
	// SecondsAfterCompletion is for the phases that have no time of their own.
	SecondsAfterCompletion *int32 `json:"secondsAfterCompletion,omitempty"`
	SecondsAfterFailure    *int32 `json:"secondsAfterFailure,omitempty"`
	SecondsAfterSuccess    *int32 `json:"secondsAfterSuccess,omitempty"`
}

// AnalysisRunStatus is the verdict so far.
type AnalysisRunStatus struct {
	Phase         AnalysisPhase  `json:"phase,omitempty"`
	Message       string         `json:"message,omitempty"`
	MetricResults []MetricResult `json:"metricResults,omitempty"`
	StartedAt     *metav1.Time   `json:"startedAt,omitempty"`
	CompletedAt   *metav1.Time   `json:"completedAt,omitempty"`
	RunSummary    *RunSummary    `json:"runSummary,omitempty"`
	DryRunSummary *RunSummary    `json:"dryRunSummary,omitempty"`
}

// RunSummary counts metrics by their phase.
type RunSummary struct {
	Count        int32 `json:"count,omitempty"`
	Successful   int32 `json:"successful,omitempty"`
	Failed       int32 `json:"failed,omitempty"`
	Inconclusive int32 `json:"inconclusive,omitempty"`
	Error        int32 `json:"error,omitempty"`
}

// MetricResult is what has been measured of one metric.
type MetricResult struct {
	Name    string        `json:"name"`
	Phase   AnalysisPhase `json:"phase,omitempty"`
	Message string        `json:"message,omitempty"`
	// DryRun means that Phase does not affect the run's.
	DryRun   bool              `json:"dryRun,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	// Measurements are the newest ones, oldest first.
	Measurements []Measurement `json:"measurements,omitempty"`
	// Count is how many measurements have ended with a result. An error is none.
	Count              int32 `json:"count,omitempty"`
	Successful         int32 `json:"successful,omitempty"`
	Failed             int32 `json:"failed,omitempty"`
	Inconclusive       int32 `json:"inconclusive,omitempty"`
	Error              int32 `json:"error,omitempty"`
	ConsecutiveError   int32 `json:"consecutiveError,omitempty"`
	ConsecutiveSuccess int32 `json:"consecutiveSuccess,omitempty"`
}

// Measurement is one reading of a metric. It is in flight until its phase is final.
type Measurement struct {
	Phase      AnalysisPhase     `json:"phase"`
	Message    string            `json:"message,omitempty"`
	Value      string            `json:"value,omitempty"`
	Metadata   map[string]string `json:"metadata,omitempty"`
	StartedAt  *metav1.Time      `json:"startedAt,omitempty"`
	FinishedAt *metav1.Time      `json:"finishedAt,omitempty"`
}

// AnalysisPhase is the state of an AnalysisRun, a metric, a measurement or an Experiment.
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
