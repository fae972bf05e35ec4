package sim

import (
	"context"
	"errors"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/experiment"
	"github.com/trafficshift/trafficshift/internal/sim/judge"
	"github.com/trafficshift/trafficshift/internal/sim/kube"
	"github.com/trafficshift/trafficshift/internal/sim/object"
	"github.com/trafficshift/trafficshift/internal/sim/scenario"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

// Planner plans one Rollout. Tests of the simulator itself pass faulty ones.
type Planner func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error)

// Library is the planner of package rollout.
func Library(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
	state, err := rollout.Gather(ctx, reader, ro)
	if err != nil {
		return rollout.Plan{}, err
	}
	return rollout.Next(state, now, options)
}

const (
	fieldManager = "rollouts-controller"

	// A failed plan is retried as controller-runtime does it.
	firstBackoff = 5 * time.Millisecond
	maxDoublings = 17
)

var errCut = errors.New("the plan was cut short")

// controller is the state of the process that runs the planner. Like a real one
// it plans only when its cache has changed or a requeue is due.
type controller struct {
	due      bool
	wake     time.Time
	failures int

	// refuse counts the writes still to be refused, by resource.
	refuse map[string]int
	// cut counts down the writes until a plan is cut short; 0 cuts none.
	cut int

	writes    int
	lastWrite time.Time
	// routesSeen is the routers' version in the plan that last recorded it.
	routesSeen int64
}

// reconcile plans and applies everything once, and reports whether any write
// was tried.
func (r *Run) reconcile() (wrote bool, err error) {
	ctx, c := context.Background(), &r.controller
	writes, failures := c.writes, c.failures
	c.due, c.wake = false, time.Time{}
	for _, o := range r.cache.view(object.Rollout, r.cluster.World) {
		options := rollout.Options{Settle: scenario.Settle, ALBSettle: scenario.Settle, InstanceID: r.instanceFor(o)}
		plan, err := r.planner(ctx, reader{r}, o.Value(), r.cluster.Now, options)
		if err != nil {
			return false, err
		}
		r.apply(ctx, o.Key, plan.Changes, plan.RequeueAfter)
		if len(plan.Changes.Writes) > 0 || !r.responsibleFor(o) {
			continue
		}
		r.logWaits(o.Key, plan.Waits)
		if detail := judge.Idle(o); detail != "" && r.cache.current() {
			r.halt(judge.Silent, detail)
		}
	}
	if err := errors.Join(r.runExperiments(ctx), r.release(ctx)); err != nil {
		return false, err
	}
	if c.failures == failures {
		c.failures = 0
	}
	return c.writes > writes, nil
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

func (r *Run) release(ctx context.Context) error {
	for _, kind := range []string{object.VirtualService, object.Ingress, object.DestinationRule, object.Service} {
		for _, o := range r.cache.view(kind, r.cluster.World) {
			if len(rollout.Owners(o.Value())) == 0 {
				continue
			}
			changes, err := rollout.Release(ctx, reader{r}, o.Value())
			if err != nil {
				return err
			}
			r.apply(ctx, object.Key{}, changes, 0)
		}
	}
	return nil
}

func (r *Run) apply(ctx context.Context, owner object.Key, changes patch.Changes, requeue time.Duration) {
	c, client := &r.controller, &client{Run: r, owner: owner}
	_, err := patch.Apply(ctx, client, changes)
	switch {
	case err == nil:
	case errors.Is(err, errCut):
		c.due = true
	case errors.Is(err, patch.ErrStale):
		// The change that made it stale is on its way to the cache.
	case apierrors.IsInternalError(err):
		requeue = firstBackoff << min(c.failures, maxDoublings)
		c.failures++
	default:
		defer r.halt(judge.Rejected, err.Error())
	}
	if err != nil {
		r.record(EntryRefused, err.Error(), client.failed)
	}
	if requeue > 0 {
		c.wake = earliest(c.wake, r.cluster.Now.Add(requeue))
	}
}

// client sends one plan's writes to the cluster and to the judge.
type client struct {
	*Run
	owner   object.Key
	failed  *patch.Write
	cutting bool
}

func (c *client) ResourceVersion(_ context.Context, ref patch.Ref) (string, error) {
	o := c.cluster.World.Get(object.KeyOf(ref))
	if o == nil {
		return "", kube.NotFound(object.KeyOf(ref))
	}
	return o.Meta.ResourceVersion, nil
}

func (c *client) Write(_ context.Context, w patch.Write) error {
	if c.cutting {
		return errCut
	}
	c.controller.writes++
	c.work += len(c.cluster.World)
	c.controller.lastWrite = c.cluster.Now
	before := c.cluster.World
	err := c.refusal(w)
	if err == nil {
		err = c.cluster.Write(w, fieldManager)
	}
	if err != nil {
		c.failed = &w
		return err
	}
	if c.controller.cut > 0 {
		c.controller.cut--
		c.cutting = c.controller.cut == 0
	}
	target := object.KeyOf(w.Target)
	c.noteRoutesSeen(before, target)
	findings := c.judge.Judge(judge.Write{Before: before, After: c.cluster.World, Target: target, For: c.owner, Now: c.cluster.Now})
	c.announce(before)
	c.logWrite(before, c.owner, &w)
	for _, finding := range findings {
		c.violate(finding.Rule, target.String()+": "+w.Reason, finding.Detail)
	}
	return nil
}

func (c *client) refusal(w patch.Write) error {
	t := object.TypeOf(w.Target.Kind)
	if t == nil || len(c.controller.refuse) == 0 {
		return nil
	}
	for _, resource := range []string{t.Plural + "/" + w.Subresource, t.Plural} {
		if c.controller.refuse[resource] > 0 {
			c.controller.refuse = maps.Clone(c.controller.refuse)
			c.controller.refuse[resource]--
			return apierrors.NewInternalError(errors.New("refused by the scenario"))
		}
	}
	return nil
}
