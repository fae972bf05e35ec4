package judge

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// newPods are those of a ReplicaSet that had none ready. Until a time, some proxy's
// endpoints may lack them all.
type newPods struct {
	set   object.Key
	hash  string
	until time.Time
}

func (j *Judge) rememberPods(was, is *object.Object, now time.Time) {
	before, after := object.As[appsv1.ReplicaSet](was), object.As[appsv1.ReplicaSet](is)
	switch {
	case before == nil || after == nil:
	case before.Status.ReadyReplicas > 0 && after.Status.ReadyReplicas == 0 && replicasOf(is) > 0:
		j.flapped = append(slices.Clip(j.flapped), is.Key)
	// No object tells a controller of pods that were back before it looked.
	case before.Status.ReadyReplicas == 0 && after.Status.ReadyReplicas > 0 && !slices.Contains(j.flapped, is.Key):
		j.newPods = slices.DeleteFunc(slices.Clone(j.newPods), func(p newPods) bool { return !p.until.After(now) })
		j.newPods = append(j.newPods, newPods{is.Key, is.Meta.Labels[v1alpha1.HashLabel], now.Add(j.timing.Lag)})
	}
}

// PodsKnownAt returns when every proxy knows of a revision's first pods. Those of a workload count for any.
func (j *Judge) PodsKnownAt(hash string) (at time.Time) {
	for _, p := range j.newPods {
		if p.hash == hash || p.hash == "" {
			at = p.until
		}
	}
	return at
}

// aheadOfEndpoints is G2 at a proxy that has a new route or subset before the pods which
// it leads to. A Service's selector arrives with its pods.
func (t *trial) aheadOfEndpoints() string {
	if t.current == nil || t.ofPods() || t.Target.Kind == object.Service || t.followsEndpoints() {
		return ""
	}
	c := change{before: dataplane.ViewOf(t.Before), after: dataplane.ViewOf(t.After)}
	// With no record of when pods turned ready, a retreat or a rescue trusts that proxies have them.
	trusts := t.retreats(t.current) || t.aborts() || len(t.rescued) > 0
	isNew := func(p newPods) bool {
		return p.until.After(t.Now) && (p.until.Add(-t.timing.Lag).After(t.unrecordedAt) || !trusts)
	}
	known := slices.DeleteFunc(slices.Clone(c.before.Pods), func(pod *dataplane.Pod) bool {
		return t.runs(pod) && slices.ContainsFunc(t.newPods, func(p newPods) bool { return p.set == pod.Set.Key && isNew(p) })
	})
	if len(known) == len(c.before.Pods) {
		return ""
	}
	c.before.Pods, c.after.Pods = known, known
	c.flows = t.flows(&c)
	if detail := t.blackhole(&c); detail != "" {
		return detail + ", at a proxy that has yet to learn of the new pods"
	}
	return ""
}
