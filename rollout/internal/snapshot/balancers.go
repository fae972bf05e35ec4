package snapshot

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// replacesPods reports whether new pods are taking old ones' requests: in a restart, an update or an experiment.
func (s *Snapshot) replacesPods() bool {
	if s.restartAsked() {
		return true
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
	for _, ex := range s.ownedExperiments() {
		for _, arm := range store.Owned[*appsv1.ReplicaSet](s.Objects, kinds.ReplicaSet, kinds.Experiment, ex) {
			if ptr.Deref(arm.Spec.Replicas, 1) > 0 {
				revisions++
			}
		}
	}
	return revisions > 1 || revisions == 1 && slices.ContainsFunc(s.Config.Services, s.isUnpinned)
}

// isUnpinned reports whether a Service may select the pods of a workload that the Rollout does not name.
func (s *Snapshot) isUnpinned(lane router.Service) bool {
	service := store.Get[*corev1.Service](s.Objects, kinds.Service, s.Rollout.Namespace, lane.Name)
	return service == nil || service.Spec.Selector[v1alpha1.HashLabel] == ""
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
	first := len(queries)
	for _, provider := range s.Providers {
		if balancer, ok := provider.(router.Balancer); ok {
			queries = append(queries, balancer.BalancerNeeds(s.Rollout.Namespace)...)
		}
		if balancer, ok := provider.(router.IndirectBalancer); ok {
			queries = append(queries, balancer.FurtherNeeds(s.Rollout.Namespace, s.Objects)...)
		}
	}
	// An abort by weights must not wait for what other load balancers there may be.
	for i := first; i < len(queries) && s.Config.Routed() && !s.restartAsked(); i++ {
		queries[i].Optional = true
	}
	return queries
}

// podsRegister reports whether the pods that are being replaced are the targets of a load
// balancer that no weight takes them from. In a restart, that is any.
func (s *Snapshot) podsRegister() bool {
	if !s.replacesPods() || !s.registersAmong(s.Objects) {
		return false
	}
	named := s.Config.Needs()
	return s.restartAsked() || s.registersAmong(without{s.Objects, func(object patch.Ref) bool {
		return object.Kind != kinds.Service.Name() && slices.ContainsFunc(named, func(q patch.Query) bool { return routing.IsSame(q.Ref, object) })
	}})
}

func (s *Snapshot) registersAmong(objects router.Objects) bool {
	return slices.ContainsFunc(s.Providers, func(provider router.Provider) bool {
		balancer, ok := provider.(router.Balancer)
		return ok && balancer.Registers(s.Rollout.Namespace, s.Template.Labels, objects)
	})
}

// TargetGroupLanes returns the Services that a load balancer sends to, other than by the Rollout's routers.
func (s *Snapshot) TargetGroupLanes() (lanes []traffic.LaneID) {
	if !s.PodsRegister {
		return nil
	}
	services := slices.Concat(s.Config.Services, s.Config.FormerServices)
	for _, other := range s.Routing.Picture.Others {
		if other.ID.Service != "" && s.Record.Guessed {
			services = append(services, router.Service{Name: other.ID.Service})
		}
	}
	for _, service := range services {
		isOfNoConcern := func(object patch.Ref) bool {
			if object.Kind == kinds.Service.Name() {
				return object.Name != service.Name
			}
			return !s.Routing.Ignores(object)
		}
		if s.registersAmong(without{s.Objects, isOfNoConcern}) {
			lanes = append(lanes, traffic.LaneID{Service: service.Name})
		}
	}
	return lanes
}

// without hides some objects from a list.
type without struct {
	*store.Store
	hides func(patch.Ref) bool
}

func (w without) List(kind patch.Ref) []metav1.Object {
	return slices.DeleteFunc(w.Store.List(kind), func(object metav1.Object) bool {
		return w.hides(patch.Ref{Kind: kind.Kind, Namespace: object.GetNamespace(), Name: object.GetName()})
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
