package rollout

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
)

// writeHistory deletes what is past the history limits.
func (p *position) writeHistory() (writes []patch.Write) {
	if p.invalid() || p.current == nil {
		return nil
	}
	kept := ptr.Deref(p.Spec.RevisionHistoryLimit, 10)
	for i := range slices.Backward(p.sets) {
		rs := &p.sets[i]
		if rs == p.current || rs == p.stable || rs.DeletionTimestamp != nil {
			continue
		}
		// One that needs a write of another kind is deleted by a later plan.
		untouched := metav1.GetControllerOfNoCopy(rs) != nil && rs.Annotations[stampAnnotation] == ""
		kept--
		if kept < 0 && untouched && replicasets.Drained(rs.ReplicaSet) {
			writes = append(writes, edit.Delete(kinds.ReplicaSet, rs, "delete "+p.nameOf(rs)+": it is past revisionHistoryLimit"))
		}
	}

	runs, current := p.newHistory(kinds.AnalysisRun), p.currentRuns()
	for _, run := range slices.Backward(p.runs().All()) {
		// A run that was told to stop ends only if something measures it.
		if (run.Status.Phase.Finished() || run.Spec.Terminate) && !slices.Contains(current, run.Name) {
			writes = append(writes, runs.prune(run, run.Status.Phase)...)
		}
	}
	experiments := p.newHistory(kinds.Experiment)
	for _, e := range slices.Backward(p.experiments) {
		if e.Gone() && e.Reported() && e.Name != p.next.Canary.CurrentExperiment {
			writes = append(writes, experiments.prune(e, e.Status.Phase)...)
		}
	}
	return writes
}

// history counts down the ended runs or experiments to keep, newest first.
type history struct {
	*observed
	kind                     kinds.Kind
	successful, unsuccessful int32
}

func (o *observed) newHistory(kind kinds.Kind) history {
	limits := cmp.Or(o.Spec.Analysis, &v1alpha1.AnalysisHistory{})
	return history{o, kind, ptr.Deref(limits.SuccessfulRunHistoryLimit, 5), ptr.Deref(limits.UnsuccessfulRunHistoryLimit, 5)}
}

func (h *history) prune(object metav1.Object, phase v1alpha1.AnalysisPhase) []patch.Write {
	kept := &h.unsuccessful
	if phase == v1alpha1.AnalysisSuccessful {
		kept = &h.successful
	}
	what := "delete " + string(h.kind) + " " + object.GetName()
	switch {
	case object.GetDeletionTimestamp() != nil:
		return nil
	case h.byHash(object.GetLabels()[v1alpha1.HashLabel]) == nil:
		return []patch.Write{edit.Delete(h.kind, object, what+": its revision is gone")}
	case *kept <= 0:
		return []patch.Write{edit.Delete(h.kind, object, what+": it is past the history limit")}
	}
	*kept--
	return nil
}
