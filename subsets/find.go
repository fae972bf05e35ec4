package subsets

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Find returns the subsets of a DestinationRule that owner has pinned, and those that
// nobody has. They have no role, as in [traffic.Picture.Others].
func Find(destinationRule metav1.Object, owner patch.Ref, hashLabel string) (lanes []traffic.Lane) {
	s := set{config: Config{DestinationRule: destinationRule, HashLabel: hashLabel}, owner: marks.Name(owner), rule: ruleOf(destinationRule)}
	for i := range s.rule.Len() {
		name, labels := s.rule.Name(i), s.rule.Labels(i)
		isOwners := s.rule.claims.Owner(name) == s.owner || hasUpstreamsClaim(s.rule.annotations, s.owner) && labels[hashLabel] != ""
		if lane := s.subsetLane(name, "", labels); lane.Hash == "" || isOwners {
			lane.Object = mesh.DestinationRule.Ref(destinationRule)
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

// Point returns the write that moves a lane which config need not name. object has
// that lane: it is a Service, or a DestinationRule.
func Point(config Config, object metav1.Object, lane traffic.Lane, move traffic.LaneMove) []patch.Write {
	s := set{config: config, owner: marks.Name(config.Owner)}
	if service, ok := object.(*corev1.Service); ok {
		return s.writeService(service, []traffic.LaneMove{move})
	}
	s.config.DestinationRule, s.rule = object, ruleOf(object)
	e := s.editRule()
	e.point(lane, &move)
	// A claim to this subset alone would end upstream's to the others.
	for _, other := range Find(object, config.Owner, config.HashLabel) {
		e.point(other, nil)
	}
	return e.write()
}
