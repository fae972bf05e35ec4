package writes

import (
	"cmp"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// pruneHistory deletes what is past the history limits.
func pruneHistory(facts *snapshot.Snapshot, at *progress.Progress) (writes []patch.Write) {
	// The plan that promotes has not read the pods of the revision that it retires.
	if !isFromSpec(facts) || at.Current == nil || at.StableHash != facts.Rollout.Status.StableRS || at.StandIn != facts.Stored.StandIn {
		return nil
	}
	for _, rs := range facts.PastHistory(at.Current, at.Stable) {
		// One that needs a write of another kind is deleted by a later plan.
		untouched := metav1.GetControllerOfNoCopy(rs) != nil && rs.Annotations[replicasets.RoleMetadataAnnotation] == ""
		if untouched && !facts.MayHaveTerminatingPods(rs) {
			writes = append(writes, edit.Delete(kinds.ReplicaSet, rs, "delete "+at.NameOf(rs)+": it is past revisionHistoryLimit"))
		}
	}

	endedRuns, current := newHistory(facts, kinds.AnalysisRun), at.CurrentRuns()
	for _, run := range newestFirst(facts.Runs().All()) {
		// A run that was told to stop ends only if something measures it.
		if (run.Status.Phase.Finished() || run.Spec.Terminate) && !slices.Contains(current, run.Name) && !slices.Contains(facts.Outline.KeptRuns, run.Name) {
			writes = append(writes, endedRuns.prune(run, run.Status.Phase)...)
		}
	}
	experiments := newHistory(facts, kinds.Experiment)
	for _, e := range newestFirst(facts.Experiments) {
		if e.Gone() && e.Reported() && e.Name != at.Steps.Experiment {
			writes = append(writes, experiments.prune(e, e.Status.Phase)...)
		}
	}
	return writes
}

// newestFirst sorts runs or experiments. Creation times have whole seconds, so
// within one the revision, the step and the attempt decide.
func newestFirst[T metav1.Object](objects []T) []T {
	order := func(o T) []int64 {
		revision, _ := strconv.ParseInt(o.GetAnnotations()[v1alpha1.RevisionAnnotation], 10, 64) // none counts as 0
		step, _ := strconv.ParseInt(o.GetLabels()[stepLabel]+o.GetAnnotations()[arms.StepAnnotation], 10, 64)
		return []int64{o.GetCreationTimestamp().Unix(), revision, step, int64(len(o.GetName()))}
	}
	objects = slices.Clone(objects)
	slices.SortFunc(objects, func(a, b T) int {
		return cmp.Or(slices.Compare(order(b), order(a)), cmp.Compare(b.GetName(), a.GetName()))
	})
	return objects
}

// history counts down the ended runs or experiments to keep, newest first.
type history struct {
	sets                     snapshot.ReplicaSets
	kind                     kinds.Kind
	successful, unsuccessful int32
}

func newHistory(facts *snapshot.Snapshot, kind kinds.Kind) history {
	keep := ptr.Deref(facts.Rollout.Spec.Analysis, v1alpha1.AnalysisHistory{})
	return history{facts.Sets, kind, ptr.Deref(keep.SuccessfulRunHistoryLimit, 5), ptr.Deref(keep.UnsuccessfulRunHistoryLimit, 5)}
}

func (h *history) prune(object metav1.Object, phase v1alpha1.AnalysisPhase) []patch.Write {
	kept := &h.unsuccessful
	if phase == v1alpha1.AnalysisSuccessful {
		kept = &h.successful
	}
	what := "delete " + h.kind.Name() + " " + object.GetName()
	switch {
	case object.GetDeletionTimestamp() != nil:
		return nil
	case h.sets.ByHash(object.GetLabels()[v1alpha1.HashLabel]) == nil:
		return []patch.Write{edit.Delete(h.kind, object, what+": its revision is gone")}
	case *kept <= 0:
		return []patch.Write{edit.Delete(h.kind, object, what+": it is past the history limit")}
	}
	*kept--
	return nil
}
