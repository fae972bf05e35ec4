package controller

import (
	"context"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/gate"
	"github.com/trafficshift/trafficshift/patch"
)

func TestAPluginNeverHoldsUpAPlan(t *testing.T) {
	woken, verdicts := make(chan patch.Ref, 1), make(chan gate.Verdict)
	runner := &pluginRunner{leading: t.Context(), wake: func(subject patch.Ref) { woken <- subject }, calls: map[patch.Ref]*pluginCall{}}
	ask := runner.wrap(map[string]Plugin{"ticket": func(ctx context.Context, _ gate.Call) gate.Verdict {
		select {
		case verdict := <-verdicts:
			return verdict
		case <-ctx.Done():
			return gate.Verdict{Outcome: gate.Pass}
		}
	}})["ticket"]
	call := gate.Call{Rollout: &v1alpha1.Rollout{}, Owner: patch.Ref{Name: "web"}, Revision: "v2", Now: time.Now()}
	expect := func(what string, outcome gate.Outcome, message string) {
		t.Helper()
		if got := ask(call); got.Outcome != outcome || got.Message != message {
			t.Errorf("%s: got %+v", what, got)
		}
	}
	answer := func(verdict gate.Verdict) {
		verdicts <- verdict
		<-woken
	}

	expect("a first call", gate.NotYet, "")
	answer(gate.Verdict{Message: "open"})
	expect("not yet", gate.NotYet, "open")
	call.Now = call.Now.Add(time.Minute)
	expect("after the backoff", gate.NotYet, "open")
	answer(gate.Verdict{Outcome: gate.Fail})
	runner.leave(call.Owner)
	expect("a failure that the status may lack", gate.Fail, "")

	call.Revision = "v3"
	expect("another revision", gate.NotYet, "")
	runner.leave(call.Owner)
	<-woken
	expect("after a call that was cut off", gate.NotYet, "")
}
