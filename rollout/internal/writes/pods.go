package writes

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// evictPods evicts the stranded pods, the outdated ones that are not ready, and as
// many of the others as package traffic allows.
func evictPods(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan) (writes []patch.Write) {
	for i := range facts.Sets {
		rs := &facts.Sets[i]
		var allowed int32
		if j := slices.IndexFunc(moves.Evictions, func(e traffic.Eviction) bool { return e.Hash == rs.Hash }); j >= 0 {
			allowed = moves.Evictions[j].Pods
		}
		for _, pod := range rs.Pods {
			switch {
			case slices.Contains(moves.Stranded, pod.Name):
				writes = append(writes, edit.Evict(pod, "replace a pod of "+at.NameOf(rs)+": it may have the readiness gate of a Service that has left it"))
			case at.IsOutdated(facts, pod) && (!snapshot.IsReady(pod) || allowed > 0):
				if snapshot.IsReady(pod) {
					allowed--
				}
				writes = append(writes, edit.Evict(pod, "restart a pod of "+at.NameOf(rs)+": it is older than restartAt"))
			}
		}
	}
	return writes
}

// nextToBeEvicted returns the pods that an earlier plan would have evicted first.
func nextToBeEvicted(facts *snapshot.Snapshot, at *progress.Progress) (guards []patch.Guard) {
	for _, rs := range facts.Sets {
		if i := slices.IndexFunc(rs.Pods, func(pod *corev1.Pod) bool { return at.IsOutdated(facts, pod) && snapshot.IsReady(pod) }); i >= 0 {
			guards = append(guards, kinds.Pod.Guard(rs.Pods[i]))
		}
	}
	return guards
}

// registeredPods returns the pods by which revisions count as registered.
func registeredPods(facts *snapshot.Snapshot) (guards []patch.Guard) {
	for i := range facts.Sets {
		if pod, _ := facts.Sets[i].FirstReady(); pod != nil && facts.PodsRegister && !facts.Config.Routed() {
			guards = append(guards, kinds.Pod.Guard(pod))
		}
	}
	return guards
}

// updatePodMetadata gives pods the metadata of their role, except those that
// this plan evicts. It also returns the ReplicaSets whose pods it changes.
func updatePodMetadata(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, evictions []patch.Write) (writes []patch.Write, relabelled []*snapshot.ReplicaSet) {
	for i := range facts.Sets {
		rs := &facts.Sets[i]
		if len(rs.Pods) == 0 || facts.SpecUnknown || slices.Contains(moves.KeepLabels, rs.Hash) {
			continue
		}
		role, old, before := at.RoleMetadata(facts, rs), replicasets.RoleMetadata(rs.ReplicaSet), len(writes)
		for _, pod := range rs.Pods {
			var e edit.Patch
			want := replicasets.WithRoleMetadata(pod.ObjectMeta, facts.Template, role, old, facts.Outline.NewMetadata, facts.Outline.StableMetadata)
			e.Map("/metadata/labels", pod.Labels, want.Labels)
			e.Map("/metadata/annotations", pod.Annotations, want.Annotations)
			if !e.Empty() && !slices.ContainsFunc(evictions, func(w patch.Write) bool { return w.Target.Name == pod.Name }) {
				writes = append(writes, e.Write(kinds.Pod, pod, "give a pod of "+at.NameOf(rs)+" the metadata of its role"))
			}
		}
		if len(writes) > before {
			relabelled = append(relabelled, rs)
		}
	}
	return writes, relabelled
}
