package script

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

func read(t *testing.T, name string) *scenario.Scenario {
	t.Helper()
	documents, err := manifest.Load([]string{"../../../testdata/" + name + ".yaml"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	parse := scenario.Default
	if scenario.Is(documents) {
		parse = scenario.Parse
	}
	s, err := parse(documents)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func prepare(t *testing.T, s *scenario.Scenario) *Script {
	t.Helper()
	script, err := Prepare(s)
	if err != nil {
		t.Fatal(err)
	}
	return script
}

// restsOf returns the shares of one request at each rest.
func restsOf(s *Script, request int) []string {
	var rests []string
	for _, step := range s.Steps {
		if step.Rest != nil {
			rests = append(rests, step.Rest[request].String())
		}
	}
	return rests
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARestIsWhereNothingChanges(t *testing.T) {
	s := read(t, "scenarios/subset-canary")
	// The canary's pod is ready a settle time before it gets its share.
	inMotion := scenario.Step{Await: &scenario.Await{Condition: scenario.Condition{Pods: map[string]float64{"web:v2": 1}}}}
	s.Script = slices.Insert(s.Script, slices.IndexFunc(s.Script, func(step scenario.Step) bool { return step.SetImage != "" })+1, inMotion)
	expect(t, restsOf(prepare(t, s), 0), "web:v1 100%", "web:v1 75%, web:v2 25%", "web:v1 50%, web:v2 50%", "web:v2 100%")
}

func TestARequestThatTheScriptAsksAboutIsSentToo(t *testing.T) {
	expect(t, restsOf(prepare(t, read(t, "scenarios/header-route-gitops")), 1), "web:v1 100%", "web:v2 100%", "web:v2 100%", "web:v2 100%")
}

func TestPlainManifestsRestInEachTimedPause(t *testing.T) {
	expect(t, slices.Compact(restsOf(prepare(t, read(t, "examples/canary")), 0)), "shop:v1 100%", "shop:v1 80%, shop:v2 20%", "shop:v1 40%, shop:v2 60%", "shop:v2 100%")
}

func TestFinishPromotesEachPauseOnceItIsReached(t *testing.T) {
	s := read(t, "scenarios/subset-canary")
	s.Script = []scenario.Step{{Apply: scenario.All}, {Finish: true}, {SetImage: "web:v2"}, {Finish: true}}
	steps := prepare(t, s).Steps
	var cues []string
	for i, step := range steps {
		if step.Do == scenario.Promote {
			cue, _, _ := strings.Cut(steps[i-1].String(), ", within")
			cues = append(cues, cue)
		}
	}
	expect(t, cues, "await: {phase: Paused, step: 1", "await: {phase: Paused, step: 3")
}

func TestALongerSettleTimeStretchesTheAwaits(t *testing.T) {
	s := read(t, "scenarios/subset-canary")
	SetSettle(s, 20*time.Second)
	expect(t, restsOf(prepare(t, s), 0), "web:v1 100%", "web:v1 75%, web:v2 25%", "web:v1 50%, web:v2 50%", "web:v2 100%")
}

func TestWhatCannotBePlayedIsRefused(t *testing.T) {
	stuck := read(t, "scenarios/subset-canary")
	stuck.Images = map[string]scenario.Behaviour{"web:v2": {Never: true}}
	for want, s := range map[string]*scenario.Scenario{
		"only the simulator can take this step": read(t, "scenarios/stale-cache"),
		"no request can reach it":               read(t, "scenarios/refuses-nginx"),
		"it fails in the simulator: stuck":      stuck,
	} {
		if _, err := Prepare(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
