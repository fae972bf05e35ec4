package explore

import (
	"fmt"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/sim/scenario"
)

// trace writes the way to a node as a scenario file.
func (g *group) trace(n *node) ([]byte, error) {
	var events []*trail
	for t := n.trail; t != nil; t = t.previous {
		// What follows the last fault, a finish step does by itself.
		if len(events) > 0 || t.step != nil && !t.idle {
			events = append(events, t)
		}
	}
	slices.Reverse(events)

	s := *g.scenario
	v := n.run.Violations()[0]
	s.About = fmt.Sprintf("A search found this run to break %s (%s): %s.", v.Guarantee, v.Rule, v.Detail)
	for len(events) > 0 {
		i := slices.IndexFunc(events, func(t *trail) bool { return t.step != nil })
		if step := events[i].step; step.Finish {
			s.Script = append(s.Script, *step)
		} else {
			s.Script = appendSteps(s.Script, append(reach(events[i], i), *step))
		}
		events = events[i+1:]
	}
	s.Script = append(s.Script, scenario.Step{Finish: true})
	return s.File()
}

// appendSteps joins waits that follow each other.
func appendSteps(script, steps []scenario.Step) []scenario.Step {
	for _, step := range steps {
		if last := len(script) - 1; last >= 0 && step.Wait != nil && script[last].Wait != nil {
			script[last].Wait = new(*script[last].Wait + *step.Wait)
		} else {
			script = append(script, step)
		}
	}
	return script
}

// reach returns the steps that stand for the moves before an event. A wait says
// more than a count of moves, and survives more changes to the planner, so moves
// are counted only within the last moment.
func reach(event *trail, moves int) []scenario.Step {
	if moves == 0 && !event.idle {
		return nil
	}
	start := event.previous
	for range moves {
		start = start.previous
	}
	wait := func(until time.Duration) scenario.Step {
		return scenario.Step{Wait: new(scenario.Duration(until - start.at))}
	}
	if event.idle {
		return []scenario.Step{wait(event.previous.at)}
	}
	last, counted := event.previous, 0
	for ; last != start && last.at == event.previous.at; last = last.previous {
		counted++
	}
	if last == start {
		return []scenario.Step{{Run: counted}}
	}
	return []scenario.Step{wait(last.at), {Run: counted}}
}
