package sim_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

var web = fixture.App{Router: fixture.Subsets, Replicas: 2, Steps: []string{"setWeight: 50", "pause: {}"}}

// script returns a scenario in which web is deployed and then the steps follow.
func script(steps ...string) string {
	return "kind: Scenario\nscript:\n  - apply: all\n  - await: {phase: Healthy}\n  - " + strings.Join(steps, "\n  - ") + web.YAML()
}

func mustBreak(t *testing.T, result *sim.Result, rule, detail string) {
	t.Helper()
	if !slices.ContainsFunc(result.Violations, func(v sim.Violation) bool { return v.Rule == rule && strings.Contains(v.Detail, detail) }) {
		t.Errorf("want %s: …%s…, got %+v", rule, detail, result.Violations)
	}
}

func TestFalsifiedScenariosFail(t *testing.T) {
	for _, test := range []struct{ file, old, new, rule, detail string }{
		{"subset-canary", "limit: {web:v2: 25}", "limit: {web:v2: 20}", "exposure", "above the limit of 20%"},
		{"subset-canary", "web:v1: 75, web:v2: 25", "web:v1: 70, web:v2: 30", "stuck", "web:v2 gets 25%"},
		{"subset-canary", "Paused, step: 1", "Degraded, step: 1", "stuck", "the phase is Paused"},
		{"subset-canary", "step: 3", "step: 2", "stuck", "the step is 3"},
		{"subset-canary", "pods: {web:v2: 2}", "pods: {web:v2: 3}", "stuck", "web:v2 has 2 ready pods"},
		{"subset-canary", ")].timeout", ")].route", "foreign", "went from"},
		{"mirror", "mirror: {web:v2: 40}", "mirror: {web:v2: 50}", "stuck", "a copy of 40%"},
		{"header-route-gitops", `{x-canary: "true"}`, `{x-canary: "false"}`, "stuck", "web:v2 gets 25%"},
		{"experiment-inherits-policy", "equals: 50", "equals: 100", "stuck", "maxConnections is 50"},
		{"adopt-deployment", "equals: 0", "equals: 1", "stuck", ".spec.replicas is 0"},
		{"adopt-deployment", "matches: .+", "absent: true", "stuck", "rollouts-pod-template-hash is"},
		{"adopt-deployment", "hold: {share: {web:v1: 100}, for: 6s}", "hold: {pods: {web:v1: 4}, for: 20s}", "stuck", "does not hold: web:v1 has 8"},
		{"analysis-background", "- setImage: web:v2", "- analysis: Failed", "stuck", "no AnalysisRun is running"},
	} {
		t.Run(test.file+"/"+test.new, func(t *testing.T) {
			text := read(t, filepath.Join(testdata, "scenarios", test.file+".yaml"))
			mustBreak(t, play(t, parse(t, strings.Replace(text, test.old, test.new, 1))), test.rule, test.detail)
		})
	}
}

func TestAUserMayReplaceAMissingMember(t *testing.T) {
	mustPass(t, parse(t, script("patch: {object: Rollout/web, json: [{op: replace, path: /spec/paused, value: true}]}", "await: {phase: Paused}")))
}

func TestRequestsOutliveTheReferencedWorkload(t *testing.T) {
	mustPass(t, parse(t, `
kind: Scenario
script:
  - apply: all
  - finish: true
  - delete: [Deployment/web]
  - hold: {share: {web:v1: 100}, for: 5s}`+fixture.App{Router: fixture.NoRouter, Replicas: 2, Adopt: "onsuccess"}.YAML()))
}

func TestHindrancesDelayTheController(t *testing.T) {
	firstShift := func(hindrance string) (at time.Duration, failures int) {
		for _, entry := range mustPass(t, parse(t, script(hindrance, "setImage: web:v2", "await: {share: {web:v2: 50}}"))).Entries {
			if entry.Kind == sim.EntryRefused {
				failures++
			}
			if versions := entry.Rollouts[0].Versions; len(versions) == 2 && versions[1].Share > 0 {
				return entry.At, failures
			}
		}
		return 0, failures
	}
	unhindered, _ := firstShift("wait: 0s")
	for _, hindrance := range []string{"lag: {replicasets: 3s}", "stall: {replicasets: 9s}", "refuse: {virtualservices: 3}", "refuse: {rollouts/status: 12}"} {
		if at, failures := firstShift(hindrance); at <= unhindered || failures == 0 {
			t.Errorf("%s: traffic moved at %s after %d failed plans, and at %s without it", hindrance, at, failures, unhindered)
		}
	}
	if at, failures := firstShift("cut: 1"); at != unhindered || failures != 1 {
		t.Errorf("a cut: traffic moved at %s after %d failed plans, want %s and 1", at, failures, unhindered)
	}
}

func mergeStatus(ro metav1.Object, body string) []patch.Write {
	target := patch.Ref{APIVersion: "argoproj.io/v1alpha1", Kind: "Rollout", Namespace: ro.GetNamespace(), Name: ro.GetName()}
	return []patch.Write{{Verb: patch.MergePatch, Target: target, Subresource: "status", Body: []byte(body)}}
}

func TestFaultyPlannersFail(t *testing.T) {
	for _, test := range []struct {
		name, rule, detail string
		spoil              func(plan *rollout.Plan, ro metav1.Object, now time.Time)
	}{
		{"writes every second", "restless", "still writes", func(plan *rollout.Plan, ro metav1.Object, now time.Time) {
			if at := now.String(); ro.GetAnnotations()["trafficshift/at"] != at && len(plan.Changes.Writes) == 0 {
				plan.Changes.Writes = mergeStatus(ro, fmt.Sprintf(`{"metadata":{"annotations":{"trafficshift/at":%q}}}`, at))
				plan.Changes.Writes[0].Subresource = ""
			}
			plan.RequeueAfter = time.Second
		}},
		{"never requeues", "stuck", "after 30s", func(plan *rollout.Plan, _ metav1.Object, _ time.Time) { plan.RequeueAfter = 0 }},
		{"does nothing", "silent", "no status.phase", func(plan *rollout.Plan, _ metav1.Object, _ time.Time) { *plan = rollout.Plan{} }},
		{"sends nonsense", "rejected", "is invalid", func(plan *rollout.Plan, ro metav1.Object, _ time.Time) {
			plan.Changes.Writes = mergeStatus(ro, `{"status":{"abort":"maybe"}}`)
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, err := sim.PlayWith(parse(t, script("setImage: web:v2", "await: {phase: Paused}")), func(ctx context.Context, reader patch.Reader, ro metav1.Object, now time.Time, options rollout.Options) (rollout.Plan, error) {
				plan, err := sim.Library(ctx, reader, ro, now, options)
				test.spoil(&plan, ro, now)
				return plan, err
			})
			if err != nil {
				t.Fatal(err)
			}
			mustBreak(t, result, test.rule, test.detail)
		})
	}
}

func TestAPlannerThatNeverRestsIsStopped(t *testing.T) {
	result, err := sim.PlayWith(parse(t, script("wait: 1s")), func(_ context.Context, _ patch.Reader, ro metav1.Object, _ time.Time, _ rollout.Options) (rollout.Plan, error) {
		return rollout.Plan{Changes: patch.Changes{Writes: mergeStatus(ro, fmt.Sprintf(`{"status":{"message":%q}}`, ro.GetResourceVersion()))}}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	mustBreak(t, result, "restless", "not come to rest")
}

func TestUnplayableSteps(t *testing.T) {
	for step, want := range map[string]string{
		"scale: 5001\n  - wait: 5s": "at most 5000 pods",
		"delete: [Service/none]":    `Service "none" not found`,
		"patch: {object: VirtualService/web, json: [{op: remove, path: /spec/http}]}": "no http, tcp or tls route",
	} {
		if _, err := sim.Play(parse(t, script(step))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want …%s…", step, err, want)
		}
	}
}

func TestPlainManifestsOfSeveralRollouts(t *testing.T) {
	docs := fixture.Documents(t, web.YAML()+fixture.App{Router: fixture.NoRouter, Replicas: 3, Adopt: "onsuccess"}.YAML())
	for _, doc := range docs[len(fixture.Documents(t, web.YAML())):] {
		doc.Object.SetNamespace("other")
	}
	s, err := scenario.Default(docs)
	if err != nil {
		t.Fatal(err)
	}
	file, err := s.File()
	if err != nil {
		t.Fatal(err)
	}
	entries := mustPass(t, parse(t, string(file))).Entries
	for _, end := range entries[len(entries)-1].Rollouts {
		if end.Phase != "Healthy" || len(end.Versions) != 1 || end.Versions[0].Name != "web:v2" || end.Versions[0].Share < 99.9 {
			t.Errorf("%s ends as %+v", end.Rollout, end)
		}
	}
}

// FuzzPlay checks that no scenario makes the reader or the player panic or run
// without bound.
func FuzzPlay(f *testing.F) {
	for _, name := range []string{"mirror", "alb-readiness-gates", "adopt-deployment", "experiment-inherits-policy", "stale-cache", "tcp-tls", "analysis-step"} {
		f.Add(read(f, filepath.Join(testdata, "scenarios", name+".yaml")))
	}
	f.Add(script("stall: {rollouts: 3s}", "cut: 1", `patch: {object: Rollout/web, merge: {status: {currentStepIndex: -1}}}`, "run: 3", "finish: true"))
	f.Fuzz(func(t *testing.T, text string) {
		docs, err := manifest.Read("fuzz.yaml", strings.NewReader(text))
		if err != nil {
			return
		}
		s, err := scenario.Parse(docs)
		if err != nil {
			s, err = scenario.Default(docs)
		}
		if err != nil {
			return
		}
		if result, err := sim.Play(s); err == nil && len(result.Entries) == 0 {
			t.Error("a scenario was played, and nothing happened")
		}
	})
}
