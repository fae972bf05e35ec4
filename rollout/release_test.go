package rollout

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

func TestRelease(t *testing.T) {
	routed := func() *v1alpha1.Rollout { return newRollout(1, "{trafficRouting: {istio: "+bySubsets+"}}") }
	// planned has the status of a plan that found its spec valid, and nothing else in use.
	planned := func(ro *v1alpha1.Rollout) *v1alpha1.Rollout {
		ro.Status.ObservedGeneration = "1"
		stored := record.Encode(&record.Record{Accepted: record.Accepted{Spec: record.EncodeSpec(ro)}}, &ro.Status)
		ro.Status.Conditions = []v1alpha1.Condition{{Type: conditions.Record, Message: stored}}
		return ro
	}
	renamed, deleting, handingBack, misspelt, unseen := routed(), routed(), routed(), planned(routed()), planned(newRollout(1, "{}"))
	renamed.Spec.Strategy.Canary.TrafficRouting.Istio.DestinationRule.CanarySubsetName = "next"
	misspelt.Spec.Strategy.Canary.TrafficRouting.Istio.DestinationRule.Name = "wbe"
	deleting.DeletionTimestamp, unseen.Generation = new(metav1.NewTime(epoch)), 2
	handingBack.DeletionTimestamp, handingBack.Finalizers = deleting.DeletionTimestamp, []string{v1alpha1.HandBackFinalizer}
	stable, canary, orphan := newSet(deleting, 1, "a", "", 1, 1), newSet(deleting, 2, "b", "", 1, 1), newSet(deleting, 2, "b", "", 1, 1)
	stable.Annotations[replicasets.StableAnnotation], stable.OwnerReferences, orphan.OwnerReferences = "1", nil, nil
	for name, c := range map[string]struct {
		cache  cache
		pins   []string
		guards []string
	}{
		"in use":                    {cache{planned(routed())}, []string{"a", "b"}, nil},
		"misspelt":                  {cache{misspelt}, []string{"a", "b"}, nil},
		"not planned yet":           {cache{newRollout(1, "{}")}, []string{"a", "b"}, nil},
		"edited since its plan":     {cache{unseen}, []string{"a", "b"}, nil},
		"handing back":              {cache{handingBack}, []string{"a", "b"}, nil},
		"gone, its canary orphaned": {cache{stable, orphan}, []string{"a", "b"}, nil},
		"gone":                      {nil, []string{"", ""}, []string{"Rollout/web@"}},
		"gone, stable orphaned":     {cache{stable}, []string{"", ""}, []string{"Rollout/web@"}},
		"gone before its canary":    {cache{canary}, []string{"", ""}, []string{"Rollout/web@", "ReplicaSet/web-b@1"}},
		"being deleted":             {cache{deleting}, []string{"", ""}, []string{"Rollout/web@1"}},
		"no longer routed":          {cache{planned(newRollout(1, "{}"))}, []string{"", ""}, []string{"Rollout/web@1"}},
		"one subset has its turn":   {cache{planned(renamed)}, []string{"a", ""}, []string{"Rollout/web@1"}},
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
