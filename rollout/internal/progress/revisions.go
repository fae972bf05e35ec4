package progress

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// findCurrent takes the desired revision, which is numbered above all others.
func (p *Progress) findCurrent(facts *snapshot.Snapshot) {
	p.Current, p.Hash = facts.Desired.Set, facts.Desired.Hash
	p.Number = 1
	for i := range facts.Sets {
		if rs := &facts.Sets[i]; rs == p.Current {
			p.Number = max(p.Number, rs.Number)
		} else {
			p.Number = max(p.Number, rs.Number+1)
		}
	}
}

// NumberOf returns a revision's number. nil is the current one before it exists.
func (p *Progress) NumberOf(rs *snapshot.ReplicaSet) int64 {
	if rs == p.Current {
		return p.Number
	}
	return rs.Number
}

// NameOf returns the form used in messages: "revision 7".
func (p *Progress) NameOf(rs *snapshot.ReplicaSet) string {
	return "revision " + strconv.FormatInt(p.NumberOf(rs), 10)
}

// CurrentName returns the name of the current revision's ReplicaSet.
func (p *Progress) CurrentName(facts *snapshot.Snapshot) string {
	if p.Current != nil {
		return p.Current.Name
	}
	return facts.SetName(p.Hash)
}

// Active returns the ReplicaSets that have pods or a role, newest first. Of
// two with one hash, the younger is left alone.
func (p *Progress) Active(facts *snapshot.Snapshot) []*snapshot.ReplicaSet {
	active := make([]*snapshot.ReplicaSet, 0, 4)
	for i := range facts.Sets {
		if rs := &facts.Sets[i]; rs == p.Current || rs == p.Stable || rs.Replicas() > 0 && rs == facts.Sets.ByHash(rs.Hash) {
			active = append(active, rs)
		}
	}
	slices.SortStableFunc(active, func(a, b *snapshot.ReplicaSet) int { return cmp.Compare(p.NumberOf(b), p.NumberOf(a)) })
	return active
}

// IsCanary reports whether the current revision runs beside one that it is to replace.
func (p *Progress) IsCanary() bool { return p.Updating() && p.Baseline != FirstDeploy }

// hasCanaryLane is IsCanary, unless the current revision has to serve as stable does.
func (p *Progress) hasCanaryLane() bool { return p.IsCanary() && p.Baseline != StableGone }

// HasStableLane reports whether a revision's pods are for the stable lane, as it was read.
func (p *Progress) HasStableLane(rs *snapshot.ReplicaSet) bool {
	return rs == p.Stable && !p.Swapped || rs == p.Current && p.Baseline == StableGone
}

// OwnGates returns the template's readiness gates, less those of the other lane.
func (p *Progress) OwnGates(facts *snapshot.Snapshot) []corev1.PodReadinessGate {
	return facts.WithoutGates(facts.Template.Spec.ReadinessGates, p.otherService(facts))
}

// otherService returns the alternating Service that the current revision's pods are never behind.
func (p *Progress) otherService(facts *snapshot.Snapshot) string {
	if p.hasCanaryLane() != p.Swapped {
		return facts.Config.Service(traffic.Stable, true)
	}
	return facts.Config.Service(traffic.Canary, true)
}

// HasWrongGates reports whether the current ReplicaSet is an old one that has
// the other lane's gates. A pod's gates are fixed, so its pods must go first.
func (p *Progress) HasWrongGates(facts *snapshot.Snapshot) bool {
	return p.Current != nil && p.Updating() && p.Baseline != StableGone && !facts.SpecUnknown && facts.HasGateOf(p.Current, p.otherService(facts))
}

// WasHealthy reports whether the current revision was last reported at rest.
func (p *Progress) WasHealthy(facts *snapshot.Snapshot) bool {
	return facts.Rollout.Status.Phase == v1alpha1.RolloutHealthy && facts.Record.StableHash == p.Hash && facts.Record.Hash == p.Hash
}

// RoleMetadata returns the metadata that a revision's role calls for. nil is
// the current one before it exists.
func (p *Progress) RoleMetadata(facts *snapshot.Snapshot, rs *snapshot.ReplicaSet) *v1alpha1.Metadata {
	switch {
	case rs == p.Current && p.IsCanary():
		return facts.Outline.NewMetadata
	case rs == p.Current || rs == p.Stable:
		return facts.Outline.StableMetadata
	}
	return nil
}
