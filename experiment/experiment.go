// Package experiment plans an Experiment that stands alone: its arms'
// ReplicaSets and Services, its analyses, its status and its clean-up. Like
// package rollout, whose documentation lists the caller's duties, it performs
// no I/O and reads no clock.
//
// An Experiment that is a Rollout's step is planned by rollout.Next, because
// its pods may come and go only as that Rollout's routes allow. For such an
// Experiment, [Next] returns an empty plan.
package experiment

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/planning"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// State is an Experiment and the objects around it. It takes the same forms of
// object as rollout.State, and never modifies them.
type State struct {
	experiment *v1alpha1.Experiment
	objects    store.Store
}

// NewState returns a State that holds only the Experiment.
func NewState(experiment metav1.Object) (*State, error) {
	typed, err := store.Expect[*v1alpha1.Experiment](kinds.Experiment, experiment)
	if err != nil {
		return nil, err
	}
	return &State{experiment: typed}, nil
}

// Add adds objects. Kinds that planning does not read are ignored.
func (s *State) Add(objects ...metav1.Object) error { return s.objects.Add(objects...) }

// Answer adds what one of the queries of [Needs] found, which may be nothing.
func (s *State) Answer(q patch.Query, objects ...metav1.Object) error {
	return s.objects.Answer(q, objects...)
}

// MarkComplete declares that whatever was not added does not exist.
func (s *State) MarkComplete() { s.objects.Complete = true }

// Needs returns the queries that are still to be answered. Answers can lead to
// more queries; the state is complete when there are none.
func Needs(state *State) []patch.Query {
	if state == nil || state.experiment == nil || state.objects.Complete || isStep(state.experiment) {
		return nil
	}
	return state.objects.Unanswered(arms.Needs(&state.objects, state.experiment))
}

// Gather returns the complete State of an Experiment.
func Gather(ctx context.Context, reader patch.Reader, experiment metav1.Object) (*State, error) {
	state, err := NewState(experiment)
	if err != nil {
		return nil, err
	}
	if err := state.objects.Fill(ctx, reader, func() []patch.Query { return Needs(state) }); err != nil {
		return nil, err
	}
	return state, nil
}

// Options are the settings of a controller.
type Options struct {
	// InstanceID is the value of [v1alpha1.InstanceIDLabel] that an Experiment
	// must have to be planned. Empty means that it must have none.
	InstanceID string
}

// Plan is what to do next.
type Plan struct {
	// Changes are for [patch.Apply].
	Changes patch.Changes
	// Waits say why the Experiment has not ended, or not gone.
	Waits []traffic.Wait
	// RequeueAfter is when to plan again if no object changes, or 0 for never.
	RequeueAfter time.Duration
}

// Next returns an Experiment's next writes. It fails only if the state is
// incomplete: a mistake in the Experiment is reported in its status.
func Next(state *State, now time.Time, options Options) (Plan, error) {
	if state == nil || state.experiment == nil {
		return Plan{}, store.ErrNoState
	}
	if err := store.Incomplete(Needs(state)); err != nil {
		return Plan{}, err
	}
	ex := state.experiment
	if isStep(ex) || ex.DeletionTimestamp != nil || ex.Labels[v1alpha1.InstanceIDLabel] != options.InstanceID {
		return Plan{}, nil
	}
	e := arms.Observe(&state.objects, ex)
	// No lane is known, but any count above 0 keeps the scale-down delay.
	picture, want := traffic.Picture{}, traffic.Want{Replicas: 1}
	e.Aim(&picture, &want, arms.Unfinished(ex), nil)
	moves, err := traffic.Next(picture, want, now, traffic.Options{})
	if err != nil {
		return Plan{}, err
	}
	plan := e.Plan(arms.Situation{Serving: true, Scales: moves.Scales}, now)

	guards := []patch.Guard{kinds.Experiment.Guard(ex)}
	if len(moves.Scales) > 0 {
		guards = append(guards, e.Guards()...)
	}
	waits := slices.Concat(plan.Waits, moves.Waits)
	return Plan{planning.Guarded(plan.Writes, 1, guards), waits, planning.RequeueAfter(now, waits, plan.Deadline)}, nil
}

func isStep(ex *v1alpha1.Experiment) bool {
	owner := metav1.GetControllerOfNoCopy(ex)
	return owner != nil && owner.Kind == string(kinds.Rollout) && owner.APIVersion == v1alpha1.APIVersion
}
