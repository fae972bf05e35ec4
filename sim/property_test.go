package sim_test

import (
	"bytes"
	"context"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// TestMain makes the properties repeatable. The command line can override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "150", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var traceFile = flag.String("trace", "", "a file in which a failing property saves its scenario")

var editKinds = flag.String("edits", "mistake,mistake,amnesia,undo,drop,switch,replicas,background,orphan", "what the properties do to the Rollout itself")

func save(t *rapid.T, scenario []byte) {
	if *traceFile != "" {
		if err := os.WriteFile(*traceFile, scenario, 0o600); err != nil {
			t.Error(err)
		}
	}
}

// playRandomly plays a generated script on a generated Rollout, and then lets
// it finish. A failure shows the scenario file that replays it.
func playRandomly(t *rapid.T, planner sim.Planner, draw func(*rapid.T) fixture.App, signs *scenario.Signs) {
	app := draw(t)
	s, err := scenario.Default(fixture.Documents(t, app.YAML()))
	if err != nil {
		t.Fatal(err)
	}
	if app.Router == fixture.ALB || app.Balanced {
		s.ALBSettle = pick(t, "albSettle", nil, new(scenario.Duration(5*time.Second)))
	}
	s.Plugins = map[string]scenario.Plugin{"pass": {After: scenario.Duration(2 * time.Second)}, "fail": {After: scenario.Duration(time.Second), Fails: true}}
	s.About, s.Script, s.ProxyLag = "", nil, scenario.Duration(s.LongestSettle())
	if s.Signs = signs; signs != nil && app.Router != fixture.ALB && !app.Balanced {
		s.ProxyLag /= scenario.Duration(pick(t, "proxies are faster by", 1, 4))
	}
	run, err := sim.Start(s, planner)
	if err != nil {
		t.Fatal(err)
	}
	do := func(steps ...scenario.Step) {
		for _, step := range steps {
			s.Script = append(s.Script, step)
			if err := run.Do(step); err != nil || len(run.Violations()) > 0 {
				file, _ := s.File()
				save(t, file)
				t.Fatalf("error %v, violations %+v\n%s", err, run.Violations(), file)
			}
		}
	}
	finish, kinds := scenario.Step{Finish: true}, strings.Split(*editKinds, ",")
	// The guarantees need some spec that names the lanes and routers. So a run may edit those, or lose every copy.
	without := pick(t, "without", "amnesia", "amnesia", "amnesia", "mistake,drop,switch")
	if rest := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return strings.Contains(without, kind) }); len(rest) > 0 {
		kinds = rest
	}
	do(s.Deploy()...)
	if pick(t, "start from an update", true, true, false) {
		do(finish, scenario.Step{SetImage: "web:v2"})
	}
	for range rapid.IntRange(0, 25).Draw(t, "steps") {
		if signs != nil && rapid.IntRange(0, 7).Draw(t, "freeze") == 7 {
			do(scenario.Step{Freeze: scenario.Duration(pick(t, "for", time.Second, 5*time.Second, 45*time.Second))})
		}
		switch rapid.IntRange(0, 7).Draw(t, "one in eight") {
		case 7:
			do(drawDamage(t, s, run, app.Router)...)
		case 6:
			do(drawEdit(t, s, run, pick(t, "kind", kinds...))...)
		default:
			do(drawStep(t, s, run))
		}
	}
	// A deletion comes last, as it leaves little to do.
	if cascade := scenario.Cascade(pick(t, "end", kinds...)); (cascade == scenario.Background || cascade == scenario.Orphan) && rapid.Bool().Draw(t, "delete") {
		do(scenario.Step{Delete: scenario.Selection{s.RefTo(s.Rollouts()[0])}, Cascade: cascade})
		for range rapid.IntRange(0, 4).Draw(t, "steps") {
			if step := drawStep(t, s, run); step.SetImage == "" && step.Scale == nil && step.Do == "" && step.Analysis == "" {
				do(step)
			}
		}
	}
	do(finish)
}

func TestGuaranteesHold(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		// Checking purity triples the time, so one run in four does it.
		playRandomly(t, pick(t, "planner", sim.Library, sim.Library, sim.Library, checkingPurity(t)), drawApp, nil)
	})
}

func TestGuaranteesHoldInBlueGreen(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		playRandomly(t, pick(t, "planner", sim.Library, sim.Library, sim.Library, checkingPurity(t)), drawBlueGreen, nil)
	})
}

func TestGuaranteesHoldWithSigns(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		playRandomly(t, sim.Library, drawApp, &scenario.Signs{
			Say:   pick(t, "say", scenario.SayArrived, scenario.SayQueued, scenario.SayNothing),
			After: scenario.Duration(pick(t, "after", 0, 100*time.Millisecond, 5*time.Second)),
		})
	})
}

// witness notes how each object looked when it was read.
type witness struct {
	patch.Reader
	seen map[metav1.Object][]byte
}

func (w witness) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	objects, err := w.Reader.Read(ctx, q)
	for _, o := range objects {
		if w.seen[o] == nil {
			w.seen[o] = object.Marshal(o)
		}
	}
	return objects, err
}

// checkingPurity returns a planner that fails the test if planning changes its
// input, or if one input gives two plans.
func checkingPurity(t *rapid.T) sim.Planner {
	return func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
		w := witness{reader, map[metav1.Object][]byte{ro: object.Marshal(ro)}}
		plan, err := sim.Library(ctx, w, ro, now, options)
		for o, was := range w.seen {
			if is := object.Marshal(o); !bytes.Equal(was, is) {
				t.Fatalf("planning changed its input:\n%s", cmp.Diff(string(was), string(is)))
			}
		}
		if again, _ := sim.Library(ctx, reader, ro, now, options); !bytes.Equal(object.Marshal(plan), object.Marshal(again)) {
			t.Fatalf("one input gave two plans:\n%s", cmp.Diff(plan, again))
		}
		return plan, err
	}
}
