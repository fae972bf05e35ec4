package lint

import (
	"cmp"
	"fmt"

	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// autoscaler is a HorizontalPodAutoscaler, or KEDA's ScaledObject.
type autoscaler struct {
	ref patch.Ref
	// least is how many pods its target has while it has any.
	least int32
}

// target is what an autoscaler scales.
type target struct{ kind, namespace, name string }

func indexAutoscalers(inv *inventory.Inventory) map[target]autoscaler {
	all := map[target]autoscaler{}
	for _, d := range inv.Unread {
		if kind := d.Object.GetKind(); kind == "HorizontalPodAutoscaler" || kind == "ScaledObject" {
			spec := jsontree.Object(d.Object.Object["spec"])
			scaled := jsontree.Object(spec["scaleTargetRef"])
			all[target{cmp.Or(jsontree.Text(scaled["kind"]), kinds.Deployment.Name()), d.Object.GetNamespace(), jsontree.Text(scaled["name"])}] = autoscaler{
				inventory.Item{Document: d}.Ref(), int32(max(1, jsontree.Number(spec["minReplicas"]), jsontree.Number(spec["minReplicaCount"]))),
			}
		}
	}
	return all
}

// sizeOf returns the fewest pods of a workload with some replicas, which are 1 if unset.
func (s *subject) sizeOf(kind, name string, replicas *int32) int32 {
	if replicas != nil && *replicas == 0 {
		return 0 // An autoscaler leaves it so.
	}
	return max(*cmp.Or(replicas, new(int32(1))), s.autoscalers[target{kind, s.Rollout.Namespace, name}].least)
}

func (s *subject) size() int32 {
	return s.sizeOf(kinds.Rollout.Name(), s.Rollout.Name, s.Rollout.Spec.Replicas)
}

// autoscalerOnDeployment finds one that was left on the Deployment which the Rollout adopts or has replaced.
func (s *subject) autoscalerOnDeployment() []traffic.Problem {
	deployment := target{kinds.Deployment.Name(), s.Rollout.Namespace, s.Rollout.Name}
	if ref := s.Rollout.Spec.WorkloadRef; ref != nil {
		deployment.kind, deployment.name = ref.Kind, ref.Name
	} else if _, exists := s.Find(kinds.Deployment.Named(deployment.namespace, deployment.name)); exists {
		return nil
	}
	stray, found := s.autoscalers[deployment]
	if _, scaled := s.autoscalers[target{kinds.Rollout.Name(), s.Rollout.Namespace, s.Rollout.Name}]; !found || scaled {
		return nil
	}
	return []traffic.Problem{{
		Object: stray.ref, Field: "spec.scaleTargetRef",
		Detail: fmt.Sprintf("names %s %s, so nothing scales Rollout %s, whose pods take its traffic", deployment.kind, deployment.name, s.Rollout.Name),
		Fix:    fmt.Sprintf("write {apiVersion: %s, kind: Rollout, name: %s}", kinds.Rollout.APIVersion(), s.Rollout.Name),
	}}
}
