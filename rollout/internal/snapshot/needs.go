package snapshot

import (
	"cmp"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
)

// Needs returns the queries that [Take] depends on and the source has no
// answer to. Answers can lead to more queries.
func Needs(source Source, strategy Outliner) []patch.Query {
	if open := source.Objects.Unanswered(specNeeds(source, strategy.Outline(false))); len(open) > 0 {
		return open
	}
	s := readRevisions(source, strategy)
	queries := append(s.revisionNeeds(), s.passingNeeds()...)
	for _, ex := range s.ownedExperiments() {
		queries = append(queries, arms.Needs(s.Objects, ex)...)
	}
	return source.Objects.Unanswered(queries)
}

// specNeeds returns the queries that the Rollout itself gives rise to.
func specNeeds(source Source, outline Outline) []patch.Query {
	ro := source.Rollout
	queries := []patch.Query{store.OwnedBy(kinds.ReplicaSet, ro), store.OwnedBy(kinds.AnalysisRun, ro), store.OwnedBy(kinds.Experiment, ro)}
	if !source.UsesRuns(&outline) {
		queries = queries[:1]
	}
	add := func(kind kinds.Kind, name string) {
		if kind != "" && name != "" {
			queries = append(queries, store.Named(kind, ro.Namespace, name))
		}
	}
	if ref := ro.Spec.WorkloadRef; ref != nil {
		add(WorkloadKind(ref), ref.Name)
	}
	config := source.Configure(outline.Routing, source.Record.Former)
	config.Watch(source.Record.Released, source.Providers, source.Objects)
	queries = append(queries, config.Needs()...)
	for _, name := range outline.Stored.RunNames() {
		queries = append(queries, store.Attempt(source.Objects, kinds.AnalysisRun, source.Kind(), ro, name))
	}
	if name := outline.Stored.Experiment; name != "" {
		queries = append(queries, store.Attempt(source.Objects, kinds.Experiment, source.Kind(), ro, name))
	}
	return append(queries, analysis.Needs(source.Objects, ro.Namespace, outline.analysisTemplates())...)
}

func (s *Snapshot) revisionNeeds() (queries []patch.Query) {
	namespace := s.Rollout.Namespace
	for _, hash := range s.MissingHashes(s.Desired.Hash) {
		queries = append(queries, store.Named(kinds.ReplicaSet, namespace, s.SetName(hash)))
	}
	// Ownerless ReplicaSets are looked for only when one could be of use.
	if s.Desired.Set == nil || s.Sets.ByHash(s.Record.StableHash) == nil {
		queries = append(queries, store.Named(kinds.ReplicaSet, namespace, ""))
	}
	if s.LooksForLanes() || s.Record.Guessed {
		queries = append(queries, routing.MarkedLaneNeeds(namespace, s.Providers)...)
	}
	if w := s.Workload; w.HasPods() && w.Kind == kinds.Deployment {
		queries = append(queries, store.OwnedBy(kinds.ReplicaSet, w.Object))
	}
	for i := range s.Sets {
		if rs := &s.Sets[i]; s.readsPods(rs) || s.timesFirstPod(rs) {
			pods := store.OwnedBy(kinds.Pod, rs)
			pods.Optional = !s.readsPods(rs)
			queries = append(queries, pods)
		}
	}
	for _, rs := range s.PastHistory(s.Desired.Set, s.Sets.ByHash(cmp.Or(s.Record.StandIn, s.Record.StableHash))) {
		if rs.Status.TerminatingReplicas == nil {
			queries = append(queries, store.OwnedBy(kinds.Pod, rs))
		}
	}
	for _, gate := range s.Template.Spec.ReadinessGates {
		if service := s.gateService(gate); service != "" {
			queries = append(queries, store.Named(kinds.Service, namespace, service))
		}
	}
	return queries
}

// LooksForLanes reports whether only their own marks can say which lanes a lost status knew of.
func (s *Snapshot) LooksForLanes() bool {
	return s.Recovered && s.Rollout.Status.CurrentPodHash == "" && s.Sets.AcceptedMark() == "" && (len(s.Sets) > 0 || s.Workload.HasPods())
}
