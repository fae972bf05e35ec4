package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/fixture"
)

const checked = "{templates: [{templateName: check}]}"

var gatedSteps = []string{"setWeight: 25", "pause: {}", "analysis: " + checked, "setWeight: 50", "pause: {duration: 5m}"}

// story is the JSON output of a run that has passed.
type story struct {
	About    string
	Timeline []struct {
		Seconds  float64
		Kind     sim.EntryKind
		Text     string
		Rollouts []snapshot
	}
}

func simulated(t *testing.T, manifests, flags string) (s story) {
	t.Helper()
	out := execute(t, exitFine, manifests, append([]string{"simulate", "-f", "-", "-o", "json"}, strings.Fields(flags)...)...)
	if t.Failed() {
		t.FailNow()
	}
	if err := json.Unmarshal([]byte(out), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// find returns the index of the first entry whose text begins with a prefix.
func (s story) find(t *testing.T, prefix string) int {
	t.Helper()
	for i, e := range s.Timeline {
		if strings.HasPrefix(strings.TrimPrefix(e.Text, "{"), prefix) {
			return i
		}
	}
	t.Fatalf("no entry begins with %q", prefix)
	return 0
}

// state returns a Rollout's phase just after an entry, and the share of an image.
func (s story) state(entry, rollout int, image string) string {
	ro, share := s.Timeline[entry].Rollouts[rollout], 0.0
	for _, v := range ro.Versions {
		if v.Image == image {
			share += v.Share
		}
	}
	return fmt.Sprintf("%s %.0f%%", ro.Phase, share)
}

func (s story) end(rollout int, image string) string {
	return s.state(len(s.Timeline)-1, rollout, image)
}

func TestWhatIfTimelines(t *testing.T) {
	analyzed := fixture.App{Router: fixture.Subsets, Replicas: 4, Steps: gatedSteps}.YAML()
	for name, c := range map[string]struct{ manifests, flags string }{
		"abort":         {edited(t, example), "--abort"},
		"never-ready":   {edited(t, example), "--never-ready"},
		"slow-sync":     {edited(t, example), "--ready-after 2m --sync --at 4"},
		"fail-analysis": {analyzed, "--fail-analysis"},
	} {
		out := execute(t, exitFine, c.manifests, append([]string{"simulate", "-f", "-"}, strings.Fields(c.flags)...)...)
		golden.Check(t, "testdata/cli/simulate-"+name+".txt", []byte(out))
	}
}

func TestWhatIfsInEveryKindOfUpdate(t *testing.T) {
	apps := map[string]fixture.App{
		"ping-pong":  {Router: fixture.ALB, PingPong: true, Gates: fixture.InjectedGates},
		"blue-green": {Router: fixture.BlueGreen, Canary: []string{"autoPromotionEnabled: false", "prePromotionAnalysis: " + checked}},
		"no pause":   {Router: fixture.BlueGreen, Canary: []string{"postPromotionAnalysis: " + checked}},
		"background": {Router: fixture.Subsets, Canary: []string{"analysis: " + checked}, Steps: []string{"setWeight: 50"}},
		"experiment": {Router: fixture.Subsets, Steps: []string{
			"experiment: {duration: 8s, templates: [{name: new, specRef: canary, weight: 10}], analyses: [{name: check, templateName: check}]}",
		}},
		"blue-green adoption": {Router: fixture.BlueGreen, Adopt: "onsuccess", Canary: []string{"autoPromotionSeconds: 4", "prePromotionAnalysis: " + checked}},
		"adoption":            {Router: fixture.Subsets, Adopt: "progressively"},
		"adoption with steps": {Router: fixture.Services, Adopt: "never", AdoptWithSteps: true},
		"unrouted adoption":   {Router: fixture.NoRouter, Adopt: "onsuccess"},
	}
	for _, router := range []fixture.Routing{fixture.NoRouter, fixture.Subsets, fixture.Services, fixture.ALB, fixture.Gateway, fixture.NGINX} {
		apps[string(router)] = fixture.App{Router: router}
	}
	for name, app := range apps {
		if app.Replicas = 4; app.Steps == nil {
			app.Steps = gatedSteps
		}
		for _, c := range []struct{ flags, step, end string }{
			{"--ready-after 90s", "images", "Healthy 100%"},
			{"--never-ready", "images", "Degraded 0%"},
			{"--never-ready --abort", "do: abort", "Degraded 0%"},
			{"--fail-analysis", "analysis: Failed", "Degraded 0%"},
			{"--abort", "do: abort", "Degraded 0%"},
			{"--abort --at traffic", "do: abort", "Degraded 0%"},
			{"--sync", "when", "Healthy 100%"},
		} {
			if c.flags == "--sync" && name == string(fixture.NoRouter) {
				continue // see TestUnusableWhatIfs
			}
			t.Run(name+" "+c.flags, func(t *testing.T) {
				s := simulated(t, app.YAML(), c.flags)
				if s.find(t, c.step); s.end(0, "web:v2") != c.end {
					t.Errorf("web:v2 ends %s, want %s", s.end(0, "web:v2"), c.end)
				}
			})
		}
	}
}

func TestWhatIfMoments(t *testing.T) {
	canary := fixture.App{Router: fixture.Subsets, Replicas: 4, Steps: gatedSteps}
	background := canary
	background.Canary = []string{"analysis: " + checked}
	blueGreen := fixture.App{Router: fixture.BlueGreen, Replicas: 2, Canary: []string{"autoPromotionEnabled: false"}}
	for _, c := range []struct {
		app               fixture.App
		flags, step, want string
	}{
		{canary, "--abort", "do: abort", "Paused 25%"},
		{canary, "--abort --at traffic", "do: abort", "Progressing 25%"},
		{canary, "--abort --at 5", "do: abort", "Paused 50%"},
		{canary, "--abort --never-ready", "do: abort", "Degraded 0%"},
		{canary, "--sync --at 5", "replace", "Paused 50%"},
		{canary, "--fail-analysis", "analysis: Failed", "Progressing 25%"},
		{background, "--fail-analysis --at 5", "analysis: Failed", "Paused 50%"},
		{blueGreen, "--abort", "do: abort", "Paused 0%"},
		{blueGreen, "--abort --at traffic", "do: abort", "Progressing 100%"},
		{fixture.App{Router: fixture.Subsets, Replicas: 2}, "--abort", "do: abort", "Progressing 100%"},
	} {
		s := simulated(t, c.app.YAML(), c.flags)
		if got := s.state(s.find(t, c.step), 0, "web:v2"); got != c.want {
			t.Errorf("%s with %s comes when web:v2 is %s, want %s", c.app.Router, c.flags, got, c.want)
		}
	}
}

func TestWhatIfWithSeveralRollouts(t *testing.T) {
	named := func(name string, app fixture.App) string {
		app.Replicas = 2
		return app.Named(name)
	}
	manifests := named("slow", fixture.App{Router: fixture.ALB, Steps: gatedSteps}) +
		named("fast", fixture.App{Router: fixture.NoRouter}) +
		named("blue", fixture.App{Router: fixture.BlueGreen, Canary: []string{"postPromotionAnalysis: " + checked}})
	for _, c := range []struct {
		flags, about string
		ends         []string
	}{
		{"--abort", "At the first pause or, without one, when", []string{"Degraded 0%", "Degraded 0%", "Degraded 0%"}},
		{"--never-ready", "never become ready", []string{"Degraded 0%", "Degraded 0%", "Degraded 0%"}},
		{"--fail-analysis", "Rollout fast has no analysis", []string{"Degraded 0%", "Healthy 100%", "Degraded 0%"}},
		{"--fail-analysis --at 3", "Rollout blue is blue-green", []string{"Degraded 0%", "Healthy 100%", "Healthy 100%"}},
		{"--sync", "Rollout fast changes no route", []string{"Healthy 100%", "Healthy 100%", "Healthy 100%"}},
	} {
		s := simulated(t, manifests, c.flags)
		ends := []string{s.end(0, "slow:v2"), s.end(1, "fast:v2"), s.end(2, "blue:v2")}
		if !slices.Equal(ends, c.ends) || !strings.Contains(s.About, c.about) {
			t.Errorf("%s: the new images end %q, want %q; about: %s", c.flags, ends, c.ends, s.About)
		}
	}
}

func TestNeverReadyMeetsTheDeadlineOfTheSpec(t *testing.T) {
	app := fixture.App{Router: fixture.Subsets, Replicas: 2, Steps: gatedSteps, Spec: []string{"progressDeadlineSeconds: 90", "progressDeadlineAbort: true"}}
	s := simulated(t, app.YAML(), "--never-ready")
	if took := s.Timeline[s.find(t, "report Degraded: RolloutAborted")].Seconds - s.Timeline[s.find(t, "setImage")].Seconds; took != 91 {
		t.Errorf("the update is aborted after %gs, want 91s", took)
	}
}

func TestSlowPodsSlowAnAdoption(t *testing.T) {
	s := simulated(t, fixture.App{Router: fixture.Subsets, Replicas: 2, Adopt: "onsuccess"}.YAML(), "--ready-after 5m")
	if took := s.Timeline[s.find(t, "shift")].Seconds - s.Timeline[s.find(t, "apply: [Rollout")].Seconds; took < 300 {
		t.Errorf("the Deployment loses its traffic after %gs, want 300s or more", took)
	}
}

func TestSettleTimes(t *testing.T) {
	steps := []string{"setWeight: 50", "pause: {}"}
	istio, alb := fixture.App{Router: fixture.Subsets, Replicas: 2, Steps: steps}.YAML(), fixture.App{Router: fixture.ALB, Replicas: 2, Steps: steps}.YAML()
	script := "kind: Scenario\nscript: [apply: all, finish: true, setImage: web:v2, finish: true]"
	for _, c := range []struct {
		input, flags string
		want         float64
	}{
		{istio, "", 12}, {istio, "--settle 30s", 30}, {istio, "--alb-settle 5m", 12},
		{alb, "", 60}, {alb, "--alb-settle 5m", 300},
		{script + istio, "", 2}, {script + istio, "--settle 30s", 30}, {script + alb, "--alb-settle 40s", 40},
	} {
		s := simulated(t, c.input, c.flags)
		if got := s.Timeline[s.find(t, "do: promote")].Seconds - s.Timeline[s.find(t, "paused at")].Seconds; got != c.want {
			t.Errorf("%q: the pause is promoted after %gs, want %gs; about: %s", c.flags, got, c.want, s.About)
		}
	}
}

func TestUnusableWhatIfs(t *testing.T) {
	canary, script := edited(t, example), edited(t, "testdata/scenarios/abort.yaml")
	gated := fixture.App{Router: fixture.NoRouter, Replicas: 4, Steps: gatedSteps}.YAML()
	blueGreen := fixture.App{Router: fixture.BlueGreen, Replicas: 2, Canary: []string{"prePromotionAnalysis: " + checked}}.YAML()
	var transcript strings.Builder
	for _, c := range []struct{ flags, stdin string }{
		{"--settle 0", canary}, {"--settle -1s", script}, {"--alb-settle 9999h", canary}, {"--settle 12", canary}, {"--ready-after 0s", canary},
		{"--abort", script},
		{"--never-ready --ready-after 1m", canary}, {"--never-ready --fail-analysis", gated}, {"--abort --fail-analysis", gated},
		{"--never-ready --abort --at traffic", canary}, {"--at 2", canary}, {"--abort --at 0", canary}, {"--abort --at 5", canary},
		{"--fail-analysis", canary}, {"--fail-analysis --at 2", gated}, {"--fail-analysis --at pause", gated}, {"--sync", gated},
		{"--abort --at 1", blueGreen}, {"--abort --at pause", blueGreen}, {"--fail-analysis --at traffic", blueGreen},
		{"--never-ready", edited(t, example, "replicas: 5", "replicas: 0")},
	} {
		args := append([]string{"simulate", "-f", "-"}, strings.Fields(c.flags)...)
		fmt.Fprintf(&transcript, "$ trafficshift %s\n%s\n", strings.Join(args, " "), execute(t, exitUnusable, c.stdin, args...))
	}
	golden.Check(t, "testdata/cli/simulate-unusable.txt", []byte(transcript.String()))
}

func TestMomentThatNeverComesFails(t *testing.T) {
	out := execute(t, exitFinding, "", "simulate", "-f", example, "--never-ready", "--abort", "--at", "4")
	if want := `the moment for "do: abort" never came; at the end, the step is 0`; !strings.Contains(out, want) {
		t.Errorf("want %q in:\n%s", want, out)
	}
}
