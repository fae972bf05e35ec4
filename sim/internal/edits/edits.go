// Package edits lists what a user might do to a Rollout's strategy, by mistake
// or on purpose. The search and the property test inject these as faults.
package edits

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// Paths below are JSON pointers from spec.strategy.
const (
	routing = "/canary/trafficRouting"
	istio   = routing + "/istio"
	gateway = routing + "/plugins/argoproj-labs~1gatewayAPI"
)

var (
	names = []string{
		istio + "/virtualService/name", istio + "/virtualServices/0/name", istio + "/virtualService/routes/0", istio + "/virtualServices/0/routes/0",
		istio + "/destinationRule/name", istio + "/destinationRule/canarySubsetName",
		routing + "/alb/ingress", routing + "/alb/ingresses/0", routing + "/nginx/stableIngress", routing + "/nginx/stableIngresses/0",
		gateway + "/httpRoute", gateway + "/httpRoutes/0/name", gateway + "/grpcRoute", gateway + "/grpcRoutes/0/name",
		"/canary/stableService", "/canary/canaryService", "/canary/pingPong/pingService", "/blueGreen/activeService", "/blueGreen/previewService",
	}
	routers    = []string{istio, routing + "/alb", routing + "/nginx", routing + "/plugins"}
	routeLists = []string{istio + "/virtualServices", istio + "/virtualService/routes", routing + "/alb/ingresses", routing + "/nginx/stableIngresses", gateway + "/httpRoutes"}
)

// Rollout is a live Rollout of a scenario.
type Rollout struct {
	Scenario *scenario.Scenario
	World    object.World
	Live     *object.Object
}

// Mistakes returns edits that make the strategy invalid: a misspelt name, or a
// router that the library refuses.
func (r Rollout) Mistakes() (steps []scenario.Step) {
	for _, path := range names {
		if name, _ := r.find(path).(string); name != "" {
			steps = append(steps, r.set(path, "mis"+name))
		}
	}
	if r.find(routing) != nil && r.Scenario.Proxy == nil {
		steps = append(steps, r.set(routing, map[string]any{"traefik": map[string]any{"weightedTraefikServiceName": r.Live.Name}}))
	}
	if dataplane.StrategyOf(r.Live).StickyBy != nil {
		steps = append(steps, r.patch(r.stickBy(new("heder:x-user"))))
	}
	return steps
}

// Identifiers returns valid edits that add, change or remove the identifier of sticky users.
func (r Rollout) Identifiers() (steps []scenario.Step) {
	edited := *dataplane.StrategyOf(r.Live)
	was := edited.StickyBy
	for _, edited.StickyBy = range []*string{nil, new("header:x-user"), new("cookie:session")} {
		if !ptr.Equal(was, edited.StickyBy) && edited.CanIdentify() {
			steps = append(steps, r.patch(r.stickBy(edited.StickyBy)))
		}
	}
	return steps
}

// Drops returns valid edits that take away one route or router of several, or the preview.
func (r Rollout) Drops() (steps []scenario.Step) {
	app := dataplane.AppOf(r.World, r.Live)
	if app.Canary.PingPong != nil {
		return nil // a route that is left on either Service gets the next canary
	}
	if r.find("/blueGreen/previewService") != nil {
		steps = append(steps, r.remove("/blueGreen/previewService"))
	}
	for _, path := range routeLists {
		if list, _ := r.find(path).([]any); len(list) > 1 {
			steps = append(steps, r.remove(path+"/1"))
		}
	}
	// The router that is left may lack mirrors, arms or subsets.
	special := app.Istio().DestinationRule != nil || slices.ContainsFunc(app.Canary.Steps, func(s v1alpha1.Step) bool { return s.SetMirrorRoute != nil || s.Experiment != nil })
	if named := slices.DeleteFunc(slices.Clone(routers), func(path string) bool { return r.find(path) == nil }); len(named) > 1 && !special {
		for _, path := range named {
			steps = append(steps, r.remove(path))
		}
	}
	return steps
}

// Switches returns valid edits to another strategy: blue-green, or a canary with no router.
func (r Rollout) Switches() (steps []scenario.Step) {
	app := dataplane.AppOf(r.World, r.Live)
	if len(app.Template.Spec.ReadinessGates) > 0 {
		return nil // they are written for the strategy
	}
	if app.Routed() {
		step := r.set("", v1alpha1.Strategy{Canary: &v1alpha1.CanaryStrategy{Steps: []v1alpha1.Step{{SetWeight: new(int32(50))}, {Pause: &v1alpha1.Pause{}}}}})
		if app.StickyBy != nil {
			step.Patch.JSON = append(step.Patch.JSON, r.stickBy(nil))
		}
		steps = append(steps, step)
	}
	// A change to blue-green is not made behind a load balancer.
	balanced := func(key object.Key) bool {
		return dataplane.GetsLoadBalancer(r.World.Get(key)) || slices.ContainsFunc(dataplane.TargetGroups(r.World), func(g dataplane.TargetGroup) bool { return g.Service == key.Name })
	}
	if services := app.Services(dataplane.RoutingOf(r.World)); app.BlueGreen == nil && len(services) > 0 && !balanced(services[0]) {
		delay := new(int32(2))
		steps = append(steps, r.set("", v1alpha1.Strategy{BlueGreen: &v1alpha1.BlueGreenStrategy{
			ActiveService: services[0].Name, AutoPromotionEnabled: new(false), ScaleDownDelaySeconds: delay, AbortScaleDownDelaySeconds: delay,
		}}))
	}
	return steps
}

// Undo returns the edit that restores the strategy of another version of the Rollout.
func (r Rollout) Undo(to *object.Object) scenario.Step {
	operations := []map[string]any{{"op": "add", "path": "/spec/strategy", "value": object.As[v1alpha1.Rollout](to).Spec.Strategy}}
	if stickyBy := dataplane.StrategyOf(to).StickyBy; !ptr.Equal(stickyBy, dataplane.StrategyOf(r.Live).StickyBy) {
		operations = append(operations, r.stickBy(stickyBy))
	}
	return r.patch(operations...)
}

// stickBy returns the operation that sets the identifier or, for nil, removes it.
func (r Rollout) stickBy(identifier *string) map[string]any {
	path := edit.Path("/metadata/annotations")
	switch {
	case identifier == nil:
		return map[string]any{"op": "remove", "path": path.Key(v1alpha1.StickyByAnnotation)}
	case len(r.Live.Meta.Annotations) == 0:
		return map[string]any{"op": "add", "path": path, "value": map[string]string{v1alpha1.StickyByAnnotation: *identifier}}
	}
	return map[string]any{"op": "add", "path": path.Key(v1alpha1.StickyByAnnotation), "value": *identifier}
}

func (r Rollout) find(path string) any {
	var value any = r.Live.Tree()
	for name := range strings.SplitSeq("spec/strategy"+path, "/") {
		list, _ := value.([]any)
		members, _ := value.(map[string]any)
		if i, err := strconv.Atoi(name); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = members[strings.ReplaceAll(name, "~1", "/")]
		}
	}
	return value
}

func (r Rollout) set(path string, value any) scenario.Step {
	return r.patch(map[string]any{"op": "replace", "path": "/spec/strategy" + path, "value": value})
}

func (r Rollout) remove(path string) scenario.Step {
	return r.patch(map[string]any{"op": "remove", "path": "/spec/strategy" + path})
}

func (r Rollout) patch(operations ...map[string]any) scenario.Step {
	return scenario.Step{Patch: &scenario.Patch{Object: r.Scenario.RefTo(r.Live.Key), JSON: operations}}
}
