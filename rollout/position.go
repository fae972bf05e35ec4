package rollout

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// position is where a Rollout is in its update. Only resume and advance change
// it, and they move no traffic: they change what is wanted.
type position struct {
	*observed
	now time.Time

	// next is the stored Status, brought up to date but for its conditions.
	next v1alpha1.RolloutStatus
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
func (p *position) rushed() bool { return p.next.PromoteFull || p.inRollbackWindow() }

func (p *position) skipsSteps() bool {
	return !p.updating() || p.firstDeploy() || p.adopting() && !p.adoptsWithSteps() || p.rushed()
}

// step returns the step in hand, or nil.
func (p *position) step() *v1alpha1.Step {
	if p.next.Abort || p.index >= len(p.canary.Steps) || p.stepsUnusable {
		return nil
	}
	return &p.canary.Steps[p.index]
}

// frozen reports whether the canary may get no more pods, and no step may end.
func (p *position) frozen() bool {
	return p.Spec.Paused || p.invalid() || slices.ContainsFunc(p.next.PauseConditions, func(c v1alpha1.PauseCondition) bool {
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

func (p *position) tell(reason, format string, args ...any) {
	p.events = append(p.events, edit.Normal(reason, fmt.Sprintf(format, args...)))
}

func (p *position) abort(cause string) {
	p.next.Abort, p.next.PromoteFull, p.abortCause, p.index = true, false, cause, 0
	p.clearPauses()
	p.next.Canary.CurrentExperiment = ""
	if p.next.AbortedAt == nil {
		p.next.AbortedAt = new(p.stamp())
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

// enterStep begins whatever the step in hand, or the background, runs.
func (p *position) enterStep() {
	if step := p.step(); step != nil && step.Pause != nil && !p.resumed && !p.invalid() {
		p.pause(v1alpha1.PausedByStep)
	}
	if p.current != nil && !p.frozen() {
		p.startAnalyses()
	}
}
