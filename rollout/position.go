package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/edit"
	"github.com/trafficshift/trafficshift/internal/optional"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// position is where a Rollout is in its update. Only resume and advance change
// it, and they move no traffic: they change what is wanted.
type position struct {
	*observed
	now time.Time

	// status is the stored one, brought up to date but for its conditions.
	status v1alpha1.RolloutStatus
	// stable is nil until a revision has earned that.
	stable *replicaSet
	index  int
	// side is the stable one, and picture the routing with those roles.
	side    side
	picture traffic.Picture

	// restarted says that the update has just begun, or begun again.
	restarted bool
	// resumed says that a user has ended a pause at this step.
	resumed    bool
	abortCause string
	// events belong to the status write.
	events []patch.Event
}

func (p *position) updating() bool { return p.stable == nil || p.stable != p.current }

func (p *position) adopting() bool { return p.stable == nil && p.workload.hasPods() }

func (p *position) firstDeploy() bool { return p.stable == nil && !p.workload.hasPods() }

// rushed reports whether the update goes to the end, aborted or not.
func (p *position) rushed() bool { return p.status.PromoteFull || p.inRollbackWindow() }

func (p *position) skipsSteps() bool {
	return !p.updating() || p.firstDeploy() || p.adopting() && !p.adoptsWithSteps() || p.rushed()
}

// step returns the step in hand, or nil.
func (p *position) step() *v1alpha1.Step {
	if p.status.Abort || p.index >= len(p.canary.Steps) || p.invalid() && p.stepsChanged {
		return nil
	}
	return &p.canary.Steps[p.index]
}

// frozen reports whether the update may not go further than it has.
func (p *position) frozen() bool {
	return p.Spec.Paused || p.invalid() || slices.ContainsFunc(p.status.PauseConditions, func(c v1alpha1.PauseCondition) bool {
		return c.Reason != v1alpha1.PausedByStep
	})
}

func (p *position) inRollbackWindow() bool {
	window := p.Spec.RollbackWindow
	if window == nil || p.current == nil || p.stable == nil || !p.current.CreationTimestamp.Before(&p.stable.CreationTimestamp) {
		return false
	}
	var between int32
	for i := range p.sets {
		if created := &p.sets[i].CreationTimestamp; p.current.CreationTimestamp.Before(created) && created.Before(&p.stable.CreationTimestamp) {
			between++
		}
	}
	return between < window.Revisions
}

func (p *position) stamp() metav1.Time { return metav1.NewTime(p.now.Truncate(time.Second)) }

// resume returns the position that the stored status has, after what users
// and analyses have done since.
func (o *observed) resume(now time.Time) *position {
	p := &position{
		observed: o, now: now, status: o.Status, stable: o.byHash(o.Status.StableRS),
		index: int(optional.Or(o.Status.CurrentStepIndex, 0)), side: o.stableSide(), picture: o.routing.picture,
	}
	if p.stable == nil {
		p.status.StableRS = ""
	}
	if o.Status.CurrentPodHash == "" {
		p.inferStable()
	}
	if !o.invalid() {
		p.index = min(max(0, p.index), len(o.canary.Steps))
		if o.stepsChanged || o.Status.CurrentPodHash != o.hash {
			p.restart()
		}
		p.status.CurrentPodHash, p.status.CurrentStepHash = o.hash, o.stepHash
	}
	p.obeyUser()
	p.followAnalyses()
	p.enterStep()
	p.count()
	return p
}

// inferStable finds the stable revision of a Rollout that has no status, as
// after a restore from backup: it is the one that really has the traffic.
func (p *position) inferStable() {
	var serving traffic.LaneWeight
	for _, lane := range p.picture.Weights(steps.TotalWeight(p.canary)) {
		if lane.Alternates && lane.Weight > serving.Weight || !lane.Alternates && lane.Role == traffic.Stable {
			serving = lane
		}
	}
	if rs := p.byHash(serving.Hash); p.stable == nil && rs.ready() > 0 {
		p.setStable(rs, serving.Role == traffic.Canary)
	}
}

// setStable makes a revision stable. With pingPong its lane may become so too.
func (p *position) setStable(rs *replicaSet, onCanaryLane bool) {
	p.stable, p.status.StableRS = rs, rs.hash
	if p.canary.PingPong == nil {
		return
	}
	if onCanaryLane {
		p.side = p.side.other()
		p.picture = p.readRouting(p.side).picture
	}
	p.status.Canary.StablePingPong = string(p.side)
}

func (p *position) restart() {
	p.restarted, p.index = true, 0
	p.status.Abort, p.status.AbortedAt, p.status.PromoteFull = false, nil, false
	p.clearPauses()
	p.forgetAnalyses()
	if p.Status.CurrentPodHash != p.hash && p.updating() {
		// The update replaces every pod, so a restart that is pending has no more to do.
		if p.find((*replicaSet).overcounts) == nil {
			p.status.RestartedAt = p.Spec.RestartAt
		}
		p.tell("RolloutUpdated", "Rollout updated to revision %d", p.number)
	}
}

func (p *position) tell(reason, format string, args ...any) {
	p.events = append(p.events, edit.Normal(reason, fmt.Sprintf(format, args...)))
}

// obeyUser acts on the fields of the status that commands change.
func (p *position) obeyUser() {
	status := &p.status
	if (!p.updating() || p.rushed()) && !p.invalid() {
		status.Abort, status.PromoteFull = false, status.PromoteFull && p.updating()
	}
	switch {
	case status.Abort:
		p.abort("")
		return
	case status.AbortedAt != nil:
		status.AbortedAt, p.restarted = nil, true
		p.forgetAnalyses()
	}
	if p.skipsSteps() && !p.invalid() {
		p.index = len(p.canary.Steps)
		p.clearPauses()
	}
	// A pause belongs to the step at which it began, not to one jumped to.
	if began := findCondition(p.Status.Conditions, conditionPausedStep); began != nil && began.Message != strconv.Itoa(p.index) {
		p.clearPauses()
	}
	p.resumed = status.ControllerPause && len(status.PauseConditions) == 0
	if step := p.step(); p.resumed && (step == nil || step.Pause == nil) && !p.invalid() {
		status.ControllerPause = false
	}
}

func (p *position) abort(cause string) {
	p.status.Abort, p.status.PromoteFull, p.abortCause, p.index = true, false, cause, 0
	p.clearPauses()
	p.status.Canary.CurrentExperiment = ""
	if p.status.AbortedAt == nil {
		p.status.AbortedAt = new(p.stamp())
		p.events = append(p.events, edit.Warning(reasonAborted, p.abortMessage()))
	}
}

func (p *position) abortMessage() string {
	message := "Rollout aborted update to revision " + strconv.FormatInt(p.number, 10)
	if p.abortCause != "" {
		message += ": " + p.abortCause
	}
	return message
}

func (p *position) clearPauses() {
	p.status.PauseConditions, p.status.ControllerPause, p.resumed = nil, false, false
}

func (p *position) pausedAt(reason v1alpha1.PauseReason) time.Time {
	for _, pause := range p.status.PauseConditions {
		if pause.Reason == reason {
			// A start of zero would read as no pause at all.
			return cmp.Or(pause.StartTime.Time, p.now)
		}
	}
	return time.Time{}
}

func (p *position) pause(reason v1alpha1.PauseReason) {
	if p.pausedAt(reason).IsZero() {
		p.status.PauseConditions = append(slices.Clip(p.status.PauseConditions), v1alpha1.PauseCondition{Reason: reason, StartTime: p.stamp()})
		p.tell(reasonPaused, "Rollout is paused (%s)", reason)
	}
	p.status.ControllerPause = true
}

// enterStep begins whatever the step in hand, or the background, runs.
func (p *position) enterStep() {
	if step := p.step(); step != nil && step.Pause != nil && !p.resumed && !p.invalid() {
		p.pause(v1alpha1.PausedByStep)
	}
	if p.current != nil && !p.frozen() {
		p.startAnalyses()
	}
}

// advance goes on by at most one step, if the moves for this one found it
// done. It reports whether the want has changed.
func (p *position) advance(moves *traffic.Plan) bool {
	step := p.step()
	switch {
	case !p.updating() || p.status.Abort || p.frozen():
		return false
	case p.current == nil:
	case step != nil && steps.Done(step, p.progress(moves), p.now):
		p.index++
		p.tell("RolloutStepCompleted", "Rollout step %d/%d completed", p.index, len(p.canary.Steps))
		p.clearPauses()
		p.status.Canary.CurrentStepAnalysisRunStatus, p.status.Canary.CurrentExperiment = nil, ""
		p.enterStep()
		return true
	case step == nil && p.earnsStable(moves):
		p.setStable(p.current, !p.firstDeploy())
		p.status.PromoteFull = false
		p.forgetAnalyses()
		p.tell(reasonCompleted, "Rollout completed update to revision %d (%s)", p.number, p.hash)
		return true
	}
	// A first deploy has nothing to go back to, and may yet recover by itself.
	if p.Spec.ProgressDeadlineAbort && !p.firstDeploy() && !p.inRollbackWindow() && p.timedOut(moves) {
		p.abort(p.timeoutMessage())
		return true
	}
	return false
}

func (p *position) progress(moves *traffic.Plan) steps.Progress {
	progress := steps.Progress{Reached: moves.Reached && !p.changesSides(), Resumed: p.resumed, PausedAt: p.pausedAt(v1alpha1.PausedByStep)}
	if run := p.status.Canary.CurrentStepAnalysisRunStatus; run != nil {
		progress.Result = run.Status
	}
	if e := p.currentExperiment(); e != nil {
		progress.Result = e.Status.Phase
	}
	return progress
}

// earnsStable reports whether the current revision has the pods for all the
// traffic and, if there was a revision before it, has that traffic.
func (p *position) earnsStable(moves *traffic.Plan) bool {
	if p.adopting() && p.replicas == 0 {
		return false // the workload's pods are all that the service has
	}
	return p.current.ready() >= steps.Required(p.canary, p.replicas) && (p.firstDeploy() || moves.Reached) &&
		p.current.DeletionTimestamp == nil && !p.changesSides()
}
