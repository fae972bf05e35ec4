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
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// State is an Experiment and the objects around it. It takes the same forms of
// object as rollout.State, and never modifies them.
type State struct {
	experiment *v1alpha1.Experiment
	objects    store.Store
}

// Gather returns the State of an Experiment.
func Gather(ctx context.Context, reader patch.Reader, experiment metav1.Object) (*State, error) {
	typed, err := store.Expect[*v1alpha1.Experiment](kinds.Experiment, experiment)
	if err != nil {
		return nil, err
	}
	state := &State{experiment: typed}
	if isStep(typed) {
		return state, nil
	}
	needs := func() []patch.Query { return state.objects.Unanswered(arms.Needs(&state.objects, typed)) }
	if err := state.objects.Fill(ctx, reader, needs); err != nil {
		return nil, err
	}
	return state, nil
}

// Options are the settings of a controller.
type Options struct {
	// InstanceID is the value of [v1alpha1.InstanceIDLabel] that an Experiment
	// must have to be planned. Empty means that it must have none.
	InstanceID string
	// Measurer is as in rollout.Options.
	Measurer *analysis.Measurer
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

// Next returns an Experiment's next writes. It fails only if the state is not
// from [Gather]: a mistake in the Experiment is reported in its status.
func Next(state *State, now time.Time, options Options) (Plan, error) {
	if state == nil || state.experiment == nil {
		return Plan{}, store.ErrNoState
	}
	ex := state.experiment
	if isStep(ex) || ex.DeletionTimestamp != nil || ex.Labels[v1alpha1.InstanceIDLabel] != options.InstanceID {
		return Plan{}, nil
	}
	e := arms.Observe(&state.objects, ex, options.Measurer)
	// No lane is known, but any count above 0 keeps the scale-down delay.
	picture, want := traffic.Picture{}, traffic.Want{Replicas: 1}
	e.AddTo(&picture, &want, arms.Unfinished(ex), nil)
	moves, err := traffic.Next(picture, want, now, traffic.Options{})
	if err != nil {
		return Plan{}, err
	}
	plan := e.Plan(arms.Situation{Serving: true, Scales: moves.Scales}, now)
	own := traffic.Writes{Owner: kinds.Experiment.Guard(ex), Scales: plan.Scales, Guards: e.Guards(), Binds: true}
	if len(plan.Writes) > 0 && plan.Writes[0].Target == own.Owner.Object {
		own.Report, plan.Writes = plan.Writes[:1], plan.Writes[1:]
	}
	own.Others = slices.Collect(slices.Chunk(plan.Writes, 1))
	changes := moves.Order(own)
	waits := slices.Concat(plan.Waits, moves.Waits)
	return Plan{changes, waits, traffic.RequeueAfter(waits, now, plan.Deadline)}, nil
}

// isStep goes by the annotation for an owner that is no Rollout.
func isStep(ex *v1alpha1.Experiment) bool {
	owner := metav1.GetControllerOfNoCopy(ex)
	return owner != nil && (owner.Kind == kinds.Rollout.Name() && owner.APIVersion == v1alpha1.APIVersion || ex.Annotations[arms.StepAnnotation] != "")
}
