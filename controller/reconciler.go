package controller

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/experiment"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/traffic"
)

// replan is when to plan again after a plan that was stale or could not be
// applied yet. A change usually comes sooner.
const replan = time.Second

type reconciler struct {
	options  Options
	planning rollout.Options

	objects  *Reader
	client   *Client
	events   recorder
	workers  *workers
	wakes    *waker
	measurer *measurer
	plugins  *pluginRunner
	signs    signPollers
	backoffs *backoffs
	undone   *undoneWrites
	rivals   *rivals
	metrics  *subjectMetrics
	pulse    *pulse
}

// plan is what to do for one subject.
type plan struct {
	rollout.Plan
	// object is nil if the subject is gone.
	object metav1.Object
	// failsRun says that the plan stores a verdict which calls for an abort.
	failsRun bool
}

// retreats reports whether the plan carries out an abort, or sets one off.
func (p *plan) retreats() bool {
	return p.failsRun || slices.ContainsFunc(p.Changes.Groups, func(group patch.Group) bool { return strings.HasPrefix(group.Name, traffic.GroupRetreat) })
}

// outcome is what came of a plan.
type outcome struct {
	plan
	events []patch.Event
	// sent is empty if nothing was.
	sent sender
}

// Reconcile plans for one subject and applies the plan. It returns no error, as
// controller-runtime would then drop the plan's own time and back off by subject.
func (r *reconciler) Reconcile(ctx context.Context, subject patch.Ref) (reconcile.Result, error) {
	began := time.Now()
	defer r.pulse.reconciled(subject)
	done, err := r.planAndApply(ctx, subject)
	if done.object == nil {
		r.backoffs.forget(subject)
		r.undone.forget(subject)
		r.rivals.forget(subject)
		r.measurer.forget(subject)
		r.plugins.forget(subject)
		r.signs.await(subject, nil)
		r.metrics.forget(subject)
		return reconcile.Result{}, nil
	}

	logger, reads, retryAfter, failed := log.FromContext(ctx), attempt{subject: subject}, time.Duration(0), false
	switch {
	case err == nil:
		logger.V(1).Info("planned", "waits", done.Waits)
		r.backoffs.succeeded(reads)
	case errors.Is(err, errNotListed):
		logger.V(1).Info("waiting for the cache", "cause", err)
	case errors.Is(err, patch.ErrStale), errors.Is(err, errBusy), errors.Is(err, errLeaseLapsed), errors.Is(err, context.Canceled):
		logger.V(1).Info("planning again", "cause", err)
		retryAfter = replan
	case done.sent.held > 0 && len(done.sent.failed) == 0 && !done.sent.unread && errors.Is(err, patch.ErrUndone):
		logger.V(1).Info("holding a write back", "cause", err)
		retryAfter = done.sent.retryAfter
	default:
		// The guard may be an abort's, which must not wait out another write's backoff.
		if retryAfter, failed = done.sent.retryAfter, true; retryAfter == 0 || done.sent.unread {
			retryAfter = earlier(retryAfter, r.backoffs.failed(reads, err, time.Now()))
		}
		logger.Error(err, "reconcile failed", "retryAfter", retryAfter)
		done.events = append(done.events, failureEvents(err, done.sent.failed)...)
	}
	events := slices.Concat(r.rivals.warnings(subject), done.sent.events, done.events)
	r.events.record(subject, done.object.GetUID(), events)
	r.metrics.count(subject, time.Since(began), failed, events)
	if notify := r.options.Notify; notify != nil {
		for _, event := range events {
			notify(done.object, event)
		}
	}
	return reconcile.Result{RequeueAfter: earlier(retryAfter, done.RequeueAfter), Priority: new(ordinaryPriority)}, nil
}

// planAndApply applies an abort at once, and any other plan once it has a worker.
func (r *reconciler) planAndApply(ctx context.Context, subject patch.Ref) (outcome, error) {
	ordinary, done := r.workers.interruptible(ctx, subject)
	defer done()
	p, err := r.plan(ctx, subject)
	if err == nil {
		r.undone.retain(subject, p.Changes.Writes, time.Now())
	}
	if err != nil || len(p.Changes.Writes) == 0 {
		return outcome{plan: p}, err
	}
	if !p.retreats() {
		release, waited, err := r.workers.take(ordinary)
		if err != nil {
			return outcome{plan: p}, err
		}
		defer release()
		// The wait has put the plan out of date.
		if waited {
			if p, err = r.plan(ctx, subject); err != nil {
				return outcome{plan: p}, err
			}
		}
	}
	// An abort interrupts any plan but its own.
	if !p.retreats() {
		ctx = ordinary
	}
	client := sender{storingClient: r.client, subject: subject, backoffs: r.backoffs, undone: r.undone, rivals: r.rivals, cachedVersion: r.objects.cachedVersion}
	events, err := patch.Apply(ctx, &client, p.Changes)
	return outcome{plan: p, events: events, sent: client}, err
}

// plan reads only what is cached, so it waits for no request.
func (r *reconciler) plan(ctx context.Context, subject patch.Ref) (p plan, err error) {
	reader := r.wakes.track(subject, r.objects.readNow)
	defer reader.done()
	found, err := reader.Read(ctx, patch.Query{Ref: subject})
	if len(found) == 0 {
		return p, err
	}
	p.object = found[0]
	release, described := rollout.ReleaseInstance, p.object
	if kind := r.options.Kind; kind != nil {
		if release = kind.ReleaseInstance; r.options.isOwner(p.object) {
			if described, err = kind.For(p.object); err != nil {
				return p, err
			}
		}
	}
	switch object := described.(type) {
	case *v1alpha1.Rollout:
		p.Plan, err = r.planRollout(ctx, reader, subject, object)
		if p.Progress.Gate.Kind != rollout.GatePlugin {
			r.plugins.leave(subject)
		}
		if object.Labels[v1alpha1.InstanceIDLabel] == r.options.InstanceID {
			r.metrics.observe(subject, object, &p, time.Now())
			r.rivals.observe(subject, object, time.Now())
		} else {
			r.metrics.forget(subject)
			r.rivals.forget(subject)
		}
	case *v1alpha1.Experiment:
		p.Plan, err = r.planExperiment(ctx, reader, object)
		if object.Labels[v1alpha1.InstanceIDLabel] == r.options.InstanceID {
			r.metrics.observe(subject, object, &p, time.Now())
		} else {
			r.metrics.forget(subject)
		}
	case *v1alpha1.AnalysisRun:
		return r.planAnalysis(subject, object), nil
	default:
		p.Changes, err = release(ctx, reader, object, r.options.InstanceID, r.options.Routers...)
	}
	p.Changes = r.options.assignRuns(p.Changes)
	return p, err
}

// planRollout also plans for a Rollout that is being deleted, as only a plan removes its finalizer.
func (r *reconciler) planRollout(ctx context.Context, reader patch.Reader, subject patch.Ref, ro *v1alpha1.Rollout) (rollout.Plan, error) {
	// Gathering for another instance's Rollout would start watches that we do not
	// need. Its plan only takes our finalizer off.
	state, err := rollout.NewState(ro)
	if ro.Labels[v1alpha1.InstanceIDLabel] == r.options.InstanceID {
		state, err = rollout.Gather(ctx, reader, ro, r.options.Routers...)
	}
	if err != nil {
		return rollout.Plan{}, err
	}
	return r.signs.plan(subject, state, r.planning)
}

func (r *reconciler) planExperiment(ctx context.Context, reader patch.Reader, ex *v1alpha1.Experiment) (rollout.Plan, error) {
	state, err := experiment.Gather(ctx, reader, ex)
	if err != nil {
		return rollout.Plan{}, err
	}
	next, err := experiment.Next(state, time.Now(), experiment.Options{InstanceID: r.options.InstanceID, Measurer: r.planning.Measurer})
	return rollout.Plan{Changes: next.Changes, Waits: next.Waits, RequeueAfter: next.RequeueAfter}, err
}
