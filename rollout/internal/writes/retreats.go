package writes

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// MarkRetreats adds [record.Retreat] to those of a plan's writes that do not wait
// for the record. A workload gets none, as it would hand it on to its ReplicaSets.
func MarkRetreats(facts *snapshot.Snapshot, at *progress.Progress, writes []patch.Write) {
	for i, w := range writes {
		if !strings.HasPrefix(w.Group, traffic.GroupRetreat) {
			continue
		}
		object := facts.Objects.Get(w.Target)
		if object == nil || facts.Workload != nil && object == facts.Workload.Object {
			continue
		}
		writes[i] = withMark(w, facts, object, markFor(facts, at, object))
	}
}

// backUp returns [traffic.Writes.Backup], which is a mark on the aborted ReplicaSet.
func backUp(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan) []patch.Write {
	if !at.Abort || at.Current == nil || !moves.RecordDue {
		return nil
	}
	rs := at.Current.Stored
	mark := markFor(facts, at, rs)
	mark.Backup = record.Backup{Seen: moves.Record, Retreats: routing.Versions(facts.Retreats), Follows: facts.Record.SeenDigest()}
	blank := new(edit.Patch).WriteIfTestsPass(kinds.ReplicaSet, rs, "note since when the abort has waited for the proxies")
	return []patch.Write{withMark(blank, facts, rs, mark)}
}

func markFor(facts *snapshot.Snapshot, at *progress.Progress, object metav1.Object) record.Retreat {
	return record.Retreat{Hash: at.Hash, Attempt: at.Attempt, ByUser: facts.Rollout.Status.Abort, From: cmp.Or(object.GetResourceVersion(), "0")}
}

func withMark(w patch.Write, facts *snapshot.Snapshot, object metav1.Object, mark record.Retreat) patch.Write {
	return edit.Annotated(w, object, marks.Retreats, record.WithRetreat(object, facts.Ref(), &mark)[marks.Retreats])
}

// unmarkRetreats removes the marks that the stored record has taken in.
func unmarkRetreats(facts *snapshot.Snapshot) (writes [][]patch.Write) {
	for _, mark := range facts.Retreats {
		if facts.Record.Retreats.Has(mark.From) {
			writes = append(writes, []patch.Write{mark.Remove(facts.Ref())})
		}
	}
	return writes
}
