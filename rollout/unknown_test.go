package rollout

import (
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/experiment"
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
	"github.com/trafficshift/trafficshift/patch"
)

func TestUnknownFieldsReachEveryReplicaSet(t *testing.T) {
	ro := newRollout(1, "{steps: [{experiment: {templates: [{name: a, specRef: stable}, {name: b, specRef: canary}]}}]}")
	stable := newSet(ro, 1, "old", "web:old", 1, 1)
	stable.Annotations[unknownfields.Annotation] = `{"spec":{"oldFlag":true}}`
	ro.Status.StableRS = "old"
	c := newCluster(ro, stable)
	c.set("Rollout", "[{name: data, newSource: {}}]", "spec", "template", "spec", "volumes")
	writes := c.run(t)

	const newSource = `"volumes":[{"name":"data","newSource":{}}]`
	state := must(experiment.Gather(t.Context(), c.cache, c.get("Experiment", "")))
	writes = append(writes, must(experiment.Next(state, c.now, experiment.Options{})).Changes.Writes...)
	var sets []string
	for _, w := range writes {
		if w.Verb == patch.Create && w.Target.Kind == "ReplicaSet" {
			sets = append(sets, string(w.Body))
		}
	}
	if len(sets) != 3 {
		t.Fatalf("got %d ReplicaSets, want the revision's and two arms'", len(sets))
	}
	for i, want := range []string{newSource, `"oldFlag":true`, newSource} {
		if !strings.Contains(sets[i], want) {
			t.Errorf("%s lacks %s", sets[i], want)
		}
	}
}
