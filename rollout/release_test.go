package rollout

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

func TestRelease(t *testing.T) {
	routed := func() *v1alpha1.Rollout { return newRollout(1, "{trafficRouting: {istio: "+bySubsets+"}}") }
	renamed, deleting, broken := routed(), routed(), newRollout(1, "{}")
	renamed.Spec.Strategy.Canary.TrafficRouting.Istio.DestinationRule.CanarySubsetName = "next"
	deleting.DeletionTimestamp, broken.SpecError = new(metav1.NewTime(epoch)), &v1alpha1.FieldError{}
	for name, c := range map[string]struct {
		cache  cache
		pins   []string
		guards []string
	}{
		"in use":                  {cache{routed()}, []string{"a", "b"}, nil},
		"not known to be unused":  {cache{broken}, []string{"a", "b"}, nil},
		"gone":                    {nil, []string{"", ""}, []string{"Rollout/web@"}},
		"being deleted":           {cache{deleting}, []string{"", ""}, []string{"Rollout/web@1"}},
		"no longer routed":        {cache{newRollout(1, "{}")}, []string{"", ""}, []string{"Rollout/web@1"}},
		"one subset has its turn": {cache{renamed}, []string{"a", ""}, []string{"Rollout/web@1"}},
	} {
		object := newRule("a", "b")
		changes := must(ReleaseInstance(t.Context(), c.cache, object, ""))
		for _, w := range changes.Writes {
			object = patched(object, w)
		}
		rule := mesh.RuleOf(object)
		if diff := cmp.Diff(c.pins, []string{rule.Labels(0)[v1alpha1.HashLabel], rule.Labels(1)[v1alpha1.HashLabel]}) + cmp.Diff(c.guards, guardsOf(changes)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if again := must(ReleaseInstance(t.Context(), c.cache, object, "")); again.Writes != nil || (len(Owners(object)) == 0) != (c.pins[0] == "") {
			t.Errorf("%s: afterwards the owners are %v, and the writes %v", name, Owners(object), again.Writes)
		}
	}
}

func TestAnOwnerOfAnotherKindIsNoRollout(t *testing.T) {
	service := newService("web", "{app: web, version: v1}")
	lanes, _ := subsets.Read(subsets.Config{
		Owner: patch.Ref{APIVersion: "example.com/v1", Kind: "Release", Name: "web"}, HashLabel: "version",
		Services: []subsets.Service{{Object: service, Role: traffic.Stable}},
	})
	if marked := patched(service, lanes.Write(nil)[0]); len(marked.Annotations) != 1 || Owners(marked) != nil {
		t.Errorf("the mark %v gives the owners %v", marked.Annotations, Owners(marked))
	}
}
