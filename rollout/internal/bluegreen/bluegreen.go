// Package bluegreen is the strategy that starts a new revision beside the stable
// one, and gives it all the traffic at once. The active Service is the stable
// lane, and the preview Service the canary lane.
package bluegreen

import (
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const field = "spec.strategy.blueGreen"

// Strategy is the blue-green strategy of one Rollout.
type Strategy struct {
	ro   *v1alpha1.Rollout
	spec *v1alpha1.BlueGreenStrategy
	gates
	// stored is the update as the last plan left it, and atRest says that it had ended.
	stored record.Update
	atRest bool
}

// For returns the strategy of a Rollout that has spec.strategy.blueGreen.
func For(source snapshot.Source) *Strategy {
	spec, stored := source.Rollout.Spec.Strategy.BlueGreen, &source.Record
	return &Strategy{source.Rollout, spec, gatesOf(spec), stored.Update, stored.Hash == stored.StableHash}
}

// Outline implements [snapshot.Outliner].
func (s *Strategy) Outline(bool) snapshot.Outline {
	spec, stored := s.spec, &s.ro.Status.BlueGreen
	services := []router.Service{{Name: spec.ActiveService, Role: traffic.Stable, Field: field + ".activeService"}}
	if spec.PreviewService != "" {
		services = append(services, router.Service{Name: spec.PreviewService, Role: traffic.Canary, Field: field + ".previewService"})
	}
	outline := snapshot.Outline{
		Routing: routing.Spec{Field: field, Services: services, Switched: true},
		Steps:   s.steps, Gates: s.names, PauseReason: v1alpha1.PausedBeforeSwitch,
		Approval: s.approval, FastRollback: true,
		HealthyWithOldPods: true,
		NewMetadata:        spec.PreviewMetadata, StableMetadata: spec.ActiveMetadata, AntiAffinity: spec.AntiAffinity, MaxUnavailable: spec.MaxUnavailable,
		Stored: snapshot.StepState{Index: s.storedIndex()},
	}
	if run := s.runOf(stored, outline.Stored.Index); run != nil && !s.stored.Abort {
		outline.Stored.StepRun = *run
	}
	for _, run := range [...]*v1alpha1.CurrentAnalysisRun{stored.PrePromotionAnalysisRunStatus, stored.PostPromotionAnalysisRunStatus} {
		if run != nil {
			outline.KeptRuns = append(outline.KeptRuns, run.Name)
		}
	}
	return outline
}

// selected returns the hash that a role's Service selects. known is false if
// the lanes could not be read, or that Service is missing.
func selected(live traffic.Picture, role traffic.Role) (hash string, known bool) {
	if live.Lanes == nil {
		return "", false
	}
	for _, lane := range live.Lanes.Lanes() {
		if lane.Role == role {
			return lane.Hash, !lane.Missing
		}
	}
	return "", true
}
