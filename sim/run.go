// Package sim plays scenarios: it runs the planner as a controller would,
// against a simulated cluster in virtual time, and has every write judged.
package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// epoch is when every run starts.
var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

const (
	// maxMoves is how long a run may go on before the controller counts as restless.
	maxMoves = 20000
	// maxWork bounds the objects that a run's moves and writes visit, and so its real time.
	maxWork = 5_000_000
)

// ErrTooLarge means that a run has used up its work.
var ErrTooLarge = errors.New("this is too much to simulate; use fewer replicas, Rollouts or steps")

// Run is a simulation in progress: a cluster, a controller and their judge.
type Run struct {
	// OnChange, if set, is given the objects after every change to them.
	OnChange func(object.World)

	ctx      context.Context
	scenario *scenario.Scenario
	rollouts []object.Key
	planner  Planner

	cluster kube.Cluster
	// synced means that the cluster has reacted to the last write.
	synced bool
	// changed is when an object last changed.
	changed time.Time
	// progressed is when a user last acted or, while the controller is hindered,
	// an update last got further.
	progressed time.Time
	cache      cache
	controller controller
	judge      judge.Judge

	// These faults last. The slices are replaced and never changed.
	churns []churn
	// incurable are the images whose pods are sick for good.
	incurable []string
	// toPutBack are the manifests that a user will restore when nothing else helps.
	toPutBack []object.Key
	// cues are the when steps that have not been carried out.
	cues []cue

	violations  []Violation
	moves, work int
	// halted means that the script cannot go on.
	halted bool
	// log is nil if nobody wants a timeline.
	log *log
	// watch, if set, is called after every change to the objects.
	watch func()
}

// Start returns a run of a scenario's manifests, before the first step.
func Start(s *scenario.Scenario, planner Planner) (*Run, error) {
	written, err := s.Written()
	if err != nil {
		return nil, err
	}
	r := &Run{ctx: context.Background(), scenario: s, rollouts: s.Rollouts(), planner: planner, cluster: kube.Cluster{Now: epoch, PassOtherGates: s.PassOtherGates, Proxy: s.Proxy, OwnKind: s.OwnKind}}
	subjects := make([]*object.Object, len(r.rollouts))
	for i, key := range r.rollouts {
		subjects[i] = written.Get(key)
		subjects[i].SetStatus(nil)
	}
	var timing judge.Timing
	timing.Settle, timing.ALBSettle = s.Settles()
	timing.Lag, timing.ALBLag = s.Lags()
	timing.Plugins = map[string]judge.Plugin{}
	for name, plugin := range s.Plugins {
		timing.Plugins[name] = judge.Plugin{After: time.Duration(plugin.After), Fails: plugin.Fails}
	}
	r.judge = judge.New(subjects, timing)
	r.judge.EndpointsFirst = s.Signs != nil && s.Signs.Say == scenario.SayQueued
	r.setImages(s.Images)
	return r, nil
}

// Clone returns an independent run. It is cheap: the two share their objects.
func (r *Run) Clone() *Run {
	clone := *r
	clone.cache = slices.Clone(r.cache)
	clone.violations = slices.Clip(r.violations)
	return &clone
}

// Elapsed returns the virtual time since the start.
func (r *Run) Elapsed() time.Duration { return r.cluster.Now.Sub(epoch) }

// World returns the objects as they are now.
func (r *Run) World() object.World { return r.cluster.World }

// App returns the scenario's i-th Rollout.
func (r *Run) App(i int) dataplane.App { return r.judge.App(r.cluster.World, i) }

// Startup returns how the pods of an image now behave.
func (r *Run) Startup(image string) kube.Startup { return r.cluster.Startup(image) }

// Violations returns the rules broken so far.
func (r *Run) Violations() []Violation { return r.violations }

// Writes returns the number of the controller's requests so far.
func (r *Run) Writes() int { return r.controller.writes }

// move makes the next thing happen, unless that lies after until. At any moment
// the controller goes first, then the cluster, and only then the clock, so the
// controller gets to see every status lag behind its own writes.
func (r *Run) move(until time.Time) (moved bool, err error) {
	if r.halted {
		return false, nil
	}
	if r.work += len(r.cluster.World); r.work > maxWork {
		return false, ErrTooLarge
	}
	if r.moves++; r.moves > maxMoves {
		r.halt(judge.Restless, fmt.Sprintf("the controller has not come to rest after %d moves", maxMoves))
		return false, nil
	}
	if r.controller.due && !r.controller.off {
		if wrote, err := r.reconcile(); wrote || err != nil {
			return true, err
		}
	}
	if !r.synced {
		if changed, err := r.sync(); changed || err != nil {
			return true, err
		}
	}
	next := earliest(r.cluster.Due(), r.cache.due(), r.controller.wake)
	r.judgeIdle(next)
	if next = earliest(next, r.churnDue()); next.IsZero() || next.After(until) {
		return false, nil
	}
	r.setClock(next)
	if r.cache.deliver(next) || r.controller.wake.Equal(next) {
		r.controller.due = true
	}
	if r.cluster.Due().Equal(next) {
		_, err = r.sync()
	}
	return true, errors.Join(err, r.annotate())
}

// pass lets time pass until a moment, or until done says so.
func (r *Run) pass(until time.Time, done func() bool) error {
	for !done() {
		moved, err := r.move(until)
		if err != nil {
			return err
		}
		if !moved {
			if !r.halted {
				r.setClock(until)
			}
			break
		}
	}
	return nil
}

func (r *Run) wait(d time.Duration) error {
	return r.pass(r.cluster.Now.Add(d), func() bool { return false })
}

func (r *Run) sync() (changed bool, err error) {
	before := r.cluster.World
	if changed, err = r.cluster.Sync(); changed {
		r.judge.Observe(before, r.cluster.World, r.cluster.Now)
		r.announce(before)
		r.logPods()
	}
	r.synced = true
	return changed, err
}

// announce tells the controller and the script that objects have changed.
func (r *Run) announce(before object.World) {
	r.synced, r.changed = false, r.cluster.Now
	if r.Hindered() && progresses(before, r.cluster.World) {
		r.progressed = r.cluster.Now
	}
	if r.cache.record(before, r.cluster.World, r.cluster.Now) {
		r.controller.due = true
	}
	if r.OnChange != nil {
		r.OnChange(r.cluster.World)
	}
	if r.watch != nil {
		r.watch()
	}
}

func (r *Run) violate(rule judge.Rule, write, detail string) {
	r.violations = append(r.violations, Violation{At: r.Elapsed(), Rule: rule.Name, Guarantee: rule.Guarantee, Write: write, Detail: detail})
	r.record(EntryViolation, rule.Name+": "+detail, nil)
}

func (r *Run) halt(rule judge.Rule, detail string) {
	if !r.halted {
		r.halted = true
		r.violate(rule, "", detail)
	}
}

// earliest ignores zero times.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
