package exhaustive

import "slices"

// harm is what is wrong with a settled state. The first two are in parts of the requests.
type harm struct {
	lost, exposed float64
	// severe says that a revision lacks more than the slack of its pods.
	severe bool
}

func (w *world) harmOf(s state) harm {
	p := s.upToDate()
	if w.steering == byPods {
		var h harm
		for i, ready := range p.ready {
			if i != stable && w.pods[i] == 0 {
				h.exposed += float64(ready)
			}
		}
		if h.severe = s.sum().ready < w.replicas-1; s.sum().ready == 0 {
			h.lost = 1
		}
		return h
	}
	f := p.follow()
	h := harm{lost: f.lost, exposed: w.excess(f)}
	for i, share := range f.shares {
		h.severe = h.severe || float64(p.ready[i]+1) < float64(w.replicas)*share-epsilon
	}
	return h
}

func (h harm) isAny() bool { return h.lost+h.exposed > epsilon || h.severe }

// less reports whether a harm is less than another, by at least what one weight carries.
func (h harm) less(other harm) bool {
	const step = 1.0/total - epsilon
	if h.lost < other.lost-step || h.lost > other.lost+epsilon {
		return h.lost < other.lost
	}
	if h.exposed < other.exposed-step || h.exposed > other.exposed+epsilon {
		return h.exposed < other.exposed && (other.severe || !h.severe)
	}
	return other.severe && !h.severe
}

// cures looks for safe moves that lessen the harm of a settled state.
type cures struct {
	*world
	sick set
	// hopeless has the states from which no moves lead to less than some harm.
	hopeless map[hopeless]bool
}

type hopeless struct {
	state
	harm
	sick set
}

// find returns the fewest such moves, or nil.
func (c *cures) find(start state) []move {
	harm := c.harmOf(start)
	if !harm.isAny() {
		return nil
	}
	type path struct {
		end   state
		moves []move
	}
	for queue := []path{{end: start}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, m := range c.movesFrom(at.end) {
			next := at.end.after(m).started(c.sick).settled()
			key := hopeless{next, harm, c.sick}
			if c.hopeless[key] || c.fault(at.end, at.end, m) != "" || c.exposes(at.end, next) {
				continue
			}
			if m.kind == points && m.to == unpinned && !c.mayUnpin(at.end, next) {
				continue
			}
			moves := slices.Concat(at.moves, []move{m})
			if c.harmOf(next).less(harm) {
				return moves
			}
			c.hopeless[key], queue = true, append(queue, path{next, moves})
		}
	}
	return nil
}

// mayUnpin reports whether a lane may mix the revisions for a cure. Blue-green never
// does, and otherwise that must itself redirect requests, or let pods register.
func (w *world) mayUnpin(from, to state) bool {
	before, after := w.harmOf(from), w.harmOf(to)
	before.severe, after.severe = false, false
	return w.steering == byWeights && (after.less(before) || w.has(targetGroups))
}

// exposes reports whether a revision gets requests that it is not allowed, if only to answer them.
func (w *world) exposes(from, to state) bool {
	before, after := from.upToDate(), to.upToDate()
	was, is := before.follow(), after.follow()
	for i, share := range is.shares {
		if w.steering != byPods && share > was.shares[i]+epsilon && (i == arm || share > w.allowed(i)+epsilon) {
			return true
		}
	}
	return false
}

// movesFrom returns every change of one part, but for those that give a lane or new pods to a
// withdrawn revision, give an arm more, take a lane or pods from a wanted one, or give the canary the stable lane early.
func (c *cures) movesFrom(s state) (moves []move) {
	for i := range c.lanes {
		for _, selector := range c.selectors(i) {
			if selector == stable && (i == stable || c.pods[i] == 0) || selector >= unpinned || c.pods[selector] > 0 && (i == selector || c.steering == bySelector && c.weights.canary == total) {
				moves = append(moves, move{points, i, selector})
			}
		}
	}
	for _, r := range c.routes() {
		// Weights make no difference while every request fails for want of a stable pod.
		if p := s.upToDate(); r.arm <= s.route.arm && (!s.needsStable || p.behind(stable) > 0) {
			moves = append(moves, move{kind: routes, to: r.number()})
		}
	}
	for i, p := range s.pods {
		most := max(p.replicas, c.pods[i])
		switch i {
		case stable:
			most = c.replicas
		case arm:
			most = p.replicas
		}
		for replicas := min(p.replicas, c.pods[i]); replicas <= most; replicas++ {
			// Pods that will never be ready make no difference but to the surge.
			if !c.sick.has(i) || replicas <= p.ready {
				moves = append(moves, move{scales, i, int(replicas)})
			}
		}
	}
	return moves
}
