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
	lanes              int
	features           feature
	surge, unavailable int8
	goal
}

// feature is a set of things that only some worlds have.
type feature uint

const (
	targetGroups feature = 1 << iota
	header
	restart
	// arms has an experiment's pods in place of the old revision's, and twoRevisions neither.
	arms
	twoRevisions
	// labels are those of a selector besides the hash.
	labels
	doubts
	needsStable
	// usersRoute is a second route, which sends everything to the stable lane.
	usersRoute
	// warming pods are ready and not available.
	warming
	// allReady has no state to start from with a pod that is not.
	allReady
)

var featureNames = [...]string{"target-groups", "header", "restart", "arms", "two-revisions", "labels", "doubts", "needs-stable", "users-route", "warming", "all-ready"}

func (w *world) has(f feature) bool { return w.features&f != 0 }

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
		{steering: byWeights, replicas: 1, stale: 1, lanes: 2, features: targetGroups},
		{steering: byWeights, replicas: 1, stale: 1, lanes: 2, features: doubts | twoRevisions},
		{steering: byWeights, replicas: 1, lanes: 2, features: header},
		{steering: byWeights, replicas: 1, lanes: 2, features: labels | twoRevisions},
		{steering: byWeights, replicas: 1, lanes: 2, features: needsStable},
		{steering: byWeights, replicas: 1, lanes: 2, features: usersRoute},
		{steering: byWeights, replicas: 2, lanes: 2},
		{steering: byWeights, replicas: 2, lanes: 2, features: targetGroups},
		{steering: byWeights, replicas: 2, lanes: 2, features: warming | twoRevisions},
		{steering: byWeights, replicas: 2, lanes: 3, features: arms},
		{steering: byWeights, replicas: 4, lanes: 2, features: restart | twoRevisions},
		{steering: byWeights, replicas: 4, lanes: 2, features: allReady},
		{steering: bySelector, replicas: 3, lanes: 2},
		{steering: bySelector, replicas: 1, stale: 1, lanes: 2, features: targetGroups},
		{steering: byPods, replicas: 3, surge: 1, features: restart},
		{steering: byPods, replicas: 3, surge: 1, features: warming},
		{steering: byPods, replicas: 3, surge: 1, features: arms},
	}
	if all {
		kinds = append(kinds, []world{
			{steering: byWeights, replicas: 1, stale: 2, lanes: 2},
			{steering: byWeights, replicas: 2, stale: 1, lanes: 2},
			{steering: byWeights, replicas: 4, lanes: 2},
			{steering: byWeights, replicas: 3, lanes: 2, features: restart},
			{steering: byWeights, replicas: 2, stale: 1, lanes: 2, features: targetGroups},
			{steering: byWeights, replicas: 1, stale: 1, lanes: 2, features: header},
			{steering: byWeights, replicas: 1, stale: 2, lanes: 3, features: arms},
			{steering: byWeights, replicas: 1, stale: 1, lanes: 2, features: doubts},
			{steering: byWeights, replicas: 1, lanes: 2, features: labels},
			{steering: bySelector, replicas: 3, stale: 1, lanes: 2},
			{steering: bySelector, replicas: 2, stale: 2, lanes: 2, features: targetGroups},
			{steering: byPods, replicas: 4, surge: 1, features: restart},
			{steering: byPods, replicas: 4, unavailable: 1, features: restart},
			{steering: byPods, replicas: 2, stale: 1, lanes: 2, surge: 1},
		}...)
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
		return goal{name: name, pods: [...]int8{stablePods, w.cover(weight), 0}, weights: route{weight, traffic.Unnamed, w.has(header)}}
	}
	goals := []goal{{name: "rest", pods: [...]int8{all, 0, 0}, weights: none}, {name: "abort", aborted: true, pods: [...]int8{all, 0, 0}, weights: none}}
	switch {
	case w.steering == byPods && w.has(arms):
		return append(goals, goal{name: "experiment", pods: [...]int8{all - 1, 1, 1}, weights: route{1, traffic.Unnamed, false}})
	case w.steering == byPods:
		return append(goals, step("half", 2, all-w.cover(2)), step("all", total, 0))
	case w.steering == bySelector:
		return append(goals, goal{name: "preview", pods: [...]int8{all, all, 0}, weights: none}, step("switch", total, all))
	case w.lanes > arm:
		return append(goals, goal{name: "experiment", pods: [...]int8{all, w.cover(1), w.cover(1)}, weights: route{canary: 1, arm: 1}})
	case w.has(needsStable | usersRoute):
		return append(goals, step("quarter", 1, all), step("all", total, all))
	case w.has(header):
		return append(goals, step("quarter", 1, all), goal{name: "testers", pods: [...]int8{all, 1, 0}, weights: route{0, traffic.Unnamed, true}})
	}
	return append(goals, step("quarter", 1, all), step("half with a smaller stable", 2, w.cover(2)), step("all with no stable", total, 0))
}

// cover returns the pods that a weight needs.
func (w *world) cover(weight int8) int8 { return (w.replicas*weight + total - 1) / total }

func (w *world) String() string {
	name := fmt.Sprintf("%s,replicas=%d,lanes=%d,stale=%d", w.steering, w.replicas, w.lanes, w.stale)
	if w.unavailable > 0 {
		name += ",no-surge"
	}
	for i := range set(w.features).all {
		name += "," + featureNames[i]
	}
	return name + "/" + w.name
}

// revisions returns how many revisions have pods in some state.
func (w *world) revisions() int {
	if w.has(twoRevisions) {
		return old
	}
	return revisions
}

// selectors returns what a lane can select.
func (w *world) selectors(lane int) []int {
	switch {
	case lane == arm:
		return []int{arm, absent}
	case w.has(arms | twoRevisions):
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
		if all = append(all, r); w.has(header) {
			all = append(all, route{weight, r.arm, true})
		}
		if w.lanes > arm && weight < total {
			all = append(all, route{canary: weight, arm: 1})
		}
	}
	if w.has(targetGroups) {
		all = append(all, route{canary: traffic.Unnamed, arm: traffic.Unnamed})
	}
	return all
}

// states yields every state that a run starts from.
func (w *world) states() iter.Seq[state] {
	states := slices.Values([]state{{needsStable: w.has(needsStable)}})
	for i := range w.revisions() {
		states = vary(states, func(s state) (all []state) {
			for replicas := range w.replicas + 1 {
				for ready := range replicas + 1 {
					if w.has(allReady) && ready < replicas {
						continue
					}
					s.pods[i] = pods{replicas, ready, 0}
					if all = append(all, s); w.has(warming) && ready > 0 {
						s.pods[i].warming = 1
						all = append(all, s)
					}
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
			if all = append(all, s); w.has(restart) && s.pods[stable].ready > 0 {
				outdated := s
				outdated.outdated = s.pods[stable].ready
				all = append(all, outdated)
			}
		}
		return all
	})
	if w.has(labels) {
		states = vary(states, w.labelVariants)
	}
	if states = vary(states, w.staleVariants); w.has(doubts) {
		states = vary(states, doubtVariants)
	}
	return states
}

// labelVariants returns a state in which one lane's labels leave out one revision, or have just done so.
func (w *world) labelVariants(s state) (all []state) {
	for i := range w.lanes {
		for revision := range w.revisions() {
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
