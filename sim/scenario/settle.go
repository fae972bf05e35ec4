package scenario

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// defaultSettle is each settle time that a scenario does not give.
const defaultSettle = Duration(2 * time.Second)

// Settles returns the planner's two settle times.
func (s Settings) Settles() (settle, alb time.Duration) {
	return time.Duration(*cmp.Or(s.Settle, new(defaultSettle))), time.Duration(*cmp.Or(s.ALBSettle, new(defaultSettle)))
}

// SetSettles gives the planner its settle times. Where the manifests have no
// load balancer the planner never waits for alb, so a user does not either.
func (s *Scenario) SetSettles(settle, alb time.Duration) error {
	w, err := s.Written()
	if err != nil {
		return err
	}
	if !s.hasLoadBalancer(w) {
		alb = settle
	}
	s.Settle, s.ALBSettle = new(Duration(settle)), new(Duration(alb))
	return nil
}

func (s *Scenario) hasLoadBalancer(w object.World) bool {
	usesALB := func(rollout *object.Object) bool { return len(dataplane.AppOf(w, rollout).ALB().Ingresses) > 0 }
	return slices.ContainsFunc(w.All(s.OwnKind.RolloutKind()), usesALB) || len(dataplane.TargetGroups(w)) > 0 || slices.ContainsFunc(w.All(object.Service), dataplane.GetsLoadBalancer)
}

// LongestSettle returns the greater of the two settle times.
func (s Settings) LongestSettle() time.Duration {
	settle, alb := s.Settles()
	return max(settle, alb)
}

// Lags returns how long a proxy, and how long an ALB, may hold an old routing.
// A scenario that gives no settle time gets its proxyLag as written.
func (s Settings) Lags() (proxy, alb time.Duration) {
	lag := time.Duration(s.ProxyLag)
	if s.Settle == nil && s.ALBSettle == nil {
		return lag, lag
	}
	settle, albSettle := s.Settles()
	return min(lag, settle), min(lag, albSettle)
}

func (s Settings) validateSettles() error {
	if settle, alb := s.Settles(); settle == 0 || alb == 0 {
		return errors.New("a settle time is 0s; give settle and albSettle a time such as 2s, or leave them out")
	}
	return nil
}
