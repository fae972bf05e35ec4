package writes

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/internal/plan/progress"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/patch"
)

// pruneHistory deletes what is past the history limits.
func pruneHistory(facts *snapshot.Snapshot, at *progress.Progress) (writes []patch.Write) {
	if at.Invalid() || at.Current == nil {
		return nil
	}
	kept := ptr.Deref(facts.Rollout.Spec.RevisionHistoryLimit, 10)
	for i := range slices.Backward(facts.Sets) {
		rs := &facts.Sets[i]
		if rs == at.Current || rs == at.Stable || rs.DeletionTimestamp != nil {
			continue
		}
		// One that needs a write of another kind is deleted by a later plan.
		untouched := metav1.GetControllerOfNoCopy(rs) != nil && rs.Annotations[replicasets.RoleMetadataAnnotation] == ""
		kept--
		if kept < 0 && untouched && replicasets.Drained(rs.ReplicaSet) {
			writes = append(writes, edit.Delete(kinds.ReplicaSet, rs, "delete "+at.NameOf(rs)+": it is past revisionHistoryLimit"))
		}
	}

	endedRuns, current := newHistory(facts, kinds.AnalysisRun), at.CurrentRuns()
	for _, run := range slices.Backward(facts.Runs().All()) {
		// A run that was told to stop ends only if something measures it.
		if (run.Status.Phase.Finished() || run.Spec.Terminate) && !slices.Contains(current, run.Name) {
			writes = append(writes, endedRuns.prune(run, run.Status.Phase)...)
		}
	}
	experiments := newHistory(facts, kinds.Experiment)
	for _, e := range slices.Backward(facts.Experiments) {
		if e.Gone() && e.Reported() && e.Name != at.Steps.Experiment {
			writes = append(writes, experiments.prune(e, e.Status.Phase)...)
		}
	}
	return writes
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
