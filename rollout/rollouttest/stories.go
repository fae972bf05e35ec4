package rollouttest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/object"
)

// story is a scenario that names no router. In its script, $OBJECTS lists the
// router's objects, and $RESOURCE is the first one's resource.
type story struct {
	about  string
	app    fixture.App
	script []string
}

const (
	openHeader = "setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: a}}]}"
	tester     = "request: {headers: {x-tester: a}}"
)

// await gives time enough for any settle time.
func await(condition string) string { return "await: {" + condition + ", within: 20m}" }

func canary(steps ...string) fixture.App {
	return fixture.App{Replicas: 4, Steps: append(steps, "setWeight: 25", "pause: {}")}
}

// fromPause is a script that goes on from the pause at 25%.
func fromPause(steps ...string) []string {
	return append([]string{
		"apply: all", await("phase: Healthy, share: {web:v1: 100}"), "limit: {web:v2: 25}", "setImage: web:v2",
		await("phase: Paused, share: {web:v1: 75, web:v2: 25}"),
	}, steps...)
}

func stories(abilities router.Description) []story {
	promoted := []string{"limit: {}", "do: promote", await("phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 4}")}
	aborted := []string{"do: abort", await("phase: Degraded, share: {web:v1: 100}, pods: {web:v1: 4, web:v2: 0}")}
	dynamic, adoption := canary(), canary()
	dynamic.Canary, adoption.Adopt = []string{"dynamicStableScale: true"}, "progressively"
	all := []story{
		{"A promotion", canary(), fromPause(promoted...)},
		{"An abort", canary(), fromPause(aborted...)},
		{"A promotion with dynamicStableScale", dynamic, fromPause(promoted...)},
		{"An abort with dynamicStableScale", dynamic, fromPause(aborted...)},
		{"A third revision in mid-update", canary(), fromPause("setImage: web:v3", await("phase: Paused, share: {web:v1: 75, web:v3: 25}, pods: {web:v2: 0}"))},
		{"A sync in mid-update", canary(), fromPause("replace: $OBJECTS", "replace: [Service/web-stable, Service/web-canary]", await("share: {web:v1: 75, web:v2: 25}"))},
		{"A crash, refused writes and a stale cache", canary(), fromPause(append([]string{"crash: true", "refuse: {$RESOURCE: 3}", "lag: {$RESOURCE: 3s}"}, promoted...)...)},
		{"An abort while the router's objects never stop changing", canary(), fromPause("lag: {$RESOURCE: 1500ms}", "churn: {$RESOURCE: 1s}", "do: abort", await("share: {web:v1: 100}"))},
		{"A deleted object", canary(), fromPause("delete: $OBJECTS", "do: abort", await("phase: Degraded"), "apply: $OBJECTS", await("share: {web:v1: 100}"))},
		{"A dead stable revision", canary(), fromPause("images: {web:v1: {never: true}}", "limit: {}", "do: promoteFull", await("phase: Healthy, share: {web:v2: 100}"))},
		{"A broken first revision", canary(), []string{
			"images: {web:v1: {never: true}}", "apply: all", await("phase: Progressing"), "setImage: web:v2", await("phase: Healthy, share: {web:v2: 100}"),
		}},
		{"An adoption with slow pods", adoption, []string{
			"apply: $OBJECTS", "apply: [Service/web-stable, Service/web-canary, Deployment/web]", await("share: {web:v1: 100}, pods: {web:v1: 4}"),
			"images: {web:v1: {readyAfter: 8s}}", "apply: [Rollout/web]", await("phase: Healthy, field: [{object: Deployment/web, path: .spec.replicas, equals: 0}]"),
		}},
	}
	if abilities.HeaderRoutes {
		open := await(tester + ", share: {web:v2: 100}")
		all = append(all, story{"A header route that a sync reverts", canary("setCanaryScale: {replicas: 1}", openHeader),
			fromPause(slices.Concat([]string{open, "replace: $OBJECTS", open}, aborted, []string{await(tester + ", share: {web:v1: 100}")})...)})
	}
	if abilities.Mirrors {
		all = append(all, story{"A mirror", canary("setCanaryScale: {replicas: 1}", "setMirrorRoute: {name: shadow, percentage: 40, match: [{path: {prefix: /api}}]}"),
			fromPause(await("request: {path: /api}, share: {web:v2: 25}, mirror: {web:v2: 40}"))})
	}
	if abilities.MaxArms > 0 {
		all = append(all, story{"A weighted experiment", canary("experiment: {duration: 1m, templates: [{name: arm, specRef: canary, weight: 20}]}"), []string{
			"apply: all", await("phase: Healthy"), "setImage: web:v2", await("step: 0, share: {web:v1: 80, web:v2: 20}"), await("phase: Paused, share: {web:v2: 25}"),
		}})
	}
	return all
}

// searched is the update that faults are injected into. Its delays are short,
// which keeps the states few.
func searched(abilities router.Description) story {
	app := fixture.App{Replicas: 2, Canary: []string{"scaleDownDelaySeconds: 2", "abortScaleDownDelaySeconds: 2"}, Steps: []string{"setWeight: 50", "pause: {}"}}
	if abilities.HeaderRoutes {
		app.Steps = slices.Insert(app.Steps, 1, openHeader)
	}
	return story{about: "An update", app: app, script: []string{"apply: all"}}
}

// scenario returns the Scenario document for a router's manifests.
func (s *story) scenario(manifests string, settle time.Duration) (string, error) {
	documents, err := manifest.Read("Router.Manifests", strings.NewReader(manifests))
	if err != nil {
		return "", err
	}
	var objects []string
	for _, d := range documents {
		if !object.Held(d.Object.GroupVersionKind()) {
			return "", fmt.Errorf("%s: the kind %s is not among Router.Kinds; add it", d, d.Object.GroupVersionKind().GroupKind())
		}
		objects = append(objects, d.Object.GetKind()+"/"+d.Object.GetName())
	}
	if objects == nil {
		return "", errors.New("Router.Manifests has no object; give those that the router reads")
	}
	script := strings.NewReplacer("$OBJECTS", "["+strings.Join(objects, ", ")+"]", "$RESOURCE", object.TypeOf(documents[0].Object.GetKind()).Plural).
		Replace(strings.Join(s.script, "\n  - "))
	return fmt.Sprintf("kind: Scenario\nabout: %s\nsettle: %[2]s\nalbSettle: %[2]s\nproxyLag: %[2]s\nscript:\n  - %s\n  - limit: {}\n  - finish: true\n", s.about, settle, script), nil
}
