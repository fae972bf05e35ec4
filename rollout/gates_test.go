package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
)

const once = "{templates: [{templateName: once}]}"

// nextStatus returns the status after one plan.
func nextStatus(ro *v1alpha1.Rollout, objects ...metav1.Object) *v1alpha1.RolloutStatus {
	objects = append(slices.Clip(objects), newTemplate("once", "{metrics: [{name: m}]}"))
	for _, w := range must(Next(stateOf(ro, objects...), epoch, Options{Settle: -1})).Changes.Writes {
		if w.Subresource == "status" {
			ro = patched(ro, w)
		}
	}
	return &ro.Status
}

func newRun(ro *v1alpha1.Rollout, name, digest, rest string) *v1alpha1.AnalysisRun {
	run := owned[v1alpha1.AnalysisRun](kinds.Rollout, ro, name, rest)
	run.Annotations = map[string]string{analysis.DigestAnnotation: digest}
	return run
}

func TestARunIsEvidenceOnlyForItsSpecAndIfItMeasured(t *testing.T) {
	ro, objects := updating("{steps: [{analysis: "+once+"}, {pause: {}}]}", 0)
	ro.Status.Canary.CurrentStepAnalysisRunStatus = &v1alpha1.CurrentAnalysisRun{Name: "web-new-2-0", Status: v1alpha1.AnalysisRunning}
	digest := analysis.Digest(ro.Spec.Strategy.Canary.Steps[0].Analysis)
	for name, test := range map[string]struct {
		digest, run string
		step        int32
	}{
		"of this spec":          {digest, "status: {phase: Successful}", 1},
		"of another spec":       {"other", "status: {phase: Successful}", 0},
		"stopped, but measured": {digest, "spec: {terminate: true}, status: {phase: Successful, metricResults: [{name: m, count: 1}]}", 1},
		"stopped unmeasured":    {digest, "spec: {terminate: true}, status: {phase: Successful}", 0},
	} {
		if got := *nextStatus(ro, append(objects, newRun(ro, "web-new-2-0", test.digest, test.run))...).CurrentStepIndex; got != test.step {
			t.Errorf("a run %s: the step is %d, want %d", name, got, test.step)
		}
	}
}

func TestAnExperimentIsEvidenceOnlyForItsSpec(t *testing.T) {
	ro, objects := updating("{steps: [{experiment: {duration: 1s, templates: [{name: a, specRef: canary}]}}, {pause: {}}]}", 0)
	ro.Status.Canary.CurrentExperiment = "web-new-2-0"
	for digest, want := range map[string]int32{analysis.Digest(ro.Spec.Strategy.Canary.Steps[0].Experiment): 1, "other": 0} {
		ex := owned[v1alpha1.Experiment](kinds.Rollout, ro, "web-new-2-0", "status: {phase: Successful}")
		ex.Annotations = map[string]string{analysis.DigestAnnotation: digest, arms.StepAnnotation: "0"}
		if got := *nextStatus(ro, append(objects, ex)...).CurrentStepIndex; got != want {
			t.Errorf("with the digest %s, the step is %d, want %d", digest, got, want)
		}
	}
}

func TestAPromoteDoesNotHideAFailure(t *testing.T) {
	ro, objects := updating("{steps: [{analysis: "+once+"}, {pause: {}}]}", 0)
	ro.Status.CurrentStepIndex = new(int32(1))
	ro.Status.Canary.CurrentStepAnalysisRunStatus = &v1alpha1.CurrentAnalysisRun{Name: "web-new-2-0", Status: v1alpha1.AnalysisRunning}
	for cause, fields := range map[string]string{"is Failed": "status: {phase: Failed}", "is Error: status.phase": "status: {phase: 7}"} {
		run := newRun(ro, "web-new-2-0", analysis.Digest(ro.Spec.Strategy.Canary.Steps[0].Analysis), fields)
		if status := nextStatus(ro, append(objects, run)...); !status.Abort || !strings.Contains(status.Message, cause) {
			t.Errorf("want an abort because the run %s, got: %s", cause, status.Message)
		}
	}
}

func TestAnAbortThatIsNotStoredDependsOnTheRollout(t *testing.T) {
	ro, objects := updating("{analysis: "+once+", steps: [{setWeight: 50}, {pause: {}}], trafficRouting: {istio: "+bySubsets+"}}", 1)
	ro.Status.Canary.CurrentBackgroundAnalysisRunStatus = &v1alpha1.CurrentAnalysisRun{Name: "web-new-2", Status: v1alpha1.AnalysisRunning}
	objects = append(objects, newRule("old", "new"), newVirtualService(1, 50, 50), newTemplate("once", "{metrics: [{name: m}]}"),
		newRun(ro, "web-new-2", "", "status: {phase: Failed}"))
	for _, stored := range []bool{false, true} {
		ro.Status.Abort = stored
		changes := must(Next(stateOf(ro, objects...), epoch, Options{Settle: -1})).Changes
		retreat := changes.Groups[0]
		guarded := slices.ContainsFunc(retreat.Guards, func(ref patch.Ref) bool { return ref.Kind == "Rollout" })
		if !strings.HasPrefix(retreat.Name, "retreat") || guarded == stored {
			t.Errorf("with status.abort %t, the first group is %+v", stored, retreat)
		}
	}
}

func TestPassingAStepDependsOnThePods(t *testing.T) {
	ro, objects := updating("{steps: [{pause: {duration: 10}}, {pause: {}}]}", 0)
	ro = atRest(t, ro, objects...)
	changes := must(Next(stateOf(ro, objects...), epoch.Add(time.Minute), Options{})).Changes
	if diff := cmp.Diff([]string{"ReplicaSet/web-old@1", "ReplicaSet/web-new@1"}, guardsOf(changes)); diff != "" || len(changes.Writes) != 1 {
		t.Errorf("with the writes %v: %s", targetsOf(changes), diff)
	}
}

func TestOnlyARevisionThatEndedStableSkipsTheSteps(t *testing.T) {
	for name, test := range map[string]struct {
		stable, aborted, checksum string
		step                      int32
	}{
		"has been stable":           {"1", "", "ours", 1},
		"is only older":             {"", "", "ours", 0},
		"was stable, later aborted": {"1", replicasets.AbortEnded, "ours", 0},
		"is older than the marks":   {"", "", "", 1},
	} {
		ro, _ := updating("{steps: [{pause: {}}]}", 0)
		ro.Spec.RollbackWindow, ro.Status.CurrentPodHash = &v1alpha1.RollbackWindow{Revisions: 3}, "old"
		earlier := newSet(ro, 1, "new", "", 0, 0)
		earlier.Annotations[replicasets.StableAnnotation], earlier.Annotations[replicasets.AbortedAnnotation] = test.stable, test.aborted
		earlier.Annotations[replicasets.ChecksumAnnotation] = test.checksum
		stable := newSet(ro, 2, "old", "web:old", 2, 2)
		stable.Annotations[replicasets.StableAnnotation] = "2"
		if got := *nextStatus(ro, earlier, stable).CurrentStepIndex; got != test.step {
			t.Errorf("a revision that %s: the step is %d, want %d", name, got, test.step)
		}
	}
}

func TestALostStatusRecallsStableByItsMark(t *testing.T) {
	ro, objects := updating("{steps: [{pause: {}}]}", 2)
	ro.Status = v1alpha1.RolloutStatus{}
	// The promotion was complete, but for the old pods.
	objects[0].GetAnnotations()[replicasets.StableAnnotation], objects[1].GetAnnotations()[replicasets.StableAnnotation] = "1", "2"
	if got := nextStatus(ro, objects...).StableRS; got != "new" {
		t.Errorf("stable is %q, want the revision that was marked last", got)
	}
}
