package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trafficshift/trafficshift/cmd/trafficshift/internal/lint"
	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/fixture"
)

const blueGreen = "testdata/scenarios/blue-green-promote.yaml"

func TestCheckNamesEachMistake(t *testing.T) {
	var transcript strings.Builder
	for _, c := range []struct{ mistake, input, field string }{
		{"a route that does not exist", edited(t, example, "[primary]", "[primry]"), "routes[0]"},
		{"a subset that does not exist", edited(t, example, "{name: canary,", "{name: next,"), "ubset"},
		{"a subset that selects no pod", edited(t, example, "canary, labels: {app: shop}", "canary, labels: {app: store}"), "spec.subsets[1].labels"},
		{"a lane's Service that selects no pod", edited(t, "testdata/scenarios/host-canary.yaml", "selector: {app: web}", "selector: {app: wed}"), "spec.selector"},
		{"a host's Service that selects no pod", edited(t, example, "selector: {app: shop}", "selector: {app: store}"), "spec.selector"},
		{"a DestinationRule for another host", edited(t, example, "  host: shop\n", "  host: store\n"), "host"},
		{"a misspelt field", edited(t, example, "setWeight: 20", "setWieght: 20"), `write "setWeight"`},
		{"a field in the wrong case", edited(t, example, "replicas:", "Replicas:"), `write "replicas"`},
		{"a field of the pod, misspelt", edited(t, example, "image: shop:v1", "image: shop:v1\n          resource: {}"), `write "resources"`},
		{"a field indented too little", edited(t, example, "      steps:", "    steps:"), `move it under "canary"`},
		{"a field indented too much", edited(t, example, "      steps:", "        steps:"), "move it up one level"},
		{"a field like no other", edited(t, example, "replicas: 5", "flavour: mint"), "remove it"},
		{"a value out of range", edited(t, example, "setWeight: 60", "setWeight: 600"), "steps[2].setWeight"},
		{"a managed route that Git defines", edited(t, example,
			"        istio:", "        managedRoutes: [{name: testers}]\n        istio:",
			"  http:\n", "  http:\n    - {name: testers, match: [{uri: {prefix: /t}}], route: [{destination: {host: shop, subset: stable}}]}\n"), "spec.http[0].name"},
		{"gates that cannot pass", edited(t, "testdata/scenarios/alb-gates-that-cannot-pass.yaml"), "pingPong"},
	} {
		printed := execute(t, exitFinding, c.input, "check", "-f", "-")
		if !strings.Contains(printed, c.field) {
			t.Errorf("%s: the report does not say %q:\n%s", c.mistake, c.field, printed)
		}
		fmt.Fprintf(&transcript, "# %s\n%s\n", c.mistake, printed)
	}
	golden.Check(t, "testdata/cli/check-mistakes.txt", []byte(transcript.String()))
}

func TestCheckWarnsAndSearches(t *testing.T) {
	smaller := edited(t, "testdata/scenarios/adopt-deployment.yaml", "replicas: 4", "replicas: 6")
	checkOutput(t, "testdata/cli/check-warning", exitFine, smaller, "check", "-f", "-", "--faults=0", "--timeout=1h")
}

func TestCheckSearchesBlueGreen(t *testing.T) {
	checkOutput(t, "testdata/cli/check-blue-green", exitFine, edited(t, blueGreen), "check", "-f", "-", "--faults=0", "--timeout=1h")
}

func TestBlueGreenBehindAnALBPasses(t *testing.T) {
	input := edited(t, blueGreen) + `---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {ingressClassName: alb, defaultBackend: {service: {name: web, port: {number: 80}}}}}
`
	if printed := execute(t, exitFine, input, "check", "-f", "-", "--faults=0", "--timeout=1h"); !strings.Contains(printed, "selects both revisions") {
		t.Errorf("the report does not say what a switch does:\n%s", printed)
	}
}

func TestAnUnfinishedCheckDoesNotPass(t *testing.T) {
	checkOutput(t, "testdata/cli/check-unfinished", exitUnfinished, "", "check", "-f", example, "--timeout=1ns")
}

func TestABudgetSparesSingleFaultsAndGivesTheSameBytes(t *testing.T) {
	small := fixture.App{Router: fixture.NoRouter, Replicas: 1}.YAML()
	onProcessors := func(n int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(n))
		return execute(t, exitFine, small, "check", "-f", "-", "--states=300", "-o", "json")
	}
	printed := onProcessors(1)
	if diff := cmp.Diff(printed, onProcessors(8)); diff != "" {
		t.Errorf("the report depends on the processors (-one +eight):\n%s", diff)
	}
	var r checkReport
	if err := json.Unmarshal([]byte(printed), &r); err != nil {
		t.Fatal(err)
	}
	if s := r.Search; !r.Passed || s.Searched != 1 || s.Complete || s.StoppedBy != limitStates || s.States <= 300 {
		t.Errorf("want every single fault, and then 300 states; got:\n%s", printed)
	}
}

// This report is made up, so that no change of the planner alters it.
func TestCheckReportsAViolation(t *testing.T) {
	r := &checkReport{Format: jsonFormat, Findings: []lint.Finding{}, Search: &search{
		Faults: 2, States: 120,
		Violation: &violation{Seconds: 4, Rule: "blackhole", Guarantee: "G2", Write: "VirtualService shop", Detail: "20% of requests reach no pod"},
		Trace:     "kind: Scenario\nscript:\n- apply: all\n- do: abort\n---\nkind: Rollout\n",
	}}
	for output, path := range map[string]string{"text": "check-violation.txt", "json": "check-violation.json"} {
		var out bytes.Buffer
		if err := show(&out, r, output); err == nil {
			t.Error("a violation does not fail the command")
		}
		golden.Check(t, "testdata/cli/"+path, out.Bytes())
	}
}

func TestValidScenariosHaveNoErrors(t *testing.T) {
	for _, path := range glob(t, "testdata/scenarios/*.yaml") {
		documents, err := manifest.Load([]string{path}, nil)
		if err != nil {
			t.Fatal(err)
		}
		_, findings, err := prepareSearch(t.Context(), documents)
		if err != nil {
			t.Error(err)
		}
		for _, finding := range findings {
			// Some scenarios are about a Rollout that is invalid.
			// The planner lets a role's label empty a lane, and says so in the status.
			// The command has no plugins.
			onPurpose := strings.HasSuffix(path, "canary-lane-selects-label-that-role-overrides.yaml") || strings.Contains(path, "/plugin-")
			if finding.Severity == lint.Error && !onPurpose && !strings.Contains(execute(t, exitFine, "", "simulate", "-f", path), "is invalid") {
				t.Errorf("%s: %v", path, finding.Problem)
			}
		}
	}
}

func TestCheckWarnsOfAFieldWithNoEffect(t *testing.T) {
	manifests := edited(t, example, "    canary:\n", "    canary:\n      maxSurge: 3\n")
	printed := execute(t, exitFine, manifests, "check", "-f", "-", "--faults=0")
	if !strings.Contains(printed, "warning: Rollout default/shop: spec.strategy.canary.maxSurge\n    has no effect") {
		t.Errorf("got:\n%s", printed)
	}
}

func TestAHostInAnotherNamespaceRaisesNoAlarm(t *testing.T) {
	execute(t, exitFine, "", "check", "-f", "testdata/scenarios/judge-accepts-hosts-of-another-namespace.yaml", "--faults=1")
}
