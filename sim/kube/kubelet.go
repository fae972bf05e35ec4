package kube

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Startup is how the pods of an image behave.
type Startup struct {
	// After is how long a new pod's containers take to become ready.
	After time.Duration
	// AtMost is how many pods can have ready containers at once.
	AtMost int
}

// Normal is how pods behave unless a scenario says otherwise.
var Normal = Startup{After: time.Second, AtMost: MaxPods}

// Startup returns how the pods of an image behave.
func (c *Cluster) Startup(image string) Startup {
	if startup, ok := c.Images[image]; ok {
		return startup
	}
	return Normal
}

// runPods brings every pod's conditions up to date. Pods that are up go first,
// so that under a cap they stay up. A terminating pod keeps its last conditions,
// as a real one does while it shuts down.
func (c *Cluster) runPods() {
	pods, groups := c.World.All(object.Pod), dataplane.TargetGroups(c.World)
	running := map[string]int{}
	for _, wasUp := range []bool{true, false} {
		for _, o := range pods {
			pod := object.As[corev1.Pod](o)
			if o.Terminating() || wasUp != (object.PodCondition(pod, corev1.ContainersReady) != nil) {
				continue
			}
			image := object.Image(&pod.Spec)
			startup := c.Startup(image)
			up := running[image] < startup.AtMost && (wasUp || c.reached(pod.CreationTimestamp.Add(startup.After)))
			if up {
				running[image]++
			}
			c.reportPod(o, up, groups)
		}
	}
}

func (c *Cluster) reportPod(o *object.Object, up bool, groups []dataplane.TargetGroup) {
	pod := object.As[corev1.Pod](o)
	targets := c.register(o, up, groups)
	conditions := make([]corev1.PodCondition, 0, 4)
	set := func(name corev1.PodConditionType, value bool) {
		condition := corev1.PodCondition{Type: name, Status: corev1.ConditionFalse}
		if was := object.PodCondition(pod, name); value && was != nil {
			condition = *was
		} else if value {
			condition.Status, condition.LastTransitionTime = corev1.ConditionTrue, metav1.NewTime(c.Now)
		}
		conditions = append(conditions, condition)
	}
	ready := up
	for _, gate := range pod.Spec.ReadinessGates {
		passed := c.gatePassed(pod, gate.ConditionType, targets, groups)
		set(gate.ConditionType, passed)
		ready = ready && passed
	}
	set(corev1.ContainersReady, up)
	set(corev1.PodReady, ready)
	if slices.Equal(conditions, pod.Status.Conditions) && slices.Equal(targets, o.Targets) {
		return
	}
	next := o.Copy()
	next.Targets = targets
	object.As[corev1.Pod](next).Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: slices.Clone(conditions)}
	c.store(next)
}
