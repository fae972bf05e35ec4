package progress

import (
	"slices"
	"strconv"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// StepHash identifies a strategy's steps.
type StepHash struct {
	Value string
	// Changed says that the stored status is about other steps.
	Changed bool
}

// Resume returns the progress that the record has, after what users and analyses
// have done since. Commands are what differs from the record in the status.
func Resume(facts *snapshot.Snapshot, hash StepHash, now time.Time) *Progress {
	stored := &facts.Rollout.Status
	p := &Progress{
		Now: now, Update: facts.Record.Update, History: facts.Record.History,
		Steps: facts.Outline.Stored, StepHash: stored.CurrentStepHash, RestartedAt: stored.RestartedAt,
		AbortedAt: stored.AbortedAt, PromoteFull: stored.PromoteFull, Pauses: stored.PauseConditions, ControllerPause: stored.ControllerPause,
		Plugins: stored.Canary.StepPluginStatuses,
	}
	p.Seen, p.Unrecorded = lastSeen(facts)
	retried := p.readAbort(facts)
	p.findCurrent(facts)
	if p.followFallback(facts); p.Hash != facts.Record.Hash {
		p.leaveLastRevision(facts, retried)
	}
	p.followOpenRuns(facts)
	p.findStable(facts)
	if !facts.SpecUnknown {
		p.Steps.Index, p.StepHash = min(p.Steps.Index, len(facts.Outline.Steps)), hash.Value
	}
	switch {
	case p.Hash != facts.Record.Hash:
		p.beginUpdate(facts)
	// Editing the steps withdraws no request.
	case hash.Changed && !facts.SpecUnknown:
		p.startOver()
	}
	p.obeyUser(facts, retried)
	// A verdict is about one attempt, and a step that the update goes back to needs a new one.
	p.keepPlugins(func(r v1alpha1.StepPluginStatus) bool {
		return !p.StartedOver && (p.Abort || p.Steps.Index >= facts.Record.Index || int(r.Index) < p.Steps.Index)
	})
	p.obeyResults(facts)
	p.enterStep(facts)
	p.finishRestart(facts)
	p.StableShared = p.StableShared || p.IsCanary() && facts.Routing.OthersSendToStable(&facts.Config, facts.Providers, facts.Objects)
	return p
}

// lastSeen returns [Progress.Seen] and [Progress.Unrecorded].
func lastSeen(facts *snapshot.Snapshot) (seen string, unrecorded []patch.Ref) {
	stored := &facts.Record
	last := record.Backup{Seen: stored.Seen}
	for _, mark := range facts.Retreats {
		if mark.Backup.Follows == stored.SeenDigest() && !stored.Retreats.Has(mark.From) {
			last = mark.Backup
		}
	}
	for _, mark := range facts.Retreats {
		if mark.Kind != kinds.ReplicaSet && !stored.Retreats.Has(mark.From) && !last.Retreats.Has(mark.From) {
			unrecorded = append(unrecorded, mark.Kind.Ref(mark.Object))
		}
	}
	return last.Seen, unrecorded
}

// readAbort sets Abort, and reports whether a user has ended an abort since the record.
func (p *Progress) readAbort(facts *snapshot.Snapshot) (retried bool) {
	stored := &facts.Rollout.Status
	// Only an abort that the status has shown can have been retried.
	shown := stored.AbortedAt != nil
	for _, mark := range facts.Retreats {
		if facts.Recovered || facts.Record.Retreats.Has(mark.From) {
			continue
		}
		if mark.Hash == p.Hash && mark.Attempt == p.Attempt && !facts.Record.Abort && p.Hash != p.StableHash {
			p.Abort, p.Steps, shown = true, snapshot.StepState{}, shown || mark.ByUser
			p.clearPauses()
		}
	}
	retried = p.Abort && shown && !stored.Abort
	p.Abort = stored.Abort || p.Abort && !shown
	return retried
}

// leaveLastRevision takes in what happened to the last revision, before the next
// begins. If that was at rest, an abort can only be about the next.
func (p *Progress) leaveLastRevision(facts *snapshot.Snapshot, retried bool) {
	last, stored := facts.Record.Hash, &facts.Outline.Stored
	if p.AbortedAt, p.PromoteFull = nil, false; last == "" || last == p.StableHash {
		return
	}
	if e := facts.Experiment(stored.Experiment); p.Abort || retried || e != nil && snapshot.HasFailed(e.Status.Phase) {
		p.Withdraw(last)
	}
	if p.Superseded = p.Superseded.Without(last); p.Approved {
		p.Superseded = p.Superseded.With(last)
	}
	p.Abort, p.OpenRuns = false, p.OpenRuns.With(stored.RunNames()...).With(facts.UnfinishedRuns()...)
}

// followOpenRuns withdraws a replaced revision whose run turns out to have failed.
func (p *Progress) followOpenRuns(facts *snapshot.Snapshot) {
	var open record.Names
	for name := range p.OpenRuns.All() {
		switch run, _ := facts.Runs().Get(name); {
		// One that is named may be about to exist.
		case run == nil && slices.Contains(facts.Outline.Stored.RunNames(), name):
			open = open.With(name)
		case run == nil:
		case snapshot.HasFailed(run.Status.Phase):
			p.Withdraw(run.Labels[v1alpha1.HashLabel])
		case !run.Status.Phase.Finished():
			open = open.With(name)
		}
	}
	p.OpenRuns = open
	p.Forget(func(hash string) bool { return hash != p.Hash && facts.Sets.ByHash(hash) == nil })
}

// beginUpdate begins the steps for a new revision.
func (p *Progress) beginUpdate(facts *snapshot.Snapshot) {
	p.startOver()
	p.Attempt++
	p.Fast = facts.Record.Hash != "" && p.rollsBackFast(facts)
	if p.Updating() {
		// The update replaces every pod, so a restart that is due has no more to do.
		if p.Restarting(facts) && facts.Sets.Find(overcounts) == nil {
			p.RestartedAt = facts.Rollout.Spec.RestartAt
		}
		p.tell(patch.ReasonUpdated, "Rollout updated to revision %d", p.Number)
	}
}

func (p *Progress) startOver() {
	p.StartedOver, p.Approved, p.Proven, p.StableShared, p.Steps = true, false, false, false, snapshot.StepState{}
	p.clearPauses()
}

// obeyUser acts on the fields of the status that commands change.
func (p *Progress) obeyUser(facts *snapshot.Snapshot, retried bool) {
	switch {
	case !p.Updating(), p.StableHash == p.Hash:
		p.Abort, p.PromoteFull = false, false
	// Taking in an abort unsets promoteFull, so this one has come since.
	case p.PromoteFull && p.AbortedAt != nil && facts.InHand == "":
		p.Abort = false
	}
	if p.Abort {
		p.abort(facts, p.storedFailure(facts))
		return
	}
	if p.AbortedAt != nil || retried && p.Hash == facts.Record.Hash {
		p.Withdraw(p.Hash)
		p.Update = record.Update{Hash: p.Hash, Attempt: p.Attempt + 1}
		p.AbortedAt, p.StartedOver, p.Steps = nil, true, snapshot.StepState{Index: p.Steps.Index}
	}
	if p.decidePhase(facts); p.SkipsSteps && !facts.SpecUnknown {
		p.skipSteps(facts)
		p.clearPauses()
	}
	// A pause belongs to the step at which it began, not to one jumped to.
	if p.Steps.Index != facts.Record.Index {
		p.clearPauses()
	}
	p.resumed = p.ControllerPause && len(p.Pauses) == 0
	if step := p.Step(facts); p.resumed && (step == nil || step.Pause == nil) && !facts.SpecUnknown {
		p.ControllerPause = false
	}
	p.decidePhase(facts)
}

// skipSteps tells of the steps that an update leaves out, unless it has no revision to test against.
func (p *Progress) skipSteps(facts *snapshot.Snapshot) {
	left := len(facts.Outline.Steps) - p.Steps.Index
	switch p.Steps.Index += left; {
	case left == 0:
	case p.Phase == FullPromotion:
		p.tell(patch.ReasonSkipSteps, "Rollout skips the remaining steps: full promotion")
	case p.Baseline == OwnRevision && facts.Record.Hash != "" && p.Hash != facts.Record.Hash:
		p.tell(patch.ReasonSkipSteps, "Rollout skips the steps: rollback to %s", p.Hash)
	}
}

// abort is the one way into the phase Aborted, whoever asks for it.
func (p *Progress) abort(facts *snapshot.Snapshot, cause string) {
	p.Abort, p.PromoteFull, p.Approved, p.Fast, p.abortCause = true, false, false, false, cause
	p.Withdraw(p.Hash)
	// The runs keep their names, to show the cause.
	p.Steps.Index, p.Steps.Experiment, p.AwaitsEvidence = 0, "", false
	p.clearPauses()
	if p.AbortedAt == nil {
		p.AbortedAt = new(p.Time())
		p.Events = append(slices.Clip(p.Events), edit.Warning(patch.ReasonAborted, p.AbortMessage()))
	}
	p.decidePhase(facts)
}

// AbortMessage says, in upstream's words, that the update is aborted and why.
func (p *Progress) AbortMessage() string {
	message := "Rollout aborted update to revision " + strconv.FormatInt(p.Number, 10)
	if p.abortCause != "" {
		message += ": " + p.abortCause
	}
	return message
}
