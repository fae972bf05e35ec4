package rollout

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

func TestCommands(t *testing.T) {
	with := func(spec, status string) *v1alpha1.Rollout {
		return decode[v1alpha1.Rollout]("{spec: {" + spec + "strategy: {canary: {steps: [{pause: {}}, {pause: {}}]}}}, status: {" + status + "}}")
	}
	plain := with("", "")
	for _, c := range []struct {
		changes patch.Changes
		want    string
	}{
		{must(Promote(&v1alpha1.Rollout{})), ""},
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

func TestPromotions(t *testing.T) {
	const (
		spec   = "strategy: {canary: {steps: [{pause: {}}, {pause: {}}]}}"
		paused = "controllerPause: true, pauseConditions: [{reason: CanaryPauseStep, startTime: '2030-01-01T00:00:00Z'}]"
		unsure = "canary: {currentStepAnalysisRunStatus: {status: Inconclusive}}"
	)
	with := func(spec, status string) *v1alpha1.Rollout {
		return decode[v1alpha1.Rollout]("{spec: {" + spec + "}, status: {currentPodHash: b, stableRS: a, " + status + "}}")
	}
	for _, c := range []struct {
		command      func(metav1.Object) (patch.Changes, error)
		before, want *v1alpha1.Rollout
	}{
		{Promote, with(spec, paused), with(spec, "controllerPause: true")},
		{Promote, with(spec, paused+", "+unsure), with(spec, "currentStepIndex: 1, "+unsure)},
		{Promote, with(spec, "currentStepIndex: 0"), with(spec, "currentStepIndex: 1")},
		{Promote, with("paused: true, "+spec, "currentStepIndex: 2"), with(spec, "currentStepIndex: 2")},
		{PromoteFull, with("paused: true, "+spec, ""), with(spec, "promoteFull: true")},
	} {
		after := c.before
		for _, w := range must(c.command(c.before)).Writes {
			after = patched(after, w)
		}
		if diff := cmp.Diff(c.want, after); diff != "" {
			t.Error(diff)
		}
	}
}
