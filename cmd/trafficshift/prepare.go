package main

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/cmd/trafficshift/internal/lint"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// preparePlay also looks for mistakes in plain manifests. A
// scenario may hold mistakes on purpose.
func preparePlay(ctx context.Context, documents []manifest.Document) (*scenario.Scenario, []lint.Finding, error) {
	if scenario.Is(documents) {
		s, err := scenario.Parse(documents)
		return s, []lint.Finding{}, err
	}
	return prepareManifests(ctx, documents, false, isInvalid)
}

// prepareSearch takes plain manifests, or those of a scenario. It returns no
// scenario if errors leave nothing to search.
func prepareSearch(ctx context.Context, documents []manifest.Document) (*scenario.Scenario, []lint.Finding, error) {
	if !scenario.Is(documents) {
		return prepareManifests(ctx, documents, false, isError)
	}
	s, err := scenario.Parse(documents)
	if err != nil {
		return nil, nil, err
	}
	sources := map[string]manifest.Document{}
	for _, d := range documents {
		sources[d.String()] = d
	}
	// The scenario's own copies have $NS filled in.
	var manifests []manifest.Document
	for _, m := range s.Manifests {
		d := sources[m.Source]
		d.Object = &unstructured.Unstructured{}
		if err := d.Object.UnmarshalJSON(m.JSON); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", d, err)
		}
		manifests = append(manifests, d)
	}
	_, findings, err := prepareManifests(ctx, manifests, true, isError)
	if slices.ContainsFunc(findings, isError) {
		s = nil
	}
	return s, findings, err
}

func isInvalid(f lint.Finding) bool { return f.Invalid }

func isError(f lint.Finding) bool { return f.Severity == lint.Error }

// prepareManifests returns the update of some manifests, and their mistakes. It
// leaves out each Rollout that a finding stops, and returns no update if that is all.
func prepareManifests(ctx context.Context, documents []manifest.Document, wholeCluster bool, stops func(lint.Finding) bool) (*scenario.Scenario, []lint.Finding, error) {
	inv, err := inventory.New(documents)
	if err != nil {
		return nil, nil, err
	}
	inv.Whole = wholeCluster
	findings, err := lint.Check(ctx, inv)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(findings, isInvalid) && !wholeCluster {
		if cause := misplaced(ctx, documents, inv); cause != nil {
			findings = cause
		}
	}
	stopped := map[patch.Ref]bool{}
	for _, f := range findings {
		for _, ref := range f.Rollouts {
			if stops(f) {
				stopped[ref] = true
			}
		}
	}
	if len(stopped) == len(inv.Rollouts) {
		return nil, findings, nil
	}
	var rest []manifest.Document
	for item := range inv.Items {
		if !stopped[item.Ref()] {
			rest = append(rest, item.Document)
		}
	}
	s, err := scenario.Default(rest)
	return s, findings, err
}
