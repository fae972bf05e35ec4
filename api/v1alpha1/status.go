package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// RolloutStatus is what was last observed. Users steer a Rollout by editing
// Abort, PromoteFull, PauseConditions and CurrentStepIndex.
type RolloutStatus struct {
	// ObservedGeneration is a decimal number.
	ObservedGeneration         string `json:"observedGeneration,omitempty"`
	WorkloadObservedGeneration string `json:"workloadObservedGeneration,omitempty"`

	// CurrentPodHash is the hash of the revision that the spec asks for.
	CurrentPodHash string `json:"currentPodHash,omitempty"`
	// StableRS is the hash of the last revision that was promoted.
	StableRS        string `json:"stableRS,omitempty"`
	CurrentStepHash string `json:"currentStepHash,omitempty"`
	// CurrentStepIndex is unset without steps, and their number once all are done.
	CurrentStepIndex *int32 `json:"currentStepIndex,omitempty"`
	CollisionCount   *int32 `json:"collisionCount,omitempty"`

	Replicas          int32 `json:"replicas,omitempty"`
	UpdatedReplicas   int32 `json:"updatedReplicas,omitempty"`
	ReadyReplicas     int32 `json:"readyReplicas,omitempty"`
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
	// HPAReplicas and Selector serve the scale subresource.
	HPAReplicas int32  `json:"HPAReplicas,omitempty"`
	Selector    string `json:"selector,omitempty"`

	Abort       bool         `json:"abort,omitempty"`
	AbortedAt   *metav1.Time `json:"abortedAt,omitempty"`
	PromoteFull bool         `json:"promoteFull,omitempty"`
	// ControllerPause without PauseConditions means that a user has resumed.
	ControllerPause bool             `json:"controllerPause,omitempty"`
	PauseConditions []PauseCondition `json:"pauseConditions,omitempty"`
	RestartedAt     *metav1.Time     `json:"restartedAt,omitempty"`

	Phase      RolloutPhase    `json:"phase,omitempty"`
	Message    string          `json:"message,omitempty"`
	Conditions []Condition     `json:"conditions,omitempty"`
	Canary     CanaryStatus    `json:"canary,omitzero"`
	BlueGreen  BlueGreenStatus `json:"blueGreen,omitzero"`
}

// RolloutPhase sums up a Rollout's health.
type RolloutPhase string

// The values of RolloutPhase.
const (
	RolloutHealthy     RolloutPhase = "Healthy"
	RolloutProgressing RolloutPhase = "Progressing"
	RolloutPaused      RolloutPhase = "Paused"
	RolloutDegraded    RolloutPhase = "Degraded"
)

// PauseCondition is one reason for which the controller has paused.
type PauseCondition struct {
	Reason    PauseReason `json:"reason"`
	StartTime metav1.Time `json:"startTime"`
}

// PauseReason says what paused a Rollout.
type PauseReason string

// The values of PauseReason.
const (
	PausedByStep                   PauseReason = "CanaryPauseStep"
	PausedBeforeSwitch             PauseReason = "BlueGreenPause"
	PausedByInconclusiveAnalysis   PauseReason = "InconclusiveAnalysisRun"
	PausedByInconclusiveExperiment PauseReason = "InconclusiveExperiment"
)

// Condition is one aspect of a Rollout's or an Experiment's state.
type Condition struct {
	Type               string                 `json:"type"`
	Status             corev1.ConditionStatus `json:"status"`
	Reason             string                 `json:"reason"`
	Message            string                 `json:"message"`
	LastUpdateTime     metav1.Time            `json:"lastUpdateTime"`
	LastTransitionTime metav1.Time            `json:"lastTransitionTime"`
}

// CanaryStatus is the part of the status that is particular to canaries.
type CanaryStatus struct {
	CurrentStepAnalysisRunStatus       *CurrentAnalysisRun `json:"currentStepAnalysisRunStatus,omitempty"`
	CurrentBackgroundAnalysisRunStatus *CurrentAnalysisRun `json:"currentBackgroundAnalysisRunStatus,omitempty"`
	CurrentExperiment                  string              `json:"currentExperiment,omitempty"`
	// StablePingPong is "ping" or "pong". Unset means "pong".
	StablePingPong string          `json:"stablePingPong,omitempty"`
	Weights        *TrafficWeights `json:"weights,omitempty"`

	StepPluginStatuses []StepPluginStatus `json:"stepPluginStatuses,omitempty"`
}

// StepPluginStatus is the record of a plugin step in this attempt at an update.
type StepPluginStatus struct {
	Index int32  `json:"index"`
	Name  string `json:"name"`
	// Operation is StepPluginRun. Upstream's controller records others too.
	Operation  string          `json:"operation"`
	Phase      StepPluginPhase `json:"phase,omitempty"`
	Message    string          `json:"message,omitempty"`
	StartedAt  *metav1.Time    `json:"startedAt,omitempty"`
	UpdatedAt  *metav1.Time    `json:"updatedAt,omitempty"`
	FinishedAt *metav1.Time    `json:"finishedAt,omitempty"`
	// Backoff is the Go duration after which the plugin is asked again.
	Backoff string `json:"backoff,omitempty"`
	// Executions counts the answers that have been recorded.
	Executions int32 `json:"executions,omitempty"`
	// Disabled and Status are set only by upstream's controller.
	Disabled bool                  `json:"disabled,omitempty"`
	Status   *runtime.RawExtension `json:"status,omitempty"`
}

// StepPluginRun is the operation that decides a step.
const StepPluginRun = "Run"

// StepPluginPhase is a plugin's last answer.
type StepPluginPhase string

// The values of StepPluginPhase.
const (
	StepPluginRunning    StepPluginPhase = "Running"
	StepPluginSuccessful StepPluginPhase = "Successful"
	StepPluginFailed     StepPluginPhase = "Failed"
)

// Finished reports whether the plugin is asked no more.
func (p StepPluginPhase) Finished() bool { return p == StepPluginSuccessful || p == StepPluginFailed }

// CurrentAnalysisRun names an AnalysisRun that the update depends on.
type CurrentAnalysisRun struct {
	Name    string        `json:"name"`
	Status  AnalysisPhase `json:"status"`
	Message string        `json:"message,omitempty"`
}

// TrafficWeights is the split that the routers were last seen to have.
type TrafficWeights struct {
	Canary     WeightDestination   `json:"canary"`
	Stable     WeightDestination   `json:"stable"`
	Additional []WeightDestination `json:"additional,omitempty"`
}

// WeightDestination is one part of a split.
type WeightDestination struct {
	Weight          int32  `json:"weight"`
	ServiceName     string `json:"serviceName,omitempty"`
	PodTemplateHash string `json:"podTemplateHash,omitempty"`
}
