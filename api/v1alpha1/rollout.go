package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Rollout runs a set of pods and replaces them in steps.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.HPAReplicas,selectorpath=.status.selector
type Rollout struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   RolloutSpec   `json:"spec"`
	Status RolloutStatus `json:"status,omitzero"`

	// SpecError says why Spec is incomplete, if it could not be decoded.
	SpecError *FieldError `json:"-"`
	// StatusError says the same of Status.
	StatusError *FieldError `json:"-"`
	// UnknownFields has, as JSON, the fields of spec.template that k8s.io/api lacks.
	// Decoding sets it, so that they reach the ReplicaSet.
	UnknownFields string `json:"-"`
	// Paths is set if this only describes an object of another kind, whose TypeMeta
	// and ObjectMeta it has.
	Paths *Paths `json:"-"`
}

// Paths are the JSON pointers to a Rollout's spec and status in an object of another kind.
type Paths struct{ Spec, Status string }

// RolloutList is a list of Rollouts.
//
// +kubebuilder:object:root=true
type RolloutList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Rollout `json:"items"`
}

// RolloutSpec is what the user asks for.
type RolloutSpec struct {
	// Replicas defaults to 1.
	Replicas *int32 `json:"replicas,omitempty"`
	// Selector defaults to that of the workload that WorkloadRef names.
	Selector *metav1.LabelSelector  `json:"selector,omitempty"`
	Template corev1.PodTemplateSpec `json:"template,omitzero"`
	// WorkloadRef supplies the pod template in place of Template.
	WorkloadRef     *WorkloadRef `json:"workloadRef,omitempty"`
	MinReadySeconds int32        `json:"minReadySeconds,omitempty"`
	// RevisionHistoryLimit defaults to 10.
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`
	Paused               bool   `json:"paused,omitempty"`
	// ProgressDeadlineSeconds defaults to 600.
	ProgressDeadlineSeconds *int32 `json:"progressDeadlineSeconds,omitempty"`
	ProgressDeadlineAbort   bool   `json:"progressDeadlineAbort,omitempty"`
	// RestartAt replaces, once it has passed, the pods created before it.
	RestartAt      *metav1.Time     `json:"restartAt,omitempty"`
	RollbackWindow *RollbackWindow  `json:"rollbackWindow,omitempty"`
	Analysis       *AnalysisHistory `json:"analysis,omitempty"`
	Strategy       Strategy         `json:"strategy"`
}

// WorkloadRef names a Deployment, ReplicaSet or PodTemplate.
type WorkloadRef struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Name       string `json:"name,omitempty"`
	// ScaleDown defaults to ScaleDownNever.
	ScaleDown ScaleDown `json:"scaleDown,omitempty"`
}

// ScaleDown says when a referenced workload gives up its own pods.
type ScaleDown string

// The values of ScaleDown.
const (
	ScaleDownNever         ScaleDown = "never"
	ScaleDownOnSuccess     ScaleDown = "onsuccess"
	ScaleDownProgressively ScaleDown = "progressively"
)

// RollbackWindow lets a return to a recent revision skip the steps.
type RollbackWindow struct {
	Revisions int32 `json:"revisions,omitempty"`
}

// AnalysisHistory bounds the finished AnalysisRuns and Experiments that are
// kept. Both limits default to 5.
type AnalysisHistory struct {
	SuccessfulRunHistoryLimit   *int32 `json:"successfulRunHistoryLimit,omitempty"`
	UnsuccessfulRunHistoryLimit *int32 `json:"unsuccessfulRunHistoryLimit,omitempty"`
}

// Strategy has exactly one field set.
type Strategy struct {
	Canary    *CanaryStrategy    `json:"canary,omitempty"`
	BlueGreen *BlueGreenStrategy `json:"blueGreen,omitempty"`
}

// CanaryStrategy moves traffic to a new revision in steps.
type CanaryStrategy struct {
	CanaryService  string          `json:"canaryService,omitempty"`
	StableService  string          `json:"stableService,omitempty"`
	Steps          []Step          `json:"steps,omitempty"`
	TrafficRouting *TrafficRouting `json:"trafficRouting,omitempty"`
	// MaxSurge defaults to 25%, rounded up.
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`
	// MaxUnavailable defaults to 25%, rounded down.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	Analysis       *BackgroundAnalysis `json:"analysis,omitempty"`
	AntiAffinity   *AntiAffinity       `json:"antiAffinity,omitempty"`
	CanaryMetadata *Metadata           `json:"canaryMetadata,omitempty"`
	StableMetadata *Metadata           `json:"stableMetadata,omitempty"`
	// ScaleDownDelaySeconds defaults to 30.
	ScaleDownDelaySeconds *int32 `json:"scaleDownDelaySeconds,omitempty"`
	// ScaleDownDelayRevisionLimit defaults to no limit.
	ScaleDownDelayRevisionLimit *int32 `json:"scaleDownDelayRevisionLimit,omitempty"`
	// AbortScaleDownDelaySeconds defaults to 30, or to no delay with
	// DynamicStableScale. 0 keeps the aborted pods.
	AbortScaleDownDelaySeconds *int32                    `json:"abortScaleDownDelaySeconds,omitempty"`
	DynamicStableScale         bool                      `json:"dynamicStableScale,omitempty"`
	PingPong                   *PingPong                 `json:"pingPong,omitempty"`
	MinPodsPerReplicaSet       *int32                    `json:"minPodsPerReplicaSet,omitempty"`
	ReplicaProgressThreshold   *ReplicaProgressThreshold `json:"replicaProgressThreshold,omitempty"`
}

// Metadata is labels and annotations to put on other objects.
type Metadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// AntiAffinity keeps canary pods off the stable pods' nodes. Exactly one field
// is set.
type AntiAffinity struct {
	Preferred *PreferredAntiAffinity `json:"preferredDuringSchedulingIgnoredDuringExecution,omitempty"`
	Required  *RequiredAntiAffinity  `json:"requiredDuringSchedulingIgnoredDuringExecution,omitempty"`
}

// PreferredAntiAffinity is a scheduling preference.
type PreferredAntiAffinity struct {
	// Weight is from 1 to 100.
	Weight int32 `json:"weight"`
}

// RequiredAntiAffinity is a scheduling requirement.
type RequiredAntiAffinity struct{}

// PingPong names two Services that take turns at being stable.
type PingPong struct {
	PingService string `json:"pingService"`
	PongService string `json:"pongService"`
}

// ReplicaProgressThreshold lets an update go on before all its pods are ready.
type ReplicaProgressThreshold struct {
	// Type is "Percent" or "Pods".
	Type  string `json:"type"`
	Value int32  `json:"value"`
}
