package traffic

import "time"

// Wait is a reason why something that is wanted has not happened yet.
type Wait struct {
	Reason WaitReason `json:"reason"`
	// Message says what is awaited and what would end the wait.
	Message string `json:"message"`
	// Until is set if time alone ends the wait.
	Until time.Time `json:"until,omitzero"`
}

// WaitReason classifies a [Wait] for programs. Later releases may add values.
type WaitReason string

// The values of WaitReason.
const (
	// WaitPods: a revision has too few ready pods.
	WaitPods WaitReason = "WaitingForPods"
	// WaitSettle: proxies may not have seen the last change yet.
	WaitSettle WaitReason = "Settling"
	// WaitScaleDownDelay: a revision without traffic keeps its pods for a time.
	WaitScaleDownDelay WaitReason = "ScaleDownDelay"
	// WaitHeld: a move would drop, overload or over-expose traffic.
	WaitHeld WaitReason = "Held"
	// WaitPaused: a pause step, an inconclusive result or spec.paused.
	WaitPaused WaitReason = "Paused"
	// WaitAnalysis: an AnalysisRun or an Experiment has not ended.
	WaitAnalysis WaitReason = "WaitingForAnalysis"
	// WaitAborted: the update was aborted.
	WaitAborted WaitReason = "Aborted"
	// WaitInvalidSpec: there is a [Problem].
	WaitInvalidSpec WaitReason = "InvalidSpec"
)
