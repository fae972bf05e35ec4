package recovery

import (
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// LostSpec returns the spec that a lost status had accepted, if a ReplicaSet is marked with it.
// The Rollout's own may have been edited since, or be that of a new object with the old name.
func LostSpec(source snapshot.Source) record.Accepted {
	ro := source.Rollout
	sets := snapshot.NewReplicaSets(store.List(source.Objects, kinds.ReplicaSet, func(rs *appsv1.ReplicaSet) bool {
		return replicasets.IsRevisionOf(rs, source.Ref()) && rs.DeletionTimestamp == nil && (metav1.GetControllerOfNoCopy(rs) == nil || source.Kind().Controls(ro, rs))
	}))
	accepted := record.FromMark(sets.AcceptedMark())
	// A revision gets its mark as it is created, from the record that came before its update.
	if newest, stable := sets.Newest(), sets.LastStable(); accepted.Spec != "" && stable != nil && newest != stable && newest.Marks.Aborted == "" {
		accepted.Moving = true
	}
	return accepted
}
