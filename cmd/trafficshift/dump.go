package main

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
)

// notes says where the input that a view has read may not be what the user takes it for.
func notes(view *inventory.View) []string {
	var notes []string
	for _, p := range view.UnknownFields() {
		notes = append(notes, p.Object.String()+": "+p.Field+": "+p.Detail+"; "+p.Fix)
	}
	return append(notes, omissions(view)...)
}

// omissions returns a note for each thing that was more likely left out of the
// dump than lost from the cluster.
func omissions(view *inventory.View) (notes []string) {
	owned := view.List(store.OwnedBy(kinds.ReplicaSet, view.Rollout))
	if len(owned) == 0 && view.Rollout.Status.Replicas > 0 {
		notes = append(notes, "the status counts pods, but the input has none of this Rollout's ReplicaSets, so this is the plan for having lost them; add replicasets to the dump")
	}
	if slices.ContainsFunc(owned, func(rs metav1.Object) bool {
		return rs.(*appsv1.ReplicaSet).Status.Replicas > 0 && slices.Contains(view.Empty, store.OwnedBy(kinds.Pod, rs))
	}) {
		notes = append(notes, "this plan depends on single pods, but the dump lacks the pods that the ReplicaSets count; add pods to the kinds after kubectl get")
	}
	if view.Rollout.ResourceVersion != "" && slices.ContainsFunc(view.Empty, func(q patch.Query) bool { return strings.HasSuffix(q.Kind, "AnalysisTemplate") }) {
		notes = append(notes, "the dump lacks an analysis template that the Rollout names; add analysistemplates and clusteranalysistemplates to the kinds after kubectl get")
	}
	if host, ok := view.SubsetsHost(); ok {
		if _, found := view.Find(host); !found {
			notes = append(notes, "the input lacks "+host.String()+", the host of the subsets, so this is the plan for having lost it; add services to the dump")
		}
	}
	return notes
}
