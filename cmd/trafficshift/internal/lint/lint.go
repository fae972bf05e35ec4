// Package lint finds mistakes in manifests: those that make a Rollout invalid,
// and those that only the files show.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/inventory"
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
	// Invalid means that no update could take its steps: the planner or the server
	// would refuse it, or no request would follow its weights.
	Invalid bool `json:"-"`
	// Rollouts are those that it bears on, which may be none.
	Rollouts []patch.Ref `json:"-"`
	traffic.Problem
}

// Check returns the findings of every Rollout, and the unknown fields of every object.
func Check(ctx context.Context, inv *inventory.Inventory) ([]Finding, error) {
	r := &report{inv: inv, findings: []Finding{}, index: map[place]int{}}
	routes, autoscalers := indexRoutes(inv), indexAutoscalers(inv)
	for _, ro := range inv.Rollouts {
		s := subject{View: &inventory.View{Inventory: inv, Rollout: ro}, routes: routes, autoscalers: autoscalers, report: r}
		if err := s.check(ctx); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Item().Document, err)
		}
	}
	for item := range inv.Items {
		r.add(Finding{Severity: Error}, item, item.Problems())
	}
	return r.findings, nil
}

// subject is a Rollout that is being checked.
type subject struct {
	*inventory.View
	routes      *routeIndex
	autoscalers map[target]autoscaler
	report      *report
}

func (s *subject) check(ctx context.Context) error {
	// Some mistakes spare a first revision, so this is taken to follow another.
	updated := *s.Rollout
	updated.Status.StableRS = cmp.Or(updated.Status.StableRS, "earlier")
	state, err := rollout.Gather(ctx, s.View, &updated)
	if err != nil {
		return err
	}
	invalid, err := rollout.Validate(state)
	if err != nil {
		return err
	}
	ineffective, err := rollout.Warnings(state)
	if err != nil {
		return err
	}
	valid := len(invalid) == 0
	if valid {
		invalid = slices.Concat(s.refusedNames(), s.escapedPolicies(), s.missingPorts(true))
	}
	// Misspellings come first, as they cause many of the others.
	s.add(Finding{Severity: Error}, s.UnknownFields())
	s.add(Finding{Severity: Error, Invalid: true}, invalid)
	s.add(Finding{Severity: Error}, slices.Concat(s.managedRoutesInGit(), s.hostWithoutPods()))
	s.checkAnalyses()
	s.add(Finding{Severity: Warning}, slices.Concat(ineffective, s.smallerThanDeployment(), s.autoscalerOnDeployment()))
	if valid {
		s.add(Finding{Severity: Error}, slices.Concat(s.overriddenLabels(), s.missingPorts(false)))
		s.add(Finding{Severity: Warning}, slices.Concat(s.bypasses(), s.mixedRevisions(), s.rivalVirtualServices(), s.coarseWeight()))
	}
	return nil
}

func (s *subject) add(finding Finding, problems []traffic.Problem) {
	finding.Rollouts = []patch.Ref{inventory.RefOf(s.Rollout)}
	s.report.add(finding, s.Item(), problems)
}

// report holds each finding once, however many Rollouts share its object.
type report struct {
	inv      *inventory.Inventory
	findings []Finding
	index    map[place]int
}

type place struct {
	severity Severity
	problem  traffic.Problem
}

// add puts a problem in the document of its object or, without one, in that of fallback.
func (r *report) add(finding Finding, fallback inventory.Item, problems []traffic.Problem) {
	for _, problem := range problems {
		at := place{finding.Severity, problem}
		if i, ok := r.index[at]; ok {
			r.findings[i].Rollouts = append(r.findings[i].Rollouts, finding.Rollouts...)
			continue
		}
		item, ok := r.inv.Find(problem.Object)
		if !ok {
			item = fallback
		}
		finding.File, finding.Document, finding.Problem = item.Document.File, item.Document.Index, problem
		r.index[at], r.findings = len(r.findings), append(r.findings, finding)
	}
}
