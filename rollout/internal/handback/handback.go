// Package handback is about the ways out: back to a workload when a Rollout is
// deleted, and back to upstream's controller, which would misread some states.
package handback

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Waits returns a sentence for each obstacle, which says what would end it.
// asked is the Rollout with its own spec.
func Waits(facts *snapshot.Snapshot, asked *v1alpha1.Rollout) []string {
	var lanes []traffic.Lane
	if read := facts.Routing.Picture.Lanes; read != nil {
		lanes = read.Lanes()
	}
	return slices.Concat(adoption(facts, lanes), experiments(facts, lanes), formerRouting(facts, asked), stickyUsers(facts))
}

// adoption covers lanes that select a workload's pods, or are about to.
// Upstream adds its hash beside pod-template-hash, and no pod has both.
func adoption(facts *snapshot.Snapshot, lanes []traffic.Lane) (waits []string) {
	if w := facts.Workload; w.HasPods() && facts.Record.StableHash == "" && (facts.Config.Routed() || len(facts.Config.Services) > 0) {
		return []string{fmt.Sprintf("%s is being adopted, and upstream would leave the lanes without pods; ends when a revision of the Rollout is stable", w.Kind.Ref(w.Object))}
	}
	for _, lane := range lanes {
		if !lane.Role.IsArm() && lane.Hash != "" && facts.Sets.ByHash(lane.Hash) == nil {
			waits = append(waits, fmt.Sprintf(
				"%s is pinned to %s, which is no revision of the Rollout, and upstream may leave it without pods; ends when it is pointed at one", lane.ID, lane.Hash))
		}
	}
	return waits
}

// experiments covers weighted arms, whose lanes upstream neither reads nor removes.
func experiments(facts *snapshot.Snapshot, lanes []traffic.Lane) (waits []string) {
	for _, e := range facts.Experiments {
		if !e.Gone() && slices.ContainsFunc(e.Arms, func(arm arms.Arm) bool { return arm.Like != "" }) {
			waits = append(waits, fmt.Sprintf(
				"Experiment %s has weighted arms, and upstream would drop their share or abort; ends when it has finished and its pods are gone", e.Name))
		}
	}
	if waits != nil {
		return waits
	}
	for _, lane := range lanes {
		if lane.Role.IsArm() && !lane.Missing {
			waits = append(waits, fmt.Sprintf("%s is left from an experiment, and upstream may not remove it; ends when it is removed", lane.ID))
		}
	}
	return waits
}

// formerRouting covers the lanes and routers that only the record still names.
func formerRouting(facts *snapshot.Snapshot, asked *v1alpha1.Rollout) []string {
	if !facts.Record.Moving || facts.Routing.Former.Empty() && facts.Record.Spec == record.EncodeSpec(asked) {
		return nil
	}
	return []string{"the update has Services or routes that the spec may no longer name, and upstream would leave those as they are; " +
		"ends when the update has come to rest, or the spec is put back"}
}

// stickyUsers covers the buckets, which would outlast the weights that they were made from.
func stickyUsers(facts *snapshot.Snapshot) []string {
	if !facts.Record.Moving || facts.Flags.StickyBy == "" || len(facts.Config.Routers) == 0 {
		return nil
	}
	return []string{"the update has routes for sticky users, and upstream would neither move nor remove those; " +
		"ends when the update has come to rest, or the annotation " + v1alpha1.StickyByAnnotation + " is removed"}
}
