package kube

import (
	"fmt"
	"hash/crc32"
	"maps"
	"reflect"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/sim/object"
)

const deploymentRevision = "deployment.kubernetes.io/revision"

// syncDeployment makes one move of a rolling update, or reports the status.
func (c *Cluster) syncDeployment(o *object.Object) {
	d := object.As[appsv1.Deployment](o)
	c.adopt(o, object.ReplicaSet, d.Spec.Selector)
	sets := c.World.Owned(object.ReplicaSet, o)
	slices.SortStableFunc(sets, func(a, b *object.Object) int { return revisionOf(a) - revisionOf(b) })
	hash := object.Derived(o, templateHash)
	i := slices.IndexFunc(sets, func(rs *object.Object) bool { return rs.Meta.Labels[appsv1.DefaultDeploymentUniqueLabelKey] == hash })
	switch before := c.version; {
	case o.Terminating(), d.Spec.Paused && len(sets) > 0:
		c.reportDeployment(o, sets, i, nil)
	case i < 0:
		if err := c.createReplicaSet(o, hash, sets); err != nil {
			c.reportDeployment(o, sets, i, err)
		}
	case i < len(sets)-1:
		c.setRevision(sets[i], revisionOf(sets[len(sets)-1])+1)
	case revisionOf(o) != revisionOf(sets[i]):
		c.setRevision(o, revisionOf(sets[i]))
	default:
		if c.roll(d, sets[i], sets[:i]); c.version == before {
			c.reportDeployment(o, sets, i, nil)
		}
	}
}

func templateHash(o *object.Object) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(object.Marshal(&object.As[appsv1.Deployment](o).Spec.Template)))
}

func revisionOf(o *object.Object) int {
	revision, _ := strconv.Atoi(o.Meta.Annotations[deploymentRevision]) // none counts as 0
	return revision
}

func (c *Cluster) setRevision(o *object.Object, revision int) {
	o = o.Copy()
	o.Meta.Annotations = with(o.Meta.Annotations, deploymentRevision, strconv.Itoa(revision))
	c.store(o)
}

func with(m map[string]string, key, value string) map[string]string {
	next := map[string]string{}
	maps.Copy(next, m)
	next[key] = value
	return next
}

func (c *Cluster) createReplicaSet(o *object.Object, hash string, older object.World) error {
	d := object.As[appsv1.Deployment](o)
	name := o.Name + "-" + hash
	if c.World.Get(o.Sibling(object.ReplicaSet, name)) != nil {
		return nil
	}
	revision := 1
	if len(older) > 0 {
		revision += revisionOf(older[len(older)-1])
	}
	template, selector := d.Spec.Template, *d.Spec.Selector
	template.Labels = with(template.Labels, appsv1.DefaultDeploymentUniqueLabelKey, hash)
	selector.MatchLabels = with(selector.MatchLabels, appsv1.DefaultDeploymentUniqueLabelKey, hash)
	rs := object.New(object.ReplicaSet, &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: o.Namespace, Name: name, Labels: template.Labels, OwnerReferences: controlledBy(o),
			Annotations: map[string]string{deploymentRevision: strconv.Itoa(revision)},
		},
		Spec: appsv1.ReplicaSetSpec{Replicas: new(int32(0)), MinReadySeconds: d.Spec.MinReadySeconds, Selector: &selector, Template: template},
	})
	if err := c.admitToQuotas(rs); err != nil {
		return fmt.Errorf("Failed to create new replica set %q: %w", name, err) //nolint:staticcheck // Kubernetes' words
	}
	c.add(rs)
	return nil
}

func sizeOf(o *object.Object) (wanted, available int) {
	rs := object.As[appsv1.ReplicaSet](o)
	return int(*rs.Spec.Replicas), int(min(*rs.Spec.Replicas, rs.Status.AvailableReplicas))
}

// roll grows the current ReplicaSet within maxSurge, and shrinks the old ones
// within maxUnavailable.
func (c *Cluster) roll(d *appsv1.Deployment, current *object.Object, old object.World) {
	replicas := int(*d.Spec.Replicas)
	surge, unavailable := 0, replicas
	if update := d.Spec.Strategy.RollingUpdate; update != nil {
		// A malformed value counts as 0.
		surge, _ = intstr.GetScaledValueFromIntOrPercent(update.MaxSurge, replicas, true)
		unavailable, _ = intstr.GetScaledValueFromIntOrPercent(update.MaxUnavailable, replicas, false)
		if surge <= 0 {
			surge, unavailable = 0, max(unavailable, 1)
		}
	}
	size, spare := sizeOf(current)
	spare -= replicas - unavailable
	for _, rs := range old {
		wanted, _ := sizeOf(rs)
		spare += wanted
	}
	room := replicas + surge
	for _, rs := range old {
		wanted, _ := sizeOf(rs)
		cut := min(wanted, max(spare, 0))
		c.scale(rs, wanted-cut)
		spare, room = spare-cut, room-(wanted-cut)
	}
	c.scale(current, min(replicas, max(size, room)))
}

func (c *Cluster) scale(o *object.Object, replicas int) {
	if wanted, _ := sizeOf(o); wanted == replicas {
		return
	}
	rs := *object.As[appsv1.ReplicaSet](o)
	rs.Spec.Replicas = new(int32(replicas)) //nolint:gosec // no larger than a spec.replicas
	rs.Generation++
	c.store(object.New(object.ReplicaSet, &rs))
}

// reportDeployment sums up the ReplicaSets. The refusal, if any, is why the
// current one does not exist.
func (c *Cluster) reportDeployment(o *object.Object, sets object.World, current int, refusal error) {
	d := object.As[appsv1.Deployment](o)
	status := appsv1.DeploymentStatus{ObservedGeneration: d.Generation}
	var terminating int32
	for i, set := range sets {
		rs := &object.As[appsv1.ReplicaSet](set).Status
		status.Replicas += rs.Replicas
		status.ReadyReplicas += rs.ReadyReplicas
		status.AvailableReplicas += rs.AvailableReplicas
		if i == current {
			status.UpdatedReplicas = rs.Replicas
		}
		terminating += ptr.Deref(rs.TerminatingReplicas, 0)
		// ReplicaFailure is a ReplicaSet's only condition, and the newest one's is shown.
		for _, failure := range rs.Conditions {
			status.Conditions = []appsv1.DeploymentCondition{{
				Type: appsv1.DeploymentReplicaFailure, Status: failure.Status, Reason: failure.Reason, Message: failure.Message,
				LastUpdateTime: failure.LastTransitionTime, LastTransitionTime: failure.LastTransitionTime,
			}}
		}
	}
	if refusal != nil {
		status.Conditions = append(status.Conditions, c.stalled(d, refusal))
	}
	if c.CountTerminating {
		status.TerminatingReplicas = &terminating
	}
	status.UnavailableReplicas = max(0, status.Replicas-status.AvailableReplicas)
	if !reflect.DeepEqual(&status, &d.Status) {
		next := o.Copy()
		object.As[appsv1.Deployment](next).Status = status
		c.store(next)
	}
}

// stalled returns the condition of a Deployment whose ReplicaSet is refused.
func (c *Cluster) stalled(d *appsv1.Deployment, refusal error) appsv1.DeploymentCondition {
	if i := slices.IndexFunc(d.Status.Conditions, func(was appsv1.DeploymentCondition) bool { return was.Message == refusal.Error() }); i >= 0 {
		return d.Status.Conditions[i]
	}
	return appsv1.DeploymentCondition{
		Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ReplicaSetCreateError", Message: refusal.Error(),
		LastUpdateTime: metav1.NewTime(c.Now), LastTransitionTime: metav1.NewTime(c.Now),
	}
}
