package explore_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	_ "github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/explore"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

var (
	faults     = flag.Int("faults", 1, "the most faults in one run of TestSearch")
	whole      = flag.Bool("whole", false, "inject the most faults of TestSearch in whole runs, not only in stages")
	everywhere = flag.Bool("everywhere", false, "let TestSearch inject faults after every move")
	traces     = flag.String("traces", "", "a folder in which TestSearch saves the traces that it finds")
)

// Every delay is as short as a settle time, which keeps the states few.
var (
	fixed   = []string{"scaleDownDelaySeconds: 2", "abortScaleDownDelaySeconds: 2"}
	dynamic = []string{"dynamicStableScale: true"}
	half    = []string{"setWeight: 50", "pause: {}"}
)

const (
	check      = "{templates: [{templateName: check}]}"
	header     = "setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: a}}]}"
	experiment = "experiment: {duration: 2s, scaleDownDelaySeconds: 0, templates: [{name: arm, specRef: canary, weight: 25}]}"
)

// statusIn is empty once the Rollout has been deleted.
func statusIn(w object.World) *v1alpha1.RolloutStatus {
	if all := w.All(object.Rollout); len(all) > 0 {
		return &object.As[v1alpha1.Rollout](all[0]).Status
	}
	return &v1alpha1.RolloutStatus{}
}

func updating(w object.World) bool {
	status := statusIn(w)
	return status.StableRS != "" && status.StableRS != status.CurrentPodHash
}

func paused(w object.World) bool {
	return len(statusIn(w).PauseConditions) > 0
}

func hasPodsOf(kind string) func(object.World) bool {
	return func(w object.World) bool {
		return slices.ContainsFunc(dataplane.Serving(w), func(p *dataplane.Pod) bool { return p.Under(kind) })
	}
}

type configuration struct {
	name string
	app  fixture.App
	// stage, if set, is the part of the run that sets it apart from the others.
	stage func(object.World) bool
}

// deep has every router and every feature once.
var deep = []configuration{
	{"subsets-experiment", fixture.App{Router: fixture.Subsets, Replicas: 1, Canary: fixed, Steps: []string{experiment}}, hasPodsOf(object.Experiment)},
	{"subsets-adoption", fixture.App{Router: fixture.Subsets, Replicas: 2, Adopt: "progressively", Canary: fixed}, hasPodsOf(object.Deployment)},
	{"subsets-dynamic-header", fixture.App{Router: fixture.Subsets, Replicas: 4, Canary: dynamic, Steps: []string{header, "setWeight: 25"}}, updating},
	{"ping-pong", fixture.App{Router: fixture.ALB, PingPong: true, Replicas: 1, Canary: fixed, Steps: half}, nil},
	{"services", fixture.App{Router: fixture.Services, Replicas: 1, Canary: fixed, Steps: []string{"setWeight: 50"}}, nil},
	{"gateway-header", fixture.App{Router: fixture.Gateway, Replicas: 1, Canary: fixed, Steps: []string{header, "setWeight: 50"}}, updating},
	{"nginx-dynamic", fixture.App{Router: fixture.NGINX, Replicas: 2, Canary: dynamic, Steps: []string{"setWeight: 50"}}, updating},
	{"no-router", fixture.App{Router: fixture.NoRouter, Replicas: 3, Steps: half}, nil},
	{"blue-green", fixture.App{Router: fixture.BlueGreen, Replicas: 2, Canary: append([]string{"autoPromotionEnabled: false", "postPromotionAnalysis: " + check}, fixed...)}, updating},
	// One pod of fifty is within the slack of an abort or a pin, and shares round otherwise.
	{"subsets-fifty", fixture.App{Router: fixture.Subsets, Replicas: 50, Canary: fixed, Steps: []string{"setCanaryScale: {weight: 10}", "pause: {}"}}, paused},
}

// wide has other combinations, which are searched with one fault less, and at least one.
var wide = []configuration{
	{"alb-experiment", fixture.App{Router: fixture.ALB, Replicas: 1, Canary: fixed, Steps: []string{experiment}}, nil},
	{"subsets", fixture.App{Router: fixture.Subsets, Replicas: 2, Canary: fixed, Steps: half}, nil},
	{"services-dynamic", fixture.App{Router: fixture.Services, Replicas: 4, Canary: dynamic, Steps: half}, nil},
	{"ping-pong-dynamic-gates", fixture.App{Router: fixture.ALB, PingPong: true, Gates: fixture.WrittenGates, Replicas: 2, Canary: dynamic, Steps: half}, nil},
	{"gateway-ping-pong-experiment", fixture.App{Router: fixture.Gateway, PingPong: true, Replicas: 1, Canary: fixed, Steps: []string{experiment}}, nil},
	{"nginx-adoption-header", fixture.App{Router: fixture.NGINX, Replicas: 2, Adopt: "progressively", Canary: fixed, Steps: []string{header, "setWeight: 50"}}, nil},
	{"no-router-adoption", fixture.App{Router: fixture.NoRouter, Replicas: 4, Adopt: "onsuccess", Steps: half}, nil},
	{"blue-green-adoption", fixture.App{Router: fixture.BlueGreen, Replicas: 3, Adopt: "onsuccess", Canary: append([]string{"previewReplicaCount: 1", "autoPromotionSeconds: 2", "prePromotionAnalysis: " + check}, fixed...)}, nil},
	{"services-dynamic-fifty", fixture.App{Router: fixture.Services, Replicas: 50, Canary: dynamic, Steps: half}, nil},
	{"two-routes", fixture.App{Router: fixture.Subsets, Second: fixture.SecondRoute, Replicas: 2, Canary: fixed, Steps: half}, nil},
	{"two-routers-dynamic", fixture.App{Router: fixture.Services, Second: fixture.SecondRouter, Replicas: 2, Canary: dynamic, Steps: half}, nil},
	{"subsets-sticky", fixture.App{Router: fixture.Subsets, StickyBy: "cookie:session", Replicas: 2, Canary: dynamic, Steps: half}, nil},
	{"gateway-sticky-header", fixture.App{Router: fixture.Gateway, StickyBy: "header:x-user", Replicas: 1, Canary: fixed, Steps: []string{header, "setWeight: 50"}}, nil},
	{"plugin", fixture.App{Router: fixture.Services, Replicas: 2, Canary: fixed, Steps: []string{"setWeight: 50", "plugin: {name: approve}"}}, nil},
	{"subsets-analyses", fixture.App{Router: fixture.Subsets, Replicas: 2, Canary: append([]string{"analysis: " + check}, fixed...), Steps: []string{"setWeight: 50", "analysis: " + check}}, nil},
}

func manifests(t *testing.T, app fixture.App) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Default(fixture.Documents(t, app.YAML()))
	if err != nil {
		t.Fatal(err)
	}
	if slices.Contains(app.Steps, "plugin: {name: approve}") {
		s.Plugins = map[string]scenario.Plugin{"approve": {After: scenario.Duration(2 * time.Second)}}
	}
	return s
}

func TestSearch(t *testing.T) {
	gc := debug.SetGCPercent(400) // a sixth faster
	t.Cleanup(func() { debug.SetGCPercent(gc) })
	fewer := max(1, *faults-1)
	for _, c := range deep {
		if c.stage != nil && !*whole && *faults > fewer {
			search(t, c.name+"-stage", manifests(t, c.app), explore.Options{Faults: *faults, While: c.stage, Everywhere: *everywhere})
			search(t, c.name, manifests(t, c.app), explore.Options{Faults: fewer, Everywhere: *everywhere})
		} else {
			search(t, c.name, manifests(t, c.app), explore.Options{Faults: *faults, Everywhere: *everywhere})
		}
	}
	for _, c := range wide {
		search(t, c.name, manifests(t, c.app), explore.Options{Faults: fewer, Everywhere: *everywhere})
	}
}

func TestSearchWithSigns(t *testing.T) {
	for name, c := range map[string]struct {
		router fixture.Routing
		signs  scenario.Signs
	}{
		"early": {fixture.Services, scenario.Signs{Say: scenario.SayQueued}},
		"late":  {fixture.Subsets, scenario.Signs{Say: scenario.SayArrived, After: scenario.Duration(3 * time.Second)}},
		"never": {fixture.Gateway, scenario.Signs{Say: scenario.SayNothing}},
	} {
		s := manifests(t, fixture.App{Router: c.router, Replicas: 2, Canary: dynamic, Steps: []string{"setWeight: 50"}})
		s.Signs = &c.signs
		search(t, name, s, explore.Options{Faults: max(1, *faults-1), Everywhere: *everywhere})
	}
}

func search(t *testing.T, name string, s *scenario.Scenario, options explore.Options) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		report, err := explore.Search(t.Context(), s, options)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%d states with up to %d faults", report.States, report.Faults)
		if report.Violation == nil {
			if !report.Complete {
				t.Error("the search was cut short")
			}
			return
		}
		t.Errorf("%+v\n%s", *report.Violation, report.Trace)
		if *traces != "" {
			if err := os.WriteFile(filepath.Join(*traces, name+".yaml"), report.Trace, 0o600); err != nil {
				t.Error(err)
			}
		}
	})
}

// small is quick to search.
var small = fixture.App{Router: fixture.Subsets, Replicas: 1, Canary: fixed}

// Each spoilt planner is sound until the given number of faults is injected.
func TestFindsFaultsAndReplaysThem(t *testing.T) {
	for _, test := range []struct {
		name   string
		faults int
		spoil  func(*rollout.Plan, *v1alpha1.Rollout)
	}{
		{"no requeue", 0, func(plan *rollout.Plan, _ *v1alpha1.Rollout) { plan.RequeueAfter = 0 }},
		{"no abort", 1, func(plan *rollout.Plan, ro *v1alpha1.Rollout) {
			if ro.Status.Abort && ro.Status.StableRS != "" {
				*plan = rollout.Plan{}
			}
		}},
		{"no guards", 2, func(plan *rollout.Plan, _ *v1alpha1.Rollout) { plan.Changes.Guards = nil }},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			planner := func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
				plan, err := sim.Library(ctx, reader, ro, now, options)
				test.spoil(&plan, ro.(*v1alpha1.Rollout))
				return plan, err
			}
			report, err := explore.Search(t.Context(), manifests(t, small), explore.Options{Faults: test.faults, While: updating, Planner: planner})
			if err != nil || report.Violation == nil || report.Complete || report.Faults != test.faults-1 {
				t.Fatalf("want a violation among the runs with %d faults; got %v, %d, %+v", test.faults, err, report.Faults, report.Violation)
			}
			trace, err := scenario.Parse(fixture.Documents(t, string(report.Trace)))
			if err != nil {
				t.Fatal(err)
			}
			replay, err := sim.PlayWith(trace, planner)
			if err != nil || replay.Passed() {
				t.Fatalf("the trace does not fail: %v\n%s", err, report.Trace)
			}
			if diff := cmp.Diff(*report.Violation, replay.Violations[0]); diff != "" {
				t.Errorf("the trace fails otherwise (-search +replay):\n%s%s", diff, report.Trace)
			}
		})
	}
}

func TestACutShortSearchSaysHowFarItCame(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := explore.Search(ctx, manifests(t, small), explore.Options{Faults: 3, While: updating, Progress: func(p explore.Progress) {
		if p.Faults == 2 {
			cancel()
		}
	}})
	if err != nil || report.Complete || report.Faults != 1 || report.Violation != nil {
		t.Errorf("got %+v, %v; want every single fault searched, and no more", report, err)
	}
}
