package kube

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/sim/object"
)

// scaleReplicaSets creates and deletes pods. It returns the API server's answer
// to each ReplicaSet whose pod was refused.
func (c *Cluster) scaleReplicaSets() (refusals map[object.Key]error, err error) {
	refusals = map[object.Key]error{}
	total := 0
	for _, o := range c.World.All(object.ReplicaSet) {
		spec := &object.As[appsv1.ReplicaSet](o).Spec
		want := int(*spec.Replicas)
		if total += want; total > MaxPods {
			return nil, ErrTooManyPods
		}
		if o.Terminating() {
			continue
		}
		c.adopt(o, object.Pod, spec.Selector)
		pods := slices.DeleteFunc(c.World.Owned(object.Pod, o), func(pod *object.Object) bool {
			return pod.Terminating() || c.releaseUnlessMatching(pod, spec.Selector)
		})
		for range want - len(pods) {
			if err := c.createPod(o); err != nil {
				refusals[o.Key] = err
				break
			}
		}
		if len(pods) > want {
			slices.SortStableFunc(pods, worthKeeping)
			for _, pod := range pods[want:] {
				c.terminate(pod, pod.Meta.Finalizers)
			}
		}
	}
	return refusals, nil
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

func (c *Cluster) createPod(owner *object.Object) error {
	template := &object.As[appsv1.ReplicaSet](owner).Spec.Template
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: owner.Namespace, Name: fmt.Sprintf("%s-%05d", owner.Name, c.version),
			Labels: template.Labels, Annotations: template.Annotations, Finalizers: template.Finalizers, OwnerReferences: controlledBy(owner),
		},
		Spec: template.Spec,
	}
	c.injectGates(pod)
	c.applyLimitRanges(pod)
	o := object.New(object.Pod, pod)
	if err := c.admitToQuotas(o); err != nil {
		return err
	}
	c.add(o)
	return nil
}

func (c *Cluster) reportReplicaSets(refusals map[object.Key]error) {
	for _, o := range c.World.All(object.ReplicaSet) {
		rs := object.As[appsv1.ReplicaSet](o)
		status := appsv1.ReplicaSetStatus{ObservedGeneration: rs.Generation, Conditions: c.replicaFailure(rs, refusals[o.Key])}
		var terminating int32
		for _, pod := range c.World.In(object.Pod, o.Namespace) {
			if !pod.OwnedBy(o) {
				continue
			}
			if pod.Terminating() {
				terminating++
				continue
			}
			status.Replicas++
			if since := object.PodCondition(object.As[corev1.Pod](pod), corev1.PodReady); since != nil {
				status.ReadyReplicas++
				if c.reached(since.LastTransitionTime.Add(time.Duration(rs.Spec.MinReadySeconds) * time.Second)) {
					status.AvailableReplicas++
				}
			}
		}
		status.FullyLabeledReplicas = status.Replicas
		if c.CountTerminating {
			status.TerminatingReplicas = &terminating
		}
		if !reflect.DeepEqual(&status, &rs.Status) {
			next := o.Copy()
			object.As[appsv1.ReplicaSet](next).Status = status
			c.store(next)
		}
	}
}

// replicaFailure returns a ReplicaSet's conditions. As in Kubernetes, the first
// refusal's words stay for as long as pods are refused.
func (c *Cluster) replicaFailure(rs *appsv1.ReplicaSet, refusal error) []appsv1.ReplicaSetCondition {
	switch {
	case refusal == nil:
		return nil
	case len(rs.Status.Conditions) > 0:
		return rs.Status.Conditions
	}
	return []appsv1.ReplicaSetCondition{{
		Type: appsv1.ReplicaSetReplicaFailure, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(c.Now),
		Reason: "FailedCreate", Message: refusal.Error(),
	}}
}
