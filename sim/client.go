package sim

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
)

var errCut = errors.New("the plan was cut short")

// client sends one plan's writes to the cluster and to the judge. It implements [patch.Cluster].
type client struct {
	*Run
	owner object.Key
	// cutting means that no further write is sent, and cut that one was not.
	cutting, cut bool
	// failed means that the timeline has a failure of this plan.
	failed bool
	// refused are the targets of the writes that call for backing off.
	refused []object.Key
}

func (c *client) Now() time.Time { return c.cluster.Now }

func (c *client) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	return reader{c.Run}.Read(ctx, q)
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
		if !c.cut {
			c.record(EntryRefused, describeFailure(w, errCut), nil)
		}
		c.cut, c.failed = true, true
		return errCut
	}
	// The write is tried on a copy, since one that changes nothing is not refused.
	before, next := c.cluster.World, c.cluster
	c.work += len(before)
	err := next.Write(w, fieldManager)
	if err == nil && slices.Equal(before, next.World) {
		return nil
	}
	c.controller.writes++
	c.controller.lastWrite = c.cluster.Now
	if refusal := c.refusal(w); refusal != nil {
		c.backOff(w, refusal)
		return refusal
	}
	if err != nil {
		c.fail(w, err)
		return err
	}
	c.cluster = next
	if c.controller.cut > 0 {
		c.controller.cut--
		c.cutting = c.controller.cut == 0
	}
	target := object.KeyOf(w.Target)
	c.controller.setBackoff(target, 0)
	findings := c.judge.Judge(judge.Write{Before: before, After: c.cluster.World, Target: target, For: c.owner, Now: c.cluster.Now, Unseen: c.cache.lacks(object.Ingress, before)})
	c.announce(before)
	c.logWrite(before, c.owner, &w)
	for _, finding := range findings {
		c.violate(finding.Rule, target.String()+": "+w.Reason, finding.Detail)
	}
	return nil
}

// userClient sends a test's commands.
type userClient struct{ *client }

// UserClient returns a client whose writes are a user's.
func (r *Run) UserClient() patch.Client { return userClient{&client{Run: r}} }

func (c userClient) Write(_ context.Context, w patch.Write) error {
	return c.write(kubectl, w.Verb, object.KeyOf(w.Target), w.Subresource, w.Body)
}

func describeFailure(w patch.Write, err error) string {
	return fmt.Sprintf("%s %s: %v", w.Verb, w.Target, err)
}

func (c *client) backOff(w patch.Write, err error) {
	c.failed, c.refused = true, append(c.refused, object.KeyOf(w.Target))
	c.record(EntryRefused, describeFailure(w, err), &w)
}

// fail decides whose fault it is that the API server did not take a write.
func (c *client) fail(w patch.Write, err error) {
	c.failed = true
	switch {
	case c.lostRace(w, err):
		c.record(EntryRefused, patch.ErrStale.Error()+": "+describeFailure(w, err), &w)
	case errors.Is(err, kube.ErrDenied):
		c.backOff(w, err)
	default:
		c.record(EntryRefused, describeFailure(w, err), &w)
		c.halt(judge.Rejected, describeFailure(w, err))
	}
}

// lostRace reports whether a write failed because its target had changed.
func (c *client) lostRace(w patch.Write, err error) bool {
	switch {
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		return true
	case apierrors.IsNotFound(err):
		return w.Verb != patch.Create || w.Subresource != ""
	case bytes.Contains(w.Body, []byte(`/conditions/-"`)):
		// No test can make a report of a refusal conditional on the status being there.
		return len(object.As[v1alpha1.Rollout](c.cluster.World.Get(object.KeyOf(w.Target))).Status.Conditions) == 0
	}
	// A failed test and a bad patch get the same answer, so the conditions are sent alone.
	conditions, _ := conditionsOf(w)
	scratch := c.cluster
	w.Body = object.Marshal(conditions)
	return len(conditions) > 0 && scratch.Write(w, fieldManager) != nil
}

// conditionsOf returns the operations of a JSON patch that say when it applies,
// and whether it has no others.
func conditionsOf(w patch.Write) (conditions []json.RawMessage, only bool) {
	var all []json.RawMessage
	if w.Verb != patch.JSONPatch || json.Unmarshal(w.Body, &all) != nil {
		return nil, false
	}
	for _, text := range all {
		var operation struct{ Op, Path string }
		if json.Unmarshal(text, &operation) == nil && (operation.Op == "test" || operation.Path == "/metadata/resourceVersion") {
			conditions = append(conditions, text)
		}
	}
	return conditions, len(conditions) == len(all)
}

// refusal returns the error with which the script answers a write, or nil.
func (c *client) refusal(w patch.Write) error {
	t := object.TypeOf(w.Target.Kind)
	if t == nil || len(c.controller.refuse)+len(c.controller.denied) == 0 {
		return nil
	}
	if _, only := conditionsOf(w); only {
		return nil
	}
	for _, resource := range []string{t.Plural + "/" + w.Subresource, t.Plural} {
		if slices.Contains(c.controller.denied, resource) {
			return apierrors.NewForbidden(schema.GroupResource{Resource: t.Plural}, w.Target.Name, errors.New("denied by the scenario"))
		}
		if c.controller.refuse[resource] > 0 {
			c.controller.refuse = maps.Clone(c.controller.refuse)
			c.controller.refuse[resource]--
			return apierrors.NewInternalError(errors.New("refused by the scenario"))
		}
	}
	return nil
}
