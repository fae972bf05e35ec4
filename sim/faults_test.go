package sim_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim"
)

func has(result *sim.Result, kind sim.EntryKind, text string) bool {
	return slices.ContainsFunc(result.Entries, func(e sim.Entry) bool { return e.Kind == kind && strings.Contains(e.Text, text) })
}

func TestLastingFaultsEndWhenNothingElseHelps(t *testing.T) {
	const held = "hold: {share: {web:v2: 0}, for: 20s}"
	for name, steps := range map[string][]string{
		"deny":    {"deny: [virtualservices]", "setImage: web:v2", held},
		"churn":   {"lag: {replicasets: 1500ms}", "churn: {replicasets: 1s}", "setImage: web:v2", held},
		"putBack": {"delete: [VirtualService/web]", "putBack: [VirtualService/web]", "setImage: web:v2", held},
	} {
		t.Run(name, func(t *testing.T) {
			mustPass(t, parse(t, script(append(steps, "finish: true", "await: {share: {web:v2: 100}}")...)))
		})
	}
}

func TestPodsThatAreSickForGoodStaySo(t *testing.T) {
	mustPass(t, parse(t, script("images: {web:v2: {never: true, forGood: true}}", "setImage: web:v2", "finish: true", "await: {phase: Degraded, pods: {web:v2: 0}}")))
}

func TestSettleTimesReachThePlanner(t *testing.T) {
	text := strings.Replace(script("setImage: web:v2", "hold: {share: {web:v2: 0}, for: 20s}", "finish: true"), "script:", "settle: 20s\nalbSettle: 1m\nproxyLag: 1m\nscript:", 1)
	mustPass(t, parse(t, text))
}

func TestAnAbortThatIsIgnoredIsHeld(t *testing.T) {
	s := parse(t, script("setImage: web:v2", "await: {phase: Paused}", "do: abort", "wait: 3s"))
	result, err := sim.PlayWith(s, func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
		plan, err := sim.Library(ctx, reader, ro, now, options)
		plan.Changes.Writes = slices.DeleteFunc(plan.Changes.Writes, func(w patch.Write) bool { return strings.Contains(string(w.Body), `weight","value":100`) })
		return plan, err
	})
	if err != nil {
		t.Fatal(err)
	}
	mustBreak(t, result, "abort-held", "still gets 50%")
}

func TestPatchesOfTestsAlone(t *testing.T) {
	// play sends one such patch, after the deployment, while the resource is denied.
	play := func(app string) *sim.Result {
		sent := false
		result, err := sim.PlayWith(parse(t, script("deny: [services]", "patch: {object: Rollout/web, merge: {metadata: {labels: {send: it}}}}", "wait: 1s")),
			func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
				plan, err := sim.Library(ctx, reader, ro, now, options)
				if app != "" && !sent && ro.GetLabels()["send"] != "" {
					sent = true
					plan.Changes.Writes = append(plan.Changes.Writes, patch.Write{
						Verb: patch.JSONPatch, Target: patch.Ref{APIVersion: "v1", Kind: "Service", Namespace: "default", Name: "web"},
						Body: fmt.Appendf(nil, `[{"op":"test","path":"/spec/selector/app","value":%q}]`, app),
					})
				}
				return plan, err
			})
		if err != nil || !result.Passed() {
			t.Fatal(err, result)
		}
		return result
	}
	if none, passed := play(""), play("web"); passed.Writes != none.Writes || len(passed.Entries) != len(none.Entries) {
		t.Errorf("a test that passes left a trace:\n%s", draw(t, passed))
	}
	if failed := play("shop"); !has(failed, sim.EntryRefused, "stale") {
		t.Errorf("a test that fails is not recorded as stale:\n%s", draw(t, failed))
	}
}

func TestATypoIsCorrectedWhenNothingElseHelps(t *testing.T) {
	typo := "patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {trafficRouting: {istio: {virtualService: {routes: [primry]}}}}}}}}"
	mustPass(t, parse(t, script(typo, "setImage: web:v2", "hold: {share: {web:v2: 0}, for: 20s}", "finish: true", "await: {share: {web:v2: 100}}")))
}

func TestAFrozenControlPlaneLosesRequestsWithoutSigns(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(testdata, "scenarios", "frozen-control-plane.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	s := parse(t, string(text))
	s.Signs = nil
	result, err := sim.Play(s)
	if err != nil || result.Passed() || result.Violations[0].Guarantee != "G2" {
		t.Errorf("want pods taken from under traffic; got %v, %+v", err, result.Violations)
	}
}
