package judge

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// history is what the judge remembers of a Rollout. It believes what a user
// writes into the status, and what the controller writes only with evidence.
// Its slices are replaced and never changed.
type history struct {
	// stable is the hash of the stable revision, whether or not that still exists.
	stable string
	// fallback was stable before it, until the Rollout is next Healthy.
	fallback string
	// stoodIn have served in its place since it has been gone.
	stoodIn []string
	// served have had a ready pod while there was no stable revision.
	served []string
	// first is the only one that has, if the controller has seen that and it has served ever since.
	first string
	// wereStable is sorted, and includes stable.
	wereStable []string
	// approvedBefore were superseded after their switch was approved, and before any abort.
	approvedBefore []string
	runs           []run
	plugins        map[string]Plugin
	// forgettable means that the status is lost while stable's ReplicaSet is too new to have pods,
	// and so may not be in the controller's cache.
	forgettable bool
	// doubted was stable then. The controller may go on with it or without.
	doubted string
	update
}

// update is the way of one revision through the steps.
type update struct {
	revision string
	// template and steps are those that the controller last acknowledged.
	template *corev1.PodTemplateSpec
	steps    []v1alpha1.Step
	// passed is the number of steps for which there is evidence.
	passed int
	// entered is when the status came to its step.
	entered time.Time

	approval
	full, aborted bool
	// abortRecorded means that the controller has had time to record the abort
	// where a lost status does not erase it.
	abortRecorded bool
}

func (h *history) begin(app dataplane.App, now time.Time) {
	h.approvedBefore = slices.DeleteFunc(slices.Clone(h.approvedBefore), func(hash string) bool { return h.aborted || hash == h.revision })
	if app.BlueGreen != nil && (h.approved || h.skipsSteps(app)) && !h.aborted {
		h.approvedBefore = append(h.approvedBefore, h.revision)
	}
	h.update = update{revision: app.Rollout.Status.CurrentPodHash, template: app.Template, steps: app.Canary.Steps, entered: now}
}

func (h *history) makeStable(hash string) {
	h.stable, h.doubted = hash, ""
	if i, found := slices.BinarySearch(h.wereStable, hash); !found {
		h.wereStable = slices.Insert(slices.Clip(h.wereStable), i, hash)
	}
	if hash == h.revision {
		h.endAbort()
	}
}

func (h *history) abort()    { h.aborted = h.revision != "" && h.revision != h.stable }
func (h *history) endAbort() { h.aborted, h.abortRecorded = false, false }

func (h *history) wasStable(hash string) bool { return slices.Contains(h.wereStable, hash) }

// superseded reports whether the spec asks for a revision that the controller
// has yet to acknowledge.
func (h *history) superseded(app dataplane.App) bool {
	return h.template != app.Template && !reflect.DeepEqual(h.template, app.Template)
}

// firstDeploy reports whether there has never been anything for the steps to protect.
func (h *history) firstDeploy(app dataplane.App) bool {
	return h.stable == "" && (h.first == "" || h.first == h.revision) && (app.Rollout.Annotations[v1alpha1.AdoptWithStepsAnnotation] != "true" || workloadReplicas(app) == 0)
}

// skipsSteps reports whether the revision needs no evidence.
func (h *history) skipsSteps(app dataplane.App) bool {
	rollsBack := (app.Rollout.Spec.RollbackWindow != nil || app.BlueGreen != nil) && h.wasStable(h.revision)
	return h.firstDeploy(app) || h.revision == h.stable || !h.aborted && (h.full || rollsBack)
}

// followUser takes note of a change to the status that is not the controller's.
func (h *history) followUser(before *v1alpha1.Rollout, app dataplane.App, now time.Time) {
	was, is := &before.Status, &app.Rollout.Status
	defer h.followPromote(was, is)
	resumed := len(was.PauseConditions) > 0 && len(is.PauseConditions) == 0
	switch {
	case was.CurrentPodHash != "" && is.CurrentPodHash == "":
		h.passed, h.entered, h.full = 0, now, false
		// Unsetting status.abort is a retry, but nobody has done that to a new Rollout.
		if !h.abortRecorded || before.UID == app.Rollout.UID {
			h.endAbort()
		}
		return
	case is.CurrentPodHash != was.CurrentPodHash:
		// The status is another controller's, and its pause may be old.
		h.begin(app, time.Time{})
		h.passed, resumed = app.Step(), is.ControllerPause && len(is.PauseConditions) == 0
	case stepIndex(is) != stepIndex(was):
		h.passed, h.entered, resumed = app.Step(), now, false
	}
	if resumed {
		h.passed = app.Step() + 1
	}
	if is.StableRS != "" && is.StableRS != was.StableRS {
		h.makeStable(is.StableRS)
	}
	switch {
	case is.PromoteFull && !was.PromoteFull:
		h.full = true
		h.endAbort()
	case was.Abort && !is.Abort:
		h.endAbort()
	case is.PromoteFull && is.AbortedAt != nil:
		// An abort here leaves the status of a full promotion after an abort.
	case is.Abort && !was.Abort:
		h.abort()
	}
}

// followController takes note of a status that the controller wrote. It returns
// the evidence that the write lacks, or "".
func (h *history) followController(was *v1alpha1.RolloutStatus, app dataplane.App, now time.Time) (lack string) {
	is := &app.Rollout.Status
	from, to, pauses := stepIndex(was), app.Step(), was.PauseConditions
	if h.forgettable && is.CurrentPodHash != "" {
		if h.forgettable = false; is.CurrentPodHash != h.stable && to == len(app.Canary.Steps) && (to > 0 || app.BlueGreen != nil) {
			h.doubted, h.stable = h.stable, ""
			h.wereStable = slices.DeleteFunc(slices.Clone(h.wereStable), func(hash string) bool { return hash == h.doubted })
		}
	}
	if h.stable == "" && h.doubted != "" && is.StableRS == h.doubted {
		h.makeStable(h.doubted)
	}
	if is.CurrentPodHash != "" && is.CurrentPodHash != h.revision {
		h.begin(app, now)
		if from, pauses = 0, nil; is.StableRS == h.stable {
			h.fallback = ""
		}
	} else if is.CurrentStepHash != was.CurrentStepHash {
		h.passed, h.steps = min(h.passed, sameSteps(h.steps, app.Canary.Steps)), app.Canary.Steps
		from = min(from, h.passed) // the same index may be that of other steps
	}

	lack = h.followApproval(was, app, now)
	promotes := is.StableRS != "" && is.StableRS != h.stable
	if recovers := was.StableRS == "" && h.wasStable(is.StableRS) || is.StableRS == h.fallback; promotes && (recovers || is.StableRS != h.revision) {
		if !h.firstDeploy(app) && !h.wasStable(is.StableRS) && is.StableRS != h.first {
			lack = fmt.Sprintf("status.stableRS names %s, which has never been stable and is not the current revision", is.StableRS)
		}
		h.makeStable(is.StableRS)
		promotes, h.fallback = false, ""
	}
	switch {
	case lack != "":
	case promotes:
		lack, h.fallback = h.finish(app, pauses, now), h.stable
		h.makeStable(is.StableRS)
	case to > from:
		lack = h.advance(app, to, pauses, now)
	case to < from:
		h.passed = min(h.passed, to)
	}
	if is.Phase == v1alpha1.RolloutHealthy {
		h.fallback = ""
	}
	if to != from {
		h.entered = now
	}
	if h.full = h.full && is.PromoteFull; is.Abort && !is.PromoteFull {
		h.abort()
	}
	return lack
}

// forgetUnknowable drops what no object can tell a controller any more.
func (h *history) forgetUnknowable(w object.World, app dataplane.App, exists bool) {
	lost := !exists || app.Rollout.Status.CurrentPodHash == ""
	tellsOfStable := func(rs *object.Object) bool {
		return app.Owns(rs) && !rs.Terminating() && (h.wasStable(rs.Meta.Labels[v1alpha1.HashLabel]) || isMarkedAsStandIn(rs))
	}
	if lost && !slices.ContainsFunc(w.In(object.ReplicaSet, app.Key.Namespace), tellsOfStable) {
		h.stable, h.wereStable = "", nil
	}
	// Of a stable revision that is gone, only a stand-in can tell, and of one that is not marked yet, nothing.
	stable, sets := revisionOf(w, app, h.stable), w.In(object.ReplicaSet, app.Key.Namespace)
	unmarked := stable != nil && stable.Meta.Annotations[copyAnnotation] != "" && stable.Meta.Annotations["trafficshift/stable"] == ""
	if lost && (unmarked || h.stableIsGone(w, app) && !slices.ContainsFunc(sets, isMarkedAsStandIn)) {
		h.stable = ""
		for _, rs := range sets {
			if tellsOfStable(rs) && rs != stable {
				h.stable = rs.Meta.Labels[v1alpha1.HashLabel]
			}
		}
		if h.stable == h.revision {
			h.endAbort()
		}
	}
	h.forgettable = lost && stable != nil && replicasOf(stable) == 0 && stable.Meta.Generation <= 1
	if lost && h.abortRecorded && revisionOf(w, app, h.revision) == nil {
		h.endAbort()
	}
}

func stepIndex(status *v1alpha1.RolloutStatus) int {
	if status.CurrentStepIndex == nil {
		return 0
	}
	return int(*status.CurrentStepIndex)
}

// sameSteps returns the number of steps with which two lists begin alike.
func sameSteps(a, b []v1alpha1.Step) (n int) {
	for n < min(len(a), len(b)) && reflect.DeepEqual(a[n], b[n]) {
		n++
	}
	return n
}
