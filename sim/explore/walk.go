package explore

import (
	"context"
	"slices"

	"github.com/trafficshift/trafficshift/sim/scenario"
)

// Runs are walked side by side, and then recorded one by one in a fixed order. A
// walk knows only the states recorded so far, so it may go further than it had
// to, but never less far. Recording drops the excess, so the result depends
// neither on the number of processors nor on their load.

// walk is where one run went.
type walk struct {
	stops []stop
	// waiting is set, with no stops, for a fault that waits for the next fault.
	waiting *node
	// broken or err is set if the run ended so.
	broken *node
	err    error
}

// stop is a state on a walk.
type stop struct {
	state   state
	exposed bool
	// node is set if the next round may inject faults here.
	node *node
	// move is what happened next.
	move sequel
}

// injection is a fault at a node or, in the first round, none.
type injection struct {
	from  *node
	fault *fault
}

func (x *search) inject(ctx context.Context, at injection) walk {
	from, f := at.from, at.fault
	if f == nil {
		return x.follow(ctx, from)
	}
	n := from.clone()
	steps := []scenario.Step{f.step}
	if f.also != nil {
		steps = append(steps, *f.also)
	}
	if err := n.do(steps...); err != nil {
		return walk{err: err}
	}
	if !f.waits {
		return x.follow(ctx, n)
	}
	// The fault lies in wait for the next move or, in the next round, for the
	// next fault.
	n.next = from.next
	n.awaited = append(slices.Clip(from.awaited), f.kind)
	if n.next.triggers(n.awaited) {
		return x.follow(ctx, n)
	}
	return walk{waiting: n}
}

// follow runs on without faults, to the end or to a recorded state. A run that
// meets its own states again is either waiting or in a cycle; the simulation
// tells the two apart, and calls a cycle restless.
func (x *search) follow(ctx context.Context, n *node) (w walk) {
	// A node that is kept needs all of its sequel, known states or not.
	inSequel := false
	for !n.broken() {
		if w.err = ctx.Err(); w.err != nil {
			return w
		}
		here := stop{state: n.state(), exposed: n.exposed || x.Everywhere}
		v, known := x.lookUp(here.state)
		if here.exposed {
			if inSequel = x.round < x.Faults && !v.kept && (x.While == nil || x.While(n.run.World())); inSequel {
				here.node = n.clone()
				here.node.awaited = n.awaited
			}
		}
		moved := false
		if !known || inSequel {
			here.move, moved, w.err = n.proceed()
		}
		if w.stops = append(w.stops, here); w.err != nil || !moved && !n.broken() {
			return w
		}
	}
	w.broken = n
	return w
}

func (x *search) lookUp(s state) (v visit, known bool) {
	x.mutex.RLock()
	defer x.mutex.RUnlock()
	v, known = x.seen[s]
	return v, known
}

// record adds a walk's states to those seen, up to one of an earlier run.
func (x *search) record(w walk) error {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.runs++
	if w.waiting != nil {
		x.keep(w.waiting)
	}
	// last is the node kept last, until all of its sequel is known.
	var last *node
	for _, here := range w.stops {
		v, known := x.seen[here.state]
		if !known {
			if err := x.spend(); err != nil {
				return err
			}
			v.run = x.runs
		}
		if here.exposed {
			if last = nil; here.node != nil && !v.kept {
				last, v.kept = here.node, true
				x.keep(last)
			}
		}
		if x.seen[here.state] = v; last != nil {
			last.next.add(here.move)
		} else if v.run != x.runs {
			return nil
		}
	}
	if x.broken = w.broken; w.broken != nil {
		return errViolation
	}
	return w.err
}

// spend makes room for one more state.
func (x *search) spend() error {
	if x.round > 1 {
		x.spent++
	}
	switch {
	case x.Budget > 0 && x.spent > x.Budget:
		return ErrBudget
	case len(x.seen) == maxSeen:
		return ErrMemory
	}
	return nil
}

func (x *search) keep(n *node) {
	switch {
	case len(x.found) == maxKept:
		x.full = ErrMemory
	case x.round > 0 && x.Budget > 0 && len(x.found) == x.Budget:
		x.full = ErrBudget // which would not reach that many nodes
	default:
		x.found = append(x.found, n)
	}
}
