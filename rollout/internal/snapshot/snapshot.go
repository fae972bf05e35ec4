// Package snapshot is the first stage of a plan: it turns objects into facts.
// It knows no time, and nothing changes a [Snapshot] once [Take] has returned.
package snapshot

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/gate"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// Source is what a snapshot is taken from.
type Source struct {
	// Rollout has the spec that is planned on, and Flags are that spec's.
	Rollout *v1alpha1.Rollout
	Flags   record.Flags
	// Stored is what the status has. Record is what the plan starts from: that with
	// the spec accepted or, if Recovered is set, package recovery's.
	Stored    *record.Stored
	Record    record.Record
	Recovered bool
	// InHand, if set, is the revision at which the update is held, whatever the template is.
	InHand string

	Objects   *store.Store
	Providers []router.Provider
	// FieldManager is the name under which the caller writes.
	FieldManager string
	// Measurer is nil if another controller measures the AnalysisRuns.
	Measurer *analysis.Measurer
	Plugins  map[string]gate.Func
}

// Snapshot is what the objects say.
type Snapshot struct {
	Source
	Outline Outline

	Replicas int32
	// Template and Selector are the Rollout's own, or its workload's.
	Template *corev1.PodTemplateSpec
	Selector *metav1.LabelSelector
	// UnknownFields are those of Template, as package unknownfields has them.
	UnknownFields string
	// Workload is nil unless spec.workloadRef names one that exists.
	Workload *Workload

	Sets        ReplicaSets
	Desired     Desired
	Experiments []*arms.Experiment

	Config  routing.Config
	Routing routing.Routing
	// PodsRegister says that pods are being replaced behind a [router.Balancer].
	PodsRegister bool
	// Retreats are the objects that have the mark of one.
	Retreats []routing.Marked
	// SpecUnknown says that the update was taken over with no spec that tells its
	// steps. Only the lanes, the routers and the size are then gone by.
	SpecUnknown bool
}

// Take reads a Rollout's objects. The source must have the answers to [Needs].
func Take(source Source, strategy Outliner) *Snapshot {
	s := readRevisions(source, strategy)
	s.readPods()
	for _, ex := range s.ownedExperiments() {
		e := arms.Observe(s.Objects, ex, s.Measurer)
		e.CheckHashes(func(hash string) bool { return s.Sets.ByHash(hash) != nil })
		if s.Config.Routed() {
			e.AssignLanes(s.Config.SendsToServices())
		}
		s.Experiments = append(s.Experiments, e)
	}
	// This plan lets go of those that it does not steer, and moves no pod under them before the next has.
	if last := &s.Record; last.Moving || !s.RunsOthers(last.StableHash, last.StandIn) {
		s.Config.Watch(last.Former, s.Providers, s.Objects)
	}
	// A guessed spec may misname any lane or router, and nothing is released under it.
	if s.Record.Guessed {
		s.Config.Watch(routing.MarkedLanes(s.Ref(), s.Providers, s.Objects), s.Providers, s.Objects)
		s.Config.Watch(s.Config.Steered(), s.Providers, s.Objects) // a sync takes the mark off
	}
	s.Routing = routing.Read(&s.Config, s.Objects, s.lanePods())
	if s.Record.Guessed && len(s.Routing.Problems)+len(s.Routing.Picture.Others) > 0 {
		s.Routing.Picture.Repoint = s.Config.Repoint(s.Objects)
	}
	s.Retreats = s.Routing.Retreats(s.Ref(), s.Objects)
	for i := range s.Sets {
		s.Retreats = routing.AppendIfMarked(s.Retreats, kinds.ReplicaSet.Ref(s.Sets[i].ReplicaSet), s.Sets[i].ReplicaSet, s.Ref())
	}
	return s
}

// readRevisions reads as much as it takes to know the ReplicaSets.
func readRevisions(source Source, strategy Outliner) *Snapshot {
	ro := source.Rollout
	s := &Snapshot{Source: source, Template: &ro.Spec.Template, Selector: ro.Spec.Selector, UnknownFields: ro.UnknownFields}
	if s.Workload = readWorkload(ro, s.Objects); s.Workload != nil {
		s.Template, s.Selector = s.Workload.Template, cmp.Or(s.Selector, s.Workload.Selector)
		s.UnknownFields = s.Workload.Object.GetAnnotations()[unknownfields.Annotation]
	}
	s.Sets = s.readReplicaSets()
	s.Replicas = s.size()
	history := &source.Record.History
	s.Outline = strategy.Outline(history.StableHash == "" && !history.Adopting && !s.Workload.HasPods())
	// Once their share is back, the former lanes only wait to be released.
	var steered record.Steered
	if source.Record.Moving {
		steered = source.Record.Former
	}
	s.Config = source.Configure(s.Outline.Routing, steered)
	s.Config.Watch(source.Record.Released, source.Providers, source.Objects)
	if s.Desired = s.findDesired(); s.InHand != "" {
		s.keepInHand()
	}
	s.PodsRegister = s.podsRegister()
	return s
}

// Configure returns the lanes and routers that a strategy names, and some former ones.
func (s Source) Configure(spec routing.Spec, former record.Steered) routing.Config {
	common := router.Spec{
		Owner: s.Ref(), InstanceID: s.Rollout.Labels[v1alpha1.InstanceIDLabel], FieldManager: s.FieldManager, HasArms: len(s.ownedExperiments()) > 0,
	}
	if canary := s.Rollout.Spec.Strategy.Canary; canary != nil {
		common.ShrinksStable = canary.DynamicStableScale
	}
	return routing.Configure(spec, former, common, s.Providers, s.Objects)
}

func (s Source) ownedExperiments() []*v1alpha1.Experiment {
	return store.Owned[*v1alpha1.Experiment](s.Objects, kinds.Experiment, s.Kind(), s.Rollout)
}

// Kind is [owner.Kind].
func (s Source) Kind() kinds.Kind { return owner.Kind(s.Rollout) }

// Ref is [owner.Ref].
func (s Source) Ref() patch.Ref { return owner.Ref(s.Rollout) }

// UsesRuns reports whether there may be AnalysisRuns or Experiments. An owner of another
// kind is asked for none until it has had some, so it needs neither their CRDs nor access.
func (s Source) UsesRuns(outline *Outline) bool {
	return s.Rollout.Paths == nil || s.Record.UsesRuns || outline.Background != nil ||
		slices.ContainsFunc(outline.Steps, func(step v1alpha1.Step) bool { return step.Analysis != nil || step.Experiment != nil })
}

// Problem returns a problem with a field of the Rollout.
func (s Source) Problem(field, detail, fix string) traffic.Problem {
	return traffic.Problem{Object: s.Ref(), Field: field, Detail: detail, Fix: fix}
}

// Runs returns the Rollout's AnalysisRuns.
func (s Source) Runs() analysis.Runs {
	return analysis.Runs{Objects: s.Objects, OwnerKind: s.Kind(), Owner: s.Rollout, Measurer: s.Measurer}
}

// UnfinishedRuns returns those that the status names and has no verdict of, whether or not
// the spec still has their gate, or their strategy.
func (s Source) UnfinishedRuns() (names []string) {
	canary, blueGreen := &s.Rollout.Status.Canary, &s.Rollout.Status.BlueGreen
	for _, run := range [...]*v1alpha1.CurrentAnalysisRun{
		canary.CurrentStepAnalysisRunStatus, canary.CurrentBackgroundAnalysisRunStatus, blueGreen.PrePromotionAnalysisRunStatus, blueGreen.PostPromotionAnalysisRunStatus,
	} {
		if run != nil && !run.Status.Finished() {
			names = append(names, run.Name)
		}
	}
	return names
}

func (s *Snapshot) lanePods() routing.Pods {
	return routing.Pods{Labels: s.Template.Labels, Experiments: s.Experiments, BareArms: s.Flags.BareArms}
}

// SwappedRouting returns the routing as it is once the alternating Services
// have exchanged their roles, which only the plan that promotes needs.
func (s *Snapshot) SwappedRouting() routing.Routing {
	return routing.Read(new(s.Config.Swapped()), s.Objects, s.lanePods())
}

// IsReached reports whether requests may still come by the lanes. That is not so
// once they, or all the routes to them, have been deleted.
func (s *Snapshot) IsReached() bool {
	live := &s.Routing.Picture
	return live.Lanes != nil && slices.ContainsFunc(live.Lanes.Lanes(), func(lane traffic.Lane) bool { return !lane.Missing }) &&
		(!s.Config.Routed() || len(live.Routers) > 0)
}

// ServesFromStableLane reports whether a stable lane is pinned to ready pods of a revision.
func (s *Snapshot) ServesFromStableLane(rs *ReplicaSet) bool {
	lanes := s.Routing.Picture.Lanes
	return lanes != nil && rs.Available() > 0 && slices.ContainsFunc(lanes.Lanes(), func(lane traffic.Lane) bool {
		return lane.Role == traffic.Stable && lane.Hash == rs.Hash
	})
}

// HasFailed reports whether the phase of a run or an experiment aborts an update.
func HasFailed(phase v1alpha1.AnalysisPhase) bool {
	return phase == v1alpha1.AnalysisFailed || phase == v1alpha1.AnalysisError
}

// Experiment returns one of the Rollout's Experiments, or nil.
func (s *Snapshot) Experiment(name string) *arms.Experiment {
	if i := slices.IndexFunc(s.Experiments, func(e *arms.Experiment) bool { return e.Name == name }); i >= 0 {
		return s.Experiments[i]
	}
	return nil
}

// RunsOthers reports whether an arm has pods, or a revision that has none of some hashes.
func (s *Snapshot) RunsOthers(hashes ...string) bool {
	return s.Sets.Other(hashes...) != nil || slices.ContainsFunc(s.Experiments, (*arms.Experiment).HasPods)
}

// Condition returns a condition of the stored status, or nil.
func (s Source) Condition(conditionType string) *v1alpha1.Condition {
	return conditions.Find(s.Rollout.Status.Conditions, conditionType)
}

// ProgressDeadline returns spec.progressDeadlineSeconds.
func (s Source) ProgressDeadline() time.Duration {
	return time.Duration(ptr.Deref(s.Rollout.Spec.ProgressDeadlineSeconds, 600)) * time.Second
}

// RequiredPods returns how many ready pods a revision needs to become stable.
func (s *Snapshot) RequiredPods() int32 { return steps.Required(s.Outline.Threshold, s.Replicas) }
