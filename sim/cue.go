package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// cue is a when step, with what is left of its steps in Then.
type cue struct {
	scenario.When
	subject int
	// due is when the user acts. It is zero until the condition has held.
	due time.Time
}

// markCues notes the conditions that hold now. It returns the index of the cue
// that is due first, or -1 if no condition has held yet.
func (r *Run) markCues() (first int) {
	first = -1
	for i, c := range r.cues {
		if c.due.IsZero() && r.unmet(c.Condition, c.subject) == "" {
			c.due = r.cluster.Now.Add(time.Duration(c.After))
			r.cues = slices.Clone(r.cues)
			r.cues[i] = c
		}
		if !c.due.IsZero() && (first < 0 || c.due.Before(r.cues[first].due)) {
			first = i
		}
	}
	return first
}

// proceedToCue is [Run.Proceed] while the i-th cue is due first. No other help
// comes before it, since that could end the moment which it has waited for.
func (r *Run) proceedToCue(i int) (help *scenario.Step, moved bool, err error) {
	c := r.cues[i]
	if left := c.due.Sub(r.cluster.Now); left > 0 {
		if moved, err = r.move(c.due); moved || err != nil || r.halted {
			return nil, moved, err
		}
		return &scenario.Step{Wait: new(scenario.Duration(left))}, true, r.wait(left)
	}
	r.cues = slices.Clone(r.cues)
	if r.cues[i].Then = c.Then[1:]; len(c.Then) == 1 {
		r.cues = slices.Delete(r.cues, i, i+1)
	}
	return &c.Then[0], true, r.Do(c.Then[0])
}

// judgeCues is called when nothing is left to happen.
func (r *Run) judgeCues() {
	for _, c := range r.cues {
		r.halt(judge.Stuck, fmt.Sprintf("the moment for %q never came; at the end, %s", c.Then[len(c.Then)-1], r.unmet(c.Condition, c.subject)))
	}
}
