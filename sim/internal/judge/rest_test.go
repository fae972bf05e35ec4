package judge_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/object"
)

// expectDetail checks a verdict, which is to be "" if want is.
func expectDetail(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnfinished(t *testing.T) {
	b := newBench(t, fixture.Subsets)
	for _, stage := range []struct {
		write write
		lack  string
	}{
		{status(`{"phase":"Progressing"}`), "it is Progressing and not Healthy"},
		{status(`{"phase":"Healthy","stableRS":"v2"}`), "revision v2 has 1 ready pods and not 4"},
		{scale("v2", 4), "revision v2 gets 0% of VirtualService/web"},
		{point(stable, "v2"), "ReplicaSet/web-v1 still has pods"},
		{scale("v1", 0), ""},
	} {
		b.prepare(stage.write)
		expectDetail(t, b.judge.Unfinished(b.cluster.World, 0, false), stage.lack)
	}
}

func TestOtherEnds(t *testing.T) {
	abort := status(`{"abort":true,"phase":"Degraded"}`)
	atZero := []write{deployment(2), refer, merge("Rollout/web", `{"spec":{"replicas":0}}`), scale("v1", 0), scale("v2", 0), status(`{"phase":"Healthy","stableRS":"v2"}`)}
	for _, test := range []struct {
		name   string
		writes []write
		sick   bool
		lack   string
	}{
		{"sick and waiting", []write{status(`{"phase":"Progressing"}`)}, true, ""},
		{"sick and Healthy", []write{status(`{"phase":"Healthy"}`)}, true, "Healthy with 1 of 4"},
		{"sick with traffic", []write{shift(25), scale("v2", 0)}, true, "unanswered while stable has 4"},
		{"no stable to return to", []write{remove("ReplicaSet/web-v1"), abort, shift(100)}, false, "has 1 ready pods and not 4"},
		{"the canary stands in", []write{remove("ReplicaSet/web-v1"), abort, shift(100), scale("v2", 4)}, false, ""},
		{"lanes kept from the Deployment", atZero, false, "does not reach the pods of Deployment/web"},
		{"lanes handed back", append(atZero, unpinStable), false, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newBench(t, fixture.Subsets)
			b.prepare(test.writes...)
			expectDetail(t, b.judge.Unfinished(b.cluster.World, 0, test.sick), test.lack)
		})
	}
}

func TestMessages(t *testing.T) {
	const vague, lost = "does not say what holds it up", "go unanswered"
	for _, test := range []struct {
		phase, message, waiting string
		hostIsGone              bool
		want                    string
	}{
		{phase: "Healthy"},
		{phase: "Progressing", want: vague},
		{phase: "Progressing", message: "waiting for all steps to complete", want: vague},
		{phase: "Progressing", message: "more replicas need to be updated; revision 2 has 1 of 4 ready pods", want: vague},
		{phase: "Degraded", message: "aborted update to revision 2; not all is known; continues when it is", want: vague},
		{phase: "Progressing", message: "more replicas need to be updated; revision 2 has 1 of 4 ready pods; continues when 3 more are ready"},
		{phase: "Paused", message: "CanaryPauseStep", want: vague},
		{phase: "Paused", message: "CanaryPauseStep", waiting: "paused at step 2 of 4; continues on promote"},
		{phase: "Degraded", message: "InvalidSpec: it is wrong", want: vague},
		{phase: "Degraded", message: "InvalidSpec: Rollout default/web: spec.replicas: -1 is negative; use 0 or more"},
		{phase: "Healthy", hostIsGone: true, want: lost},
		{phase: "Paused", message: "CanaryPauseStep", waiting: "requests to subset stable go unanswered; continues when Service web exists", hostIsGone: true, want: lost},
		{phase: "Paused", message: "CanaryPauseStep; requests to subset stable go unanswered; continues when Service web exists", hostIsGone: true},
	} {
		t.Run(test.phase+" "+test.message, func(t *testing.T) {
			b := newBench(t, fixture.Subsets)
			b.prepare(status(fmt.Sprintf(`{"phase":%q,"message":%q,"conditions":[{"type":"trafficshift/Waiting","message":%q,
				"lastUpdateTime":"2001-01-01T00:00:00Z","lastTransitionTime":"2001-01-01T00:00:00Z"}]}`, test.phase, test.message, test.waiting)))
			if test.hostIsGone {
				b.prepare(remove("Service/web"))
			}
			expectDetail(t, b.judge.Idle(b.cluster.World, 0), test.want)
		})
	}
}

func TestStanding(t *testing.T) {
	abort, atHalf := status(`{"abort":true}`), status(`{"currentStepIndex":2}`)
	for _, test := range []struct {
		name   string
		writes []write
		want   string
	}{
		{"a covered share", []write{shift(25)}, ""},
		{"a dead canary", []write{shift(25), scale("v2", 0)}, "go unanswered, and stable has 4"},
		{"and a dead stable", []write{shift(25), scale("v2", 0), scale("v1", 0)}, ""},
		{"more than the step's weight", []write{scale("v2", 2), shift(50)}, "though it is allowed 25%"},
		{"an overload within the slack", []write{atHalf, shift(50)}, ""},
		{"an overload beyond it", []write{status(`{"currentStepIndex":4}`), shift(100)}, "on 1 ready pods"},
		{"an aborted canary", []write{shift(25), abort, scale("v1", 3)}, "though it is withdrawn"},
		{"that stable cannot relieve", []write{shift(25), abort, scale("v1", 2)}, ""},
		{"a replaced canary", []write{shift(25), image("v3"), status(`{"currentPodHash":"v3"}`), scale("v1", 3)}, "though it is withdrawn"},
		{"an unpinned lane within the step", []write{unpinStable}, ""},
		{"an unpinned lane beyond it", []write{unpinStable, scale("v2", 4), scale("v1", 3)}, "left with 57.1%"},
		{"that stable cannot carry", []write{unpinStable, scale("v2", 4), scale("v1", 2)}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newBench(t, fixture.Subsets)
			b.prepare(test.writes...)
			expectDetail(t, b.judge.Standing(b.cluster.World, 0, b.cluster.Now, true), test.want)
		})
	}
}

func TestAProxyMayLackNewPods(t *testing.T) {
	for wait, want := range map[time.Duration][]judge.Rule{0: {judge.Blackhole}, settle: nil} {
		b := newBench(t, fixture.Subsets)
		b.prepare(scale("v2", 0))
		b.slip(scale("v2", 1))
		for object.As[appsv1.ReplicaSet](b.cluster.World.Get(key("ReplicaSet/web-v2"))).Status.ReadyReplicas == 0 {
			b.tick()
		}
		b.slip(sleep(wait))
		b.expect(shift(25), want...)
	}
}
