package snapshot

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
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
	// An arm's pods may be all that is left beside those of a new revision.
	stableIsGone := s.Record.StableHash != "" && s.Sets.ByHash(s.Record.StableHash) == nil
	return revisions > 1 || revisions == 1 && (stableIsGone || slices.ContainsFunc(s.Config.Services, s.isUnpinned))
}

// isUnpinned reports whether a Service may select the pods of a workload that the Rollout does not name.
func (s *Snapshot) isUnpinned(lane router.Service) bool {
	service := store.Get[*corev1.Service](s.Objects, kinds.Service, s.Rollout.Namespace, lane.Name)
	return service != nil && service.Spec.Selector[v1alpha1.HashLabel] == ""
}

// passingNeeds returns the routers' queries that a Rollout at rest does without.
// They are lists, by which any change nearby would have it planned again.
func (s *Snapshot) passingNeeds() (queries []patch.Query) {
	if s.Desired.Hash != s.Record.StableHash {
		for i := range s.Config.Routers {
			queries = append(queries, s.Config.Routers[i].UpdateNeeds...)
		}
		queries = append(queries, s.Config.SurveyNeeds(s.Providers)...)
	}
	if !s.replacesPods() {
		return queries
	}
	for _, provider := range s.Providers {
		if balancer, ok := provider.(router.Balancer); ok {
			queries = append(queries, balancer.BalancerNeeds(s.Rollout.Namespace)...)
		}
		if balancer, ok := provider.(router.IndirectBalancer); ok {
			queries = append(queries, balancer.FurtherNeeds(s.Rollout.Namespace, s.Objects)...)
		}
	}
	return queries
}

// podsRegister reports whether the pods that are being replaced are the targets
// of some load balancer.
func (s *Snapshot) podsRegister() bool {
	return s.replacesPods() && s.registersAmong(s.Objects)
}

func (s *Snapshot) registersAmong(objects router.Objects) bool {
	return slices.ContainsFunc(s.Providers, func(provider router.Provider) bool {
		balancer, ok := provider.(router.Balancer)
		return ok && balancer.Registers(s.Rollout.Namespace, s.Template.Labels, objects)
	})
}

// TargetGroupLanes returns the Services that a load balancer sends to, if no router says so.
func (s *Snapshot) TargetGroupLanes() (lanes []traffic.LaneID) {
	if !s.PodsRegister || s.Config.Routed() {
		return nil
	}
	for _, service := range slices.Concat(s.Config.Services, s.Config.FormerServices) {
		if s.registersAmong(oneService{s.Objects, service.Name}) {
			lanes = append(lanes, traffic.LaneID{Service: service.Name})
		}
	}
	return lanes
}

// oneService hides all other Services from a list.
type oneService struct {
	router.Objects
	name string
}

func (o oneService) List(kind patch.Ref) []metav1.Object {
	return slices.DeleteFunc(slices.Clone(o.Objects.List(kind)), func(object metav1.Object) bool {
		return kind.Kind == kinds.Service.Name() && object.GetName() != o.name
	})
}

// registersByRouter reports whether a load balancer is the router of a revision that lacks pods, or
// that an abort goes back to. The pods tell if a gate holds them, and since when they register.
func (s *Snapshot) registersByRouter(rs *ReplicaSet) bool {
	matters := rs.Status.ReadyReplicas < rs.Replicas() || s.Rollout.Status.Abort && rs.Hash == s.Record.StableHash
	return matters && slices.ContainsFunc(s.Config.Routers, func(r routing.Router) bool {
		// Only some of an indirect one's routes are a load balancer's.
		if balancer, ok := r.Provider.(router.IndirectBalancer); ok {
			return balancer.Registers(s.Rollout.Namespace, s.Template.Labels, s.Objects)
		}
		_, isBalancer := r.Provider.(router.Balancer)
		return isBalancer
	})
}
