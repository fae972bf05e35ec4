package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// readScenario reads a scenario file, or a file or folder of plain manifests.
func readScenario(path string) (*scenario.Scenario, error) {
	if path == "-" {
		return nil, errors.New("standard input cannot be played; save it to a file")
	}
	documents, err := manifest.Load([]string{path}, nil)
	if err != nil {
		return nil, err
	}
	if scenario.Is(documents) {
		return scenario.Parse(documents)
	}
	inv, err := inventory.New(documents)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return scenario.Default(inv.Documents)
}

func nameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
