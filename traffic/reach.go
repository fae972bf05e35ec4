package traffic

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A lane selects by all its labels, not by the hash alone.

// lacks returns the first key of a selector that known labels do not match, or "".
func lacks(labels, selector map[string]string) (first string) {
	for key, value := range selector {
		if have, ok := labels[key]; labels != nil && (!ok || have != value) && (first == "" || key < first) {
			first = key
		}
	}
	return first
}

// lacks returns a key by which a selector misses all the revision's ready pods, or "".
func (r *Revision) lacks(selector map[string]string) (key string) {
	if r.Labels != nil {
		return lacks(r.Labels, selector)
	}
	for _, part := range r.Parts {
		if part.readyFor(selector) > 0 {
			return ""
		}
		if part.Ready > 0 {
			key = lacks(part.Labels, selector)
		}
	}
	return key
}

// readyFor returns the part's ready pods that a selector matches.
func (part Part) readyFor(selector map[string]string) int32 {
	if lacks(part.Labels, selector) != "" {
		return 0
	}
	return part.Ready
}

// missesAll reports whether a lane's own labels leave out every revision that there is.
func (p *planner) missesAll(l *lane) bool {
	return l.misses != 0 && l.Broken == "" && !slices.ContainsFunc(p.revisions, func(r revision) bool { return !r.absent && r.groups&^l.misses != 0 })
}

// whyMissed says why a lane does not reach a revision that it may select, or "".
func (p *planner) whyMissed(l *lane, revision int) string {
	r := &p.revisions[revision]
	key := r.lacks(l.Selector)
	if k := slices.IndexFunc(r.Parts, func(part Part) bool { return part.Hash == l.Hash }); k >= 0 {
		key = cmp.Or(key, lacks(r.Parts[k].Labels, l.Selector))
	}
	if key != "" && l.Broken == "" {
		return fmt.Sprintf("%s selects by %s=%q, which the pods of %s lack; continues when the selector or their labels are corrected", l.ID, key, l.Selector[key], r.Name)
	}
	return l.Broken
}

// Unanswered is the message of [WaitUnanswered], or "", for a caller that has a
// stable revision and can make no [Want].
func (p Picture) Unanswered(stableHash string) string {
	observer := planner{want: Want{Replicas: 1, Stable: Target{Hash: stableHash}}}
	if check(&p, &observer.want) != nil {
		return ""
	}
	if observer.observe(&p); observer.groups > maxGroups {
		return ""
	}
	observer.model(false)
	return observer.unanswered().Message
}

// unanswered says which lanes have requests and no ready pod, or returns no wait. Those
// with a share go before one that only may have clients of its own.
func (p *planner) unanswered() Wait {
	var dead []int
	last := nothing
	for i := range p.lanes {
		switch l := &p.lanes[i]; {
		case p.want.Replicas == 0 || p.acceptsOutage() || p.behind(i) > 0:
		case l.steered || l.needed:
			dead = append(dead, i)
		case l.managed || l.unmanaged && isStable(l):
			last = i
		}
	}
	switch {
	case dead == nil && last == nothing:
		return Wait{}
	case dead == nil:
		dead = []int{last}
	}
	l := &p.lanes[dead[0]]
	message := "requests to " + l.ID.String() + " go unanswered"
	for _, i := range dead[1:] {
		message += ", as do those to " + p.lanes[i].ID.String()
	}
	return l.action("").wait(WaitUnanswered, time.Time{}, message+": "+p.whyUnanswered(dead[0]))
}

func (p *planner) whyUnanswered(i int) string {
	l, selected := &p.lanes[i], p.selects[i]
	switch {
	case l.Missing:
		return "it does not exist; continues when it does"
	case selected == nothing:
		return cmp.Or(l.Broken, "it selects "+l.Hash+", which has no pods; continues when it is repointed or its traffic has left")
	case selected == everything:
		selected = p.stable
	}
	return cmp.Or(p.whyMissed(l, selected), p.revisions[selected].Name+" has no ready pod; continues when one is ready")
}

// checkCanary says whether a measurement of the canary would be about the canary.
func (p *planner) checkCanary() {
	p.plan.CanaryAnswers, p.plan.CanaryHasShare = true, true
	if !p.canaryRuns() {
		return
	}
	probed := Canary
	if p.wantsSwitch() {
		probed = Stable
	}
	p.plan.CanaryAnswers = p.revisions[p.canary].ready > 0
	for i := range p.lanes {
		if p.lanes[i].Role == probed && (p.selects[i] != p.canary || !p.reaches(i, p.canary)) {
			p.plan.CanaryAnswers = false
		}
	}
	p.plan.CanaryHasShare = p.pooled || p.want.Canary.Weight == 0 || p.pinnedShare(p.canary) > 0
}

// checkReach tells of the lanes that miss the revisions which they are for, and
// keeps a change of labels from making a lane do so.
func (p *planner) checkReach() {
	p.plan.CanaryServes = !p.canaryRuns() || p.available(p.canary) > 0
	for i := range p.lanes {
		l := &p.lanes[i]
		owner, _ := p.owner(l)
		if isStable(l) {
			owner = p.stable
		}
		if owner != nothing && p.misses(i, owner) && p.revisions[owner].ready > 0 {
			p.plan.Waits = slices.Insert(p.plan.Waits, 0, l.action("").wait(WaitHeld, time.Time{}, p.whyMissed(l, owner)))
		}
		if l.Role == Canary && (p.canaryRuns() || p.isEmptied(l)) && p.plan.CanaryServes {
			p.plan.CanaryServes = owner == p.canary && p.serves(i) || p.isEmptied(l) && l.Hash == p.want.Canary.Hash
			p.plan.CanaryServesAt = later(p.plan.CanaryServesAt, p.settledAt(&l.history, p.settle))
		}
	}
	for j := range p.revisions {
		if r := &p.revisions[j]; r.NextLabels != nil && !p.mayRelabel(j) {
			p.plan.KeepLabels = append(p.plan.KeepLabels, r.Hash)
		}
	}
}

func (p *planner) mayRelabel(revision int) bool {
	r := &p.revisions[revision]
	if r.ready == 0 {
		return true
	}
	for i := range p.lanes {
		l := &p.lanes[i]
		key := lacks(r.NextLabels, l.Selector)
		if key == "" || p.misses(i, revision) {
			continue
		}
		what := p.onRevision(revision, "changing the label "+key+" of "+r.Name)
		if l.carries() && p.reaches(i, revision) {
			p.hold(what, l.ID.String()+" selects by it; continues when that lane no longer sends it requests")
			return false
		}
		// The lane loses the pods whichever selector a proxy holds.
		if p.moving || !p.settled(p.plan.SettledAt, what) {
			return false
		}
	}
	return revision == p.stable || !p.handsLabelOver(r)
}

// handsLabelOver reports whether a revision is to lose a label that the stable one is
// yet to get. A Service that selects by it would have no pod in between.
func (p *planner) handsLabelOver(r *revision) bool {
	heir := &p.revisions[p.stable]
	for key, value := range r.Labels {
		if r.NextLabels[key] != value && heir.ready > 0 && heir.NextLabels[key] == value && heir.Labels[key] != value {
			return true
		}
	}
	return false
}
