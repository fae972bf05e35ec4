// Package release decides when an object can be freed from a Rollout that is gone,
// or no longer holds on to it.
package release

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/accept"
	"github.com/trafficshift/trafficshift/rollout/internal/handback"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// Needs returns the queries that [From] depends on and objects has no answer to.
func Needs(objects *store.Store, owner patch.Ref) []patch.Query {
	if open := objects.Unanswered([]patch.Query{{Ref: owner}}); len(open) > 0 {
		return open
	}
	if ro := objects.Get(owner); ro != nil && ro.GetDeletionTimestamp() == nil {
		return nil
	}
	return objects.Unanswered([]patch.Query{store.Named(kinds.ReplicaSet, owner.Namespace, "")})
}

// From returns the changes that free an object from an owner of one instance.
// source has no Rollout yet.
func From(source snapshot.Source, choose accept.Chooser, owner patch.Ref, object metav1.Object, instanceID string) patch.Changes {
	guards, ownersID := []patch.Guard{{Object: owner}}, marks.Instance(object, owner)
	ro, _ := source.Objects.Get(owner).(*v1alpha1.Rollout)
	if ro != nil {
		guards[0], ownersID = kinds.Of(owner).Guard(ro), ro.Labels[v1alpha1.InstanceIDLabel]
	}
	var named routing.Config
	var free bool
	switch {
	case ownersID != instanceID:
	case ro != nil && (ro.DeletionTimestamp == nil || handback.HasFinalizer(ro)):
		source.Rollout, source.Stored = ro, record.Load(&ro.Status)
		named, free = accept.Named(source, choose)
		// A route that is put back may send requests to any lane, so those are unpinned first.
		free = free && (hasLanes(object) || source.Stored.Released.Empty())
	case ro == nil || !slices.Contains(ro.Finalizers, metav1.FinalizerOrphanDependents):
		// Only the server can say that one has not been orphaned, or given pods.
		unapproved, orphaned := notStable(source.Objects, owner, hasLanes(object))
		for _, rs := range unapproved {
			guards = append(guards, kinds.ReplicaSet.Guard(rs))
		}
		free = !orphaned || !slices.ContainsFunc(unapproved, func(rs *appsv1.ReplicaSet) bool { return replicasets.Replicas(rs) > 0 })
	}
	if !free {
		return patch.Changes{}
	}
	return patch.Changes{Guards: guards, Writes: routing.Release(store.RequestKind(object), object, owner, &named, source.Providers)}
}

// hasLanes tells the objects that must wait for the arms from the routers, which
// have to drop those before they end.
func hasLanes(object metav1.Object) bool {
	_, isService := object.(*corev1.Service)
	return isService || marks.Has(object, marks.Subsets)
}

// notStable returns the ReplicaSets of a deleted Rollout that were not the stable one.
// Orphans keep their pods, and an unpinned lane would select those.
func notStable(objects *store.Store, owner patch.Ref, withArms bool) (others []*appsv1.ReplicaSet, orphaned bool) {
	all := store.List(objects, kinds.ReplicaSet, func(rs *appsv1.ReplicaSet) bool {
		return rs.Namespace == owner.Namespace && rs.DeletionTimestamp == nil
	})
	sets := snapshot.NewReplicaSets(slices.DeleteFunc(slices.Clone(all), func(rs *appsv1.ReplicaSet) bool { return !replicasets.IsRevisionOf(rs, owner) }))
	stable := sets.LastStable()
	for i := range sets {
		revision := &sets[i]
		orphaned = orphaned || metav1.GetControllerOfNoCopy(revision) == nil
		for _, rs := range all {
			isArm := withArms && strings.HasPrefix(rs.Name, revision.Name+"-")
			if isArm || rs == revision.ReplicaSet && revision != stable {
				others = append(others, rs)
			}
		}
	}
	return others, orphaned
}
