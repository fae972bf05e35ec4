package scenario_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

func split(t *testing.T, manifests string) []*scenario.Scenario {
	t.Helper()
	s, err := scenario.Default(fixture.Documents(t, manifests))
	if err != nil {
		t.Fatal(err)
	}
	parts, err := s.Split()
	if err != nil {
		t.Fatal(err)
	}
	return parts
}

func TestSplitKeepsTogetherWhatInteracts(t *testing.T) {
	subsets := fixture.App{Router: fixture.Subsets, Replicas: 1}
	arm := fixture.App{Router: fixture.Services, Replicas: 1, Steps: []string{"experiment: {templates: [{name: arm, specRef: canary, weight: 10, service: {name: trial}}]}"}}
	three := subsets.Named("a") + subsets.Named("b") + subsets.Named("c")
	inTeam := strings.NewReplacer("metadata: {labels: {app: a}}", "metadata: {labels: {app: a, team: x}}", "metadata: {labels: {app: c}}", "metadata: {labels: {app: c, team: x}}")
	const routeToBoth = "---\n{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: edge}, spec: {hosts: [edge], http: [{route: [{destination: {host: a}, weight: 50}, {destination: {host: b}, weight: 50}]}]}}\n"
	for _, test := range []struct{ name, manifests, want string }{
		{"nothing shared", three, "a | b | c"},
		{"a route to two", three + routeToBoth, "a b | c"},
		{"a Service of two", inTeam.Replace(three) + "---\n{apiVersion: v1, kind: Service, metadata: {name: team}, spec: {selector: {team: x}}}", "a c | b"},
		{"a budget of two", inTeam.Replace(three) + "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: team}, spec: {selector: {matchLabels: {team: x}}}}", "a c | b"},
		{"a chain", inTeam.Replace(three) + routeToBoth + "---\n{apiVersion: v1, kind: Service, metadata: {name: team}, spec: {selector: {team: x}}}", "a b c"},
		{"a quota", three + "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: all}}", "a b c"},
		{"a quota elsewhere", three + "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: all, namespace: other}}", "a | b | c"},
		{"one name for two arms", arm.Named("a") + arm.Named("b"), "a b"},
	} {
		var groups []string
		for _, part := range split(t, test.manifests) {
			var names []string
			for _, key := range part.Rollouts() {
				names = append(names, key.Name)
			}
			groups = append(groups, strings.Join(names, " "))
		}
		if got := strings.Join(groups, " | "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAPartHasWhatItsRolloutsCanSee(t *testing.T) {
	app := fixture.App{Router: fixture.Subsets, Replicas: 1, Adopt: "onsuccess"}
	oneHost := strings.NewReplacer("hosts: [a]", "hosts: [example.com]", "hosts: [b]", `hosts: ["*.com"]`)
	part := split(t, oneHost.Replace(app.Named("a")+app.Named("b")+app.Named("c")))[0]
	var got []string
	for _, m := range part.Manifests {
		if m.Key.Kind != object.AnalysisTemplate || m.Key.Name == "a-check" {
			got = append(got, m.Key.String())
		}
	}
	want := []string{"AnalysisTemplate/a-check", "Deployment/a", "DestinationRule/a", "Rollout/a", "Service/a", "VirtualService/a", "VirtualService/b"}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("-want +got:\n%s", cmp.Diff(want, got))
	}
}
