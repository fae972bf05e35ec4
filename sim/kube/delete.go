package kube

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/sim/object"
)

// delete serves a DELETE. The object's dependents follow at the next Sync.
func (c *Cluster) delete(o *object.Object, options *metav1.DeleteOptions) error {
	if options == nil {
		options = &metav1.DeleteOptions{}
	}
	if p := options.Preconditions; p != nil && (p.UID != nil && *p.UID != o.Meta.UID || p.ResourceVersion != nil && *p.ResourceVersion != o.Meta.ResourceVersion) {
		return conflict(o.Key)
	}
	c.terminate(o, finalizersUnder(options.PropagationPolicy, o.Meta.Finalizers))
	return nil
}

// finalizersUnder returns an object's finalizers once a propagation policy has
// overruled the garbage collector's. With no policy, they stand.
func finalizersUnder(policy *metav1.DeletionPropagation, finalizers []string) []string {
	if policy == nil {
		return finalizers
	}
	others := without(finalizers, metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents)
	switch *policy {
	case metav1.DeletePropagationOrphan:
		return append(others, metav1.FinalizerOrphanDependents)
	case metav1.DeletePropagationForeground:
		return append(others, metav1.FinalizerDeleteDependents)
	default:
		return others
	}
}

func without(list []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(unwanted, item) })
}

// terminate leaves an object terminating until the given finalizers are removed.
// With none, the object goes at once.
func (c *Cluster) terminate(o *object.Object, finalizers []string) {
	if len(finalizers) == 0 {
		c.remove(o.Key)
		return
	}
	if o.Terminating() && slices.Equal(finalizers, o.Meta.Finalizers) {
		return
	}
	next := o.Copy()
	next.Meta.Finalizers, next.Targets = finalizers, nil
	if !o.Terminating() {
		var grace int64
		if pod := object.As[corev1.Pod](o); pod != nil {
			grace = ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0)
		}
		next.Meta.DeletionTimestamp = new(metav1.NewTime(c.Now.Add(time.Duration(grace) * time.Second)))
		next.Meta.DeletionGracePeriodSeconds = &grace
		if next.Meta.Generation > 0 {
			next.Meta.Generation++
		}
	}
	c.store(next)
}
