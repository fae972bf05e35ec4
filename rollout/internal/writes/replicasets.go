package writes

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
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// maxHistoryLength keeps many rollbacks from filling the annotations.
const maxHistoryLength = 2000

const gatesPath = "/spec/template/spec/readinessGates"

// updateReplicaSets returns at most one write for each ReplicaSet: those that
// carry out a scale by hash, and the others. relabelled holds the ReplicaSets
// whose pods are having their metadata changed.
func updateReplicaSets(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, relabelled []*snapshot.ReplicaSet) (scales map[string]patch.Write, upkeep []patch.Write) {
	byHash := make(map[string]*traffic.Scale, len(moves.Scales))
	for i := range moves.Scales {
		byHash[moves.Scales[i].Hash] = &moves.Scales[i]
	}
	for i := range facts.Sets {
		rs := &facts.Sets[i]
		if rs.DeletionTimestamp != nil {
			continue
		}
		u := setUpdate{rs: rs, number: at.NumberOf(rs), annotations: rs.Annotations}
		scale := byHash[rs.Hash]
		if scale != nil && rs != facts.Sets.ByHash(rs.Hash) {
			scale = nil
		}
		// Nothing rides on a retreat that its pods do not need.
		if u.followGates(facts, at); scale == nil || !scale.Retreat {
			// The annotation says what to take off the pods, so it changes last.
			u.keepUp(facts, at, !slices.Contains(relabelled, rs) && !slices.Contains(moves.KeepLabels, rs.Hash))
		}
		held := at.Phase == progress.Held || at.Phase == progress.Aborted
		if scale == nil && !held && (rs == at.Current || rs == at.Stable) {
			u.noteReplicas(facts.Replicas)
		}
		switch {
		case scale != nil:
			if u.scale(scale, facts.Replicas); scales == nil {
				scales = map[string]patch.Write{}
			}
			scales[rs.Hash] = u.write(scale.Retreat)
		case u.reasons != nil:
			upkeep = append(upkeep, u.write(false))
		}
	}
	return scales, upkeep
}

// setUpdate is one write to a ReplicaSet in the making.
type setUpdate struct {
	rs          *snapshot.ReplicaSet
	number      int64
	patch       edit.Patch
	annotations map[string]string
	reasons     []string
	events      []patch.Event
}

// because adds a reason, in which %d is the revision's number.
func (u *setUpdate) because(format string) {
	u.reasons = append(u.reasons, fmt.Sprintf(format, u.number))
}

func (u *setUpdate) write(retreat bool) patch.Write {
	if retreat {
		u.patch.Test("/metadata/ownerReferences", u.rs.OwnerReferences)
	}
	u.patch.Map("/metadata/annotations", u.rs.Annotations, u.annotations)
	return u.patch.WriteFor(retreat, kinds.ReplicaSet, u.rs, strings.Join(u.reasons, "; "), u.events...)
}

// keepUp adds the changes that move no pods.
func (u *setUpdate) keepUp(facts *snapshot.Snapshot, at *progress.Progress, mayRelabel bool) {
	if u.mark(at.Marks(facts, u.rs)); facts.SpecUnknown || facts.Rollout.DeletionTimestamp != nil {
		return
	}
	if u.rs.Stored != u.rs.ReplicaSet {
		u.patch.Map("/metadata/labels", u.rs.Stored.Labels, u.rs.Labels)
		u.because("give revision %d its labels back")
	}
	if u.adopt(facts.Rollout); mayRelabel {
		u.setRoleMetadata(at.RoleMetadata(facts, u.rs), facts.Template)
	}
	if u.rs != at.Current {
		return
	}
	u.renumber()
	u.followAntiAffinity(facts, at)
	// A held Rollout's annotations may be about a revision that has not begun.
	if facts.InHand == "" {
		u.followRollout(facts.Rollout)
		u.noteUnknownFields(facts.UnknownFields)
	}
}

func (u *setUpdate) mark(marks snapshot.Marks) {
	if marks.StandsInFor != u.rs.Marks.StandsInFor {
		u.annotations = edit.With(u.annotations, replicasets.StandInAnnotation, marks.StandsInFor)
		u.because("mark whether revision %d stands in for the stable one")
	}
	if marks.Accepted != u.rs.Marks.Accepted {
		u.annotations = edit.With(u.annotations, replicasets.AcceptedAnnotation, marks.Accepted)
		// One reason for several edits in a row would pass for a write that does not stick.
		u.because("note the accepted spec " + podtemplate.HashBytes([]byte(marks.Accepted)) + " on revision %d")
	}
	if stableAs := marks.StableAs; stableAs != u.rs.Marks.StableAs {
		u.annotations = edit.With(u.annotations, replicasets.StableAnnotation, strconv.FormatInt(stableAs, 10))
		u.because("mark revision %d as stable")
	}
	if aborted := marks.Aborted; aborted != u.rs.Marks.Aborted {
		u.annotations = edit.With(u.annotations, replicasets.AbortedAnnotation, aborted)
		if aborted == "" || aborted == replicasets.AbortEnded && u.rs.Marks.Aborted != "" {
			u.because("mark revision %d as no longer aborted")
		} else {
			u.because("mark revision %d as aborted")
		}
	}
}

func (u *setUpdate) adopt(ro *v1alpha1.Rollout) {
	if metav1.GetControllerOfNoCopy(u.rs) != nil {
		return
	}
	if controller := owner.Kind(ro).Controller(ro); len(u.rs.OwnerReferences) == 0 {
		u.patch.Set("/metadata/ownerReferences", []metav1.OwnerReference{controller})
	} else {
		u.patch.Set("/metadata/ownerReferences/-", controller)
	}
	u.because("adopt revision %d: it has no owner")
}

func (u *setUpdate) setRoleMetadata(role *v1alpha1.Metadata, template *corev1.PodTemplateSpec) {
	encoded := replicasets.EncodeRoleMetadata(role)
	if encoded == u.rs.Annotations[replicasets.RoleMetadataAnnotation] {
		return
	}
	have := u.rs.Spec.Template.ObjectMeta
	want := replicasets.WithRoleMetadata(have, template, role, replicasets.RoleMetadata(u.rs.ReplicaSet))
	u.patch.Map("/spec/template/metadata/labels", have.Labels, want.Labels)
	u.patch.Map("/spec/template/metadata/annotations", have.Annotations, want.Annotations)
	u.annotations = edit.With(u.annotations, replicasets.RoleMetadataAnnotation, encoded)
	u.because("give revision %d the metadata of its role")
}

// renumber makes an earlier ReplicaSet the newest revision.
func (u *setUpdate) renumber() {
	if u.rs.Number == u.number {
		return
	}
	if old := u.rs.Annotations[v1alpha1.RevisionAnnotation]; old != "" {
		history := strings.TrimPrefix(u.rs.Annotations[replicasets.RevisionHistoryAnnotation]+","+old, ",")
		for len(history) > maxHistoryLength {
			_, history, _ = strings.Cut(history, ",")
		}
		u.annotations = edit.With(u.annotations, replicasets.RevisionHistoryAnnotation, history)
	}
	u.annotations = edit.With(u.annotations, v1alpha1.RevisionAnnotation, strconv.FormatInt(u.number, 10))
	u.because("reuse an earlier ReplicaSet as revision %d")
}

// followRollout brings the current ReplicaSet in step with what is not hashed.
func (u *setUpdate) followRollout(ro *v1alpha1.Rollout) {
	for key, value := range ro.Annotations {
		if have, present := u.rs.Annotations[key]; (!present || have != value) && replicasets.IsInherited(key) {
			u.annotations = edit.Merged(u.annotations, replicasets.Inherited(ro.Annotations))
			u.because("copy the Rollout's annotations to revision %d")
			break
		}
	}
	if u.rs.Spec.MinReadySeconds != ro.Spec.MinReadySeconds {
		u.patch.Set("/spec/minReadySeconds", ro.Spec.MinReadySeconds)
		u.because("update minReadySeconds of revision %d")
	}
}

func (u *setUpdate) noteUnknownFields(fields string) {
	if u.rs.UnknownFields() != fields {
		u.annotations = edit.With(u.annotations, unknownfields.Annotation, fields)
		u.because("note the fields of revision %d that this controller does not know")
	}
}

// followAntiAffinity gives a ReplicaSet that is reused that of this update.
func (u *setUpdate) followAntiAffinity(facts *snapshot.Snapshot, at *progress.Progress) {
	if !at.Updating() {
		return
	}
	const path = "/spec/template/spec/affinity"
	have := u.rs.Spec.Template.Spec.Affinity
	if want := replicasets.WithAntiAffinity(have, facts.Outline.AntiAffinity, u.rs.Namespace, at.StableHash); have != want && !edit.SameJSON(have, want) {
		if want == nil {
			u.patch.Remove(path)
		} else {
			u.patch.Set(path, want)
		}
		u.because("update the anti-affinity of revision %d")
	}
}

// followGates has a revision start its pods with the readiness gates of its lane. Stable loses
// that of the canary Service, which does not select it during an update.
func (u *setUpdate) followGates(facts *snapshot.Snapshot, at *progress.Progress) {
	if u.rs != at.Current && u.rs != at.Stable || facts.SpecUnknown || facts.Rollout.DeletionTimestamp != nil {
		return
	}
	have, canary, idle := u.rs.Spec.Template.Spec.ReadinessGates, facts.Config.Service(traffic.Canary, false), facts.Config.Service(traffic.Canary, true)
	give := func(gates []corev1.PodReadinessGate) {
		u.patch.Set(gatesPath, gates)
		u.because("give revision %d the readiness gates of its lane")
	}
	switch {
	case u.rs == at.Stable && at.Updating() && facts.HasGateOf(u.rs, canary):
		u.patch.Set(gatesPath, facts.WithoutGates(have, canary))
		u.because("let revision %d start pods outside the canary Service")
	case at.HasStableLane(u.rs) && facts.HasGateOf(u.rs, idle):
		stable := facts.Config.Service(traffic.Stable, true)
		give(append(facts.WithoutGates(have, idle, stable), facts.GatesOf(stable)...))
	case u.rs != at.Current || !at.Updating():
	case at.HasWrongGates(facts) && replicasets.Drained(u.rs.ReplicaSet), facts.IsGatedBy(canary) && !facts.Config.Alternates() && !facts.HasGateOf(u.rs, canary):
		give(at.OwnGates(facts))
	}
}

// noteReplicas keeps up to date the base from which a held revision is scaled.
func (u *setUpdate) noteReplicas(replicas int32) {
	if noted, now := u.rs.Annotations[replicasets.DesiredReplicasAnnotation], strconv.Itoa(int(replicas)); noted != "" && noted != now {
		u.annotations = edit.With(u.annotations, replicasets.DesiredReplicasAnnotation, now)
		u.because("note the new spec.replicas on revision %d")
	}
}

func (u *setUpdate) scale(scale *traffic.Scale, replicas int32) {
	u.annotations = replicasets.Scale(&u.patch, u.rs.ReplicaSet, u.annotations, scale)
	u.reasons = append(u.reasons, scale.Reason)
	if was := u.rs.Replicas(); scale.Replicas != was {
		u.annotations[replicasets.DesiredReplicasAnnotation] = strconv.Itoa(int(replicas))
		u.events = append(u.events, edit.Normal(patch.ReasonScaling, fmt.Sprintf("Scaled ReplicaSet %s (revision %d) from %d to %d", u.rs.Name, u.number, was, scale.Replicas)))
	}
}
