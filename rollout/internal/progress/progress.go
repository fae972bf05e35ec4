// Package progress is the stage that says where a Rollout is in its update.
// [Resume] starts from the record and takes in what users and analyses have done
// since. [Advance] goes on by at most one step. Neither moves any
// traffic: they change what is wanted.
package progress

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// Progress is where a Rollout is in its update. Later stages only read it.
type Progress struct {
	Now      time.Time
	Phase    Phase
	Baseline Baseline

	// Update and History are those of the next record.
	record.Update
	record.History

	// Current is the revision that the update leads to. It is nil until it has
	// been created, but Hash and Number are known before.
	Current *snapshot.ReplicaSet
	Number  int64
	// Stable is the revision that serves until then: that of StableHash, or else of
	// StandIn. It is nil while there is neither.
	Stable *snapshot.ReplicaSet
	// Swapped says that this plan has promoted a revision whose lane alternates.
	Swapped bool
	// Unrecorded are the objects whose lanes or routes an abort has changed unknown to the record.
	Unrecorded []patch.Ref
	// Seen is the record's, or a later one that an abort has had to keep elsewhere.
	Seen string

	Steps    snapshot.StepState
	StepHash string
	// SkipsSteps is true on a first deploy, in an adoption without steps, during
	// promote --full, and in a rollback that is fast or within rollbackWindow.
	SkipsSteps bool
	// AwaitsEvidence says that the steps are done, but the background analysis
	// is no evidence.
	AwaitsEvidence bool
	// StartedOver says that the update has just begun, or begun again.
	StartedOver bool

	// PromoteFull is the request that stands.
	PromoteFull bool
	AbortedAt   *metav1.Time
	abortCause  string
	// TimedOutNow says that this plan has aborted because of the deadline.
	TimedOutNow bool

	Pauses          []v1alpha1.PauseCondition
	ControllerPause bool
	// resumed says that a user has ended a pause at this step.
	resumed bool

	// Plugins are the records of this attempt's plugin steps, and AsksPluginAt is when
	// the one in hand wants to be asked again.
	Plugins      []v1alpha1.StepPluginStatus
	AsksPluginAt time.Time

	// RestartedAt is the last spec.restartAt that has been carried out.
	RestartedAt *metav1.Time

	// Events belong to the status write.
	Events []patch.Event
}

// Baseline is what serves until the current revision does.
type Baseline int

const (
	// FirstDeploy has no pods to protect.
	FirstDeploy Baseline = iota
	// Adoption replaces the pods of spec.workloadRef.
	Adoption
	// OwnRevision replaces, or is, the Rollout's stable revision.
	OwnRevision
	// StableGone has lost what it was to replace, and has no stand-in but the
	// current revision. That has to serve, but has passed no step by doing so.
	StableGone
)

// Updating reports whether the current revision has yet to become stable.
func (p *Progress) Updating() bool { return p.Stable == nil || p.Stable != p.Current }

// Step returns the step in hand, or nil.
func (p *Progress) Step(facts *snapshot.Snapshot) *v1alpha1.Step {
	if p.Abort || p.Steps.Index >= len(facts.Outline.Steps) || facts.SpecUnknown {
		return nil
	}
	return &facts.Outline.Steps[p.Steps.Index]
}

// Time returns Now as a status stores it.
func (p *Progress) Time() metav1.Time { return metav1.NewTime(p.Now.Truncate(time.Second)) }

// Decides reports whether storing p passes a step, promotes or takes up a run, or
// starts a record, or finds no pod that a released lane would reach.
func (p *Progress) Decides(facts *snapshot.Snapshot) bool {
	stored := &facts.Outline.Stored
	isNew := func(name string) bool { return !slices.Contains(stored.RunNames(), name) }
	return facts.Record.Hash == "" || !facts.Record.Former.Empty() && p.runsAlone(facts) ||
		p.StableHash != facts.Record.StableHash || p.StandIn != facts.Record.StandIn || p.StableRS(facts) != facts.Rollout.Status.StableRS ||
		p.Approved && !facts.Record.Approved || p.Steps.Index > stored.Index && !p.SkipsSteps ||
		p.Steps.Experiment != "" && p.Steps.Experiment != stored.Experiment || slices.ContainsFunc(p.Steps.RunNames(), isNew)
}

// Binds reports whether p wants anything that the stored status does not.
func (p *Progress) Binds(facts *snapshot.Snapshot) bool {
	status, stored := &facts.Rollout.Status, &facts.Outline.Stored
	return facts.Recovered || facts.Record.Spec != facts.Stored.Spec || len(p.Unrecorded) > 0 || p.Withdrawn != facts.Record.Withdrawn || p.OpenRuns != facts.Record.OpenRuns ||
		p.StartedOver || p.Steps.Index != stored.Index || p.Abort != status.Abort || p.PromoteFull != status.PromoteFull ||
		len(p.Pauses) != len(status.PauseConditions) || p.Steps.Experiment != stored.Experiment || !slices.Equal(p.Steps.RunNames(), stored.RunNames())
}

func (p *Progress) tell(reason, format string, args ...any) {
	p.Events = append(slices.Clip(p.Events), edit.Normal(reason, fmt.Sprintf(format, args...)))
}
