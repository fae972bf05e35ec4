package sim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/internal/edits"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// patience is how long a user watches nothing happen before helping.
func (r *Run) patience() time.Duration { return max(time.Minute, 2*r.scenario.LongestSettle()) }

// Proceed makes the next move of a run in which nothing more goes wrong. If the
// run needs a user's help, that is the move, and Proceed returns the step. When
// nothing is left to happen it judges the outcome, and moved is false.
func (r *Run) Proceed() (help *scenario.Step, moved bool, err error) {
	if due := r.markCues(); due >= 0 {
		return r.proceedToCue(due)
	}
	// Users do not act within moments of a change, unless as a fault.
	until, calm := r.cluster.Now.Add(r.patience()), r.changed.Add(r.scenario.LongestSettle())
	if due := r.cluster.Due(); r.relief() != nil && (due.IsZero() || due.After(until)) {
		// Retries and annotations never end, so wait only until an abort would be overdue.
		delay := r.cache.delay()
		calm = latest(r.progressed, delay.StalledUntil).Add(r.scenario.LongestSettle() + delay.Lag + time.Second)
		until = calm
	}
	if moved, err = r.move(until); moved || err != nil || r.halted {
		return nil, moved, err
	}
	if left := calm.Sub(r.cluster.Now); left > 0 {
		return &scenario.Step{Wait: new(scenario.Duration(left))}, true, r.wait(left)
	}
	if help = r.help(); help != nil {
		r.judgeRefusals()
		return help, true, r.Do(*help)
	}
	if moved, err = r.move(never); moved || err != nil {
		return nil, moved, err
	}
	for _, i := range r.judged() {
		if detail := r.judge.Unfinished(r.cluster.World, i, r.sickForGood()); detail != "" {
			r.halt(judge.Stuck, detail)
		}
	}
	for i := range r.rollouts {
		if detail := r.judge.Undeleted(r.cluster.World, i, r.sickForGood()); detail != "" {
			r.halt(judge.Stuck, detail)
		}
	}
	r.judgeCues()
	return nil, false, nil
}

// sickForGood reports whether any pod will never be ready.
func (r *Run) sickForGood() bool {
	return slices.ContainsFunc(r.cluster.World.All(object.Pod), func(pod *object.Object) bool {
		return slices.Contains(r.incurable, object.Image(&object.As[corev1.Pod](pod).Spec)) && !object.Ready(pod)
	})
}

// relief returns the step that ends a fault which keeps the controller busy for
// as long as it lasts, or nil if there is none.
func (r *Run) relief() *scenario.Step {
	switch {
	case len(r.controller.denied) > 0:
		return &scenario.Step{Deny: []string{}}
	case len(r.churns) > 0:
		return &scenario.Step{Churn: map[string]scenario.Duration{}}
	}
	for _, i := range r.judged() {
		if r.scenario.Reconcile != nil && r.awaitsPlugin(r.App(i)) {
			return new(r.scenario.StepFor(i, scenario.Step{Do: scenario.Promote}))
		}
	}
	if budget := r.blockingBudget(); budget != nil {
		return cmp.Or(r.Cure(), &scenario.Step{Delete: scenario.Selection{r.scenario.RefTo(budget.Key)}})
	}
	return nil
}

// blockingBudget returns a disruption budget beside a pod whose eviction has
// been refused for minutes, or nil.
func (r *Run) blockingBudget() *object.Object {
	w := r.cluster.World
	for _, budget := range w.All(object.PodDisruptionBudget) {
		refused := func(pod *object.Object) bool { return r.controller.backoffs[pod.Key] == longestBackoff }
		if !budget.Terminating() && slices.ContainsFunc(w.In(object.Pod, budget.Namespace), refused) {
			return budget
		}
	}
	return nil
}

// Hindered reports whether writes are being refused, or objects annotated.
func (r *Run) Hindered() bool { return r.relief() != nil }

func (r *Run) finish() error {
	for {
		if _, moved, err := r.Proceed(); !moved || err != nil {
			return err
		}
	}
}

// progresses reports whether a change is to more than annotations and reports.
func progresses(before, after object.World) bool {
	for key := range after.ChangedSince(before) {
		was, is := before.Get(key), after.Get(key)
		if was == nil || is == nil || !bytes.Equal(was.Spec(), is.Spec()) || !slices.EqualFunc(dataplane.PartsOf(was), dataplane.PartsOf(is), dataplane.Part.Equal) {
			return true
		}
		if key.Kind == object.Pod && object.Ready(was) != object.Ready(is) || object.IsRollout(key.Kind) && dataplane.AppOf(before, was).Step() != dataplane.AppOf(after, is).Step() {
			return true
		}
	}
	return false
}

// Cure returns the step that lets the pods recover that can, or nil if there are none.
func (r *Run) Cure() *scenario.Step {
	images := map[string]scenario.Behaviour{}
	for image, startup := range r.cluster.Images {
		if startup.AtMost < kube.Normal.AtMost && !slices.Contains(r.incurable, image) {
			images[image] = scenario.Behaviour{ReadyAfter: new(scenario.Duration(startup.After))}
		}
	}
	if len(images) == 0 {
		return nil
	}
	return &scenario.Step{Images: images}
}

// help returns what the run needs from outside to go on, or nil.
func (r *Run) help() *scenario.Step {
	if step := cmp.Or(r.relief(), r.Cure()); step != nil {
		return step
	}
	if len(r.toPutBack) > 0 {
		key := r.toPutBack[0]
		if r.cluster.World.Get(key) == nil {
			return &scenario.Step{Apply: scenario.Selection{r.scenario.RefTo(key)}}
		}
		return &scenario.Step{Replace: scenario.Selection{r.scenario.RefTo(key)}}
	}
	for _, i := range r.judged() {
		switch app, valid := r.App(i), r.judge.Correction(r.cluster.World, i); {
		case valid != nil:
			r.violateOnce(judge.Stuck, r.judge.Uncorrected(r.cluster.World, i, r.sickForGood()))
			return new(edits.Rollout{Scenario: r.scenario, Live: r.cluster.World.Get(app.Key)}.Undo(valid))
		case needsLargerWorkload(r.World(), app):
			size := map[string]json.RawMessage{"spec": fmt.Appendf(nil, `{"replicas":%d}`, app.Replicas())}
			return &scenario.Step{Patch: &scenario.Patch{Object: r.scenario.RefTo(app.Workload.Key), Merge: size}}
		case app.Rollout.Spec.Paused:
			return new(r.scenario.StepFor(i, scenario.Step{Do: scenario.Resume}))
		case cannotBeAnalysed(app):
			return new(r.scenario.StepFor(i, scenario.Step{Do: scenario.PromoteFull}))
		case r.awaitsPromotion(app):
			return new(r.scenario.StepFor(i, scenario.Step{Do: scenario.Promote}))
		}
	}
	return r.passAnalysis()
}

// needsLargerWorkload reports whether an adoption behind a load balancer waits for a Deployment to take
// back the traffic of a replaced revision, and may not give it the pods for that.
func needsLargerWorkload(w object.World, app dataplane.App) bool {
	d, status := object.As[appsv1.Deployment](app.Workload), &app.Rollout.Status
	if d == nil || !app.SteersTargetGroups(w) || status.StableRS != "" || status.Canary.Weights == nil {
		return false
	}
	canary := status.Canary.Weights.Canary
	return judge.WorkloadStaysSmall(app) && canary.Weight > 0 && canary.PodTemplateHash != status.CurrentPodHash && !status.Abort
}

// cannotBeAnalysed reports whether an update waits for an analysis, and is to have no pod to measure.
func cannotBeAnalysed(app dataplane.App) bool {
	status, spec := &app.Rollout.Status, app.BlueGreen
	if app.Replicas() > 0 || status.Abort || status.PromoteFull || status.CurrentPodHash == status.StableRS || len(status.PauseConditions) > 0 {
		return false
	}
	if app.Step() < len(app.Canary.Steps) {
		return app.Canary.Steps[app.Step()].Analysis != nil
	}
	return app.Canary.Analysis != nil || spec != nil && (spec.PrePromotionAnalysis != nil || spec.PostPromotionAnalysis != nil)
}

// awaitsPromotion reports whether a Rollout is in a pause or an experiment that
// has no end of its own, or that has no replicas or no stable revision to run beside.
func (r *Run) awaitsPromotion(app dataplane.App) bool {
	status := &app.Rollout.Status
	var step v1alpha1.Step
	if app.Step() < len(app.Canary.Steps) {
		step = app.Canary.Steps[app.Step()]
	}
	if len(status.PauseConditions) > 0 {
		_, timed := pauseLength(app)
		return !timed || slices.ContainsFunc(status.PauseConditions, func(c v1alpha1.PauseCondition) bool {
			return c.Reason != v1alpha1.PausedByStep && c.Reason != v1alpha1.PausedBeforeSwitch
		})
	}
	isStable := func(o *object.Object) bool { return o.Meta.Labels[v1alpha1.HashLabel] == status.StableRS }
	if step.Experiment != nil && !status.Abort && (app.Replicas() == 0 || status.StableRS != "" && !slices.ContainsFunc(r.cluster.World.All(object.ReplicaSet), isStable)) {
		return true
	}
	running := r.cluster.World.Get(app.Key.Sibling(object.Experiment, status.Canary.CurrentExperiment))
	required := func(a v1alpha1.ExperimentStepAnalysis) bool { return a.RequiredForCompletion }
	return running != nil && judge.PhaseOf(running) == v1alpha1.AnalysisRunning &&
		step.Experiment != nil && step.Experiment.Duration == "" && !slices.ContainsFunc(step.Experiment.Analyses, required)
}

// pauseLength returns how long the pause in hand lasts, if it ends by itself.
func pauseLength(app dataplane.App) (length time.Duration, timed bool) {
	switch spec := app.BlueGreen; {
	case spec != nil && ptr.Deref(spec.AutoPromotionEnabled, true):
		return time.Duration(spec.AutoPromotionSeconds) * time.Second, true
	case app.Step() < len(app.Canary.Steps):
		return judge.PauseLength(app.Canary.Steps[app.Step()].Pause)
	}
	return 0, false
}
