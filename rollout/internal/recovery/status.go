// Package recovery makes a record for a Rollout that has none of its own: after a
// takeover from upstream's controller or from an earlier release, and after the
// status was lost. No other package guesses, or knows an earlier format.
//
// [FromStatus] comes first, because it says which objects to read. [Recover] then
// adds what those objects show.
package recovery

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
)

// The conditions of formats 1 and 2.
const (
	// settle has [record.Record.Seen].
	settle = "trafficshift/Settle"
	// pausedStep has the index of the step at which a pause began.
	pausedStep = "trafficshift/PausedStep"
	// highWater has the step and [record.Reached].
	highWater = "trafficshift/Progress"
	// routers has the lanes and routers of the update in hand, as a canary strategy.
	routers = "trafficshift/Routers"
	// approval has the hash of a blue-green revision, for one of two reasons.
	approval, fastRollback, withheld = "trafficshift/Approval", "FastRollback", "Withheld"
)

// WithoutEarlierFormats returns some conditions less those that the record replaces.
func WithoutEarlierFormats(list []v1alpha1.Condition) []v1alpha1.Condition {
	return slices.DeleteFunc(slices.Clone(list), func(c v1alpha1.Condition) bool {
		return slices.Contains([]string{settle, pausedStep, highWater, routers, approval}, c.Type)
	})
}

// FromStatus returns as much of a record as the Rollout itself tells. outdated is
// the one that the status has from before another controller wrote it, if any.
func FromStatus(ro *v1alpha1.Rollout, outdated *record.Record) record.Record {
	status := &ro.Status
	return record.Record{
		Accepted: routersInUse(ro),
		History:  record.History{StableHash: status.StableRS, PingPong: status.Canary.StablePingPong},
		Update: record.Update{
			Hash: status.CurrentPodHash, Abort: status.AbortedAt != nil, Approved: isApproved(ro),
			Fast: isNoted(status, fastRollback),
		},
		// An entry counts only for a lane that is still as it says.
		Seen: cmp.Or(conditions.Message(status.Conditions, settle), outdated.Seen),
	}
}

// routersInUse returns the spec with the routers that the update in hand began with.
func routersInUse(ro *v1alpha1.Rollout) record.Accepted {
	var used v1alpha1.CanaryStrategy
	if json.Unmarshal([]byte(conditions.Message(ro.Status.Conditions, routers)), &used) != nil {
		return record.Accepted{}
	}
	guess := *ro
	guess.Spec.Strategy = record.WithRoutersOf(cmp.Or(ro.Spec.Strategy.Canary, &used), &used)
	return record.Accepted{Spec: record.EncodeSpec(&guess), Guessed: true, Moving: true}
}

// isApproved reads the approval of a blue-green update from upstream's fields.
func isApproved(ro *v1alpha1.Rollout) bool {
	status, own, spec := &ro.Status, &ro.Status.BlueGreen, ro.Spec.Strategy.BlueGreen
	if status.CurrentPodHash == "" || status.CurrentPodHash == status.StableRS || status.AbortedAt != nil {
		return false
	}
	// Without previewReplicaCount, the switch is upstream's only record of an approval.
	if own.ActiveSelector == status.CurrentPodHash && !isNoted(status, withheld) {
		return true
	}
	// Upstream can leave the checkpoint of an earlier revision set.
	paused := slices.ContainsFunc(status.PauseConditions, func(c v1alpha1.PauseCondition) bool { return c.Reason == v1alpha1.PausedBeforeSwitch })
	run := own.PrePromotionAnalysisRunStatus
	analysed := spec == nil || spec.PrePromotionAnalysis == nil || run != nil && run.Status == v1alpha1.AnalysisSuccessful
	return own.ScaleUpPreviewCheckPoint && !paused && analysed
}

// isNoted reports whether the condition approval has the current revision, for a reason.
func isNoted(status *v1alpha1.RolloutStatus, reason string) bool {
	c := conditions.Find(status.Conditions, approval)
	return c != nil && c.Reason == reason && c.Message == status.CurrentPodHash
}

// lastStep returns the step that the status was last written at, and the most
// that was reached there. shown is the step that it has now.
func lastStep(status *v1alpha1.RolloutStatus, shown int) (index int, reached *record.Reached) {
	if index, err := strconv.Atoi(conditions.Message(status.Conditions, pausedStep)); err == nil {
		return index, nil
	}
	reached = &record.Reached{}
	if _, err := fmt.Sscanf(conditions.Message(status.Conditions, highWater), "step=%d pods=%d ready=%d", &index, &reached.Pods, &reached.Ready); err != nil {
		return shown, nil
	}
	return index, reached
}
