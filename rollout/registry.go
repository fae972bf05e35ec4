package rollout

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/gate"
	"github.com/trafficshift/trafficshift/gateway"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/nginx"
	"github.com/trafficshift/trafficshift/rollout/internal/bluegreen"
	"github.com/trafficshift/trafficshift/rollout/internal/canary"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// This file registers what is built in. Nothing else in planning names a
// router or a strategy.

// withBuiltInRouters returns routers and then ours, so that one of the caller's
// can take the place of one with the same key.
func withBuiltInRouters(routers []router.Provider) []router.Provider {
	return append(slices.Clip(routers), istio.Provider{}, alb.Provider{}, gateway.Provider{}, nginx.Provider{})
}

// strategyOf implements [accept.Chooser].
func strategyOf(source snapshot.Source) (strategy.Strategy, *traffic.Problem) {
	switch ro := source.Rollout; {
	// A spec with both is invalid, but its update can still be aborted. Only a canary's status has a step hash.
	case ro.Spec.Strategy.BlueGreen != nil && (ro.Spec.Strategy.Canary == nil || ro.Status.CurrentStepHash == ""):
		return bluegreen.For(source), nil
	case ro.Spec.Strategy.Canary == nil:
		return nil, new(source.Problem("spec.strategy", "has neither canary nor blueGreen", "add one; canary: {} is a rolling update"))
	}
	return canary.For(source), nil
}

// Options are the settings of a controller. The zero value has the defaults.
type Options struct {
	// Settle is how long a change of routes or lanes takes to reach every
	// proxy. It defaults to 12 seconds, and a negative time means no wait.
	Settle time.Duration
	// ALBSettle is how long a change of an ALB's rules takes, and pods take to
	// become healthy in a target group. It defaults to 60 seconds, and a negative time means no wait.
	ALBSettle time.Duration
	// Signs say of the changes in [Plan.Awaited] that they have reached the proxies, or
	// have not. They are for one Rollout, and with none the settle times decide.
	Signs []traffic.Sign
	// FieldManager is the name under which the caller writes, so that a
	// revert by another can be told. It defaults to "rollouts-controller".
	FieldManager string
	// InstanceID is the value of [v1alpha1.InstanceIDLabel] that a Rollout
	// must have to be planned. Empty means that it must have none.
	InstanceID string
	// Measurer is nil if another controller measures the AnalysisRuns.
	Measurer *Measurer
	// Plugins decide the plugin steps, by name. A step that names another is InvalidSpec.
	Plugins map[string]gate.Func
}

// Measurer describes a controller that measures the AnalysisRuns which its plans create.
type Measurer = analysis.Measurer

func (o Options) settleTimes() traffic.Options {
	return traffic.Options{Settle: o.Settle, TargetGroupSettle: o.ALBSettle, Signs: o.Signs}
}
