package patch

// The values of [Event.Reason]. Those that upstream has too mean the same there.
// Later releases may add some.
const (
	ReasonUpdated       = "RolloutUpdated"
	ReasonStepCompleted = "RolloutStepCompleted"
	ReasonPaused        = "RolloutPaused"
	ReasonCompleted     = "RolloutCompleted"
	ReasonAborted       = "RolloutAborted"

	ReasonReplicaSetCreated = "NewReplicaSetCreated"
	ReasonScaling           = "ScalingReplicaSet"

	ReasonAnalysisRunCreated  = "AnalysisRunCreated"
	ReasonAnalysisRunReplaced = "AnalysisRunReplaced"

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
