package rollout

import (
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

func TestOnlyAStatusThatCountsMorePodsWaitsForTheInterval(t *testing.T) {
	const interval = 5 * time.Second
	type objects struct {
		ro          *v1alpha1.Rollout
		old, newest *appsv1.ReplicaSet
	}
	ready := func(rs *appsv1.ReplicaSet, pods int32) {
		rs.Status.ReadyReplicas, rs.Status.AvailableReplicas = pods, pods
	}
	onePodMore := func(o objects) { ready(o.newest, 2) }
	for name, test := range map[string]struct {
		change          func(objects)
		after, interval time.Duration
		// waits is how long nothing is written.
		waits time.Duration
	}{
		"a pod more":                           {onePodMore, time.Second, interval, 4 * time.Second},
		"the interval is over":                 {onePodMore, interval, interval, 0},
		"no interval":                          {onePodMore, time.Second, 0, 0},
		"a long interval":                      {onePodMore, time.Second, time.Hour, 9 * time.Second},
		"a clock that is early":                {onePodMore, -time.Second, interval, 0},
		"the last pod":                         {func(o objects) { ready(o.newest, 3) }, time.Second, interval, 0},
		"a pod less":                           {func(o objects) { ready(o.newest, 0) }, time.Second, interval, 0},
		"a pod more, and one of stable's less": {func(o objects) { onePodMore(o); ready(o.old, 3) }, time.Second, interval, 0},
		"a ReplicaSet whose status lags":       {func(o objects) { onePodMore(o); o.newest.Generation++ }, time.Second, 0, 10 * time.Second},
		"one that goes on lagging":             {func(o objects) { onePodMore(o); o.newest.Generation++ }, 11 * time.Second, 0, 0},
		"a new spec":                           {func(o objects) { o.ro.Generation++ }, time.Second, interval, 0},
		"a short deadline":                     {func(o objects) { onePodMore(o); o.ro.Spec.ProgressDeadlineSeconds = new(int32(20)) }, time.Second, interval, time.Second},
		"pods that cannot be made": {func(o objects) {
			o.newest.Status.Conditions = []appsv1.ReplicaSetCondition{{Type: appsv1.ReplicaSetReplicaFailure, Status: corev1.ConditionTrue, Message: "quota"}}
		}, time.Second, interval, 0},
	} {
		ro := newRollout(4, "{steps: [{setWeight: 75}, {pause: {}}], trafficRouting: {istio: "+bySubsets+"}}")
		ro.Status = v1alpha1.RolloutStatus{CurrentPodHash: "new", StableRS: "old", CurrentStepHash: hashSteps(ro.Spec.Strategy.Canary.Steps)}
		c := newCluster(ro, newSet(ro, 1, "old", "web:old", 4, 4), newSet(ro, 2, "new", "", 3, 1),
			newRule("old", "new"), newVirtualService(1, 100, 0), newService("web", "{app: web}"))
		c.run(t)

		o := objects{c.rollout(), as[appsv1.ReplicaSet](c.cache[1]), as[appsv1.ReplicaSet](c.cache[2])}
		test.change(o)
		c.cache[1], c.cache[2], c.options.CountInterval = o.old, o.newest, test.interval
		plan := must(Next(stateOf(o.ro, c.cache[1:]...), c.now.Truncate(time.Second).Add(test.after), c.options))
		written := len(plan.Changes.Writes) > 0
		if written != (test.waits == 0) || !written && plan.RequeueAfter != test.waits {
			t.Errorf("%s: got the writes %q and the next plan after %s, want no write for %s", name, targetsOf(plan.Changes), plan.RequeueAfter, test.waits)
		}
	}
}
