package kube

import (
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/sim/object"
)

func (c *Cluster) scaleReplicaSets() error {
	total := 0
	for _, o := range c.World.All(object.ReplicaSet) {
		spec := &object.As[appsv1.ReplicaSet](o).Spec
		want := int(*spec.Replicas)
		if total += want; total > MaxPods {
			return ErrTooManyPods
		}
		pods := slices.DeleteFunc(c.World.Owned(object.Pod, o), func(pod *object.Object) bool {
			return c.releaseUnlessMatching(pod, spec.Selector)
		})
		for range want - len(pods) {
			c.createPod(o)
		}
		if len(pods) > want {
			slices.SortStableFunc(pods, worthKeeping)
			for _, pod := range pods[want:] {
				c.remove(pod.Key)
			}
		}
	}
	return nil
}

func (c *Cluster) releaseUnlessMatching(pod *object.Object, selector *metav1.LabelSelector) (released bool) {
	if matches(selector, pod.Meta.Labels) {
		return false
	}
	pod = pod.Copy()
	pod.Meta.OwnerReferences = nil
	c.store(pod)
	return true
}

// worthKeeping puts ready pods first, and then older ones.
func worthKeeping(a, b *object.Object) int {
	switch ready := object.Ready(a); {
	case ready == object.Ready(b):
		return a.Meta.CreationTimestamp.Compare(b.Meta.CreationTimestamp.Time)
	case ready:
		return -1
	}
	return 1
}

func (c *Cluster) createPod(owner *object.Object) {
	template := &object.As[appsv1.ReplicaSet](owner).Spec.Template
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: owner.Namespace, Name: fmt.Sprintf("%s-%05d", owner.Name, c.version),
			Labels: template.Labels, Annotations: template.Annotations, OwnerReferences: controlledBy(owner),
		},
		Spec: template.Spec,
	}
	c.injectGates(pod)
	c.add(object.New(object.Pod, pod))
}

func (c *Cluster) reportReplicaSets() {
	for _, o := range c.World.All(object.ReplicaSet) {
		rs := object.As[appsv1.ReplicaSet](o)
		var pods, ready, available int32
		for _, pod := range c.World.In(object.Pod, o.Namespace) {
			if !pod.OwnedBy(o) {
				continue
			}
			pods++
			if since := object.PodCondition(object.As[corev1.Pod](pod), corev1.PodReady); since != nil {
				ready++
				if c.reached(since.LastTransitionTime.Add(time.Duration(rs.Spec.MinReadySeconds) * time.Second)) {
					available++
				}
			}
		}
		if s := &rs.Status; s.ObservedGeneration == rs.Generation && s.Replicas == pods && s.ReadyReplicas == ready && s.AvailableReplicas == available {
			continue
		}
		next := o.Copy()
		object.As[appsv1.ReplicaSet](next).Status = appsv1.ReplicaSetStatus{
			ObservedGeneration: rs.Generation, Replicas: pods, FullyLabeledReplicas: pods, ReadyReplicas: ready, AvailableReplicas: available,
		}
		c.store(next)
	}
}
