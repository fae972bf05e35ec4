package sim

import (
	"context"
	"errors"
	"maps"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/experiment"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Planner plans one Rollout. Tests of the simulator itself pass faulty ones.
type Planner func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error)

// Library is the planner of package rollout.
func Library(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
	return LibraryWith()(ctx, reader, ro, now, options)
}

// LibraryWith is [Library] with further routers.
func LibraryWith(routers ...router.Provider) Planner {
	return func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
		state, err := rollout.Gather(ctx, reader, ro, routers...)
		if err != nil {
			return rollout.Plan{}, err
		}
		return rollout.Next(state, now, options)
	}
}

const (
	fieldManager = "rollouts-controller"

	// A refused write is retried as package controller does it.
	firstBackoff, longestBackoff = 5 * time.Millisecond, time.Minute
)

// controller is the state of the process that runs the planner. Like a real one
// it plans only when its cache has changed or a requeue is due.
type controller struct {
	// off means that a test plans for itself, or not at all.
	off  bool
	due  bool
	wake time.Time
	// backoffs has the last wait after a refusal, for each object that has not
	// been written since. Copies of a run share it until it changes.
	backoffs map[object.Key]time.Duration
	// idle means that its last plans had nothing to write.
	idle bool
	// released are the objects of which nothing was last found to release.
	released object.World

	// refused has, by Rollout, the target of a write that was refused in the last plans.
	refused map[object.Key]object.Key
	// refuse counts the writes still to be refused, by resource.
	refuse map[string]int
	// denied are the resources whose writes are refused until further notice.
	denied []string
	// cut counts down the writes until a plan is cut short; 0 cuts none.
	cut int

	writes    int
	lastWrite time.Time
}

func (c *controller) setBackoff(target object.Key, backoff time.Duration) {
	if c.backoffs[target] != backoff {
		backoffs := map[object.Key]time.Duration{}
		maps.Copy(backoffs, c.backoffs)
		backoffs[target], c.backoffs = backoff, backoffs
	}
}

// reconcile plans and applies everything once, and reports whether any write
// was tried.
func (r *Run) reconcile() (wrote bool, err error) {
	ctx, c := r.ctx, &r.controller
	if err := ctx.Err(); err != nil {
		return false, err
	}
	writes := c.writes
	c.due, c.wake, c.idle, c.refused = false, time.Time{}, true, nil
	if own := r.scenario.Reconcile; own != nil {
		for _, key := range r.rollouts {
			r.drive(key, func(cluster patch.Cluster) (time.Duration, error) { return own(ctx, cluster, key.Ref()) })
		}
		err = r.runExperiments(ctx)
	} else {
		err = errors.Join(r.runRollouts(ctx), r.runExperiments(ctx), r.release(ctx))
	}
	c.idle = c.idle && c.writes == writes
	return c.writes > writes, err
}

func (r *Run) runRollouts(ctx context.Context) error {
	settle, albSettle := r.scenario.Settles()
	for _, o := range r.cache.view(object.Rollout, r.cluster.World) {
		options := rollout.Options{Settle: settle, ALBSettle: albSettle, InstanceID: r.instanceFor(o), Plugins: r.plugins()}
		plan, err := r.planWithSigns(ctx, o, options)
		if err != nil {
			return err
		}
		r.apply(ctx, o.Key, plan.Changes, plan.RequeueAfter)
		if len(plan.Changes.Writes) == 0 && r.responsibleFor(o) {
			r.logWaits(o.Key, plan.Waits)
		}
	}
	return nil
}

// instanceFor returns the controller's instance ID when it plans an object.
func (r *Run) instanceFor(o *object.Object) string {
	if r.scenario.AnyInstance {
		return o.Meta.Labels[v1alpha1.InstanceIDLabel]
	}
	return ""
}

func (r *Run) responsibleFor(o *object.Object) bool {
	return r.instanceFor(o) == o.Meta.Labels[v1alpha1.InstanceIDLabel]
}

func (r *Run) runExperiments(ctx context.Context) error {
	for _, o := range r.cache.view(object.Experiment, r.cluster.World) {
		state, err := experiment.Gather(ctx, reader{r}, o.Value())
		if err != nil {
			return err
		}
		plan, err := experiment.Next(state, r.cluster.Now, experiment.Options{InstanceID: r.instanceFor(o)})
		if err != nil {
			return err
		}
		r.apply(ctx, object.Key{}, plan.Changes, plan.RequeueAfter)
	}
	return nil
}

func (r *Run) apply(ctx context.Context, owner object.Key, changes patch.Changes, requeue time.Duration) {
	r.drive(owner, func(cluster patch.Cluster) (time.Duration, error) {
		_, err := patch.Apply(ctx, cluster, changes)
		return requeue, err
	})
}

// drive has one pass of a controller send its writes, and arranges for the next.
func (r *Run) drive(owner object.Key, pass func(patch.Cluster) (time.Duration, error)) {
	c, client := &r.controller, &client{Run: r, owner: owner}
	requeue, err := pass(client)
	if len(client.refused) > 0 {
		if c.refused == nil {
			c.refused = map[object.Key]object.Key{}
		}
		c.refused[owner] = client.refused[0]
	}
	if err != nil && !client.failed {
		r.record(EntryRefused, err.Error(), nil) // a guard stopped it
	}
	// The change that made a plan stale is on its way to the cache, and wakes the controller.
	if c.idle = c.idle && err == nil; len(client.refused) == 0 && err != nil && !errors.Is(err, patch.ErrStale) && !client.cut {
		client.refused = append(client.refused, owner)
	}
	for _, target := range client.refused {
		backoff := min(max(firstBackoff, 2*c.backoffs[target]), longestBackoff)
		c.setBackoff(target, backoff)
		c.wake = earliest(c.wake, r.cluster.Now.Add(backoff))
		r.judge.Refused(r.cluster.World, target, r.cluster.Now.Add(backoff))
	}
	c.due = c.due || client.cut
	if requeue > 0 {
		c.wake = earliest(c.wake, r.cluster.Now.Add(requeue))
	}
}

// Cluster returns what a test's own controller talks to. Its writes are judged.
func (r *Run) Cluster() patch.Cluster { return &client{Run: r} }

// Advance lets time pass in which the controller does not run.
func (r *Run) Advance(d time.Duration) error {
	r.controller.off, r.controller.idle, r.controller.wake = true, false, time.Time{}
	defer func() { r.controller.off, r.controller.due = false, true }()
	return r.wait(d)
}
