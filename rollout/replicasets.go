package rollout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	// desiredReplicasAnnotation is spec.replicas when a ReplicaSet was last scaled.
	desiredReplicasAnnotation    = "rollout.argoproj.io/desired-replicas"
	revisionHistoryAnnotation    = "rollout.argoproj.io/revision-history"
	stampAnnotation              = "rollout.argoproj.io/ephemeral-metadata"
	workloadGenerationAnnotation = "rollout.argoproj.io/workload-generation"
	digestAnnotation             = "trafficshift/template-digest"
	checksumAnnotation           = "trafficshift/template-checksum"

	// maxHistoryLength keeps many rollbacks from filling the annotations.
	maxHistoryLength = 2000
)

// writeReplicaSets returns at most one write for each ReplicaSet. restamping
// holds those whose pods are having their metadata changed.
func (p *position) writeReplicaSets(scales []traffic.Scale, restamping []*replicaSet) (writes []patch.Write) {
	if p.current == nil {
		writes = append(writes, p.createCurrent())
	}
	byHash := make(map[string]*traffic.Scale, len(scales))
	for i := range scales {
		byHash[scales[i].Hash] = &scales[i]
	}
	for i := range p.sets {
		rs := &p.sets[i]
		if rs.DeletionTimestamp != nil {
			continue
		}
		u := setUpdate{position: p, rs: rs, annotations: rs.Annotations}
		if !p.invalid() {
			u.adopt()
			// The annotation says what to take off the pods, so it changes last.
			if !slices.Contains(restamping, rs) {
				u.restampTemplate()
			}
			if rs == p.current {
				u.followSpec()
			}
		}
		if scale := byHash[rs.hash]; scale != nil && rs == p.byHash(rs.hash) {
			u.scale(scale)
		} else if rs == p.current || rs == p.stable {
			u.noteReplicas()
		}
		if u.reasons != nil {
			u.patch.Map("/metadata/annotations", rs.Annotations, u.annotations)
			writes = append(writes, u.patch.Write(kinds.ReplicaSet, rs, strings.Join(u.reasons, "; "), u.events...))
		}
	}
	return writes
}

func (p *position) createCurrent() patch.Write {
	template, stamp := *p.template, p.stampFor(nil)
	template.ObjectMeta = p.restamp(template.ObjectMeta, stamp)
	template.Spec.ReadinessGates = p.gatesFor(p.currentSide())
	if p.canary.AntiAffinity != nil {
		template.Spec.Affinity = p.separated(template.Spec.Affinity)
	}
	annotations := edit.Merged(p.inheritedAnnotations(), map[string]string{
		v1alpha1.RevisionAnnotation: strconv.FormatInt(p.number, 10),
		desiredReplicasAnnotation:   strconv.Itoa(int(p.replicas)),
		digestAnnotation:            p.digest,
		checksumAnnotation:          podtemplate.Checksum(p.template),
	})
	rs := replicasets.New(metav1.ObjectMeta{
		Namespace: p.Namespace, Name: p.setName(p.hash), Annotations: edit.With(annotations, stampAnnotation, encodeStamp(stamp)),
		OwnerReferences: []metav1.OwnerReference{kinds.Rollout.Controller(p.Rollout)},
	}, p.selector, &template, p.hash)
	rs.Spec.MinReadySeconds = p.Spec.MinReadySeconds
	events := append(p.warnIfSmaller(), edit.Normal(reasonCreated, fmt.Sprintf("Created ReplicaSet %s (revision %d)", rs.Name, p.number)))
	return edit.Create(kinds.ReplicaSet, rs, "create "+p.nameOf(nil)+" with no pods: the template is new", events...)
}

// isInherited reports whether the current ReplicaSet gets an annotation of the
// Rollout's, such as the change cause.
func isInherited(key string) bool {
	switch key {
	case corev1.LastAppliedConfigAnnotation, "notified.notifications.argoproj.io", v1alpha1.RevisionAnnotation, revisionHistoryAnnotation,
		desiredReplicasAnnotation, stampAnnotation, workloadGenerationAnnotation, digestAnnotation, checksumAnnotation, replicasets.DeadlineAnnotation:
		return false
	}
	return true
}

func (o *observed) inheritedAnnotations() map[string]string {
	annotations := map[string]string{}
	for key, value := range o.Annotations {
		if isInherited(key) {
			annotations[key] = value
		}
	}
	return annotations
}

// setUpdate is one write to a ReplicaSet in the making.
type setUpdate struct {
	*position
	rs          *replicaSet
	patch       edit.Patch
	annotations map[string]string
	reasons     []string
	events      []patch.Event
}

func (u *setUpdate) because(format string) {
	u.reasons = append(u.reasons, fmt.Sprintf(format, u.nameOf(u.rs)))
}

func (u *setUpdate) adopt() {
	if metav1.GetControllerOfNoCopy(u.rs) != nil {
		return
	}
	if owner := kinds.Rollout.Controller(u.Rollout); len(u.rs.OwnerReferences) == 0 {
		u.patch.Set("/metadata/ownerReferences", []metav1.OwnerReference{owner})
	} else {
		u.patch.Set("/metadata/ownerReferences/-", owner)
	}
	u.because("adopt %s: it has no owner")
}

func (u *setUpdate) restampTemplate() {
	stamp := u.stampFor(u.rs)
	if encodeStamp(stamp) == u.rs.Annotations[stampAnnotation] {
		return
	}
	have := u.rs.Spec.Template.ObjectMeta
	want := u.restamp(have, stamp, stampOf(u.rs))
	u.patch.Map("/spec/template/metadata/labels", have.Labels, want.Labels)
	u.patch.Map("/spec/template/metadata/annotations", have.Annotations, want.Annotations)
	u.annotations = edit.With(u.annotations, stampAnnotation, encodeStamp(stamp))
	u.because("give %s the metadata of its role")
}

// followSpec brings the current ReplicaSet in step with what is not hashed.
func (u *setUpdate) followSpec() {
	rs, pod := u.rs, &u.rs.Spec.Template.Spec
	if rs.number != u.number {
		if old := rs.Annotations[v1alpha1.RevisionAnnotation]; old != "" {
			history := strings.TrimPrefix(rs.Annotations[revisionHistoryAnnotation]+","+old, ",")
			for len(history) > maxHistoryLength {
				_, history, _ = strings.Cut(history, ",")
			}
			u.annotations = edit.With(u.annotations, revisionHistoryAnnotation, history)
		}
		u.annotations = edit.With(u.annotations, v1alpha1.RevisionAnnotation, strconv.FormatInt(u.number, 10))
		u.because("reuse an earlier ReplicaSet as %s")
	}
	for key, value := range u.Annotations {
		if have, present := rs.Annotations[key]; (!present || have != value) && isInherited(key) {
			u.annotations = edit.Merged(u.annotations, u.inheritedAnnotations())
			u.because("copy the Rollout's annotations to %s")
			break
		}
	}
	if rs.Spec.MinReadySeconds != u.Spec.MinReadySeconds {
		u.patch.Set("/spec/minReadySeconds", u.Spec.MinReadySeconds)
		u.because("update minReadySeconds of %s")
	}
	if u.updating() {
		u.separate(pod.Affinity)
	}
	if u.changesSides() && replicasets.Drained(rs.ReplicaSet) {
		u.patch.Set("/spec/template/spec/readinessGates", u.gatesFor(u.currentSide()))
		u.because("give %s the readiness gates of its lane")
	}
}

func (u *setUpdate) separate(have *corev1.Affinity) {
	const path = "/spec/template/spec/affinity"
	switch want := u.separated(have); {
	case have == want || edit.SameJSON(have, want):
		return
	case want == nil:
		u.patch.Remove(path)
	default:
		u.patch.Set(path, want)
	}
	u.because("update the anti-affinity of %s")
}

// noteReplicas keeps the base from which held scales a ReplicaSet up to date.
func (u *setUpdate) noteReplicas() {
	noted, replicas := u.rs.Annotations[desiredReplicasAnnotation], strconv.Itoa(int(u.replicas))
	if noted != "" && noted != replicas && !u.frozen() && !u.next.Abort {
		u.annotations = edit.With(u.annotations, desiredReplicasAnnotation, replicas)
		u.because("note the new spec.replicas on %s")
	}
}

func (u *setUpdate) scale(scale *traffic.Scale) {
	u.annotations = replicasets.Scale(&u.patch, u.rs.ReplicaSet, u.annotations, scale)
	u.reasons = append(u.reasons, scale.Reason)
	if was := u.rs.replicas(); scale.Replicas != was {
		u.annotations[desiredReplicasAnnotation] = strconv.Itoa(int(u.replicas))
		u.events = append(u.events, edit.Normal("ScalingReplicaSet", fmt.Sprintf("Scaled ReplicaSet %s (%s) from %d to %d", u.rs.Name, u.nameOf(u.rs), was, scale.Replicas)))
	}
}
