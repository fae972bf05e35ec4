// Package lint finds mistakes in manifests: those that make a Rollout invalid,
// and those that only the files show.
package lint

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/cli/inventory"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/traffic"
)

// Severity says whether a finding must be corrected.
type Severity string

// The values of Severity.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is a problem and the place in the input where it is corrected.
type Finding struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Document int      `json:"document"`
	// Invalid means that the planner would refuse the Rollout because of it.
	Invalid bool `json:"-"`
	traffic.Problem
}

// Check returns the findings of every Rollout.
func Check(ctx context.Context, inv *inventory.Inventory) ([]Finding, error) {
	findings := []Finding{}
	for _, ro := range inv.Rollouts {
		s := subject{inv: inv, rollout: ro}
		state, err := rollout.Gather(ctx, &s, ro)
		var invalid, ineffective []traffic.Problem
		if err == nil {
			invalid, err = rollout.Validate(state)
		}
		if err == nil {
			ineffective, err = rollout.Warnings(state)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.item().Document, err)
		}
		// Misspellings come first, as they cause many of the others.
		findings = s.add(findings, Finding{Severity: Error}, s.unknownFields())
		findings = s.add(findings, Finding{Severity: Error, Invalid: true}, invalid)
		findings = s.add(findings, Finding{Severity: Error}, append(s.managedRoutesInGit(), s.hostWithoutPods()...))
		findings = s.addAnalyses(findings)
		findings = s.add(findings, Finding{Severity: Warning}, append(ineffective, s.smallerThanDeployment()...))
		findings = s.add(findings, Finding{Severity: Warning}, s.switchedBehindALB(ctx))
	}
	return findings, nil
}

// subject is a Rollout that is being checked.
type subject struct {
	inv     *inventory.Inventory
	rollout *v1alpha1.Rollout
	// named are the objects that the planner asked for by name.
	named []patch.Ref
}

// Read implements patch.Reader. It notes how the planner resolves the
// Rollout's references, so that the checks here cannot resolve them otherwise.
func (s *subject) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	if _, ok := s.inv.Find(q.Ref); ok {
		s.named = append(s.named, q.Ref)
	}
	return s.inv.Read(ctx, q)
}

func (s *subject) item() inventory.Item {
	item, _ := s.inv.Find(inventory.RefOf(s.rollout))
	return item
}

func (s *subject) add(findings []Finding, finding Finding, problems []traffic.Problem) []Finding {
	for _, problem := range problems {
		item, ok := s.inv.Find(problem.Object)
		if !ok {
			item = s.item()
		}
		finding.File, finding.Document, finding.Problem = item.Document.File, item.Document.Index, problem
		if !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	return findings
}
