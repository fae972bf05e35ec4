package v1alpha1

import "k8s.io/apimachinery/pkg/util/intstr"

// BlueGreenStrategy starts a new revision beside the stable one, and moves all
// the traffic at once by changing one Service's selector.
type BlueGreenStrategy struct {
	ActiveService  string `json:"activeService"`
	PreviewService string `json:"previewService,omitempty"`
	// PreviewReplicaCount is a revision's size until it is approved. It defaults
	// to spec.replicas.
	PreviewReplicaCount *int32 `json:"previewReplicaCount,omitempty"`
	// AutoPromotionEnabled defaults to true. With false, only a user approves.
	AutoPromotionEnabled *bool `json:"autoPromotionEnabled,omitempty"`
	// AutoPromotionSeconds is how long to pause before an automatic approval.
	AutoPromotionSeconds  int32     `json:"autoPromotionSeconds,omitempty"`
	PrePromotionAnalysis  *Analysis `json:"prePromotionAnalysis,omitempty"`
	PostPromotionAnalysis *Analysis `json:"postPromotionAnalysis,omitempty"`
	// ScaleDownDelaySeconds defaults to 30.
	ScaleDownDelaySeconds *int32 `json:"scaleDownDelaySeconds,omitempty"`
	// ScaleDownDelayRevisionLimit defaults to no limit.
	ScaleDownDelayRevisionLimit *int32 `json:"scaleDownDelayRevisionLimit,omitempty"`
	// AbortScaleDownDelaySeconds defaults to 30. 0 keeps the aborted pods.
	AbortScaleDownDelaySeconds *int32 `json:"abortScaleDownDelaySeconds,omitempty"`
	// MaxUnavailable defaults to 25%, rounded down. It bounds a restart, and how
	// short of pods stable may be when it takes the traffic back.
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
	AntiAffinity   *AntiAffinity       `json:"antiAffinity,omitempty"`
	// PreviewMetadata and ActiveMetadata follow status.stableRS, not the Services.
	PreviewMetadata *Metadata `json:"previewMetadata,omitempty"`
	ActiveMetadata  *Metadata `json:"activeMetadata,omitempty"`
}

// BlueGreenStatus is the part of the status that is particular to blue-green.
type BlueGreenStatus struct {
	// ActiveSelector and PreviewSelector are the hashes that the Services were
	// last seen to select.
	ActiveSelector  string `json:"activeSelector,omitempty"`
	PreviewSelector string `json:"previewSelector,omitempty"`
	// ScaleUpPreviewCheckPoint says that the current revision is approved.
	ScaleUpPreviewCheckPoint       bool                `json:"scaleUpPreviewCheckPoint,omitempty"`
	PrePromotionAnalysisRunStatus  *CurrentAnalysisRun `json:"prePromotionAnalysisRunStatus,omitempty"`
	PostPromotionAnalysisRunStatus *CurrentAnalysisRun `json:"postPromotionAnalysisRunStatus,omitempty"`
}
