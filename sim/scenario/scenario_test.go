package scenario_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

var web = fixture.App{Router: fixture.Subsets, Replicas: 2}.YAML()

func script(steps ...string) string {
	return "kind: Scenario\nscript:\n  - " + strings.Join(steps, "\n  - ")
}

func TestMistakesAreNamed(t *testing.T) {
	const other = "---\n{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: api}}"
	for text, want := range map[string]string{
		script("wait: 1s"):                           "web.yaml: document 1: there is no Rollout",
		"kind: Scenario" + web:                       "found 0 steps",
		script("wait: 1s") + "\nabuot: x" + web:      `unknown field "abuot"`,
		script("wait: 1s") + web + web:               "Service/web is also in web.yaml: document 2",
		script("wait: 1s") + web + "---\nkind: Pod":  "needs an apiVersion and a metadata.name",
		script("do: abort") + web + other:            "add rollout: NAME",
		script("{do: abort, rollout: db}") + web:     `there is no Rollout "db"`,
		script("wait: 1s", "sleep: 1s") + web:        `step 2: unknown field "sleep"`,
		script("wait: 3") + web:                      "found 3 where a duration",
		script("wait: 9999h") + web:                  "from 0s to 1000h",
		script("scale: many") + web:                  "step 1: scale: found \"many\"",
		script("wait: 1s") + "\nsettle: 0s" + web:    "a settle time is 0s",
		script("churn: {services: 1ms}") + web:       "give at least 100ms",
		script("deny: [widgets]") + web:              "not a simulated resource",
		script("putBack: [Service/none]") + web:      "there is no manifest",
		script("scale: -1") + web:                    "negative",
		script("{wait: 1s, do: abort}") + web:        "it does 2 things",
		script("crash: false") + web:                 "it does 0 things",
		script("do: undo") + web:                     `step 1 (do: undo): found "undo"; use one of promote,`,
		script("apply: everything") + web:            "write all, or a list",
		script("apply: [Service/api]") + web:         `there is no manifest "Service/api"`,
		script("lag: {replicaset: 1s}") + web:        `"replicaset" is not a simulated resource`,
		script("await: {within: 1s}") + web:          "the condition is empty",
		script("await: {phase: Done}") + web:         `found "Done"`,
		script("hold: {phase: Healthy}") + web:       "say for how long",
		script("patch: {object: Service/web}") + web: "give either merge or json",

		script("{wait: 1s, cascade: orphan}") + web:           "cascade belongs beside delete",
		script("{delete: [Rollout/web], cascade: all}") + web: `found "all"; use one of background,`,

		script("when: {step: 1}") + web:                       "then: found 0 steps",
		script("when: {then: [do: abort]}") + web:             "the condition is empty",
		script("when: {step: 1, then: [finish: true]}") + web: "give what a user does",
		script("when: {step: 1, then: [do: undo]}") + web:     `found "undo"`,

		script("keep: [{object: web, path: .spec}]") + web:                            "is not Kind/name",
		script("keep: [{object: Service/web}]") + web:                                 "give a path",
		script("keep: [{object: Service/web, path: '.a['}]") + web:                    "is not a JSONPath",
		script("await: {field: [{object: Service/web, path: .a}]}") + web:             "give equals, matches or absent",
		script("await: {field: [{object: Service/web, path: .a, matches: (}]}") + web: "missing closing )",
		script("await: {step: 1, request: {via: Rollout/web}}") + web:                 `found "Rollout"`,
		script(strings.Split(strings.Repeat("run: 1,", 1000)+"run: 1", ",")...) + web: "a script has 1 to 1000",
	} {
		if _, err := scenario.Parse(fixture.Documents(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want …%s…", err, want)
		}
	}
}

func TestStepsAreWrittenAsTyped(t *testing.T) {
	steps := []string{
		"apply: all", "replace: [Service/web, VirtualService/web]", "limit: {}", "keep: []", "scale: 0", "wait: 1m30s",
		"images: {web:v1: {readyAfter: 0s, atMost: 0}}",
		`setImage: "a, \"b\": \x1b[31m"`,
		"{do: promote, rollout: web}", "{delete: [Rollout/web], cascade: orphan}",
		"when: {serves: web:v2, analyzing: true, after: 5s, then: [{do: abort}]}",
		`patch: {object: Rollout/web, merge: {spec: {a: "true", b: "1", c: null, d: ""}}}`,
		`await: {phase: Paused, request: {via: Service/web, headers: {x: "on"}}, field: [{object: Rollout/web, path: ".a[*]", equals: 0}]}`,
	}
	s, err := scenario.Parse(fixture.Documents(t, script(steps...)+web))
	if err != nil {
		t.Fatal(err)
	}
	file, err := s.File()
	if err != nil {
		t.Fatal(err)
	}
	if s, err = scenario.Parse(fixture.Documents(t, string(file))); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range s.Script {
		got = append(got, step.String())
	}
	if diff := cmp.Diff(steps, got); diff != "" {
		t.Error(diff)
	}
}

func TestDefaultLeavesOutWhatIsNotSimulated(t *testing.T) {
	s, err := scenario.Default(fixture.Documents(t, web+`---
{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {password: left-out}}
---
{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: left-out}}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: left-out, ownerReferences: [{kind: Rollout, name: web, controller: true}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	file, err := s.File()
	if err != nil || strings.Contains(string(file), "left-out") || !strings.Contains(string(file), "setImage: web:v2") {
		t.Errorf("%v\n%s", err, file)
	}
}

func TestUpdatesAvoidImagesInUse(t *testing.T) {
	ahead := strings.NewReplacer("web:v1", "web:v2", "name: web", "name: api", "name: check", "name: api").Replace(web)
	s, err := scenario.Default(fixture.Documents(t, web+ahead))
	if err != nil {
		t.Fatal(err)
	}
	got, err := s.Updates()
	want := []scenario.Step{{SetImage: "web:v3", Rollout: "web"}, {SetImage: "web:v3", Rollout: "api"}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestNextImage(t *testing.T) {
	for image, want := range map[string]string{
		"web:v1": "web:v2", "web:9": "web:10", "web:blue": "web:blue-next1", "web:blue-next1": "web:blue-next2", "host:5000/web": "host:5000/web-next1",
	} {
		if got := scenario.NextImage(image); got != want {
			t.Errorf("after %s comes %s, want %s", image, got, want)
		}
	}
}
