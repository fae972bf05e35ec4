package sim

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// DefaultWithin is how long an await waits unless it says otherwise.
const DefaultWithin = 30 * time.Second

// never is later than any run ends.
var never = epoch.AddDate(250, 0, 0)

// Play plays a scenario with the library as the controller. An error means that
// the scenario cannot be played; a broken rule is in the result.
func Play(s *scenario.Scenario) (*Result, error) { return PlayWith(s, Library) }

// PlayWith is [Play] with another planner.
func PlayWith(s *scenario.Scenario, planner Planner) (*Result, error) {
	return PlayUntil(context.Background(), s, planner)
}

// PlayUntil is [PlayWith], but fails with the context's error once that has ended.
func PlayUntil(ctx context.Context, s *scenario.Scenario, planner Planner) (*Result, error) {
	return playScript(ctx, s, planner, nil)
}

// PlayWatched is [Play] with a [Run.OnChange].
func PlayWatched(s *scenario.Scenario, onChange func(object.World)) (*Result, error) {
	return playScript(context.Background(), s, Library, onChange)
}

func playScript(ctx context.Context, s *scenario.Scenario, planner Planner, onChange func(object.World)) (*Result, error) {
	r, err := Start(s, planner)
	if err != nil {
		return nil, err
	}
	r.ctx, r.log, r.OnChange = ctx, &log{waits: map[object.Key][]string{}}, onChange
	for i, step := range s.Script {
		if r.halted {
			break
		}
		if err := r.Do(step); err != nil {
			return nil, fmt.Errorf("step %d (%.60s): %w", i+1, step, err)
		}
	}
	if err := r.awaitQuiet(); err != nil {
		return nil, err
	}
	return &Result{About: s.About, Entries: r.log.entries, Violations: r.violations, Writes: r.Writes(), Duration: r.Elapsed()}, nil
}

// Do takes one step of a script.
func (r *Run) Do(step scenario.Step) error {
	if r.log != nil {
		r.record(EntryStep, step.String(), nil)
	}
	r.progressed = r.cluster.Now
	subject := r.scenario.Subject(step)
	switch {
	case step.IsRequest():
		return r.request(step, subject)
	case step.Images != nil:
		r.setImages(step.Images)
		_, err := r.sync()
		return err
	case step.Analysis != "":
		return r.endAnalysis(step)
	case step.Wait != nil:
		return r.wait(time.Duration(*step.Wait))
	case step.Run > 0:
		return r.runFor(step.Run)
	case step.Await != nil:
		return r.await(cmp.Or(time.Duration(step.Await.Within), DefaultWithin), func() string { return r.unmet(step.Await.Condition, subject) })
	case step.Hold != nil:
		return r.hold(time.Duration(step.Hold.For), func() string { return r.unmet(step.Hold.Condition, subject) })
	case step.Finish:
		return r.finish()
	case step.Churn != nil:
		return r.setChurn(step.Churn)
	case step.PutBack != nil:
		r.toPutBack = slices.Concat(r.toPutBack, r.scenario.Select(step.PutBack))
	case step.When != nil:
		r.cues = append(slices.Clip(r.cues), cue{When: *step.When, subject: subject})
	case step.Limit != nil:
		r.judge.Limit = step.Limit
	case step.Keep != nil:
		r.keep(step.Keep)
	default:
		r.hinder(step)
	}
	return nil
}

// hinder takes a step that makes life hard for the controller.
func (r *Run) hinder(step scenario.Step) {
	c, w := &r.controller, r.cluster.World
	switch {
	case step.Crash || step.Handover:
		r.cache.relist(w)
		c.due, c.backoffs = true, nil
	case step.Refuse != nil:
		c.refuse = step.Refuse
	case step.Deny != nil:
		c.denied, c.due, c.backoffs = step.Deny, true, nil
	case step.Freeze > 0:
		r.freeze(time.Duration(step.Freeze))
	case step.Cut > 0:
		c.cut = step.Cut
	case step.Lag != nil:
		for i := range r.cache {
			r.cache[i].lag = 0
		}
	}
	feedOf := func(resource string) *feed { return r.cache.open(kindOf(resource), w) }
	for _, resource := range slices.Sorted(maps.Keys(step.Lag)) {
		feedOf(resource).lag = time.Duration(step.Lag[resource])
	}
	for _, resource := range slices.Sorted(maps.Keys(step.Stall)) {
		feedOf(resource).stall = time.Duration(step.Stall[resource])
	}
	if r.cache.deliver(r.cluster.Now) {
		c.due = true
	}
}

func (r *Run) keep(more []scenario.Kept) {
	if len(more) == 0 {
		r.judge.Keep = nil
	}
	for _, kept := range more {
		r.judge.Keep = append(slices.Clip(r.judge.Keep), judge.Kept{Object: r.scenario.Resolve(kept.Object), Path: kept.Path})
	}
}

func (r *Run) runFor(moves int) error {
	for range moves {
		if moved, err := r.move(never); !moved || err != nil {
			return err
		}
	}
	return nil
}

// await looks after every change, so it does not miss a state that is brief.
func (r *Run) await(within time.Duration, unmet func() string) error {
	lack := unmet()
	r.watch = func() {
		if lack != "" {
			lack = unmet()
		}
	}
	err := r.pass(r.cluster.Now.Add(within), func() bool { return lack == "" })
	r.watch = nil
	if err != nil {
		return err
	}
	if lack != "" {
		r.halt(judge.Stuck, fmt.Sprintf("after %s, %s", within, lack))
	}
	// A user is slower than the controller, which finishes what it can do now.
	return r.wait(0)
}

func (r *Run) hold(length time.Duration, unmet func() string) error {
	lack := unmet()
	r.watch = func() { lack = cmp.Or(lack, unmet()) }
	err := r.pass(r.cluster.Now.Add(length), func() bool { return lack != "" })
	r.watch = nil
	if lack != "" {
		r.halt(judge.Stuck, "the condition does not hold: "+lack)
	}
	return err
}

func (r *Run) awaitQuiet() error {
	// After the script the controller has until restAfter to be quiet for quietFor.
	settle := max(r.scenario.LongestSettle(), 2*time.Second)
	end, restAfter, quietFor := r.cluster.Now, 6*settle, 2*settle
	for quietSince := end; !r.halted; quietSince = r.controller.lastWrite {
		if quietSince.Sub(end) > restAfter {
			r.halt(judge.Restless, fmt.Sprintf("the controller still writes %s after the script has ended", restAfter))
		}
		if err := r.pass(quietSince.Add(quietFor), func() bool { return r.controller.lastWrite.After(quietSince) }); err != nil {
			return err
		}
		if !r.controller.lastWrite.After(quietSince) {
			break
		}
	}
	return nil
}
