package rollout

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// workload is what spec.workloadRef names. While the Rollout has no stable
// revision of its own, the workload's pods are that.
type workload struct {
	kind     kinds.Kind
	object   metav1.Object
	template *corev1.PodTemplateSpec
	selector *metav1.LabelSelector

	replicas, available, ready int32
	// sets are a Deployment's ReplicaSets that have pods.
	sets []*appsv1.ReplicaSet
	// hash selects all the workload's pods and no others, if one does.
	hash string
}

func workloadKind(ref *v1alpha1.WorkloadRef) kinds.Kind {
	kind := kinds.Kind(ref.Kind)
	group := func(apiVersion string) string { return schema.FromAPIVersionAndKind(apiVersion, "").Group }
	if slices.Contains([]kinds.Kind{kinds.Deployment, kinds.ReplicaSet, kinds.PodTemplate}, kind) && group(ref.APIVersion) == group(kind.APIVersion()) {
		return kind
	}
	return ""
}

func (o *observed) readWorkload() *workload {
	ref := o.Spec.WorkloadRef
	if ref == nil {
		return nil
	}
	switch object := o.objects.Object(workloadKind(ref), o.Namespace, ref.Name).(type) {
	case *corev1.PodTemplate:
		return &workload{kind: kinds.PodTemplate, object: object, template: &object.Template}
	case *appsv1.ReplicaSet:
		return &workload{
			kind: kinds.ReplicaSet, object: object, template: &object.Spec.Template, selector: object.Spec.Selector,
			replicas: replicasets.Replicas(object), available: replicasets.Available(object), ready: object.Status.ReadyReplicas,
		}
	case *appsv1.Deployment:
		return o.readDeployment(object)
	}
	return nil
}

func (o *observed) readDeployment(d *appsv1.Deployment) *workload {
	w := &workload{kind: kinds.Deployment, object: d, template: &d.Spec.Template, selector: d.Spec.Selector}
	if w.replicas = max(0, ptr.Deref(d.Spec.Replicas, 1)); w.replicas == 0 || d.DeletionTimestamp != nil {
		return w
	}
	w.sets = store.List(o.objects, kinds.ReplicaSet, func(rs *appsv1.ReplicaSet) bool {
		return kinds.Deployment.Controls(d, rs) && replicasets.Replicas(rs) > 0
	})
	for _, rs := range w.sets {
		w.available += replicasets.Available(rs)
		w.ready += min(replicasets.Replicas(rs), rs.Status.ReadyReplicas)
	}
	// A Deployment that is rolling, or about to, has no one hash.
	if len(w.sets) == 1 && (d.Spec.Paused || podtemplate.Equal(withoutLabel(&w.sets[0].Spec.Template, appsv1.DefaultDeploymentUniqueLabelKey), w.template)) {
		w.hash = w.sets[0].Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	}
	return w
}

// withoutLabel returns a shallow copy of a template, less one label.
func withoutLabel(template *corev1.PodTemplateSpec, label string) *corev1.PodTemplateSpec {
	shallow := *template
	shallow.Labels = edit.With(template.Labels, label, "")
	return &shallow
}

func (w *workload) hasPods() bool { return w != nil && w.replicas > 0 }

func (w *workload) name() string { return string(w.kind) + " " + w.object.GetName() }

// id is the Hash of the workload's revision. No label can have the stand-in.
func (w *workload) id() string { return cmp.Or(w.hash, "(workload)") }

func (w *workload) revision() traffic.Revision {
	return traffic.Revision{
		Hash: w.id(), HashLabel: appsv1.DefaultDeploymentUniqueLabelKey, Name: w.name(), Origin: traffic.Adopted,
		Replicas: w.replicas, Available: w.available, Ready: w.ready,
	}
}

func (o *observed) scaleDown() v1alpha1.ScaleDown {
	// Scaling another controller's ReplicaSet would only start a fight.
	if o.workload == nil || o.workload.kind == kinds.ReplicaSet && metav1.GetControllerOfNoCopy(o.workload.object) != nil {
		return v1alpha1.ScaleDownNever
	}
	if mode := o.Spec.WorkloadRef.ScaleDown; mode == v1alpha1.ScaleDownOnSuccess || mode == v1alpha1.ScaleDownProgressively {
		return mode
	}
	return v1alpha1.ScaleDownNever
}

func (o *observed) adoptsWithSteps() bool {
	return o.Annotations[v1alpha1.AdoptWithStepsAnnotation] == "true"
}

// workloadAsStable returns what is wanted of a workload that is being adopted.
func (p *position) workloadAsStable(canaryWeight int32) traffic.Target {
	w := p.workload
	target := traffic.Target{Hash: w.id(), Pods: w.replicas}
	switch ready := p.current.ready(); {
	case p.scaleDown() != v1alpha1.ScaleDownNever && p.groupIsTaken():
		target.Pods = max(w.replicas, p.replicas)
	case p.scaleDown() != v1alpha1.ScaleDownProgressively:
	case p.next.Abort:
		target.Pods = max(w.replicas, p.replicas)
	case ready > 0 && !p.frozen():
		// The last pod stays until promotion, so there is a way back.
		total := steps.TotalWeight(p.canary)
		target.Pods = max(1, p.replicas-ready, traffic.Cover(p.replicas, total-canaryWeight, total))
		return target
	}
	// Steps need the lane pinned, even to a workload smaller than the Rollout.
	// It has carried all the traffic before.
	if !p.skipsSteps() {
		target.MinReady = target.Pods
	}
	return target
}

// groupIsTaken reports whether an earlier revision serves from the canary's target
// group, which can be repointed only once stable has taken all the traffic back.
func (p *position) groupIsTaken() bool {
	earlier := p.find(func(rs *replicaSet) bool { return rs != p.current && rs.ready() > 0 })
	return p.alb() != nil && earlier != nil && slices.ContainsFunc(p.picture.Weights(steps.TotalWeight(p.canary)), func(lane traffic.LaneWeight) bool {
		return lane.Role == traffic.Canary && lane.Weight > 0 && lane.Hash != p.hash
	})
}

func (p *position) writeWorkload(scales []traffic.Scale) []patch.Write {
	if !p.workload.hasPods() {
		return nil
	}
	scale := replicasets.ScaleOf(scales, p.workload.id())
	if scale == nil {
		return nil
	}
	var e edit.Patch
	e.Set("/spec/replicas", scale.Replicas)
	return []patch.Write{e.Write(p.workload.kind, p.workload.object, scale.Reason, p.warnIfSmaller()...)}
}

func (o *observed) warnIfSmaller() []patch.Event {
	if w := o.workload; w.hasPods() && o.replicas < w.replicas && o.scaleDown() != v1alpha1.ScaleDownNever {
		return []patch.Event{edit.Warning("SmallerThanWorkload", fmt.Sprintf(
			"%d replicas take over from the %d of %s; raise spec.replicas if the traffic needs them all", o.replicas, w.replicas, w.name()))}
	}
	return nil
}
