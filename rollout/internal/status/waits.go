package status

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Waits returns all that the Rollout waits for, most telling first: what only a
// person can end, then the moves, then the step.
func Waits(facts *snapshot.Snapshot, at *progress.Progress, problem *traffic.Problem, moves *traffic.Plan, own *traffic.Writes, experiments []traffic.Wait) (waits []traffic.Wait) {
	addFor := func(object patch.Ref, reason traffic.WaitReason, message string) {
		waits = append(waits, traffic.Wait{Reason: reason, Message: message, Object: object, Revision: at.Hash})
	}
	add := func(reason traffic.WaitReason, message string) { addFor(facts.Ref(), reason, message) }
	spec, namespace := &facts.Rollout.Spec, facts.Rollout.Namespace
	switch {
	case problem != nil:
		addFor(problem.Object, traffic.WaitInvalidSpec, problem.Error())
	case facts.Rollout.DeletionTimestamp != nil:
		add(traffic.WaitHeld, "the Rollout is being deleted; that goes on when "+facts.Workload.Name()+" has all the traffic")
	case at.Current == nil && !at.Abort:
		addFor(kinds.ReplicaSet.Named(namespace, at.CurrentName(facts)), traffic.WaitPods, "ReplicaSet "+at.CurrentName(facts)+" is being created; continues when it exists")
	case at.HasWrongGates(facts):
		addFor(kinds.ReplicaSet.Named(namespace, at.CurrentName(facts)), traffic.WaitPods, at.NameOf(at.Current)+" has the readiness gates of the other lane; continues when its pods have gone")
	case at.Baseline == progress.Adoption && facts.Replicas == 0:
		add(traffic.WaitHeld, facts.Workload.Name()+" keeps the traffic while spec.replicas is 0; continues when that is raised")
	}
	if refused := facts.Condition(conditions.Refused); refused != nil {
		if target, found := retried(refused.Message, moves, own); found {
			until := "; continues when the server accepts it"
			if strings.Contains(refused.Message, patch.ErrUndone.Error()) {
				until = "; continues when the server stores it"
			}
			addFor(target, traffic.WaitRefused, refused.Message+until)
		}
	}
	if at.Baseline == progress.StableGone {
		add(traffic.WaitHeld, standInMessage(facts, at))
	}
	if spec.Paused && at.Phase != progress.FullPromotion {
		add(traffic.WaitPaused, "spec.paused is set; continues on promote, or when that is unset")
	}
	for _, wait := range moveWaits(facts, at, moves) {
		if wait.Reason == traffic.WaitUnanswered && at.Step(facts) != nil && problem == nil {
			wait.Message += ", or on promote --full"
		}
		// A mistake in the routing is also why nothing moves.
		if problem == nil || wait.Message != waits[0].Message {
			waits = append(waits, wait)
		}
	}
	if at.Abort {
		add(traffic.WaitAborted, "the update to "+at.NameOf(at.Current)+" is aborted; continues on retry, or with a new revision")
	}
	for _, pause := range pauses(facts, at) {
		waits = append(waits, pauseWait(facts, at, pause))
	}
	if r := at.AwaitedPlugin(facts); r != nil {
		answer := strings.TrimSuffix(fmt.Sprintf("the plugin %q has not passed step %d yet: %s", r.Name, at.Steps.Index+1, r.Message), ": ")
		add(traffic.WaitPlugin, answer+"; continues when it does, or on promote")
	}
	waits = append(waits, runWaits(facts, at)...)
	waits = append(waits, experiments...)
	if at.RestartPending(facts) && at.Now.Before(spec.RestartAt.Time) {
		waits = append(waits, traffic.Wait{Reason: traffic.WaitPaused, Message: "spec.restartAt is still ahead; continues when that time has come", Until: spec.RestartAt.Time, Object: facts.Ref()})
	}
	slices.SortStableFunc(waits, func(a, b traffic.Wait) int { return rank(a.Reason) - rank(b.Reason) })
	return waits
}

func standInMessage(facts *snapshot.Snapshot, at *progress.Progress) string {
	serves := ", so " + at.NameOf(at.Current) + " serves everything; continues "
	if at.StableHash == "" {
		return "there is no stable revision" + serves + "on promote, or with a new revision"
	}
	return "ReplicaSet " + facts.SetName(at.StableHash) + ", the stable revision, is gone" + serves + "when it is put back, or on promote or a new revision"
}

// rank puts a mistake and trouble first. A delay holds nothing else up, so it
// is the least telling.
func rank(reason traffic.WaitReason) int {
	switch {
	case reason == traffic.WaitInvalidSpec:
		return -2
	case isTrouble(reason):
		return -1
	case reason == traffic.WaitScaleDownDelay:
		return 1
	}
	return 0
}

// retried returns the target of the write that a refusal is about, if this plan has that write.
func retried(refusal string, moves *traffic.Plan, own *traffic.Writes) (target patch.Ref, found bool) {
	writes := slices.Concat(moves.Changes.Writes, slices.Collect(maps.Values(own.Scales)), own.Evictions, slices.Concat(own.Others...))
	if i := slices.IndexFunc(writes, func(w patch.Write) bool { return w.IsAbout(refusal) }); i >= 0 {
		return writes[i].Target, true
	}
	return target, false
}

// runWaits returns what the analyses, and an experiment that has not been
// created, wait for.
func runWaits(facts *snapshot.Snapshot, at *progress.Progress) (waits []traffic.Wait) {
	addFor := func(object patch.Ref, message string) {
		waits = append(waits, traffic.Wait{Reason: traffic.WaitAnalysis, Message: message, Object: object, Revision: at.Hash})
	}
	add := func(message string) { addFor(facts.Ref(), message) }
	unstarted := func(what string, spec *v1alpha1.Analysis) {
		if spec == nil {
			return
		}
		if lacking := at.Lacking(facts, spec.Args); lacking != "" {
			add(what + " cannot start: " + lacking + "; continues when it has one, or the argument is changed")
		} else if facts.Replicas == 0 {
			add(what + " cannot start: spec.replicas is 0, so there is no pod to measure; continues when that is raised, or on promote --full")
		} else {
			add(what + " has not started; continues when the pods of " + at.NameOf(at.Current) + " are ready and answer")
		}
	}
	background, step := at.Unstarted(facts)
	if step != nil || background != nil {
		if gate := facts.Outline.Gate(at.Steps.Index); gate != nil {
			unstarted(gate.Field, step)
		} else {
			unstarted("the analysis of step "+strconv.Itoa(at.Steps.Index+1), step)
		}
		unstarted("the background analysis", background)
	}
	if run := at.Steps.StepRun; run != nil && !run.Status.Finished() && !at.Abort {
		live, _ := facts.Runs().Get(run.Name)
		addFor(kinds.AnalysisRun.Named(facts.Rollout.Namespace, run.Name), "AnalysisRun "+run.Name+" is "+string(run.Status)+facts.Runs().Awaited(live, at.Now))
	}
	if run := at.Steps.BackgroundRun; run != nil && at.AwaitsEvidence {
		live, _ := facts.Runs().Get(run.Name)
		addFor(kinds.AnalysisRun.Named(facts.Rollout.Namespace, run.Name), "AnalysisRun "+run.Name+", the background analysis, "+at.Unproven(facts)+facts.Runs().Awaited(live, at.Now)+", or on promote --full")
	}
	if spec := at.StepExperiment(facts); spec != nil && at.Steps.Experiment == "" {
		if lacks := at.ExperimentLacks(facts, spec); lacks != "" {
			add("the experiment of step " + strconv.Itoa(at.Steps.Index+1) + " cannot start: " + lacks + "; continues when that has changed, or on promote")
		}
	}
	return waits
}

// moveWaits puts first the move that is held back when nothing else goes on, and
// adds the way out if the steps are what holds it.
func moveWaits(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan) []traffic.Wait {
	if moves.Reached || at.Abort || facts.InHand != "" || at.Restarting(facts) || moves.Moves() || moves.AwaitsProxies() {
		return moves.Waits
	}
	held := slices.IndexFunc(moves.Waits, func(w traffic.Wait) bool { return w.Reason == traffic.WaitHeld })
	// Without steps to skip, pods that have been asked for are the better reason.
	if held < 0 || at.SkipsSteps && (!facts.Config.Routed() || at.Current.Replicas() >= facts.Replicas) {
		return moves.Waits
	}
	wait := moves.Waits[held]
	if !at.SkipsSteps {
		wait.Message += ", or on promote --full"
	}
	return slices.Concat([]traffic.Wait{wait}, moves.Waits[:held], moves.Waits[held+1:])
}

// pauses returns the pause conditions, that of the step last: it may be over.
func pauses(facts *snapshot.Snapshot, at *progress.Progress) []v1alpha1.PauseCondition {
	if len(at.Pauses) > 1 && at.Pauses[0].Reason == facts.Outline.PauseReason {
		return slices.Concat(at.Pauses[1:], at.Pauses[:1])
	}
	return at.Pauses
}

func pauseWait(facts *snapshot.Snapshot, at *progress.Progress, pause v1alpha1.PauseCondition) traffic.Wait {
	wait, step := traffic.Wait{Reason: traffic.WaitPaused, Object: facts.Ref(), Revision: at.Hash}, at.Step(facts)
	if pause.Reason != facts.Outline.PauseReason || step == nil || step.Pause == nil {
		wait.Message = at.NameOf(at.Current) + " is paused by " + pauseCause(facts, at, pause) + "; continues on promote, or ends on abort"
		return wait
	}
	where := "paused at step " + strconv.Itoa(at.Steps.Index+1) + " of " + strconv.Itoa(len(facts.Outline.Steps))
	if facts.Outline.Gate(at.Steps.Index) != nil {
		where = at.NameOf(at.Current) + " awaits approval"
	}
	if length, timed := steps.PauseLength(step.Pause); timed {
		// A pause that is over already ends in the next plan.
		wait.Message, wait.Until = where+"; continues after "+length.String()+", or on promote", pause.StartTime.Add(length)
	} else {
		wait.Message = where + "; continues on promote"
	}
	return wait
}

// pauseCause returns the reason of a pause and, if that is an inconclusive run, what it measured.
func pauseCause(facts *snapshot.Snapshot, at *progress.Progress, pause v1alpha1.PauseCondition) string {
	if pause.Reason == facts.Outline.PauseReason {
		return string(pause.Reason)
	}
	names := at.Steps.RunNames()
	if e := facts.Experiment(at.Steps.Experiment); e != nil {
		for _, run := range e.Status.AnalysisRuns {
			names = append(names, run.AnalysisRun)
		}
	}
	for _, name := range names {
		run := store.Get[*v1alpha1.AnalysisRun](facts.Objects, kinds.AnalysisRun, facts.Rollout.Namespace, name)
		if phase, _ := analysis.Phase(run); phase == v1alpha1.AnalysisInconclusive && analysis.Doubt(run) != "" {
			return string(pause.Reason) + ": in AnalysisRun " + name + ", " + analysis.Doubt(run)
		}
	}
	return string(pause.Reason)
}
