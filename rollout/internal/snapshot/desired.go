package snapshot

import (
	"cmp"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/traffic"
)

// Desired is the revision that has the spec's template.
type Desired struct {
	// Set is nil until it has been created, but Hash is known before.
	Set  *ReplicaSet
	Hash string
	// Digest is for a ReplicaSet that is still to be created.
	Digest string
	// Collided says that its name or hash is taken by another template.
	Collided bool
	// Earlier says that the spec has another template, which has not been accepted.
	// The ReplicaSet cannot be created from that.
	Earlier bool
}

// keepInHand takes the revision in hand for the desired one, with the template
// and the selector that its pods have.
func (s *Snapshot) keepInHand() {
	rs := s.Sets.ByHash(s.InHand)
	if s.Desired.Hash != s.InHand || s.Desired.Collided {
		s.Desired = Desired{Set: rs, Hash: s.InHand, Earlier: true}
	}
	if rs = cmp.Or(rs, s.Sets.ByHash(s.Record.StableHash)); rs == nil {
		s.Selector = cmp.Or(s.Selector, &metav1.LabelSelector{})
		return
	}
	s.Selector = cmp.Or(rs.Spec.Selector, &metav1.LabelSelector{}).DeepCopy()
	delete(s.Selector.MatchLabels, v1alpha1.HashLabel)
	if s.Desired.Earlier {
		template := podtemplate.WithoutLabel(&rs.Spec.Template, v1alpha1.HashLabel)
		template.ObjectMeta = replicasets.WithRoleMetadata(template.ObjectMeta, s.Template, nil, replicasets.RoleMetadata(rs.ReplicaSet))
		s.Template, s.UnknownFields = template, rs.UnknownFields()
	}
}

// findDesired finds the ReplicaSet of the spec's template. One that was hashed
// in another way is found by its template, so no pod is replaced.
func (s *Snapshot) findDesired() Desired {
	stored := &s.Rollout.Status
	last := s.Sets.ByHash(s.Record.Hash)
	if last != nil && last.Annotations[replicasets.ChecksumAnnotation] != "" && last.Annotations[replicasets.ChecksumAnnotation] == podtemplate.Checksum(s.Template) && s.hasUnknownFields(last) {
		return Desired{Set: last, Hash: last.Hash}
	}
	encoded := append(podtemplate.Encode(s.Template), s.UnknownFields...)
	d := Desired{Hash: encoded.Hash(stored.CollisionCount), Digest: encoded.Digest()}
	byHash := s.Sets.ByHash(d.Hash)
	// Only a digest tells a collision: webhooks may have changed the template.
	sameDigest := byHash != nil && cmp.Or(byHash.Annotations[replicasets.DigestAnnotation], d.Digest) == d.Digest
	switch stable := s.Sets.ByHash(s.Record.StableHash); {
	// Of two with one template, changing to the other would start an update.
	case last != nil && (last == byHash && sameDigest || s.hasTemplate(last)):
		d.Set = last
	case stable != nil && s.hasTemplate(stable):
		d.Set = stable
	case sameDigest:
		d.Set = byHash
	default:
		if d.Set = s.Sets.ByHash(encoded.V18().Hash(stored.CollisionCount)); d.Set == nil {
			d.Set = s.Sets.Find(s.hasTemplate)
		}
	}
	if d.Set != nil {
		d.Hash = d.Set.Hash
	} else {
		d.Collided = byHash != nil || s.Objects.Object(kinds.ReplicaSet, s.Rollout.Namespace, s.SetName(d.Hash)) != nil
	}
	return d
}

// hasTemplate reports whether a ReplicaSet has the spec's template, leaving
// aside what depends on its role: metadata, anti-affinity and a lane's gates.
func (s *Snapshot) hasTemplate(rs *ReplicaSet) bool {
	have, want := rs.Spec.Template, *s.Template
	if len(have.Spec.Containers) != len(want.Spec.Containers) || !s.hasUnknownFields(rs) {
		return false
	}
	have.ObjectMeta = replicasets.WithRoleMetadata(have.ObjectMeta, s.Template, nil, replicasets.RoleMetadata(rs.ReplicaSet))
	want.ObjectMeta = replicasets.WithRoleMetadata(want.ObjectMeta, s.Template, nil)
	delete(have.Labels, v1alpha1.HashLabel)
	delete(want.Labels, v1alpha1.HashLabel)
	have.Spec.Affinity, want.Spec.Affinity = replicasets.WithoutAntiAffinity(have.Spec.Affinity), replicasets.WithoutAntiAffinity(want.Spec.Affinity)
	for _, service := range [...]string{s.Config.Service(traffic.Stable, true), s.Config.Service(traffic.Canary, true), s.Config.Service(traffic.Canary, false)} {
		if gates := have.Spec.ReadinessGates; slices.Equal(gates, s.WithoutGates(s.Template.Spec.ReadinessGates, service)) {
			want.Spec.ReadinessGates = gates
		}
	}
	return podtemplate.Equal(&have, &want)
}

// hasUnknownFields reports whether a ReplicaSet was made with the template's. One that
// says otherwise is taken to be, if it was found current for this very spec: upstream
// notes none, and which fields are unknown changes with k8s.io/api.
func (s *Snapshot) hasUnknownFields(rs *ReplicaSet) bool {
	if rs.UnknownFields() == s.UnknownFields {
		return true
	}
	stored := &s.Rollout.Status
	isObserved := func(object metav1.Object, generation string) bool {
		return object.GetGeneration() > 0 && strconv.FormatInt(object.GetGeneration(), 10) == generation
	}
	return rs.Hash == stored.CurrentPodHash && s.Condition(conditions.InvalidSpec) == nil && isObserved(s.Rollout, stored.ObservedGeneration) &&
		(s.Workload == nil || isObserved(s.Workload.Object, stored.WorkloadObservedGeneration))
}
