package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// dumpTime reads the first line of a dump, which says when it was taken.
func dumpTime(t *testing.T, dump string) string {
	t.Helper()
	match := regexp.MustCompile(`^# .*(--now=\S+)`).FindStringSubmatch(dump)
	if match == nil {
		t.Fatal("the dump does not begin with a comment that gives --now=TIME")
	}
	return match[1]
}

// The dumps in testdata/plans were taken from a real API server, under a
// controller with --settle=2s.
func TestPlansOfDumps(t *testing.T) {
	for _, path := range glob(t, "testdata/plans/*.yaml") {
		checkOutput(t, strings.TrimSuffix(path, ".yaml"), exitFine, "", "plan", "-f", path, "--settle=2s", dumpTime(t, edited(t, path)))
	}
}

func TestPlanOfManifests(t *testing.T) {
	checkOutput(t, "testdata/cli/plan-invalid", exitFinding, edited(t, example, "[primary]", "[primry]"), "plan", "-f", "-", someDay)
}

func TestPlanIgnoresWhatADumpMayLack(t *testing.T) {
	dump := edited(t, "testdata/plans/shift.yaml")
	plan := func(dump string) string {
		return execute(t, exitFine, dump, "plan", "-f", "-", "--settle=2s", dumpTime(t, dump))
	}
	for name, other := range map[string]string{
		"no UIDs":       regexp.MustCompile(`(?m)^ +uid: .*\n`).ReplaceAllString(dump, ""),
		"no namespaces": regexp.MustCompile(`(?m)^    namespace: .*\n`).ReplaceAllString(dump, ""),
	} {
		if diff := cmp.Diff(plan(dump), plan(other)); diff != "" || other == dump {
			t.Errorf("%s changes the plan, or not the dump (-want +got):\n%s", name, diff)
		}
	}
}

func TestPlanExplainsEveryRollout(t *testing.T) {
	other := edited(t, "testdata/cli/simulate-failed.yaml", "metadata: {name: shop}", "metadata: {name: cart, namespace: test}\nstatus: {replicas: 1}")
	printed := execute(t, exitFine, other, "plan", "-f", "testdata/plans/shift.yaml", "-f", "-", someDay)
	if !regexp.MustCompile(`(?s)^Rollout default/web.*\nRollout test/cart\n  note .*add replicasets`).MatchString(printed) {
		t.Errorf("want both Rollouts, the second with a note, but got:\n%s", printed)
	}
}

func TestPlanIsThatOfTheRolloutsOwnInstance(t *testing.T) {
	dump := edited(t, "testdata/plans/paused.yaml", "  kind: Rollout\n  metadata:\n",
		"  kind: Rollout\n  metadata:\n    labels: {argo-rollouts.argoproj.io/controller-instance-id: blue}\n")
	if printed := execute(t, exitFine, dump, "plan", "-f", "-", dumpTime(t, dump)); !strings.Contains(printed, "DestinationRule default/web: record the instance id") {
		t.Errorf("got:\n%s", printed)
	}
}

func TestPlanSaysThatADumpLacksTheHost(t *testing.T) {
	dump := edited(t, "testdata/plans/paused.yaml", "kind: Service\n", "kind: Ignored\n")
	if printed := execute(t, exitFine, dump, "plan", "-f", "-", dumpTime(t, dump)); !strings.Contains(printed, "note    the input lacks Service default/web, the host") {
		t.Errorf("got:\n%s", printed)
	}
}

func TestPlanSaysThatADumpLacksATemplate(t *testing.T) {
	dump := edited(t, "testdata/plans/paused.yaml", "- pause: {}", "- analysis: {templates: [{templateName: check}]}")
	if printed := execute(t, exitFinding, dump, "plan", "-f", "-", dumpTime(t, dump)); !strings.Contains(printed, "note    the dump lacks an analysis template") {
		t.Errorf("got:\n%s", printed)
	}
}
