package experiment_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/experiment"
	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/patch"
)

// The whole life of an Experiment is in testdata/scenarios/experiment-alone.yaml.

type empty struct{}

func (empty) Read(context.Context, patch.Query) ([]metav1.Object, error) { return nil, nil }

const arm = `{name: a, service: {}, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [
	{name: web, image: web, ports: [{containerPort: 80}, {name: admin, containerPort: 81}]}]}}}`

func plan(t *testing.T, metadata, spec string) experiment.Plan {
	t.Helper()
	ex := &v1alpha1.Experiment{}
	if err := yaml.Unmarshal([]byte("{metadata: {namespace: prod, name: trial, "+metadata+"}, spec: {"+spec+"}}"), ex); err != nil {
		t.Fatal(err)
	}
	state, err := experiment.Gather(t.Context(), empty{}, ex)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := experiment.Next(state, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), experiment.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestTheFirstPlan(t *testing.T) {
	data, err := json.MarshalIndent(plan(t, "", "templates: ["+arm+"]"), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "testdata/first-plan.json", append(data, '\n'))
}

func TestOthersExperimentsAreLeftAlone(t *testing.T) {
	for _, metadata := range []string{
		"ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web, controller: true}]",
		"labels: {argo-rollouts.argoproj.io/controller-instance-id: other}",
	} {
		if writes := plan(t, metadata, "templates: ["+arm+"]").Changes.Writes; writes != nil {
			t.Errorf("with %s: %s", metadata, writes[0].Reason)
		}
	}
}

func TestMistakesAreReportedAndStartNothing(t *testing.T) {
	for spec, want := range map[string]string{
		"":                                      "spec.templates: has 0 entries",
		"duration: 5, templates: [" + arm + "]": "spec.duration: found 5",
		"duration: soon, templates: [" + arm + "]":                            `spec.duration: "soon" is not a duration`,
		"templates: [" + arm + ", " + arm + "]":                               `spec.templates[1].name: "a" is repeated`,
		"templates: [{name: a}]":                                              "spec.templates[0].selector: is empty",
		"templates: [" + arm + "], analyses: [{name: x, templateName: gone}]": "spec.analyses[0]: AnalysisTemplate prod/gone does not exist",
	} {
		p := plan(t, "", spec)
		if len(p.Changes.Writes) != 1 || p.Changes.Writes[0].Target.Kind != "Experiment" || !strings.Contains(p.Waits[0].Message, want) {
			t.Errorf("%s: got %d writes and %v, want only a status with %q", spec, len(p.Changes.Writes), p.Waits, want)
		}
	}
}

func TestGeneratedNamesStayUniqueWithin63Characters(t *testing.T) {
	long := strings.Repeat("a", 70)
	seen := map[string]bool{}
	for _, name := range []string{long + "-baseline", long + "-candidate", "web.example-1", "web-example-1", "1st-arm"} {
		short := arms.ShortName(name)
		if seen[short] || len(short) > 63 || strings.Contains(short, ".") || short[0] < 'a' {
			t.Errorf("%s becomes %s", name, short)
		}
		seen[short] = true
	}
}

func TestOneThatDoesNotDecodeIsNoSuccess(t *testing.T) {
	ex := &v1alpha1.Experiment{}
	if err := yaml.Unmarshal([]byte(`{metadata: {namespace: prod, name: trial},
  spec: {templates: [`+arm+`], analyses: [{name: x, requiredForCompletion: true}]},
  status: {availableAt: noon, analysisRuns: [{name: x, analysisRun: trial-x, phase: Successful}]}}`), ex); err != nil {
		t.Fatal(err)
	}
	state, err := experiment.Gather(t.Context(), empty{}, ex)
	if err != nil {
		t.Fatal(err)
	}
	p, err := experiment.Next(state, time.Time{}, experiment.Options{})
	if err != nil || len(p.Waits) == 0 || !strings.Contains(p.Waits[0].Message, `Experiment prod/trial: status.availableAt: found "noon"`) {
		t.Errorf("got %v and %v", p.Waits, err)
	}
}
