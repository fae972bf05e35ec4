package play

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// grace is added to every await: what is instant in the simulator takes time here.
const grace = 30 * time.Second

// stuckError is a condition that did not hold. The script stops there.
type stuckError string

func (e stuckError) Error() string { return string(e) }

// take takes one step. Those that it passes over, such as limit and keep, are
// for the simulator's judge, which has had its say.
func (p *player) take(ctx context.Context, step scenario.Step) error {
	subject := p.Scenario.Rollouts()[p.Scenario.Subject(step)]
	unmet := func(c scenario.Condition) func(object.World) string {
		return func(w object.World) string { return sim.Unmet(c, p.Scenario, w, appOf(w, p.Manifests, subject)) }
	}
	switch {
	case step.IsRequest():
		user := p.user(ctx)
		return user.Do(step, appOf(user.World, p.Manifests, subject))
	case step.Images != nil:
		p.kubelet.SetImages(step.Images)
	case step.Analysis != "":
		return p.endAnalysis(ctx, step)
	case step.Freeze > 0:
		return p.mesh.Freeze(time.Duration(step.Freeze))
	case step.Crash:
		return p.operator.restart(ctx, syscall.SIGKILL)
	case step.Handover:
		return p.operator.restart(ctx, syscall.SIGTERM)
	case step.Wait != nil:
		return p.hold(ctx, time.Duration(*step.Wait), func(object.World) string { return "" })
	case step.Await != nil:
		return p.await(ctx, cmp.Or(time.Duration(step.Await.Within), sim.DefaultWithin), unmet(step.Await.Condition))
	case step.Hold != nil:
		return p.hold(ctx, time.Duration(step.Hold.For), unmet(step.Hold.Condition))
	}
	return nil
}

// appOf reads a Rollout as it is or, if it does not exist, as it is written.
func appOf(w, manifests object.World, rollout object.Key) dataplane.App {
	return dataplane.AppOf(w, cmp.Or(w.Get(rollout), manifests.Get(rollout)))
}

func (p *player) user(ctx context.Context) sim.User {
	send := func(manager string, verb patch.Verb, key object.Key, subresource string, body []byte) error {
		if m := p.Scenario.Manifest(key); m != nil && !m.Held || isGatewaysOwn(key.Kind) {
			return nil
		}
		return p.cluster.Write(ctx, manager, verb, key, subresource, body)
	}
	return sim.User{Scenario: p.Scenario, World: p.cluster.History.World(), Now: time.Now().UTC(), Send: send}
}

// isGatewaysOwn is true of the kinds that are made for Traefik, or are another gateway's.
func isGatewaysOwn(kind string) bool {
	return kind == object.Gateway || kind == object.GatewayClass || strings.HasSuffix(kind, "Policy")
}

func (p *player) endAnalysis(ctx context.Context, step scenario.Step) error {
	var run *object.Object
	err := p.await(ctx, sim.DefaultWithin, func(w object.World) string {
		if run = sim.AnalysisToEnd(step, p.Scenario, w); run == nil {
			return "no AnalysisRun is running"
		}
		return ""
	})
	if err != nil {
		return err
	}
	return p.user(ctx).EndAnalysis(run.Key, step.Analysis)
}

func (p *player) await(ctx context.Context, within time.Duration, unmet func(object.World) string) error {
	var lack string
	met, err := p.follow(ctx, within+grace, func(w object.World) bool {
		lack = unmet(w)
		return lack == ""
	})
	if !met && err == nil {
		return stuckError(fmt.Sprintf("after %s, %s", within+grace, lack))
	}
	return err
}

func (p *player) hold(ctx context.Context, length time.Duration, unmet func(object.World) string) error {
	var lack string
	broken, err := p.follow(ctx, length, func(w object.World) bool {
		lack = unmet(w)
		return lack != ""
	})
	if broken {
		return stuckError("the condition does not hold: " + lack)
	}
	return err
}

// follow shows found the present objects and every later state, however brief,
// until it returns true or the time is up.
func (p *player) follow(ctx context.Context, length time.Duration, found func(object.World) bool) (wasFound bool, err error) {
	end, next := time.Now().Add(length), len(p.cluster.History.Moments())-1
	err = wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		for moments := p.cluster.History.Moments(); next < len(moments) && !wasFound; next++ {
			wasFound = found(moments[next].World)
		}
		return wasFound || time.Now().After(end), nil
	})
	return wasFound, err
}
