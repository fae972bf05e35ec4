package snapshot

import (
	"slices"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// replacesPods reports whether new pods are taking old ones' requests with no
// router to move them: in a restart, or in an update that follows pod counts.
func (s *Snapshot) replacesPods() bool {
	if restarts := s.restartAsked(); restarts || s.Config.Routed() {
		return restarts
	}
	revisions := 0
	if s.Workload.HasPods() {
		revisions++
	}
	for i := range s.Sets {
		if s.Sets[i].Replicas() > 0 {
			revisions++
		}
	}
	return revisions > 1
}

// passingNeeds returns the routers' queries that a Rollout at rest does without.
// They are lists, by which any change nearby would have it planned again.
func (s *Snapshot) passingNeeds() (queries []patch.Query) {
	if s.Desired.Hash != s.Rollout.Status.StableRS {
		for i := range s.Config.Routers {
			queries = append(queries, s.Config.Routers[i].UpdateNeeds...)
		}
	}
	for _, provider := range s.Providers {
		if balancer, ok := provider.(router.Balancer); ok && s.replacesPods() {
			queries = append(queries, balancer.BalancerNeeds(s.Rollout.Namespace)...)
		}
	}
	return queries
}

// PodsRegister reports whether the pods that are being replaced are the targets
// of some load balancer.
func (s *Snapshot) PodsRegister() bool {
	return s.replacesPods() && slices.ContainsFunc(s.Providers, func(provider router.Provider) bool {
		balancer, ok := provider.(router.Balancer)
		return ok && balancer.Registers(s.Rollout.Namespace, s.Template.Labels, s.Objects)
	})
}
