package judge

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// workloadReplicas returns the pods that the referenced workload asks for itself.
func workloadReplicas(app dataplane.App) int {
	if d := object.As[appsv1.Deployment](app.Workload); d != nil {
		return int(*d.Spec.Replicas)
	}
	return replicasOf(app.Workload)
}

// WorkloadStaysSmall reports whether the referenced workload has fewer replicas
// than the Rollout, which may not scale it.
func WorkloadStaysSmall(app dataplane.App) bool {
	policy := app.Rollout.Spec.WorkloadRef.ScaleDown
	return (policy == "" || policy == v1alpha1.ScaleDownNever) && workloadReplicas(app) < app.Replicas()
}

func replicasOf(o *object.Object) int {
	if rs := object.As[appsv1.ReplicaSet](o); rs != nil {
		return int(*rs.Spec.Replicas)
	}
	return 0
}

// hasReadyPods goes by a ReplicaSet's status. One that is nil has none.
func hasReadyPods(o *object.Object) bool {
	rs := object.As[appsv1.ReplicaSet](o)
	return rs != nil && rs.Status.ReadyReplicas > 0
}

// ofWorkload reports whether the referenced workload runs a pod itself.
func ofWorkload(app dataplane.App, p *dataplane.Pod) bool {
	isIt := func(o *object.Object) bool { return o != nil && o.Key == app.Workload.Key }
	return app.Rollout.Spec.WorkloadRef != nil && app.Workload != nil && (isIt(p.Owner) || isIt(p.Set))
}

// hasOneHash reports whether one ReplicaSet has all of an adopted Deployment's pods.
func hasOneHash(w object.World, app dataplane.App) bool {
	return app.Workload != nil && len(slices.DeleteFunc(w.Owned(object.ReplicaSet, app.Workload), func(rs *object.Object) bool { return replicasOf(rs) == 0 })) == 1
}

// rolls reports whether an adopted Deployment is replacing its pods, or has yet to act on an edit.
func rolls(w object.World, app dataplane.App) bool {
	d := object.As[appsv1.Deployment](app.Workload)
	return workloadReplicas(app) > 0 && (!hasOneHash(w, app) || d != nil && d.Status.ObservedGeneration != d.Generation)
}

// revisionOf returns the Rollout's ReplicaSet with a hash, or nil.
func revisionOf(w object.World, app dataplane.App, hash string) *object.Object {
	for _, rs := range w.In(object.ReplicaSet, app.Key.Namespace) {
		if rs.Meta.Labels[v1alpha1.HashLabel] == hash && app.Owns(rs) && rs.Meta.DeletionTimestamp == nil {
			return rs
		}
	}
	return nil
}

func routed(app dataplane.App) bool { return app.Routed() }

// routesOf yields every route of the Rollout's routers.
func routesOf(app dataplane.App, routing dataplane.Routing) iter.Seq[*dataplane.Route] {
	return func(yield func(*dataplane.Route) bool) {
		for _, router := range app.Routers(routing) {
			for _, route := range routing.Routes(router) {
				if !yield(route) {
					return
				}
			}
		}
	}
}

func maxUnavailable(app dataplane.App) int {
	unavailable := scaled(app.Canary.MaxUnavailable, app.Replicas()) / 100
	if unavailable == 0 && maxSurge(app) == 0 {
		return 1
	}
	return unavailable
}

func maxSurge(app dataplane.App) int {
	return (scaled(app.Canary.MaxSurge, app.Replicas()) + 99) / 100
}

// slack is how many pods stable may be short of when traffic has to return to it.
func slack(app dataplane.App) int { return max(1, maxUnavailable(app)) }

// scaled returns a count or a percentage, 25% by default, in hundredths of a pod.
func scaled(value *intstr.IntOrString, replicas int) int {
	switch {
	case value == nil:
		return 25 * replicas
	case value.Type == intstr.Int:
		return 100 * int(value.IntVal)
	}
	percent, _ := strconv.Atoi(strings.TrimSuffix(value.StrVal, "%")) // a malformed one allows nothing
	return percent * replicas
}
