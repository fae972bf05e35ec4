package rollout

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/gates"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/patch"
)

// Needs returns the queries that are still to be answered. Answers can lead to
// more queries; the state is complete when there are none.
func Needs(state *State) []patch.Query {
	if state == nil || state.rollout == nil || state.objects.Complete || len(refusals(state.rollout)) > 0 {
		return nil
	}
	if open := state.objects.Unanswered(specNeeds(state)); len(open) > 0 {
		return open
	}
	o := observeRevisions(state)
	o.identifyCurrent()
	return state.objects.Unanswered(slices.Concat(o.revisionNeeds(), o.experimentNeeds()))
}

// specNeeds returns the queries that the Rollout itself gives rise to.
func specNeeds(state *State) []patch.Query {
	ro := state.rollout
	canary := ro.Spec.Strategy.Canary
	queries := []patch.Query{store.OwnedBy(kinds.ReplicaSet, ro), store.OwnedBy(kinds.AnalysisRun, ro), store.OwnedBy(kinds.Experiment, ro)}
	add := func(ref patch.Ref) {
		if ref.Name != "" {
			queries = append(queries, patch.Query{Ref: ref})
		}
	}
	if ref := ro.Spec.WorkloadRef; ref != nil && workloadKind(ref) != "" {
		add(workloadKind(ref).Named(ro.Namespace, ref.Name))
	}
	for _, ref := range routingRefs(ro) {
		add(ref)
	}
	for _, name := range runNames(&ro.Status) {
		add(kinds.AnalysisRun.Named(ro.Namespace, name))
	}
	add(kinds.Experiment.Named(ro.Namespace, ro.Status.Canary.CurrentExperiment))
	return append(queries, analysis.Needs(&state.objects, ro.Namespace, analysisTemplates(canary))...)
}

func (o *observed) revisionNeeds() (queries []patch.Query) {
	for _, hash := range o.missingHashes() {
		queries = append(queries, store.Named(kinds.ReplicaSet, o.Namespace, o.setName(hash)))
	}
	// Ownerless ReplicaSets are looked for only when one could be of use.
	if o.current == nil || o.byHash(o.Status.StableRS) == nil {
		queries = append(queries, store.Named(kinds.ReplicaSet, o.Namespace, ""))
	}
	if w := o.workload; w != nil && w.kind == kinds.Deployment && w.replicas > 0 {
		queries = append(queries, store.OwnedBy(kinds.ReplicaSet, w.object))
	}
	for i := range o.sets {
		if o.readsPods(&o.sets[i]) {
			queries = append(queries, store.OwnedBy(kinds.Pod, o.sets[i]))
		}
	}
	for _, readiness := range o.template.Spec.ReadinessGates {
		if gate, ok := gates.Parse(readiness); ok && gate.Service != "" {
			queries = append(queries, store.Named(kinds.Service, o.Namespace, gate.Service))
		}
	}
	return queries
}

func (o *observed) experimentNeeds() (queries []patch.Query) {
	for _, ex := range o.ownedExperiments() {
		queries = append(queries, arms.Needs(o.objects, ex)...)
		// A Service's DestinationRule is known only by its host.
		if o.istio() != nil && o.istio().DestinationRule == nil {
			queries = append(queries, store.Named(kinds.DestinationRule, o.Namespace, ""))
		}
	}
	return queries
}
