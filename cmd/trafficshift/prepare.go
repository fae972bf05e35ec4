package main

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/internal/cli/inventory"
	"github.com/trafficshift/trafficshift/internal/cli/lint"
	"github.com/trafficshift/trafficshift/internal/cli/manifest"
	"github.com/trafficshift/trafficshift/internal/sim/scenario"
)

// preparePlay also looks for mistakes in plain manifests. A
// scenario may hold mistakes on purpose.
func preparePlay(ctx context.Context, documents []manifest.Document) (*scenario.Scenario, []lint.Finding, error) {
	if scenario.Is(documents) {
		s, err := scenario.Parse(documents)
		return s, []lint.Finding{}, err
	}
	return prepareManifests(ctx, documents)
}

// prepareManifests returns the update of some manifests, and their mistakes.
// An invalid Rollout has no update.
func prepareManifests(ctx context.Context, documents []manifest.Document) (*scenario.Scenario, []lint.Finding, error) {
	inv, err := inventory.New(documents)
	if err != nil {
		return nil, nil, err
	}
	findings, err := lint.Check(ctx, inv)
	if err != nil || slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Invalid }) {
		return nil, findings, err
	}
	s, err := scenario.Default(inv.Documents)
	return s, findings, err
}

// prepareSearch takes plain manifests, or those of a scenario.
func prepareSearch(ctx context.Context, documents []manifest.Document) (*scenario.Scenario, []lint.Finding, error) {
	if !scenario.Is(documents) {
		return prepareManifests(ctx, documents)
	}
	s, err := scenario.Parse(documents)
	if err != nil {
		return nil, nil, err
	}
	// The scenario's own copies have $NS filled in.
	var manifests []manifest.Document
	for _, m := range s.Manifests {
		d := documents[slices.IndexFunc(documents, func(d manifest.Document) bool { return d.String() == m.Source })]
		d.Object = &unstructured.Unstructured{}
		if err := d.Object.UnmarshalJSON(m.JSON); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", d, err)
		}
		manifests = append(manifests, d)
	}
	_, findings, err := prepareManifests(ctx, manifests)
	return s, findings, err
}
