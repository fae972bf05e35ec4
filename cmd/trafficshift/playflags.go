package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/sim/scenario"
)

// The controller's settle times, unless it is given others.
const (
	defaultSettle    = 12 * time.Second
	defaultALBSettle = time.Minute
)

// longestFlagTime is well above any real settle or start-up time.
const longestFlagTime = 24 * time.Hour

// playFlags say how simulate plays its input.
type playFlags struct {
	settle, albSettle time.Duration
	whatIf            scenario.WhatIf
	at                string
	given             func(name string) bool
}

func addPlayFlags(cmd *cobra.Command) *playFlags {
	flags := cmd.Flags()
	f := &playFlags{given: flags.Changed}
	flags.DurationVar(&f.settle, "settle", defaultSettle, "the controller's --settle; a scenario keeps its own unless this is given")
	flags.DurationVar(&f.albSettle, "alb-settle", defaultALBSettle, "the controller's --alb-settle; a scenario keeps its own unless this is given")
	flags.DurationVar(&f.whatIf.ReadyAfter, "ready-after", 0, "what if new pods take this long to become ready, such as 2m")
	flags.BoolVar(&f.whatIf.NeverReady, "never-ready", false, "what if pods of the new image never become ready")
	flags.BoolVar(&f.whatIf.FailAnalysis, "fail-analysis", false, "what if the first analysis fails")
	flags.BoolVar(&f.whatIf.Abort, "abort", false, "what if a user aborts the update")
	flags.BoolVar(&f.whatIf.Sync, "sync", false, "what if a GitOps sync puts routes and Services back in mid-update")
	flags.StringVar(&f.at, "at", "", "the `moment` of --abort, --sync or --fail-analysis: pause, traffic, or a step's number\n(default: the first pause or, without one, the first traffic)")
	return f
}

// validate finds the mistakes that do not depend on the manifests, and reads --at.
func (f *playFlags) validate(isScenario bool) error {
	w := &f.whatIf
	whatIfs := []string{"ready-after", "never-ready", "fail-analysis", "abort", "sync", "at"}
	switch i := slices.IndexFunc(whatIfs, f.given); {
	case isScenario && i >= 0:
		return fmt.Errorf("--%s is for plain manifests, and the input has a Scenario; add a step to its script, or leave that document out", whatIfs[i])
	case w.NeverReady && f.given("ready-after"):
		return errors.New("--never-ready contradicts --ready-after; give one of them")
	case w.NeverReady && w.FailAnalysis:
		return errors.New("with --never-ready no analysis starts, so --fail-analysis has none to fail; give one of them")
	case w.Abort && w.FailAnalysis:
		return errors.New("--fail-analysis aborts the update, which leaves nothing for --abort; give one of them")
	case f.given("at") && !w.Abort && !w.Sync && !w.FailAnalysis:
		return errors.New("--at says when something happens; add --abort, --sync or --fail-analysis")
	case f.given("at"):
		if err := w.At.UnmarshalText([]byte(f.at)); err != nil {
			return fmt.Errorf("--at: found %q; %w", f.at, err)
		}
	}
	if w.NeverReady && w.At == scenario.AtTraffic {
		return errors.New("with --never-ready the new revision gets no traffic; leave --at out, to act after the progress deadline")
	}
	return cmp.Or(f.validateTime("settle", f.settle), f.validateTime("alb-settle", f.albSettle), f.validateTime("ready-after", w.ReadyAfter))
}

func (f *playFlags) validateTime(name string, d time.Duration) error {
	if f.given(name) && (d <= 0 || d > longestFlagTime) {
		return fmt.Errorf("--%s: found %s; give a time above 0s and up to %.0fh, such as 30s", name, d, longestFlagTime.Hours())
	}
	return nil
}
