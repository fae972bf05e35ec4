package snapshot

import (
	"cmp"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Workload is what spec.workloadRef names. While the Rollout has no stable
// revision of its own, the workload's pods are that.
type Workload struct {
	Kind     kinds.Kind
	Object   metav1.Object
	Template *corev1.PodTemplateSpec
	Selector *metav1.LabelSelector
	// ScaleDown is never empty, and "never" for a workload that is not ours to scale.
	ScaleDown v1alpha1.ScaleDown

	Replicas, available, ready int32
	// Sets are a Deployment's ReplicaSets that have pods.
	Sets []*appsv1.ReplicaSet
	// Counted are those that its pods were counted from: Sets or, if those have
	// fewer than Replicas, all. A stale cache may hide that one has grown.
	Counted []*appsv1.ReplicaSet
	// Hash selects all the workload's pods and no others, if one does.
	Hash string
}

// WorkloadKind returns the kind that ref names, or "" if that has no template.
func WorkloadKind(ref *v1alpha1.WorkloadRef) kinds.Kind {
	for _, kind := range [...]kinds.Kind{kinds.Deployment, kinds.ReplicaSet, kinds.PodTemplate} {
		if kind.GroupKind() == kinds.GroupKindOf(ref.APIVersion, ref.Kind) {
			return kind
		}
	}
	return ""
}

func readWorkload(ro *v1alpha1.Rollout, objects *store.Store) *Workload {
	ref := ro.Spec.WorkloadRef
	if ref == nil {
		return nil
	}
	w := &Workload{Kind: WorkloadKind(ref), ScaleDown: v1alpha1.ScaleDownNever}
	if ref.ScaleDown == v1alpha1.ScaleDownOnSuccess || ref.ScaleDown == v1alpha1.ScaleDownProgressively {
		w.ScaleDown = ref.ScaleDown
	}
	w.Object = objects.Object(w.Kind, ro.Namespace, ref.Name)
	switch object := w.Object.(type) {
	case *corev1.PodTemplate:
		w.Template = &object.Template
	case *appsv1.ReplicaSet:
		w.Template, w.Selector = &object.Spec.Template, object.Spec.Selector
		w.Replicas, w.available, w.ready = replicasets.Replicas(object), replicasets.Available(object), object.Status.ReadyReplicas
		// Scaling another controller's ReplicaSet would only start a fight.
		if metav1.GetControllerOfNoCopy(object) != nil {
			w.ScaleDown = v1alpha1.ScaleDownNever
		}
	case *appsv1.Deployment:
		w.readDeployment(object, objects)
	default:
		return nil
	}
	return w
}

func (w *Workload) readDeployment(d *appsv1.Deployment, objects *store.Store) {
	w.Template, w.Selector = &d.Spec.Template, d.Spec.Selector
	if w.Replicas = max(0, ptr.Deref(d.Spec.Replicas, 1)); w.Replicas == 0 || d.DeletionTimestamp != nil {
		return
	}
	w.Sets = store.List(objects, kinds.ReplicaSet, func(rs *appsv1.ReplicaSet) bool {
		return kinds.Deployment.Controls(d, rs) && replicasets.Replicas(rs) > 0
	})
	var pods int32
	for _, rs := range w.Sets {
		pods += replicasets.Replicas(rs)
		w.available += replicasets.Available(rs)
		w.ready += min(replicasets.Replicas(rs), rs.Status.ReadyReplicas)
	}
	if w.Counted = w.Sets; pods < w.Replicas {
		w.Counted = store.Owned[*appsv1.ReplicaSet](objects, kinds.ReplicaSet, kinds.Deployment, d)
	}
	// A Deployment that is rolling, or about to, has no one hash.
	if len(w.Sets) == 1 && (d.Spec.Paused || w.RunsItsTemplate()) {
		w.Hash = w.Sets[0].Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	}
}

// Running returns the object that has [Workload.RunningTemplate].
func (w *Workload) Running() metav1.Object {
	if len(w.Sets) == 0 {
		return w.Object
	}
	return w.Sets[0]
}

// RunningTemplate returns the template of the workload's oldest pods.
func (w *Workload) RunningTemplate() *corev1.PodTemplateSpec {
	if len(w.Sets) == 0 {
		return w.Template
	}
	return podtemplate.WithoutLabel(&w.Sets[0].Spec.Template, appsv1.DefaultDeploymentUniqueLabelKey)
}

// RunsItsTemplate reports whether the workload's pods are like those of the current revision.
func (w *Workload) RunsItsTemplate() bool { return podtemplate.Equal(w.RunningTemplate(), w.Template) }

// HasPods reports whether there is a workload, and it is to have pods.
func (w *Workload) HasPods() bool { return w != nil && w.Replicas > 0 }

// MayServe reports whether the workload has a ready pod. A Deployment may tell of one in
// a ReplicaSet that the cache has yet to show.
func (w *Workload) MayServe() bool {
	d, isDeployment := w.Object.(*appsv1.Deployment)
	return w.ready > 0 || isDeployment && d.DeletionTimestamp == nil && d.Status.ReadyReplicas > 0
}

// CanHave reports whether the workload is to have so many pods, or may be given them.
func (w *Workload) CanHave(pods int32) bool {
	return w.Replicas >= pods || w.ScaleDown != v1alpha1.ScaleDownNever
}

// Name returns the form used in messages: "Deployment shop".
func (w *Workload) Name() string { return w.Kind.Name() + " " + w.Object.GetName() }

// ID is the Hash of the workload's revision. No label can have the stand-in.
func (w *Workload) ID() string { return cmp.Or(w.Hash, "(workload)") }

// Revision returns the workload as package traffic sees it.
func (w *Workload) Revision() traffic.Revision {
	revision := traffic.Revision{
		Hash: w.ID(), HashLabel: appsv1.DefaultDeploymentUniqueLabelKey, Mixed: w.Hash == "", Object: w.Kind.Ref(w.Object), Name: w.Name(), Origin: traffic.Adopted,
		Replicas: w.Replicas, Available: w.available, Ready: w.ready, Labels: w.RunningTemplate().Labels,
	}
	for _, rs := range w.Sets {
		if revision.Mixed {
			ready := min(replicasets.Replicas(rs), rs.Status.ReadyReplicas)
			part := traffic.Part{Hash: rs.Labels[appsv1.DefaultDeploymentUniqueLabelKey], Ready: ready, Labels: rs.Spec.Template.Labels}
			// A Deployment adopts the orphans of a Rollout that it selects.
			if hash := rs.Labels[v1alpha1.HashLabel]; hash != "" {
				part.Hash, part.HashLabel = hash, v1alpha1.HashLabel
			}
			revision.Parts = append(revision.Parts, part)
		}
		if !maps.Equal(revision.Labels, podtemplate.WithoutLabel(&rs.Spec.Template, appsv1.DefaultDeploymentUniqueLabelKey).Labels) {
			revision.Labels = nil // not known for all the pods
		}
	}
	return revision
}

// TemplateSource returns the object that has the pod template, and its path there.
func (s *Snapshot) TemplateSource() (object patch.Ref, field string) {
	switch w := s.Workload; {
	case w == nil:
		return s.Ref(), "spec.template"
	case w.Kind == kinds.PodTemplate:
		return w.Kind.Ref(w.Object), "template"
	default:
		return w.Kind.Ref(w.Object), "spec.template"
	}
}
