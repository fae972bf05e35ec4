// Package canary is the strategy that moves traffic to a new revision in steps.
package canary

import (
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const field = "spec.strategy.canary"

// Strategy is the canary strategy of one Rollout.
type Strategy struct {
	ro   *v1alpha1.Rollout
	spec *v1alpha1.CanaryStrategy
	// pingPong is [record.History.PingPong].
	pingPong string
	stickyBy router.Identifier
}

// For returns the strategy of a Rollout that has spec.strategy.canary.
func For(source snapshot.Source) Strategy {
	s := Strategy{ro: source.Rollout, spec: source.Rollout.Spec.Strategy.Canary, pingPong: source.Record.PingPong}
	if text := source.Flags.StickyBy; text != "" {
		s.stickyBy, _ = sticky.Parse(text) // a mistake is for validation to report, and holds up no abort
	}
	return s
}

// Outline implements [snapshot.Outliner].
func (s Strategy) Outline(firstDeploy bool) snapshot.Outline {
	spec, stored := s.spec, &s.ro.Status
	return snapshot.Outline{
		Routing: routing.Spec{Field: field, Services: s.services(firstDeploy), Routers: spec.TrafficRouting, StickyBy: s.stickyBy},
		Steps:   spec.Steps, Background: spec.Analysis, PauseReason: v1alpha1.PausedByStep,
		NewMetadata: spec.CanaryMetadata, StableMetadata: spec.StableMetadata,
		AntiAffinity: spec.AntiAffinity, MaxUnavailable: spec.MaxUnavailable, Threshold: spec.ReplicaProgressThreshold,
		Stored: snapshot.StepState{
			Index:   int(max(0, ptr.Deref(stored.CurrentStepIndex, 0))),
			StepRun: stored.Canary.CurrentStepAnalysisRunStatus, BackgroundRun: stored.Canary.CurrentBackgroundAnalysisRunStatus,
			Experiment: stored.Canary.CurrentExperiment,
		},
	}
}

func (s Strategy) services(firstDeploy bool) (services []router.Service) {
	spec := s.spec
	if spec.StableService != "" {
		services = append(services, router.Service{Name: spec.StableService, Role: traffic.Stable, Field: field + ".stableService"})
	}
	if spec.CanaryService != "" {
		services = append(services, router.Service{Name: spec.CanaryService, Role: traffic.Canary, Field: field + ".canaryService"})
	}
	if spec.PingPong == nil {
		return services
	}
	pingRole, pongRole := traffic.Canary, traffic.Stable
	// The first revision takes ping, whether it starts as stable or as a workload's canary.
	if s.pingPong == record.Ping || s.pingPong == "" && firstDeploy {
		pingRole, pongRole = pongRole, pingRole
	}
	return append(services,
		router.Service{Name: spec.PingPong.PingService, Role: pingRole, Alternates: true, Field: field + ".pingPong.pingService"},
		router.Service{Name: spec.PingPong.PongService, Role: pongRole, Alternates: true, Field: field + ".pingPong.pongService"})
}
