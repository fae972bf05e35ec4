package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const inputs = "testdata/inputs/"

type outcome struct {
	Code           int
	Stdout, Stderr string
}

// outcomes runs plan, simulate and check, in that order.
func outcomes(t *testing.T, path, stdin string) (all [3]outcome) {
	t.Helper()
	for i, args := range [][]string{{"plan", someDay}, {"simulate"}, {"check", "--faults=0", "--timeout=1h"}} {
		var stdout, stderr strings.Builder
		code := run(t.Context(), append(args, "-f", path), strings.NewReader(stdin), &stdout, &stderr)
		all[i] = outcome{code, stdout.String(), stderr.String()}
	}
	return all
}

func TestWhatDoesNotMatterChangesNothing(t *testing.T) {
	clean := edited(t, example)
	_, chart, _ := strings.Cut(edited(t, inputs+"helm-with-pull-preamble.yaml"), "---\n")
	chart, _, _ = strings.Cut(chart, "# Source: shop/templates/tests")
	want := map[string][3]outcome{clean: outcomes(t, "-", clean), chart: outcomes(t, "-", chart)}
	for _, c := range []struct{ path, stdin, like, skipped string }{
		{path: inputs + "hook-pod.yaml", like: clean},
		{path: inputs + "secret-with-template.yaml", like: clean},
		{path: inputs + "cp1252-comment.yaml", like: clean},
		{path: inputs + "duplicate-key-in-ignored-kind.yaml", like: chart},
		{path: inputs + "helm-with-pull-preamble.yaml", like: chart, skipped: "preamble.yaml: document 1: skipped"},
		{path: inputs + "folder-with-values", like: clean, skipped: "values.yaml: document 1: skipped"},
		{path: "-", stdin: clean + "---\nkind: Deployment\nreplicaCount: 2\n", like: clean, skipped: "stdin: document 5: skipped"},
		{path: "-", stdin: clean + "---\n{apiVersion: argoproj.io/v1alpha1, kind: AnalysisRun, metadata: {generateName: a-}}", like: clean},
		{path: "-", stdin: clean + "---\n{apiVersion: v1, kind: Service, metadata: {name: a, annotations: {b: '{{ .Labels.Values.c }}'}}, spec: {ports: [{port: 80}]}}", like: clean},
	} {
		for i, got := range outcomes(t, c.path, c.stdin) {
			if diff := cmp.Diff(want[c.like][i].Stdout, got.Stdout); diff != "" || got.Code != exitFine {
				t.Errorf("%s exits with %d (-want +got):\n%s", c.path, got.Code, diff)
			}
			if !strings.Contains(got.Stderr, c.skipped) || c.skipped == "" && got.Stderr != "" {
				t.Errorf("%s: standard error has %q, want %q", c.path, got.Stderr, c.skipped)
			}
		}
	}
}

func TestEachCommandNamesWhatIsWrong(t *testing.T) {
	// A command that has nothing to say of an input has no words here.
	for name, c := range map[string]struct {
		codes [3]int
		words [3]string
	}{
		"kustomize-folder":          {[3]int{2, 2, 2}, [3]string{"kubectl kustomize", "kubectl kustomize", "kubectl kustomize"}},
		"wrong-case.yaml":           {[3]int{0, 0, 1}, [3]string{"spec.Replicas", "spec.Replicas", "spec.Replicas"}},
		"dr-typo.yaml":              {[3]int{0, 0, 1}, [3]string{"trafficPolciy", "trafficPolciy", "error: DestinationRule default/shop: spec.trafficPolciy"}},
		"vs-shadowed.yaml":          {[3]int{1, 1, 1}, [3]string{"no request reaches it", "nothing was played", "no request reaches it"}},
		"unnamed-vs.yaml":           {words: [3]string{"", "warning: VirtualService default/shop-gateway", "warning: VirtualService default/shop-gateway"}},
		"norouter-1pct.yaml":        {words: [3]string{"", "1% is 50%", "1% is 50%"}},
		"restart-without-pods.yaml": {words: [3]string{"add pods", "", ""}},
		"with-blue-green.yaml":      {[3]int{1, 1, 1}, [3]string{"create  ReplicaSet default/shop-", "setImage: shop:v2", "search: complete"}},
	} {
		for i, got := range outcomes(t, inputs+name, "") {
			if got.Code != c.codes[i] || !strings.Contains(got.Stdout+got.Stderr, c.words[i]) {
				t.Errorf("%s: command %d gives %+v, want code %d and %q", name, i, got, c.codes[i], c.words[i])
			}
		}
	}
}

func timelineOf(t *testing.T, code int, input string) (r simulateJSON) {
	t.Helper()
	if err := json.Unmarshal([]byte(execute(t, code, input, "simulate", "-f", "-", "-o", "json")), &r); err != nil || len(r.Timeline) == 0 {
		t.Fatalf("nothing was played: %v", err)
	}
	return r
}

func TestAKeyInTheWrongCaseHasNoEffect(t *testing.T) {
	most := 0
	for _, e := range timelineOf(t, exitFine, edited(t, inputs+"wrong-case.yaml")).Timeline {
		for _, ro := range e.Rollouts {
			for _, v := range ro.Versions {
				most = max(most, v.Ready)
			}
		}
	}
	if most != 1 {
		t.Errorf("a version has up to %d pods, want the default of 1", most)
	}
}

func TestEveryValidRolloutIsPlayed(t *testing.T) {
	invalid := edited(t, inputs+"with-blue-green.yaml")
	shop, other, _ := strings.Cut(invalid, "  name: bg\n")
	valid := shop + "  name: bg\n" + strings.ReplaceAll(other, "shop", "bg") +
		"---\n{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {selector: {app: bg}, ports: [{port: 80}]}}"
	for _, c := range []struct {
		input string
		code  int
		want  []string
	}{{invalid, exitFinding, []string{"shop Healthy"}}, {valid, exitFine, []string{"bg Healthy", "shop Healthy"}}} {
		r := timelineOf(t, c.code, c.input)
		got := convert(r.Timeline[len(r.Timeline)-1].Rollouts, func(s snapshot) string { return s.Name + " " + s.Phase })
		if slices.Sort(got); !slices.Equal(got, c.want) || len(r.Findings) != 2-len(c.want) {
			t.Errorf("the play ends with %q and the findings %v, want %q", got, r.Findings, c.want)
		}
	}
}

func TestFlawsInWhatMattersAreRefused(t *testing.T) {
	for input, want := range map[string]string{
		edited(t, example, "replicas: 5", "replicas: 5\n  replicas: 6"):                          "document 1: spec.replicas: duplicate key",
		edited(t, example, "image: shop:v1", `image: "shop:{{ .Values.tag }}"`):                  "{{ .Values.tag }}, so this is an unrendered Helm template",
		edited(t, example, "subset: stable}", "subset: stable, port: 80}"):                       "destination.port: found 80 where a map belongs",
		edited(t, "testdata/scenarios/abort.yaml", "script:", "script: [{apply: all}]\nscript:"): "script: duplicate key",
		edited(t, "testdata/scenarios/abort.yaml", "kind: Scenario", "kind: scenario"):           `found "scenario" beside a script`,
		edited(t, "testdata/scenarios/abort.yaml", "kind: Scenario\n", ""):                       `found "" beside a script`,
	} {
		for _, got := range outcomes(t, "-", input) {
			if got.Code != exitUnusable || !strings.Contains(got.Stderr, want) {
				t.Errorf("got %+v, want %q", got, want)
			}
		}
	}
}
