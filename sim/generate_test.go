package sim_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/internal/edits"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

func pick[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// perhaps adds one of the choices to lines, one time in four.
func perhaps(t *rapid.T, lines *[]string, choices ...string) {
	if pick(t, "add", false, false, false, true) {
		*lines = append(*lines, pick(t, "line", choices...))
	}
}

// drawApp generates a valid Rollout and what it refers to.
func drawApp(t *rapid.T) fixture.App {
	app := fixture.App{
		Router:   pick(t, "router", fixture.Subsets, fixture.Services, fixture.ALB, fixture.NoRouter, fixture.Gateway, fixture.NGINX),
		Replicas: pick(t, "replicas", 1, 2, 3, 4, 7, 1, 2, 3, 4, 50),
		Adopt:    pick(t, "adopt", "", "", "", "", "", "onsuccess", "progressively", "never"),
	}
	app.AdoptWithSteps = app.Adopt != "" && rapid.Bool().Draw(t, "adopt with steps")
	app.PingPong = (app.Router == fixture.Services || app.Router == fixture.ALB || app.Router == fixture.Gateway) && rapid.Bool().Draw(t, "pingPong")
	app.Sticky = slices.Contains([]fixture.Routing{fixture.ALB, fixture.Gateway, fixture.NGINX}, app.Router) && rapid.Bool().Draw(t, "sticky")
	if slices.Contains([]fixture.Routing{fixture.Subsets, fixture.Services, fixture.Gateway}, app.Router) && rapid.Bool().Draw(t, "sticky users") {
		app.StickyBy = pick(t, "sticky by", "header:x-user", "cookie:session")
	}
	if app.Router == fixture.ALB {
		app.Gates = pick(t, "gates", fixture.NoGates, fixture.RootGate, fixture.InjectedGates, fixture.WrittenGates)
		// docs/alb.md says why these cannot work.
		if app.Gates == fixture.WrittenGates && !app.PingPong || app.Gates != fixture.RootGate && app.Adopt != "" {
			app.Gates = fixture.NoGates
		}
	}
	switch app.Router {
	case fixture.Services:
		app.Second = pick(t, "second", fixture.NoSecond, fixture.SecondRoute, fixture.SecondRouter)
	case fixture.Subsets, fixture.Gateway, fixture.NGINX:
		app.Second = pick(t, "second", fixture.NoSecond, fixture.SecondRoute)
	default:
	}
	app.Steps = drawSteps(t, app.Router)

	perhaps(t, &app.Spec, "minReadySeconds: 3")
	perhaps(t, &app.Spec, "revisionHistoryLimit: 0", "revisionHistoryLimit: 1")
	perhaps(t, &app.Spec, "rollbackWindow: {revisions: 2}")
	perhaps(t, &app.Spec, "progressDeadlineSeconds: 20")
	perhaps(t, &app.Spec, "progressDeadlineAbort: true")
	perhaps(t, &app.Canary, "analysis: {templates: [{templateName: check}]}")
	perhaps(t, &app.Canary, "canaryMetadata: {labels: {role: canary}}")
	perhaps(t, &app.Canary, "stableMetadata: {labels: {role: stable}}")
	perhaps(t, &app.Canary, "antiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}")
	perhaps(t, &app.Canary, "replicaProgressThreshold: {type: Percent, value: 50}", "replicaProgressThreshold: {type: Pods, value: 1}")
	perhaps(t, &app.Canary, "maxUnavailable: 0", "maxUnavailable: 1", "maxUnavailable: 40%")
	if app.Router == fixture.NoRouter {
		app.Services, app.Balanced = pick(t, "Services", false, true), pick(t, "balanced", false, true)
		perhaps(t, &app.Canary, "maxSurge: 1", "maxSurge: 100%")
		return app
	}
	app.Canary = append(app.Canary, pick(t, "scale down", "scaleDownDelaySeconds: 2", "dynamicStableScale: true", "scaleDownDelaySeconds: 0", "scaleDownDelayRevisionLimit: 1"))
	perhaps(t, &app.Canary, "maxSurge: 1", "maxSurge: 50%")
	perhaps(t, &app.Canary, "abortScaleDownDelaySeconds: 3", "abortScaleDownDelaySeconds: 0")
	perhaps(t, &app.Canary, "minPodsPerReplicaSet: 2")
	return app
}

// drawBlueGreen is drawApp for the other strategy.
func drawBlueGreen(t *rapid.T) fixture.App {
	app := fixture.App{
		Router: fixture.BlueGreen, Balanced: pick(t, "balanced", false, false, true), Replicas: pick(t, "replicas", 1, 2, 3, 4, 7, 50),
		Adopt: pick(t, "adopt", "", "", "", "", "", "onsuccess", "progressively", "never"),
	}
	app.AdoptWithSteps = app.Adopt != "" && rapid.Bool().Draw(t, "adopt with steps")
	perhaps(t, &app.Spec, "minReadySeconds: 3")
	perhaps(t, &app.Spec, "revisionHistoryLimit: 1")
	perhaps(t, &app.Spec, "rollbackWindow: {revisions: 2}")
	perhaps(t, &app.Spec, "progressDeadlineSeconds: 20")
	perhaps(t, &app.Spec, "progressDeadlineAbort: true")
	app.Canary = drawGates(t)
	perhaps(t, &app.Canary, "previewMetadata: {labels: {role: preview}}")
	perhaps(t, &app.Canary, "activeMetadata: {labels: {role: active}}")
	perhaps(t, &app.Canary, "antiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}")
	perhaps(t, &app.Canary, "maxUnavailable: 0", "maxUnavailable: 1", "maxUnavailable: 40%")
	perhaps(t, &app.Canary, "scaleDownDelaySeconds: 2", "scaleDownDelaySeconds: 0", "scaleDownDelayRevisionLimit: 1")
	perhaps(t, &app.Canary, "abortScaleDownDelaySeconds: 3", "abortScaleDownDelaySeconds: 0")
	return app
}

// drawGates sets every field that a blue-green revision has to pass, so that
// the lines also serve as an edit.
func drawGates(t *rapid.T) []string {
	const check = "{templates: [{templateName: check}]}"
	return []string{
		"autoPromotionEnabled: " + pick(t, "automatic", "true", "false"),
		"autoPromotionSeconds: " + pick(t, "seconds", "0", "3"),
		"previewReplicaCount: " + pick(t, "preview", "null", "1", "null", "0", "5"),
		"prePromotionAnalysis: " + pick(t, "before", "null", check),
		"postPromotionAnalysis: " + pick(t, "after", "null", check),
	}
}

func drawSteps(t *rapid.T, router fixture.Routing) []string {
	steps := rapid.SliceOfN(rapid.SampledFrom(stepsFor(router)), 0, 5).Draw(t, "steps")
	if all := slices.Index(steps, "setWeight: 100"); all >= 0 {
		// That leaves no weight for an arm.
		steps = append(steps[:all], slices.DeleteFunc(steps[all:], func(step string) bool { return strings.Contains(step, "specRef: canary, weight") })...)
	}
	return steps
}

func stepsFor(router fixture.Routing) []string {
	steps := []string{
		"setWeight: 50", "pause: {}", "setWeight: 10", "setWeight: 75", "setWeight: 0", "setWeight: 100", "pause: {duration: 3}",
		"analysis: {templates: [{templateName: check}]}", "plugin: {name: pass}", "plugin: {name: fail}",
		"experiment: {duration: 4s, templates: [{name: baseline, specRef: stable}]}",
	}
	if router != fixture.NoRouter {
		steps = append(steps,
			"setCanaryScale: {replicas: 1}", "setCanaryScale: {weight: 100}", "setCanaryScale: {matchTrafficWeight: true}",
			"setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: a}}]}", "setHeaderRoute: {name: testers}")
	}
	if router != fixture.NoRouter && router != fixture.NGINX {
		steps = append(steps,
			"experiment: {scaleDownDelaySeconds: 1, templates: [{name: baseline, specRef: stable, weight: 10}, {name: candidate, specRef: canary, weight: 10}]}",
			"experiment: {templates: [{name: candidate, specRef: canary, weight: 20}], analyses: [{name: check, templateName: check, requiredForCompletion: true}]}")
	}
	if router == fixture.Subsets || router == fixture.Services || router == fixture.Gateway {
		steps = append(steps, "setMirrorRoute: {name: shadow, percentage: 50, match: [{path: {prefix: /api}}]}", "setMirrorRoute: {name: shadow}")
	}
	return steps
}

// drawStep generates something that can happen to a run as it is now.
func drawStep(t *rapid.T, s *scenario.Scenario, run *sim.Run) scenario.Step {
	image := func() string { return fmt.Sprint("web:v", pick(t, "version", 2, 1, 3)) }
	seconds := func() scenario.Duration {
		return scenario.Duration(time.Duration(pick(t, "seconds", 1, 2, 3, 5, 30)) * time.Second)
	}
	resource := func() string {
		return pick(t, "resource", "replicasets", "rollouts", "virtualservices", "destinationrules", "services", "ingresses", "httproutes", "deployments", "experiments", "pods")
	}
	written := func() scenario.Selection {
		var refs []scenario.Ref
		for _, m := range s.Manifests {
			if strings.HasPrefix(m.Key.Name, "web") && m.Key.Kind != object.Rollout {
				refs = append(refs, s.RefTo(m.Key))
			}
		}
		return scenario.Selection{pick(t, "object", refs...)}
	}
	switch pick(t, "kind", "run", "run", "wait", "wait", "image", "do", "do", "pods", "pods", "scale", "apply", "replace", "cut", "lag", "stall", "refuse", "analysis") {
	case "run":
		return scenario.Step{Run: rapid.IntRange(1, 6).Draw(t, "moves")}
	case "image":
		return scenario.Step{SetImage: image()}
	case "do":
		return scenario.Step{Do: pick(t, "command", scenario.Promote, scenario.Abort, scenario.Retry, scenario.PromoteFull, scenario.Pause, scenario.Resume, scenario.Restart)}
	case "pods":
		behaviour := pick(t, "behaviour", scenario.Behaviour{}, scenario.Behaviour{Never: true}, scenario.Behaviour{AtMost: new(1)},
			scenario.Behaviour{AtMost: new(max(0, run.App(0).Replicas()-1)), ForGood: true}, scenario.Behaviour{Never: true, ForGood: true},
			scenario.Behaviour{ReadyAfter: new(scenario.Duration(0))}, scenario.Behaviour{ReadyAfter: new(scenario.Duration(6 * time.Second))})
		return scenario.Step{Images: map[string]scenario.Behaviour{image(): behaviour}}
	case "scale":
		return scenario.Step{Scale: new(rapid.IntRange(0, 6).Draw(t, "replicas"))}
	case "apply":
		return scenario.Step{Apply: written()}
	case "replace":
		if selection := written(); run.World().Get(s.Resolve(selection[0])) != nil {
			return scenario.Step{Replace: selection}
		}
	case "cut":
		return scenario.Step{Cut: rapid.IntRange(1, 4).Draw(t, "writes")}
	case "lag":
		return scenario.Step{Lag: map[string]scenario.Duration{resource(): scenario.Duration(time.Second)}}
	case "stall":
		return scenario.Step{Stall: map[string]scenario.Duration{resource(): seconds()}}
	case "refuse":
		return scenario.Step{Refuse: map[string]int{resource(): 2}}
	case "analysis":
		if run.RunningAnalysis() != nil {
			return scenario.Step{Analysis: pick(t, "verdict", "Successful", "Failed", "Inconclusive", "Error")}
		}
	}
	return scenario.Step{Wait: new(seconds())}
}

func mergeStep(t *rapid.T, s *scenario.Scenario, key object.Key, field, text string) scenario.Step {
	value, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return scenario.Step{Patch: &scenario.Patch{Object: s.RefTo(key), Merge: map[string]json.RawMessage{field: value}}}
}

// drawDamage generates a fault that lasts, or that takes something away. It may
// find nothing to do.
func drawDamage(t *rapid.T, s *scenario.Scenario, run *sim.Run, router fixture.Routing) []scenario.Step {
	w, app := run.World(), run.App(0)
	merge := func(key object.Key, field, text string) scenario.Step { return mergeStep(t, s, key, field, text) }
	written := func(kinds ...string) object.World {
		return slices.DeleteFunc(slices.Clone(w), func(o *object.Object) bool { return !slices.Contains(kinds, o.Kind) || s.Manifest(o.Key) == nil })
	}
	one := func(objects object.World) object.Key {
		return objects[rapid.IntRange(0, len(objects)-1).Draw(t, "object")].Key
	}
	ref := func(key object.Key) scenario.Selection { return scenario.Selection{s.RefTo(key)} }
	resources := []string{"replicasets", "virtualservices", "destinationrules", "services", "ingresses", "httproutes", "deployments"}
	switch pick(t, "damage", "deny", "churn", "ReplicaSet", "user's object", "status", "steps", "template", "selector", "buckets") {
	case "deny":
		return []scenario.Step{{Deny: []string{pick(t, "resource", append(resources, "rollouts/status", "analysisruns", "experiments", "pods")...)}}}
	case "churn":
		resource := pick(t, "resource", append(resources, "rollouts")...)
		return []scenario.Step{
			{Lag: map[string]scenario.Duration{resource: scenario.Duration(1500 * time.Millisecond)}},
			{Churn: map[string]scenario.Duration{resource: scenario.Duration(time.Second)}},
		}
	case "ReplicaSet":
		if sets := w.Owned(object.ReplicaSet, w.Get(app.Key)); len(sets) > 0 {
			return []scenario.Step{{Delete: ref(one(sets))}}
		}
	case "user's object":
		if objects := written(object.RoutingKinds...); len(objects) > 0 {
			gone := ref(one(objects))
			return []scenario.Step{{Delete: gone}, {PutBack: gone}}
		}
	case "status":
		return []scenario.Step{merge(app.Key, "status", "null")}
	case "steps":
		spec := dataplane.StrategyOf(w.Get(app.Key))
		if !spec.Routed() {
			router = fixture.NoRouter
		}
		if spec.BlueGreen != nil {
			return []scenario.Step{merge(app.Key, "spec", "strategy: {blueGreen: {"+strings.Join(drawGates(t), ", ")+"}}")}
		}
		return []scenario.Step{merge(app.Key, "spec", "strategy: {canary: {steps: ["+strings.Join(drawSteps(t, router), ", ")+"]}}")}
	case "template":
		return []scenario.Step{merge(app.Workload.Key, "spec", "template: {metadata: {labels: {release: "+pick(t, "release", "two", "null")+"}}}")}
	case "selector":
		if services := written(object.Service); len(services) > 0 {
			key := one(services)
			return []scenario.Step{merge(key, "spec", "selector: {release: two}"), {PutBack: ref(key)}}
		}
	case "buckets":
		return drawPartialSync(t, s, run)
	}
	return nil
}

// drawPartialSync generates a sync that reverts either the routes for sticky users
// or the weights, and has been told to ignore the rest.
func drawPartialSync(t *rapid.T, s *scenario.Scenario, run *sim.Run) (steps []scenario.Step) {
	app, routing, ofWeights := run.App(0), dataplane.RoutingOf(run.World()), rapid.Bool().Draw(t, "weights")
	for _, key := range app.Routers(routing) {
		routes, list, destinations := routing.Routes(key), "/spec/http/", "/route/"
		if key.Kind == object.HTTPRoute {
			list, destinations = "/spec/rules/", "/backendRefs/"
		}
		var operations []map[string]any
		for i, route := range slices.Backward(routes) {
			if !ofWeights && app.Divides(route) {
				operations = append(operations, map[string]any{"op": "remove", "path": fmt.Sprint(list, i)})
			}
			for j := 0; ofWeights && app.Steers(route) && j < len(route.Destinations); j++ {
				operations = append(operations, map[string]any{"op": "add", "path": fmt.Sprint(list, i, destinations, j, "/weight"), "value": 100 * max(0, 1-j)})
			}
		}
		if slices.ContainsFunc(routes, app.Divides) && operations != nil {
			steps = append(steps, scenario.Step{Patch: &scenario.Patch{Object: s.RefTo(key), JSON: operations}})
		}
	}
	return steps
}

// drawEdit generates an edit of the Rollout's strategy, or removes its replicas.
// It may find nothing to do.
func drawEdit(t *rapid.T, s *scenario.Scenario, run *sim.Run, kind string) []scenario.Step {
	key := s.Rollouts()[0]
	editor := edits.Rollout{Scenario: s, World: run.World(), Live: run.World().Get(key)}
	var choices []scenario.Step
	switch kind {
	case "mistake":
		choices = editor.Mistakes()
	case "drop":
		choices = append(editor.Drops(), editor.Identifiers()...)
	case "switch":
		choices = editor.Switches()
	case "undo":
		written, err := s.Written()
		if err != nil {
			t.Fatal(err)
		}
		choices = []scenario.Step{editor.Undo(written.Get(key))}
	case "replicas":
		choices = []scenario.Step{mergeStep(t, s, key, "spec", "replicas: null")}
	case "amnesia":
		var steps []scenario.Step
		for _, rs := range editor.World.Owned(object.ReplicaSet, editor.Live) {
			steps = append(steps, mergeStep(t, s, rs.Key, "metadata", "annotations: {trafficshift/accepted: null}"))
		}
		return append(steps, mergeStep(t, s, key, "status", "null"))
	}
	if len(choices) == 0 {
		return nil
	}
	return []scenario.Step{pick(t, "edit", choices...)}
}
