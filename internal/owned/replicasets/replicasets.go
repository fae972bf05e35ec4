// Package replicasets reads and builds the ReplicaSets of revisions and arms.
package replicasets

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Replicas returns spec.replicas.
func Replicas(rs *appsv1.ReplicaSet) int32 { return max(0, ptr.Deref(rs.Spec.Replicas, 1)) }

// Available returns how many pods can be counted on to serve.
func Available(rs *appsv1.ReplicaSet) int32 {
	if rs == nil || rs.DeletionTimestamp != nil {
		return 0
	}
	return min(Replicas(rs), rs.Status.AvailableReplicas)
}

// Drained reports whether a ReplicaSet is known to have no pods.
func Drained(rs *appsv1.ReplicaSet) bool {
	return Replicas(rs) == 0 && rs.Status.Replicas == 0 && rs.Status.ObservedGeneration >= rs.Generation
}

// Revision returns a ReplicaSet as package traffic sees it.
func Revision(rs *appsv1.ReplicaSet, name string, origin traffic.Origin) traffic.Revision {
	revision := traffic.Revision{
		Hash: rs.Labels[v1alpha1.HashLabel], Object: kinds.ReplicaSet.Ref(rs), Name: name, Origin: origin, Labels: rs.Spec.Template.Labels,
		Replicas: Replicas(rs), Running: rs.Status.Replicas, Deleting: rs.DeletionTimestamp != nil,
	}
	if !revision.Deleting {
		revision.Available, revision.Ready = rs.Status.AvailableReplicas, rs.Status.ReadyReplicas
	}
	if text := rs.Annotations[DeadlineAnnotation]; text != "" {
		revision.ScaleDownAt, _ = time.Parse(time.RFC3339, text) // a mangled one starts the delay again
	}
	return revision
}

// ScaleOf returns the move for a hash, or nil.
func ScaleOf(scales []traffic.Scale, hash string) *traffic.Scale {
	if i := slices.IndexFunc(scales, func(scale traffic.Scale) bool { return scale.Hash == hash }); i >= 0 {
		return &scales[i]
	}
	return nil
}

// Scale adds a move's pod count to a patch, and returns the annotations with
// its deadline.
func Scale(p *edit.Patch, rs *appsv1.ReplicaSet, annotations map[string]string, scale *traffic.Scale) map[string]string {
	if scale.Replicas != Replicas(rs) {
		p.Test("/spec/replicas", rs.Spec.Replicas)
		p.Set("/spec/replicas", scale.Replicas)
	}
	if scale.ScaleDownAt.IsZero() {
		return edit.With(annotations, DeadlineAnnotation, "")
	}
	return edit.With(annotations, DeadlineAnnotation, scale.ScaleDownAt.UTC().Format(time.RFC3339))
}

// PodsTest returns the test that a ReplicaSet has the pods that it was read with.
func PodsTest(rs *appsv1.ReplicaSet) patch.Write {
	var p edit.Patch
	p.Test("/metadata/deletionTimestamp", rs.DeletionTimestamp)
	p.Test("/spec/replicas", rs.Spec.Replicas)
	edit.TestOmitEmpty(&p, "/status/readyReplicas", rs.Status.ReadyReplicas)
	edit.TestOmitEmpty(&p, "/status/availableReplicas", rs.Status.AvailableReplicas)
	return p.WriteIfTestsPass(kinds.ReplicaSet, rs, "test whether it has the same pods")
}

// AvailableTests returns a test for each of the next few counts of available pods, down to
// spare fewer, and one for all of them. A patch cannot ask for "at least".
func AvailableTests(rs *appsv1.ReplicaSet, spare int32) (tests []patch.Write) {
	const reach = 4
	add := func(pods int32) {
		var p edit.Patch
		p.Test("/metadata/deletionTimestamp", rs.DeletionTimestamp)
		p.Test("/spec/replicas", rs.Spec.Replicas)
		p.Test("/status/availableReplicas", pods)
		tests = append(tests, p.WriteIfTestsPass(kinds.ReplicaSet, rs, "test whether it has enough pods"))
	}
	for pods := rs.Status.AvailableReplicas - min(spare, reach); pods < rs.Status.AvailableReplicas; pods++ {
		add(pods)
	}
	if rs.Status.AvailableReplicas < Replicas(rs) {
		add(Replicas(rs))
	}
	return tests
}

// New returns a ReplicaSet with no pods: whether it may have some is a move.
func New(meta metav1.ObjectMeta, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, hash string) *appsv1.ReplicaSet {
	rs := &appsv1.ReplicaSet{
		TypeMeta: kinds.ReplicaSet.TypeMeta(), ObjectMeta: meta,
		Spec: appsv1.ReplicaSetSpec{Replicas: new(int32(0)), Selector: selector.DeepCopy(), Template: *template.DeepCopy()},
	}
	rs.Labels = edit.With(template.Labels, v1alpha1.HashLabel, hash)
	rs.Spec.Template.Labels = edit.With(template.Labels, v1alpha1.HashLabel, hash)
	rs.Spec.Selector.MatchLabels = edit.With(selector.MatchLabels, v1alpha1.HashLabel, hash)
	return rs
}

// Create returns the write that creates a ReplicaSet, whose template also has some unknown fields.
func Create(rs *appsv1.ReplicaSet, unknown, reason string, events ...patch.Event) patch.Write {
	rs.Annotations = edit.With(rs.Annotations, unknownfields.Annotation, unknown)
	w := edit.Create(kinds.ReplicaSet, rs, reason, events...)
	w.Body = unknownfields.Restore(w.Body, unknown, "spec", "template")
	return w
}

// SelectedHash returns the hash in a ReplicaSet's selector, which cannot change, or "".
func SelectedHash(rs *appsv1.ReplicaSet) string {
	if rs.Spec.Selector == nil {
		return ""
	}
	return rs.Spec.Selector.MatchLabels[v1alpha1.HashLabel]
}

// Labelled returns a ReplicaSet or, if it has lost the labels that [New] gave it, a
// shallow copy that has them. Without them its pods would be nobody's.
func Labelled(rs *appsv1.ReplicaSet) *appsv1.ReplicaSet {
	if rs.Labels[v1alpha1.HashLabel] != "" || SelectedHash(rs) == "" {
		return rs
	}
	labelled := *rs
	labelled.Labels = edit.Merged(rs.Labels, rs.Spec.Selector.MatchLabels)
	return &labelled
}

// IsRevisionOf reports whether a ReplicaSet has the name that an owner gives its revisions.
// That also tells an orphan, and one of an earlier owner with the same name.
func IsRevisionOf(rs *appsv1.ReplicaSet, owner patch.Ref) bool {
	return rs.Namespace == owner.Namespace && rs.Name == owner.Name+"-"+rs.Labels[v1alpha1.HashLabel]
}
