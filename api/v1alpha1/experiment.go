package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Experiment runs a few ReplicaSets, its arms, side by side for a time.
//
// +kubebuilder:object:root=true
type Experiment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ExperimentSpec   `json:"spec"`
	Status ExperimentStatus `json:"status,omitzero"`

	// SpecError says why Spec is incomplete, if it could not be decoded.
	SpecError *FieldError `json:"-"`
	// StatusError says the same of Status.
	StatusError *FieldError `json:"-"`
}

// ExperimentList is a list of Experiments.
//
// +kubebuilder:object:root=true
type ExperimentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Experiment `json:"items"`
}

// ExperimentSpec is what an Experiment runs, and until when.
type ExperimentSpec struct {
	Templates []ExperimentTemplate `json:"templates"`
	// Duration is a Go duration, counted from status.availableAt.
	Duration string `json:"duration,omitempty"`
	// ProgressDeadlineSeconds defaults to 600.
	ProgressDeadlineSeconds *int32               `json:"progressDeadlineSeconds,omitempty"`
	Terminate               bool                 `json:"terminate,omitempty"`
	Analyses                []ExperimentAnalysis `json:"analyses,omitempty"`
	// ScaleDownDelaySeconds defaults to 30.
	ScaleDownDelaySeconds *int32                 `json:"scaleDownDelaySeconds,omitempty"`
	DryRun                []DryRun               `json:"dryRun,omitempty"`
	MeasurementRetention  []MeasurementRetention `json:"measurementRetention,omitempty"`
	AnalysisRunMetadata   Metadata               `json:"analysisRunMetadata,omitzero"`
}

// ExperimentTemplate is one arm.
type ExperimentTemplate struct {
	Name string `json:"name"`
	// Replicas defaults to 1.
	Replicas        *int32                 `json:"replicas,omitempty"`
	MinReadySeconds int32                  `json:"minReadySeconds,omitempty"`
	Selector        *metav1.LabelSelector  `json:"selector"`
	Template        corev1.PodTemplateSpec `json:"template"`
	Service         *TemplateService       `json:"service,omitempty"`
	// UnknownFields is as in a [Rollout], for Template.
	UnknownFields string `json:"-"`
}

// TemplateService asks for a Service that selects an arm's pods.
type TemplateService struct {
	// Name defaults to one made from the Experiment's and the arm's.
	Name string `json:"name,omitempty"`
}

// ExperimentAnalysis is an analysis that starts once all arms are available.
type ExperimentAnalysis struct {
	Name                  string     `json:"name"`
	TemplateName          string     `json:"templateName"`
	ClusterScope          bool       `json:"clusterScope,omitempty"`
	Args                  []Argument `json:"args,omitempty"`
	RequiredForCompletion bool       `json:"requiredForCompletion,omitempty"`
}

// ExperimentStatus is what was last observed of an Experiment.
type ExperimentStatus struct {
	Phase            AnalysisPhase           `json:"phase,omitempty"`
	Message          string                  `json:"message,omitempty"`
	AvailableAt      *metav1.Time            `json:"availableAt,omitempty"`
	Conditions       []Condition             `json:"conditions,omitempty"`
	TemplateStatuses []TemplateStatus        `json:"templateStatuses,omitempty"`
	AnalysisRuns     []ExperimentAnalysisRun `json:"analysisRuns,omitempty"`
}

// TemplateStatus is what was last observed of one arm.
type TemplateStatus struct {
	Name               string        `json:"name"`
	Replicas           int32         `json:"replicas"`
	UpdatedReplicas    int32         `json:"updatedReplicas"`
	ReadyReplicas      int32         `json:"readyReplicas"`
	AvailableReplicas  int32         `json:"availableReplicas"`
	Status             TemplatePhase `json:"status,omitempty"`
	Message            string        `json:"message,omitempty"`
	LastTransitionTime *metav1.Time  `json:"lastTransitionTime,omitempty"`
	CollisionCount     *int32        `json:"collisionCount,omitempty"`
	ServiceName        string        `json:"serviceName,omitempty"`
	PodTemplateHash    string        `json:"podTemplateHash,omitempty"`
}

// TemplatePhase is the state of one arm.
type TemplatePhase string

// The values of TemplatePhase.
const (
	TemplateProgressing TemplatePhase = "Progressing"
	TemplateRunning     TemplatePhase = "Running"
	TemplateSuccessful  TemplatePhase = "Successful"
	TemplateFailed      TemplatePhase = "Failed"
	TemplateError       TemplatePhase = "Error"
)

// ExperimentAnalysisRun is what was last observed of one of the analyses.
type ExperimentAnalysisRun struct {
	Name        string        `json:"name"`
	AnalysisRun string        `json:"analysisRun"`
	Phase       AnalysisPhase `json:"phase"`
	Message     string        `json:"message,omitempty"`
}
