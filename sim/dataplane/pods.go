package dataplane

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/object"
)

// ArmAnnotation names the arm that an Experiment's ReplicaSet runs.
const ArmAnnotation = "experiment.argoproj.io/template-name"

// Pod is a pod that can take requests.
type Pod struct {
	Namespace, Image string
	Labels           map[string]string
	// Set is its ReplicaSet, and Owner what controls that. Either may be nil.
	Set, Owner *object.Object

	targets []object.Target
}

// Hash returns the Rollout revision or experiment arm of the pod, if any.
func (p *Pod) Hash() string { return p.Labels[v1alpha1.HashLabel] }

// Under reports whether an object of a kind controls the pod's ReplicaSet.
func (p *Pod) Under(kind string) bool { return p.Owner != nil && p.Owner.Kind == kind }

// Count returns the number of pods that pass a test.
func Count(pods []*Pod, counts func(*Pod) bool) int {
	n := 0
	for _, pod := range pods {
		if counts(pod) {
			n++
		}
	}
	return n
}

// Serving returns the ready pods, less those that are as good as gone: their
// owner has been deleted, or scaled below their number.
func Serving(w object.World) []*Pod {
	all := w.All(object.Pod)
	if len(w.All(object.Deployment)) > 0 {
		// A Deployment with too many pods keeps the ReplicaSet that is growing, and that its older pods.
		grewAt := map[string]time.Time{}
		for _, pod := range all {
			if hash, created := pod.Meta.Labels[appsv1.DefaultDeploymentUniqueLabelKey], pod.Meta.CreationTimestamp.Time; hash != "" && created.After(grewAt[hash]) {
				grewAt[hash] = created
			}
		}
		claim := func(pod *object.Object) time.Time {
			return grewAt[pod.Meta.Labels[appsv1.DefaultDeploymentUniqueLabelKey]]
		}
		all = slices.SortedStableFunc(slices.Values(all), func(a, b *object.Object) int { return claim(b).Compare(claim(a)) })
	}
	backing, serving := make([]Pod, len(all)), make([]*Pod, 0, len(all))
	counted := map[*object.Object]int32{}
	for i, o := range all {
		if !object.Ready(o) {
			continue
		}
		set, alive := ownerOf(w, o)
		owner, ownerAlive := ownerOf(w, set)
		if _, topAlive := ownerOf(w, owner); !alive || !ownerAlive || !topAlive || full(set, counted) || full(owner, counted) {
			continue
		}
		counted[set]++
		counted[owner]++
		backing[i] = Pod{o.Namespace, object.Image(&object.As[corev1.Pod](o).Spec), o.Meta.Labels, set, owner, o.Targets}
		serving = append(serving, &backing[i])
	}
	return serving
}

func ownerOf(w object.World, o *object.Object) (owner *object.Object, alive bool) {
	if o == nil || o.Owner() == nil {
		return nil, true
	}
	if owner = w.OwnerOf(o); owner != nil {
		return owner, !owner.Awaits(metav1.FinalizerDeleteDependents)
	}
	return nil, object.TypeOf(o.Owner().Kind) == nil
}

func full(o *object.Object, counted map[*object.Object]int32) bool {
	if o == nil || o.Terminating() {
		return false // a terminating owner no longer scales
	}
	if rs := object.As[appsv1.ReplicaSet](o); rs != nil {
		return counted[o] >= *rs.Spec.Replicas
	}
	d := object.As[appsv1.Deployment](o)
	return d != nil && counted[o] >= *d.Spec.Replicas
}

// Started returns the serving pods as they will be once one ReplicaSet has
// all that it asks for, but at most limit.
func Started(w object.World, set *object.Object, limit int32) []*Pod {
	pods := slices.DeleteFunc(Serving(w), func(p *Pod) bool { return p.Set == set })
	rs := object.As[appsv1.ReplicaSet](set)
	for range min(*rs.Spec.Replicas, limit) {
		pods = append(pods, &Pod{Namespace: set.Namespace, Image: object.Image(&rs.Spec.Template.Spec), Labels: rs.Spec.Template.Labels, Set: set, Owner: w.OwnerOf(set)})
	}
	return pods
}
