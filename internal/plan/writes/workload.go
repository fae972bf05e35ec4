package writes

import (
	"fmt"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func scaleWorkload(facts *snapshot.Snapshot, scales []traffic.Scale) []patch.Write {
	w := facts.Workload
	if !w.HasPods() {
		return nil
	}
	scale := replicasets.ScaleOf(scales, w.ID())
	if scale == nil {
		return nil
	}
	var e edit.Patch
	e.Set("/spec/replicas", scale.Replicas)
	return []patch.Write{e.Write(w.Kind, w.Object, scale.Reason, warnIfSmaller(facts)...)}
}

func warnIfSmaller(facts *snapshot.Snapshot) []patch.Event {
	if w := facts.Workload; w.HasPods() && facts.Replicas < w.Replicas && w.ScaleDown != v1alpha1.ScaleDownNever {
		return []patch.Event{edit.Warning("SmallerThanWorkload", fmt.Sprintf(
			"%d replicas take over from the %d of %s; raise spec.replicas if the traffic needs them all", facts.Replicas, w.Replicas, w.Name()))}
	}
	return nil
}
