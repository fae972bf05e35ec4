package explore_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/explore"
	_ "github.com/trafficshift/trafficshift/internal/golden"
	"github.com/trafficshift/trafficshift/internal/scenario"
	"github.com/trafficshift/trafficshift/internal/sim"
	"github.com/trafficshift/trafficshift/internal/sim/fixture"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

var (
	faults     = flag.Int("faults", 2, "the most faults in one run of TestSearch's deep configurations")
	everywhere = flag.Bool("everywhere", false, "let TestSearch strike after every move")
	traces     = flag.String("traces", "", "a folder in which TestSearch saves the traces that it finds")
)

// Every delay is as short as a settle time, which keeps the states few.
var (
	fixed   = []string{"scaleDownDelaySeconds: 2", "abortScaleDownDelaySeconds: 2"}
	dynamic = []string{"dynamicStableScale: true"}
	half    = []string{"setWeight: 50", "pause: {}"}
)

const (
	header     = "setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: a}}]}"
	experiment = "experiment: {duration: 2s, scaleDownDelaySeconds: 0, templates: [{name: arm, specRef: canary, weight: 25}]}"
)

var configurations = []struct {
	name string
	// deep ones, which between them have every feature, are searched with one
	// fault more than the others.
	deep bool
	app  fixture.App
}{
	{"services", true, fixture.App{Router: fixture.Services, Replicas: 2, Canary: fixed, Steps: []string{"setWeight: 50"}}},
	{"subsets-dynamic-header", true, fixture.App{Router: fixture.Subsets, Replicas: 4, Canary: dynamic, Steps: []string{header, "setWeight: 25", "pause: {}"}}},
	{"ping-pong-experiment", true, fixture.App{Router: fixture.ALB, PingPong: true, Replicas: 1, Canary: fixed, Steps: []string{experiment}}},
	{"no-router-adoption", true, fixture.App{Router: fixture.NoRouter, Replicas: 3, Adopt: "onsuccess", Steps: half}},

	{"subsets", false, fixture.App{Router: fixture.Subsets, Replicas: 2, Canary: fixed, Steps: half}},
	{"subsets-dynamic", false, fixture.App{Router: fixture.Subsets, Replicas: 4, Canary: dynamic, Steps: []string{"setWeight: 25", "setWeight: 50", "pause: {}"}}},
	{"subsets-adoption", false, fixture.App{Router: fixture.Subsets, Replicas: 2, Adopt: "progressively", Canary: fixed}},
	{"subsets-experiment", false, fixture.App{Router: fixture.Subsets, Replicas: 1, Canary: fixed, Steps: []string{experiment}}},
	{"services-dynamic", false, fixture.App{Router: fixture.Services, Replicas: 3, Canary: dynamic, Steps: half}},
	{"services-header", false, fixture.App{Router: fixture.Services, Replicas: 1, Canary: fixed, Steps: []string{"setCanaryScale: {replicas: 1}", header, "pause: {}"}}},
	{"alb", false, fixture.App{Router: fixture.ALB, Replicas: 1, Canary: fixed, Steps: half}},
	{"ping-pong-dynamic-gates", false, fixture.App{Router: fixture.ALB, PingPong: true, Gates: fixture.WrittenGates, Replicas: 2, Canary: dynamic, Steps: half}},
	{"no-router", false, fixture.App{Router: fixture.NoRouter, Replicas: 4, Steps: half}},
}

func manifests(t *testing.T, app fixture.App) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Default(fixture.Documents(t, app.YAML()))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSearch(t *testing.T) {
	gc := debug.SetGCPercent(400) // a sixth faster
	t.Cleanup(func() { debug.SetGCPercent(gc) })
	for _, c := range configurations {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			options := explore.Options{Faults: *faults - 1, Everywhere: *everywhere}
			if c.deep {
				options.Faults++
			}
			report, err := explore.Search(t.Context(), manifests(t, c.app), options)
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
				if err := os.WriteFile(filepath.Join(*traces, c.name+".yaml"), report.Trace, 0o600); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// small is quick to search.
var small = fixture.App{Router: fixture.Subsets, Replicas: 1, Canary: fixed}

// Each spoilt planner is sound until the given number of faults strike.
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
			report, err := explore.Search(t.Context(), manifests(t, small), explore.Options{Faults: test.faults, Planner: planner})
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
	report, err := explore.Search(ctx, manifests(t, small), explore.Options{Faults: 3, Progress: func(p explore.Progress) {
		if p.Faults == 2 {
			cancel()
		}
	}})
	if err != nil || report.Complete || report.Faults != 1 || report.Violation != nil {
		t.Errorf("got %+v, %v; want every single fault searched, and no more", report, err)
	}
}
