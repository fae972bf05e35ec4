package exhaustive

import (
	"fmt"
	"iter"
	"slices"

	"github.com/trafficshift/trafficshift/traffic"
)

// steering is how a world moves its traffic.
type steering string

const (
	byWeights  steering = "weights"
	bySelector steering = "switch"
	byPods     steering = "pods"
)

// world is a kind of cluster, and what is wanted of it.
type world struct {
	steering
	replicas int8
	// stale is how many parts a state may start with that not every proxy has.
	stale int
	// lanes counts the lanes. A third is an arm's.
	lanes                         int
	targetGroups, header, restart bool
	// labels has lanes that select by more than a hash, and doubts every [doubt].
	labels, doubts, needsStable bool
	surge, unavailable          int8
	goal
}

// goal is a want in short.
type goal struct {
	name    string
	aborted bool
	// pods and weights are by revision. One without pods is withdrawn.
	pods    [revisions]int8
	weights route
}

// worlds returns the smallest worlds, or all.
func worlds(all bool) (list []world) {
	kinds := []world{
		{steering: byWeights, replicas: 1, stale: 1, lanes: 2},
		{steering: byWeights, replicas: 1, stale: 1, lanes: 2, targetGroups: true},
		{steering: byWeights, replicas: 1, lanes: 2, header: true},
		{steering: byWeights, replicas: 1, lanes: 3},
		{steering: byWeights, replicas: 2, lanes: 2},
		{steering: byWeights, replicas: 1, lanes: 2, labels: true},
		{steering: byWeights, replicas: 1, stale: 1, lanes: 2, doubts: true},
		{steering: byWeights, replicas: 1, stale: 1, lanes: 2, needsStable: true},
		{steering: bySelector, replicas: 3, lanes: 2},
		{steering: bySelector, replicas: 1, stale: 1, lanes: 2, targetGroups: true},
		{steering: byPods, replicas: 3, surge: 1, restart: true},
	}
	if all {
		kinds = []world{
			{steering: byWeights, replicas: 2, stale: 2, lanes: 2},
			{steering: byWeights, replicas: 4, lanes: 2},
			{steering: byWeights, replicas: 3, lanes: 2, restart: true},
			{steering: byWeights, replicas: 2, stale: 1, lanes: 2, targetGroups: true},
			{steering: byWeights, replicas: 1, stale: 2, lanes: 2, header: true},
			{steering: byWeights, replicas: 1, stale: 2, lanes: 3},
			{steering: bySelector, replicas: 3, stale: 1, lanes: 2},
			{steering: bySelector, replicas: 2, stale: 2, lanes: 2, targetGroups: true},
			{steering: byPods, replicas: 4, surge: 1, restart: true},
			{steering: byPods, replicas: 4, unavailable: 1, restart: true},
			{steering: byPods, replicas: 2, stale: 1, lanes: 2, surge: 1},
		}
	}
	for _, w := range kinds {
		for _, w.goal = range w.goals() {
			list = append(list, w)
		}
	}
	return list
}

func (w *world) goals() []goal {
	all, none := w.replicas, route{arm: traffic.Unnamed}
	step := func(name string, weight, stablePods int8) goal {
		return goal{name: name, pods: [...]int8{stablePods, w.cover(weight), 0}, weights: route{weight, traffic.Unnamed, w.header}}
	}
	goals := []goal{{name: "rest", pods: [...]int8{all, 0, 0}, weights: none}, {name: "abort", aborted: true, pods: [...]int8{all, 0, 0}, weights: none}}
	switch {
	case w.steering == byPods:
		return append(goals, step("half", 2, all-w.cover(2)), step("all", total, 0))
	case w.steering == bySelector:
		return append(goals, goal{name: "preview", pods: [...]int8{all, all, 0}, weights: none}, step("switch", total, all))
	case w.lanes > arm:
		return append(goals, goal{name: "experiment", pods: [...]int8{all, w.cover(1), w.cover(1)}, weights: route{canary: 1, arm: 1}})
	case w.needsStable:
		return append(goals, step("quarter", 1, all), step("all", total, all))
	case w.header:
		return append(goals, step("quarter", 1, all), goal{name: "testers", pods: [...]int8{all, 1, 0}, weights: route{0, traffic.Unnamed, true}})
	}
	return append(goals, step("quarter", 1, all), step("half with a smaller stable", 2, w.cover(2)), step("all with no stable", total, 0))
}

// cover returns the pods that a weight needs.
func (w *world) cover(weight int8) int8 { return (w.replicas*weight + total - 1) / total }

func (w *world) String() string {
	name := fmt.Sprintf("%s,replicas=%d,lanes=%d,stale=%d", w.steering, w.replicas, w.lanes, w.stale)
	for i, has := range []bool{w.targetGroups, w.header, w.restart, w.unavailable > 0, w.labels, w.doubts, w.needsStable} {
		if has {
			name += [...]string{",target-groups", ",header", ",restart", ",no-surge", ",labels", ",doubts", ",needs-stable"}[i]
		}
	}
	return name + "/" + w.name
}

// selectors returns what a lane can select.
func (w *world) selectors(lane int) []int {
	switch {
	case lane == arm:
		return []int{arm, absent}
	case w.lanes > arm:
		return []int{stable, canary, unpinned}
	}
	return []int{stable, canary, old, unpinned}
}

func (w *world) routes() (all []route) {
	if w.steering != byWeights {
		return []route{{arm: traffic.Unnamed}}
	}
	for weight := range int8(total + 1) {
		r := route{canary: weight, arm: traffic.Unnamed}
		if all = append(all, r); w.header {
			all = append(all, route{weight, r.arm, true})
		}
		if w.lanes > arm && weight < total {
			all = append(all, route{canary: weight, arm: 1})
		}
	}
	if w.targetGroups {
		all = append(all, route{canary: traffic.Unnamed, arm: traffic.Unnamed})
	}
	return all
}

// states yields every state that a run starts from.
func (w *world) states() iter.Seq[state] {
	states := slices.Values([]state{{needsStable: w.needsStable}})
	for i := range revisions {
		states = vary(states, func(s state) (all []state) {
			for replicas := range w.replicas + 1 {
				for ready := range replicas + 1 {
					s.pods[i] = pods{replicas, ready}
					all = append(all, s)
				}
			}
			return all
		})
	}
	for i := range w.lanes {
		states = vary(states, func(s state) (all []state) {
			for _, selector := range w.selectors(i) {
				s.lanes[i].selects = uint8(selector)
				all = append(all, s)
			}
			return all
		})
	}
	states = vary(states, func(s state) (all []state) {
		for _, s.route = range w.routes() {
			if all = append(all, s); w.restart && s.pods[stable].ready > 0 {
				outdated := s
				outdated.outdated = s.pods[stable].ready
				all = append(all, outdated)
			}
		}
		return all
	})
	if w.labels {
		states = vary(states, w.labelVariants)
	}
	if states = vary(states, w.staleVariants); w.doubts {
		states = vary(states, doubtVariants)
	}
	return states
}

// labelVariants returns a state in which one lane's labels leave out one revision, or have just done so.
func (w *world) labelVariants(s state) (all []state) {
	for i := range w.lanes {
		for revision := range revisions {
			wrong := s
			wrong.lanes[i].misses = 1 << revision
			all = append(all, wrong.corrected(), wrong)
			wrong.lanes[i].missed = 1
			all = append(all, wrong)
		}
	}
	return all
}

func doubtVariants(s state) (all []state) {
	for _, s.doubt = range []doubt{unread, frozen, queued} {
		all = append(all, s)
	}
	return all
}

// staleVariants returns a state with each choice of its parts out of date.
func (w *world) staleVariants(live state) []state {
	all, stale := []state{live}, []int{0}
	add := func(changes []func(*state)) {
		for k := range all {
			for _, change := range changes {
				if s := all[k]; stale[k] < w.stale {
					change(&s)
					all, stale = append(all, s), append(stale, stale[k]+1)
				}
			}
		}
	}
	for i := range w.lanes {
		var changes []func(*state)
		for _, selector := range w.selectors(i) {
			if selector != int(live.lanes[i].selects) {
				changes = append(changes, func(s *state) { s.lanes[i].held = 1 << selector })
			}
		}
		add(changes)
	}
	var changes []func(*state)
	for _, r := range w.routes() {
		if r != live.route && r.canary != traffic.Unnamed {
			changes = append(changes, func(s *state) { s.heldRoutes = setOf(r.number()) })
		}
	}
	if add(changes); w.stale == 0 {
		return all
	}
	lost := live
	lost.doubt = forgotten
	for i, p := range live.pods {
		if fresh := live; p.ready > 0 {
			fresh.fresh = 1 << i
			all = append(all, fresh)
		}
	}
	return append(all, lost)
}

// reached reports whether a state is as wanted.
func (w *world) reached(s state) bool {
	for i, p := range s.pods {
		if p.replicas != w.pods[i] {
			return false
		}
	}
	selects := [...]uint8{stable, stable, absent}
	for i := canary; i < w.lanes; i++ {
		if w.pods[i] > 0 {
			selects[i] = uint8(i)
		}
	}
	if w.steering != byWeights && w.weights.canary == total || w.steering == byPods && w.pods[stable] == 0 {
		selects[stable] = canary
	}
	for i := range w.lanes {
		// A lane with no pods and no traffic is of no concern.
		if s.lanes[i].selects != selects[i] && (i != stable || w.pods[stable] > 0 || w.steering != byWeights) {
			return false
		}
	}
	return s.outdated == 0 && (w.steering != byWeights || s.route == w.weights)
}
