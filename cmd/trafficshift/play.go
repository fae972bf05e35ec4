package main

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/sim/timeline"
)

// played is one run for each group of Rollouts that can affect each other.
type played struct {
	scenario.Description
	rollouts []object.Key
	runs     []*sim.Result
}

// playScenario plays a scenario file, with any settle times that were given.
func (f *playFlags) playScenario(s *scenario.Scenario) (played, error) {
	if f.given("settle") {
		s.Settle = new(scenario.Duration(f.settle))
	}
	if f.given("alb-settle") {
		s.ALBSettle = new(scenario.Duration(f.albSettle))
	}
	result, err := sim.Play(s)
	return played{scenario.Description{About: s.About}, s.Rollouts(), []*sim.Result{result}}, err
}

// playManifests plays the update of plain manifests, with the what-if.
func (f *playFlags) playManifests(s *scenario.Scenario) (p played, err error) {
	if p.Description, err = s.Describe(f.whatIf); err != nil {
		return p, fmt.Errorf("%w; change the flags or the manifests", err)
	}
	if err := s.SetSettles(f.settle, f.albSettle); err != nil {
		return p, err
	}
	p.About, p.rollouts = p.About+" "+s.DescribeSettles(), s.Rollouts()
	parts, err := s.Split()
	if err != nil {
		return p, err
	}
	for _, part := range parts {
		result, err := f.playPart(part)
		if err != nil {
			return p, err
		}
		p.runs = append(p.runs, result)
	}
	return p, nil
}

func (f *playFlags) playPart(s *scenario.Scenario) (_ *sim.Result, err error) {
	if s.Script, err = s.ScriptFor(f.whatIf); err != nil {
		return nil, err
	}
	if err := s.SetSettles(f.settle, f.albSettle); err != nil {
		return nil, err
	}
	s.About = ""
	return sim.Play(s)
}

func (p played) passed() bool {
	return !slices.ContainsFunc(p.runs, func(run *sim.Result) bool { return !run.Passed() })
}

// whole returns the runs as one, whose size is the square of their number.
func (p played) whole() *sim.Result {
	result := sim.Merge(p.runs, p.rollouts)
	result.About, result.Tried = p.About, p.Tried
	return result
}

// writeText gives each run a timeline of its own, which keeps lines short.
func (p played) writeText(out *bytes.Buffer) error {
	if len(p.runs) == 1 {
		return timeline.Text(out, p.whole())
	}
	line(out, "%s", p.About)
	failed := 0
	for _, run := range p.runs {
		line(out, "")
		if err := timeline.Text(out, run); err != nil {
			return err
		}
		if !run.Passed() {
			failed++
		}
	}
	verdict, tried := "PASS:", ""
	if failed > 0 {
		verdict = "FAIL:"
	}
	if p.Tried != "" {
		tried = " tried " + p.Tried + ";"
	}
	line(out, "")
	line(out, "%s%s %d of %d independent updates passed", verdict, tried, len(p.runs)-failed, len(p.runs))
	return nil
}
