package rollout

import (
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

func TestCommands(t *testing.T) {
	with := func(spec, status string) *v1alpha1.Rollout {
		return decode[v1alpha1.Rollout]("{spec: {" + spec + "strategy: {canary: {steps: [{pause: {}}, {pause: {}}]}}}, status: {" + status + "}}")
	}
	const paused = "controllerPause: true, pauseConditions: [{reason: CanaryPauseStep}]"
	plain := with("", "")
	for _, c := range []struct {
		changes patch.Changes
		want    string
	}{
		{must(Promote(with("", paused))), `status {"status":{"pauseConditions":null}}`},
		{must(Promote(with("", paused+", canary: {currentStepAnalysisRunStatus: {status: Inconclusive}}"))), `status {"status":{"controllerPause":false,"currentStepIndex":1,"pauseConditions":null}}`},
		{must(Promote(with("paused: true, ", "currentStepIndex: 2"))), `status {"status":{"currentStepIndex":2,"pauseConditions":null}}  {"spec":{"paused":false}}`},
		{must(Promote(&v1alpha1.Rollout{})), ""},
		{must(PromoteFull(with("", "currentPodHash: b, stableRS: a"))), `status {"status":{"promoteFull":true}}`},
		{must(PromoteFull(with("", "currentPodHash: a, stableRS: a"))), ""},
		{must(Abort(plain)), `status {"status":{"abort":true}}`},
		{must(Retry(plain)), `status {"status":{"abort":false}}`},
		{must(Pause(plain)), ` {"spec":{"paused":true}}`},
		{must(Resume(plain)), ` {"spec":{"paused":false}}`},
		{must(Restart(plain, epoch)), ` {"spec":{"restartAt":"2030-01-01T00:00:00Z"}}`},
	} {
		var parts []string
		for _, w := range c.changes.Writes {
			parts = append(parts, w.Subresource, string(w.Body))
		}
		if got := strings.Join(parts, " "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
