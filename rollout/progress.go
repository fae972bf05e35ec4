package rollout

import (
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// Progress is where an update is once a plan's status has been written.
type Progress struct {
	Phase v1alpha1.RolloutPhase
	Position
	// Stable is the hash of the last pods that were promoted. At rest it is Revision.
	Stable  string
	Aborted bool
	// Steps counts the steps. Those of a blue-green update are its gates.
	Steps int
	// Gate is what the step in hand has to pass.
	Gate Gate
	// Weights are those from before the plan's writes.
	Weights Weights
}

// Position is one step of one attempt at an update: what [PromoteAt] approves.
type Position struct {
	// Revision is the hash of the pods that the update leads to.
	Revision string
	// Step is the index of the step in hand, or [Progress.Steps] after the last. Attempt
	// differs after a retry.
	Step, Attempt int
	// StepHash differs after an edit of a canary's steps.
	StepHash string
}

// Gate is something that an update has to pass. The zero value is none.
type Gate struct {
	Kind GateKind
	// Name is that of the plugin, or of the AnalysisRun or Experiment once there is one.
	Name string
}

// GateKind says what decides a [Gate]. Later releases may add values.
type GateKind string

// The values of GateKind. After the last step, a background analysis is a GateAnalysis.
const (
	GatePause      GateKind = "Pause"
	GateAnalysis   GateKind = "Analysis"
	GateExperiment GateKind = "Experiment"
	GatePlugin     GateKind = "Plugin"
)

// Weights divide the traffic, relative to their sum. With a router they are the weights
// of its lanes, in blue-green they are 100 and 0, and otherwise they count available pods.
type Weights struct{ Stable, Canary, Arms int32 }

func progressOf(facts *snapshot.Snapshot, at *progress.Progress, status *v1alpha1.RolloutStatus) Progress {
	return Progress{
		Position: Position{Revision: at.Hash, Step: at.Steps.Index, Attempt: at.Attempt, StepHash: status.CurrentStepHash},
		Phase:    status.Phase, Stable: at.StableHash, Aborted: at.Abort, Steps: len(facts.Outline.Steps), Gate: gateOf(facts, at), Weights: weightsOf(facts, at, status),
	}
}

func gateOf(facts *snapshot.Snapshot, at *progress.Progress) Gate {
	analysis := func(run *v1alpha1.CurrentAnalysisRun) Gate {
		return Gate{GateAnalysis, ptr.Deref(run, v1alpha1.CurrentAnalysisRun{}).Name}
	}
	switch step := at.Step(facts); {
	case at.AwaitsEvidence:
		return analysis(at.Steps.BackgroundRun)
	case step == nil:
	case step.Pause != nil:
		return Gate{Kind: GatePause}
	case step.Analysis != nil:
		return analysis(at.Steps.StepRun)
	case step.Experiment != nil:
		return Gate{GateExperiment, at.Steps.Experiment}
	case step.Plugin != nil:
		return Gate{GatePlugin, step.Plugin.Name}
	}
	return Gate{}
}

func weightsOf(facts *snapshot.Snapshot, at *progress.Progress, status *v1alpha1.RolloutStatus) (weights Weights) {
	switch routed := status.Canary.Weights; {
	case routed != nil:
		weights.Stable, weights.Canary = routed.Stable.Weight, routed.Canary.Weight
		for _, arm := range routed.Additional {
			weights.Arms += arm.Weight
		}
	case facts.Config.Switched && at.IsCanary() && status.BlueGreen.ActiveSelector == at.Hash:
		weights.Canary = 100
	case facts.Config.Switched:
		weights.Stable = 100
	case !facts.Config.Routed():
		if at.IsCanary() {
			weights.Canary = at.Current.Available()
		}
		if weights.Stable = status.AvailableReplicas - weights.Canary; facts.Workload.HasPods() {
			weights.Stable += facts.Workload.Revision().Available
		}
	}
	return weights
}
