// Package progress is the stage that says where a Rollout is in its update.
// [Resume] starts from the stored status and takes in what users and analyses
// have done since. [Advance] goes on by at most one step. Neither moves any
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
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Progress is where a Rollout is in its update. Later stages only read it.
type Progress struct {
	Now      time.Time
	Phase    Phase
	Baseline Baseline
	// Problem is the first mistake in the Rollout, if it is invalid.
	Problem *traffic.Problem

	// Current is the revision that the update leads to. It is nil until it has
	// been created, but Hash and Number are known before.
	Current *snapshot.ReplicaSet
	Hash    string
	Number  int64
	// Stable is the revision that serves until then. It is nil until one has
	// earned that, and while none is left.
	Stable *snapshot.ReplicaSet
	// StableHash is status.stableRS. It outlives that ReplicaSet, for which
	// Stable may then be a stand-in.
	StableHash string
	// NewStable says that this plan has named Stable, and Swapped that its lane
	// is the one which the stored status has as the canary's.
	NewStable, Swapped bool

	Steps    snapshot.StepState
	StepHash string
	// SkipsSteps is true on a first deploy, in an adoption without steps, during
	// promote --full, and in a rollback that is fast or within rollbackWindow.
	SkipsSteps bool
	// StepsUnusable says that the Rollout is invalid in such a way that its
	// steps do not tell what the update in hand wants.
	StepsUnusable bool
	// AwaitsEvidence says that the steps are done, but the background analysis
	// has measured nothing.
	AwaitsEvidence bool
	// StartedOver says that the update has just begun, or begun again.
	StartedOver bool

	// Abort and PromoteFull are the requests that stand.
	Abort, PromoteFull bool
	AbortedAt          *metav1.Time
	abortCause         string
	// TimedOutNow says that this plan has aborted because of the deadline.
	TimedOutNow bool

	Pauses          []v1alpha1.PauseCondition
	ControllerPause bool
	// resumed says that a user has ended a pause at this step.
	resumed bool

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
	// StableGone has lost its stable revision, and has none to stand in but the
	// current one. That has to serve, but has passed no step by doing so.
	StableGone
)

// Invalid reports whether the Rollout has a mistake.
func (p *Progress) Invalid() bool { return p.Problem != nil }

// HasNoRevision reports whether a mistake leaves no revision in hand, and no
// stable one that could be created again as it was.
func (p *Progress) HasNoRevision() bool {
	return p.Invalid() && p.Current == nil && (p.StepsUnusable || p.Hash != p.StableHash)
}

// Halted reports whether a mistake leaves nothing to look after: no revision,
// and no adoption that has begun, whose workload would take the traffic back.
func (p *Progress) Halted(facts *snapshot.Snapshot) bool {
	// The annotation outlives a lost status.
	begun := facts.Rollout.Status.CurrentPodHash != "" || facts.Rollout.Annotations[v1alpha1.RevisionAnnotation] != ""
	return p.HasNoRevision() && (p.Baseline != Adoption || !begun)
}

// Updating reports whether the current revision has yet to become stable.
func (p *Progress) Updating() bool { return p.Stable == nil || p.Stable != p.Current }

// Step returns the step in hand, or nil.
func (p *Progress) Step(facts *snapshot.Snapshot) *v1alpha1.Step {
	if p.Abort || p.Steps.Index >= len(facts.Outline.Steps) || p.StepsUnusable {
		return nil
	}
	return &facts.Outline.Steps[p.Steps.Index]
}

// Time returns Now as a status stores it.
func (p *Progress) Time() metav1.Time { return metav1.NewTime(p.Now.Truncate(time.Second)) }

// Decides reports whether storing p passes a step, promotes or takes up a run.
func (p *Progress) Decides(facts *snapshot.Snapshot) bool {
	stored := &facts.Outline.Stored
	isNew := func(name string) bool { return !slices.Contains(stored.RunNames(), name) }
	return p.StableHash != facts.Rollout.Status.StableRS || p.Steps.Index > stored.Index && !p.SkipsSteps ||
		p.Steps.Experiment != "" && p.Steps.Experiment != stored.Experiment || slices.ContainsFunc(p.Steps.RunNames(), isNew)
}

// Binds reports whether p wants anything that the stored status does not.
func (p *Progress) Binds(facts *snapshot.Snapshot) bool {
	status, stored := &facts.Rollout.Status, &facts.Outline.Stored
	return p.StartedOver || p.Steps.Index != stored.Index || p.Abort != status.Abort || p.PromoteFull != status.PromoteFull ||
		len(p.Pauses) != len(status.PauseConditions) || p.Steps.Experiment != stored.Experiment || !slices.Equal(p.Steps.RunNames(), stored.RunNames())
}

func (p *Progress) tell(reason, format string, args ...any) {
	p.Events = append(slices.Clip(p.Events), edit.Normal(reason, fmt.Sprintf(format, args...)))
}
