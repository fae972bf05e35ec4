package main

import (
	"context"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/cli/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
)

// omissions returns a note for each thing that was more likely left out of the
// dump than lost from the cluster.
func omissions(ctx context.Context, inv *inventory.Inventory, ro *v1alpha1.Rollout) (notes []string) {
	owned, _ := inv.Read(ctx, patch.Query{Ref: kinds.ReplicaSet.Named(ro.Namespace, ""), Controller: ro.UID}) // an inventory never fails
	if len(owned) == 0 && ro.Status.Replicas > 0 {
		notes = append(notes, "the status counts pods, but the input has none of this Rollout's ReplicaSets, so this is the plan for having lost them; add replicasets to the dump")
	}
	if host, ok := subsetsHost(inv, ro); ok {
		if _, found := inv.Find(host); !found {
			notes = append(notes, "the input lacks "+host.String()+", the host of the subsets, so this is the plan for having lost it; add services to the dump")
		}
	}
	return notes
}

// subsetsHost returns the Service that a Rollout's subsets divide, if it has
// subsets and their host is a Service of its namespace.
func subsetsHost(inv *inventory.Inventory, ro *v1alpha1.Rollout) (patch.Ref, bool) {
	canary := ro.Spec.Strategy.Canary
	if canary == nil || canary.TrafficRouting == nil || canary.TrafficRouting.Istio == nil || canary.TrafficRouting.Istio.DestinationRule == nil {
		return patch.Ref{}, false
	}
	rule, found := inv.Find(mesh.DestinationRule.Named(ro.Namespace, canary.TrafficRouting.Istio.DestinationRule.Name))
	if !found {
		return patch.Ref{}, false
	}
	name := mesh.HostService(rule.Object, ro.Namespace)
	return kinds.Service.Named(ro.Namespace, name), name != ""
}
