package rollouttest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/traffic"
)

// Controller is a controller of your own, to be run in place of the library's.
type Controller struct {
	// Reconcile makes one pass for an object of the manifests, which may be gone. It is
	// called whenever anything has changed, after requeueAfter, and with a backoff after an
	// error. It must reach the objects and the clock through cluster alone, and keep nothing
	// between calls: a search calls it concurrently, for many clusters.
	Reconcile func(ctx context.Context, cluster patch.Cluster, owner patch.Ref) (requeueAfter time.Duration, err error)
	// Settle and ALBSettle are the [rollout.Options] that it plans with, and have the
	// same defaults. They take the place of a scenario's.
	Settle, ALBSettle time.Duration

	// Kind is that of the objects which it runs, or nil for Rollouts. They are stored
	// with no schema, defaults or validation.
	Kind *rollout.Kind
	// ImagePath and ReplicasPath are the JSON pointers to the image and the pod count in
	// an object of Kind, such as "/spec/image". A user changes those. ReplicasPath is optional.
	ImagePath, ReplicasPath string
}

// plug adds the controller to what a scenario is played with.
func (c *Controller) plug(plugged *scenario.Plugged) error {
	switch {
	case c.Reconcile == nil:
		return errors.New("Controller.Reconcile is nil; give your controller's function")
	case c.Settle < 0 || c.ALBSettle < 0:
		return errors.New("Controller.Settle or Controller.ALBSettle is negative, and simulated proxies take time; give a time such as 2s")
	}
	if plugged.Reconcile = c.Reconcile; c.Kind == nil {
		return nil
	}
	if !strings.HasPrefix(c.ImagePath, "/") || c.ReplicasPath != "" && c.ReplicasPath[0] != '/' {
		return fmt.Errorf("Controller.ImagePath is %q and ReplicasPath is %q; give JSON pointers such as /spec/image", c.ImagePath, c.ReplicasPath)
	}
	if err := c.Kind.Check(); err != nil {
		return err
	}
	plugged.OwnKind = &object.OwnKind{Kind: c.Kind.Kind, Describe: c.Kind.For, ImagePath: c.ImagePath, ReplicasPath: c.ReplicasPath}
	return object.InstallOwnKind(c.Kind.GroupVersionKind)
}

// setSettles has the judge allow for the controller's waits.
func (c *Controller) setSettles(s *scenario.Scenario) error {
	return s.SetSettles(cmp.Or(c.Settle, traffic.DefaultSettle), cmp.Or(c.ALBSettle, traffic.DefaultTargetGroupSettle))
}
