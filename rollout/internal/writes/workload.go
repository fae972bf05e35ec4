package writes

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

func scaleWorkload(facts *snapshot.Snapshot, scales []traffic.Scale) map[string]patch.Write {
	w := facts.Workload
	if !w.HasPods() {
		return nil
	}
	scale := replicasets.ScaleOf(scales, w.ID())
	if scale == nil {
		return nil
	}
	var e edit.Patch
	e.Test("/spec/replicas", w.Replicas)
	e.Set("/spec/replicas", scale.Replicas)
	return map[string]patch.Write{scale.Hash: e.WriteFor(scale.Retreat, w.Kind, w.Object, scale.Reason, warnIfSmaller(facts)...)}
}

// workloadTest returns the test that a workload has the pods that it was read
// with. A Deployment's are in its ReplicaSets.
func workloadTest(w *snapshot.Workload) patch.Write {
	if rs, ok := w.Object.(*appsv1.ReplicaSet); ok {
		return replicasets.PodsTest(rs)
	}
	var e edit.Patch
	e.Test("/spec/replicas", w.Replicas)
	return e.WriteIfTestsPass(w.Kind, w.Object, "test whether it is to have the same pods")
}

func warnIfSmaller(facts *snapshot.Snapshot) []patch.Event {
	if w := facts.Workload; w.HasPods() && facts.Replicas < w.Replicas && w.ScaleDown != v1alpha1.ScaleDownNever {
		return []patch.Event{edit.Warning(patch.ReasonSmallerThanWorkload, fmt.Sprintf(
			"%d replicas take over from the %d of %s; raise spec.replicas if the traffic needs them all", facts.Replicas, w.Replicas, w.Name()))}
	}
	return nil
}
