package exhaustive

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
)

var all = flag.Bool("all", false, "visit every world")

func TestEveryState(t *testing.T) {
	// Plans leave only garbage, and the default spends a quarter of the time on it.
	debug.SetGCPercent(400)
	var states atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d states", states.Load()); *all && flag.Lookup("test.run").Value.String() == "" && states.Load() < 10_000_000 {
			t.Error("want at least 10 million states")
		}
	})
	for _, w := range worlds(*all) {
		t.Run(w.String(), func(t *testing.T) {
			t.Parallel()
			s := search{T: t, planner: planner{world: &w, wanted: w.want()}, nodes: map[state]*node{}, hopeless: map[hopeless]bool{}}
			for start := range w.states() {
				for fate := range fates {
					s.run(start, fate)
				}
			}
			t.Logf("%d states", len(s.nodes))
			states.Add(int64(len(s.nodes)))
		})
	}
}

// fate is what happens while the planner waits: which revisions stay sick, and
// whether proxies catch up before pods turn ready. Wrong labels are corrected last.
type fate int

const fates fate = 1 << (revisions + 1)

func (f fate) sick() set { return set(f >> 1) }

func (f fate) next(s state) state {
	if started := s.started(f.sick()); started != s && (f&1 == 0 || s.settled() == s) {
		return started
	}
	if s.settled() != s {
		return s.settled()
	}
	return s.corrected()
}

// search follows the runs of one world.
type search struct {
	*testing.T
	planner  planner
	nodes    map[state]*node
	hopeless map[hopeless]bool
	failures int
}

type node struct {
	// next is the state after the plan, which may be the same.
	next state
	// followed has the fates with which the run from here has been judged.
	followed set
}

func (s *search) run(start state, f fate) {
	path := make([]state, 0, 32)
	for at := start; ; {
		n := s.visit(at)
		if slices.Contains(path, at) {
			s.fail(append(path, at), f, "the run never ends")
		}
		if n.followed.has(int(f)) {
			return
		}
		n.followed, path = n.followed|setOf(int(f)), append(path, at)
		next := n.next
		if next == at {
			next = f.next(at)
		}
		if next == at {
			s.judgeEnd(path, f)
			return
		}
		at = next
	}
}

// visit plans from a state, once, and judges each move.
func (s *search) visit(at state) *node {
	if n := s.nodes[at]; n != nil {
		return n
	}
	moves, _, err := s.planner.plan(at)
	if err != nil {
		s.Fatal(err)
	}
	n := &node{next: at}
	for _, m := range moves {
		if fault := s.planner.fault(at, n.next, m); fault != "" {
			s.fail([]state{at}, 0, fmt.Sprintf("%s: %s", m, fault))
		}
		n.next = n.next.after(m)
	}
	s.nodes[at] = n
	return n
}

func (s *search) judgeEnd(path []state, f fate) {
	w, end := s.planner.world, path[len(path)-1]
	if f.sick() == 0 && !w.reached(end) {
		s.fail(path, f, "the want is not reached")
	} else if moves := (&cures{w, f.sick(), s.hopeless}).find(end); moves != nil {
		s.fail(path, f, fmt.Sprintf("%+v is left standing, and %v would lessen it", w.harmOf(end), moves))
	}
}

func (s *search) fail(path []state, f fate, fault string) {
	var text strings.Builder
	for _, at := range path {
		moves, waits, _ := s.planner.plan(at)
		if fmt.Fprintf(&text, "\n%v: %v", at, moves); len(moves) == 0 {
			for _, wait := range waits {
				text.WriteString("\n    " + wait.Message)
			}
		}
	}
	s.Errorf("%s; sick: %03b%s", fault, f.sick(), &text)
	if s.failures++; s.failures == 3 {
		s.FailNow()
	}
}
