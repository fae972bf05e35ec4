package arms

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/traffic"
)

// assess returns the Experiment's status, and what it waits for if it has not
// ended.
func (e *Experiment) assess(situation Situation, now time.Time) (v1alpha1.ExperimentStatus, traffic.Wait) {
	status := e.Status
	stopping := situation.Stop || e.Spec.Terminate
	status.TemplateStatuses = nil
	for i := range e.Arms {
		status.TemplateStatuses = append(status.TemplateStatuses, e.armStatus(&e.Arms[i], now))
	}
	running := !status.Phase.Finished() && !stopping
	// What was measured beside an arm without pods is no evidence, so the experiment starts again.
	anew := running && status.AvailableAt != nil && slices.ContainsFunc(e.Arms, func(arm Arm) bool { return arm.isDown() })
	if anew {
		status.AvailableAt = nil
	}
	if running && status.AvailableAt == nil && e.Problem == nil && e.Available() && situation.Serving {
		status.AvailableAt = new(metav1.NewTime(now.Truncate(time.Second)))
	}
	status.AnalysisRuns = e.followRuns(running && status.AvailableAt != nil && e.Problem == nil, anew, now)

	var wait traffic.Wait
	if !status.Phase.Finished() {
		status.Phase, wait = e.verdict(&status, stopping, now)
		status.Message = wait.Message
	}
	if status.Phase.Finished() {
		for i := range status.TemplateStatuses {
			if arm := &status.TemplateStatuses[i]; !ended(arm.Status) {
				arm.Status = v1alpha1.TemplateSuccessful
			}
		}
	}
	return status, wait
}

func ended(phase v1alpha1.TemplatePhase) bool {
	return phase != "" && phase != v1alpha1.TemplateProgressing && phase != v1alpha1.TemplateRunning
}

func (e *Experiment) deadline() time.Duration {
	return time.Duration(ptr.Deref(e.Spec.ProgressDeadlineSeconds, 600)) * time.Second
}

func (e *Experiment) armStatus(arm *Arm, now time.Time) v1alpha1.TemplateStatus {
	var old v1alpha1.TemplateStatus
	if i := slices.IndexFunc(e.Status.TemplateStatuses, func(s v1alpha1.TemplateStatus) bool { return s.Name == arm.Name }); i >= 0 {
		old = e.Status.TemplateStatuses[i]
	}
	status := v1alpha1.TemplateStatus{Name: arm.Name, Status: old.Status, Message: old.Message, LastTransitionTime: old.LastTransitionTime, CollisionCount: old.CollisionCount}
	if rs := arm.ReplicaSet; rs != nil {
		status.Replicas, status.UpdatedReplicas, status.PodTemplateHash = rs.Status.Replicas, rs.Status.Replicas, arm.Hash
		status.ReadyReplicas, status.AvailableReplicas = rs.Status.ReadyReplicas, rs.Status.AvailableReplicas
	}
	if arm.OwnService != nil {
		status.ServiceName = arm.ServiceName
	}
	if ended(status.Status) {
		return status
	}
	status.Status = v1alpha1.TemplateProgressing
	if arm.Available() {
		status.Status = v1alpha1.TemplateRunning
	}
	switch {
	case status != old || old.LastTransitionTime == nil:
		status.LastTransitionTime = new(metav1.NewTime(now.Truncate(time.Second)))
	case status.Status == v1alpha1.TemplateProgressing && e.Problem == nil && !now.Before(old.LastTransitionTime.Add(e.deadline())):
		status.Status = v1alpha1.TemplateFailed
		status.Message = fmt.Sprintf("arm %s has had %d of %d ready pods for %s", arm.Name, status.AvailableReplicas, arm.Pods(), e.deadline())
	}
	return status
}

// verdict returns the phase. The wait's message is the status's in any phase.
func (e *Experiment) verdict(status *v1alpha1.ExperimentStatus, stopping bool, now time.Time) (v1alpha1.AnalysisPhase, traffic.Wait) {
	if phase, message := worstResult(status); phase != "" {
		return phase, traffic.Wait{Message: message}
	}
	required, open := 0, ""
	for _, spec := range e.Spec.Analyses {
		if !spec.RequiredForCompletion {
			continue
		}
		required++
		if !hasPassed(status, spec.Name) {
			open = spec.Name
		}
	}
	wait := func(until time.Time, message string) traffic.Wait {
		return traffic.Wait{Reason: traffic.WaitAnalysis, Message: "Experiment " + e.Name + " " + message, Until: until, Object: kinds.Experiment.Ref(e)}
	}
	length, timed := e.length()
	switch {
	case stopping, required > 0 && open == "" && e.DecodeError() == nil:
		return v1alpha1.AnalysisSuccessful, traffic.Wait{}
	case e.Problem != nil:
		return cmp.Or(status.Phase, v1alpha1.AnalysisPending), traffic.Wait{Reason: traffic.WaitInvalidSpec, Message: e.Problem.Error(), Object: e.Problem.Object}
	case status.AvailableAt == nil:
		return v1alpha1.AnalysisPending, wait(time.Time{}, "has not started; continues when its arms are ready and have their traffic"+e.takenService())
	case required > 0:
		return v1alpha1.AnalysisRunning, wait(time.Time{}, "is running; continues when its analysis "+open+" ends")
	case !timed:
		return v1alpha1.AnalysisRunning, wait(time.Time{}, "has no duration; continues when it is terminated or its step is promoted")
	case now.Before(status.AvailableAt.Add(length)):
		return v1alpha1.AnalysisRunning, wait(status.AvailableAt.Add(length), "is running; continues after its duration of "+length.String())
	}
	if why := e.unproven(status, now); why != "" {
		return v1alpha1.AnalysisRunning, wait(time.Time{}, "has had its time, but its analysis "+why+"; continues when that has changed")
	}
	return v1alpha1.AnalysisSuccessful, traffic.Wait{}
}

// unproven names an analysis that is no evidence, and says why, or returns "".
func (e *Experiment) unproven(status *v1alpha1.ExperimentStatus, now time.Time) string {
	for _, spec := range e.Spec.Analyses {
		var named v1alpha1.ExperimentAnalysisRun
		if i := slices.IndexFunc(status.AnalysisRuns, func(run v1alpha1.ExperimentAnalysisRun) bool { return run.Name == spec.Name }); i >= 0 {
			named = status.AnalysisRuns[i]
		}
		// A verdict outlives the run that gave it.
		run, _ := e.runs.Get(named.AnalysisRun)
		if why := analysis.Unproven(run, now); why != "" && (run != nil || !named.Phase.Finished()) {
			return spec.Name + " " + why
		}
	}
	return ""
}

// StoppedEarly reports whether the Experiment was terminated, which makes it
// Successful, before it had shown what it was to show. Of one that does not
// decode that cannot be ruled out.
func (e *Experiment) StoppedEarly(now time.Time) bool {
	lacksVerdict := slices.ContainsFunc(e.Spec.Analyses, func(spec v1alpha1.ExperimentAnalysis) bool {
		return spec.RequiredForCompletion && !hasPassed(&e.Status, spec.Name)
	})
	return e.DecodeError() != nil || e.Spec.Terminate && (e.Status.AvailableAt == nil || lacksVerdict || e.unproven(&e.Status, now) != "")
}

func hasPassed(status *v1alpha1.ExperimentStatus, name string) bool {
	return slices.ContainsFunc(status.AnalysisRuns, func(run v1alpha1.ExperimentAnalysisRun) bool {
		return run.Name == name && run.Phase == v1alpha1.AnalysisSuccessful
	})
}

func (e *Experiment) takenService() string {
	if i := slices.IndexFunc(e.Arms, func(arm Arm) bool { return arm.ServiceTaken }); i >= 0 {
		return fmt.Sprintf("; Service %q exists and has another owner; delete it or rename the arm", e.Arms[i].ServiceName)
	}
	return ""
}

// worstResult returns the worst end that an arm or an analysis has come to.
func worstResult(status *v1alpha1.ExperimentStatus) (v1alpha1.AnalysisPhase, string) {
	for _, phase := range []v1alpha1.AnalysisPhase{v1alpha1.AnalysisFailed, v1alpha1.AnalysisError, v1alpha1.AnalysisInconclusive} {
		for _, arm := range status.TemplateStatuses {
			if string(arm.Status) == string(phase) {
				return phase, arm.Message
			}
		}
		for _, run := range status.AnalysisRuns {
			if run.Phase == phase {
				return phase, fmt.Sprintf("AnalysisRun %s is %s: %s", run.AnalysisRun, phase, run.Message)
			}
		}
	}
	return "", ""
}
