package main

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/experiment"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

type reconciler struct {
	objects *objectCache
	wakes   *waker
	api     patch.Client
	events  recorder
	options rollout.Options
}

// Reconcile plans for one object and applies the plan.
func (r *reconciler) Reconcile(ctx context.Context, ref patch.Ref) (reconcile.Result, error) {
	reader := r.wakes.track(ref, r.objects)
	defer reader.done()
	found, err := reader.Read(ctx, patch.Query{Ref: ref})
	if err != nil || len(found) == 0 {
		return reconcile.Result{}, err
	}
	plan, err := r.plan(ctx, reader, found[0])
	var events []patch.Event
	if err == nil {
		events, err = patch.Apply(ctx, r.api, plan.Changes)
	}
	if errors.Is(err, patch.ErrStale) {
		// The change that we missed wakes us as soon as the cache has it.
		log.FromContext(ctx).V(1).Info("planning again", "cause", err)
		plan.RequeueAfter, err = time.Second, nil
	}
	r.events.record(ref, found[0].GetUID(), events, err)
	if err != nil {
		return reconcile.Result{}, err
	}
	log.FromContext(ctx).V(1).Info("planned", "waits", plan.Waits)
	return reconcile.Result{RequeueAfter: plan.RequeueAfter}, nil
}

func (r *reconciler) plan(ctx context.Context, reader patch.Reader, object metav1.Object) (rollout.Plan, error) {
	switch object.(type) {
	case *v1alpha1.Rollout:
		state, err := rollout.Gather(ctx, reader, object)
		if err != nil {
			return rollout.Plan{}, err
		}
		return rollout.Next(state, time.Now(), r.options)
	case *v1alpha1.Experiment:
		state, err := experiment.Gather(ctx, reader, object)
		if err != nil {
			return rollout.Plan{}, err
		}
		plan, err := experiment.Next(state, time.Now(), experiment.Options{InstanceID: r.options.InstanceID})
		return rollout.Plan{Changes: plan.Changes, Waits: plan.Waits, RequeueAfter: plan.RequeueAfter}, err
	default:
		changes, err := rollout.ReleaseInstance(ctx, reader, object, r.options.InstanceID)
		return rollout.Plan{Changes: changes}, err
	}
}
