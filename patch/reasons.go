package patch

// The values of [Event.Reason]. Those that upstream has too mean the same there.
// Later releases may add some.
const (
	ReasonUpdated       = "RolloutUpdated"
	ReasonStepCompleted = "RolloutStepCompleted"
	ReasonPaused        = "RolloutPaused"
	ReasonCompleted     = "RolloutCompleted"
	ReasonAborted       = "RolloutAborted"
	ReasonResumed       = "RolloutResumed"
	ReasonNotCompleted  = "RolloutNotCompleted"
	ReasonSkipSteps     = "SkipSteps"

	ReasonStepPluginTransition = "StepPluginTransition"

	ReasonTrafficWeightUpdated = "TrafficWeightUpdated"
	ReasonSwitchService        = "SwitchService"

	ReasonReplicaSetCreated = "NewReplicaSetCreated"
	ReasonScaling           = "ScalingReplicaSet"

	ReasonAnalysisRunCreated      = "AnalysisRunCreated"
	ReasonAnalysisRunReplaced     = "AnalysisRunReplaced"
	ReasonAnalysisRunRunning      = "AnalysisRunRunning"
	ReasonAnalysisRunSuccessful   = "AnalysisRunSuccessful"
	ReasonAnalysisRunFailed       = "AnalysisRunFailed"
	ReasonAnalysisRunError        = "AnalysisRunError"
	ReasonAnalysisRunInconclusive = "AnalysisRunInconclusive"

	ReasonExperimentCreated      = "ExperimentCreated"
	ReasonExperimentPending      = "ExperimentPending"
	ReasonExperimentRunning      = "ExperimentRunning"
	ReasonExperimentSuccessful   = "ExperimentSuccessful"
	ReasonExperimentFailed       = "ExperimentFailed"
	ReasonExperimentError        = "ExperimentError"
	ReasonExperimentInconclusive = "ExperimentInconclusive"

	ReasonInvalidSpec         = "InvalidSpec"
	ReasonFieldHasNoEffect    = "FieldHasNoEffect"
	ReasonSmallerThanWorkload = "SmallerThanWorkload"
	ReasonDriftRepaired       = "DriftRepaired"

	// These are recorded by package controller, and by no plan.
	ReasonReconcileFailed       = "ReconcileFailed"
	ReasonReplicaSetCreateError = "ReplicaSetCreateError"
	ReasonTrafficRoutingError   = "TrafficRoutingError"
	ReasonAnotherController     = "AnotherController"
)
