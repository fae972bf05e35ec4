package writes

import (
	"cmp"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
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
		mark := &record.Retreat{Hash: at.Hash, Attempt: at.Attempt, ByUser: facts.Rollout.Status.Abort, From: cmp.Or(object.GetResourceVersion(), "0")}
		writes[i] = edit.Annotated(w, object, marks.Retreats, record.WithRetreat(object, facts.Ref(), mark)[marks.Retreats])
	}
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
