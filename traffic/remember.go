package traffic

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// These are the parts that the record has, and their values. A value holds only what
// bears on routing, so nobody's annotation starts a wait.
const (
	subsetKey, serviceKey = "subset", "service"
	// A lane has a hash, or one of the first two. The third may follow, with the hashes
	// that its other labels leave out, or alone if it can reach no pod.
	unpinned, missing, leavesOut = "*", "-", "~"
	// A revision has a ready pod, or none.
	podsKey, somePods, noPods = "pods", "some", "none"
	// The routes have, for each that differs, WHOLE|LANE:WEIGHT|… and a semicolon.
	routesKey = "routes"
	// unseenKey stands for the lanes that the picture lacks, and an earlier record may have had.
	unseenKey = "unseen"
	// demandKey has [limits.demand].
	demandKey = "demand"
)

// maxRoutesLength bounds the value of the routes. A longer one is cut, and counts as not known.
const maxRoutesLength = 2000

func (id LaneID) key() partKey {
	if id.Subset != "" {
		return partKey{subsetKey, id.Subset}
	}
	return partKey{serviceKey, id.Service}
}

// observeGoneLanes adds the lanes that only earlier routes name: a proxy may have both.
func (p *planner) observeGoneLanes() {
	for _, it := range p.stored {
		for _, id := range [...]LaneID{{Subset: it.key.name}, {Service: it.key.name}} {
			if id.key() == it.key && p.laneOf(it.key) < 0 && slices.ContainsFunc(p.stored, func(routes item) bool {
				return routes.key.kind == routesKey && strings.Contains(routes.value, "|"+it.key.String()+":")
			}) {
				p.lanes = append(p.lanes, lane{Lane: Lane{ID: id, Missing: true}, other: true})
			}
		}
	}
}

func (p *planner) firstLane(role Role) int {
	return slices.IndexFunc(p.lanes, func(l lane) bool { return l.Role == role })
}

func (p *planner) laneOf(key partKey) int {
	return slices.IndexFunc(p.lanes, func(l lane) bool { return l.ID.key() == key })
}

// recall adds to the world what proxies may hold besides its live values.
func (p *planner) recall(picture *Picture) {
	p.unrecorded = picture.Unrecorded
	for i := range p.revisions {
		if r := &p.revisions[i]; r.Origin != Adopted && len(p.lanes) > 0 || p.podsRegister {
			p.recallPods(r)
		}
	}
	for i := range p.lanes {
		p.recallLane(i)
	}
	// Routes that have been let go, or cannot be read any more, may still be held.
	watched := len(p.routers) > 0 && !p.switched || picture.Unread != ""
	if watched || slices.ContainsFunc(p.stored, func(it item) bool { return it.key.kind == routesKey }) {
		if p.recallRoutes(); !watched && len(p.routes.held) == 0 {
			p.routes = history{changed: true}
		}
	}
	if p.switched || len(p.lanes) == 0 && p.want.Stable.Hash != "" {
		p.unknownLanes = history{key: partKey{kind: unseenKey}, value: unpinned}
		p.unknownLanes.recall(p.stored, p.now, p.settle, func() string { return "" })
	}
	if len(p.lanes) == 0 {
		p.recallPool()
	}
	if pool := &p.world.lanes[p.pool]; pool.registers {
		// Until a revision's pods have registered, an arm's may be the only ones that answer.
		pool.known = p.withoutNewPods(p.targetGroupSettle, true)
		pool.held = append(pool.held, pool.known...)
	}
	p.recallDemand()
}

// recallPool stands for lanes that are not known: they cannot be read, or were before the record.
func (p *planner) recallPool() {
	pool := &p.world.lanes[p.pool]
	for _, e := range p.unknownLanes.held {
		pool.held = p.anySelector(p.heldFor(&p.unknownLanes, e.at, p.settle))
	}
	if p.unread != "" {
		pool.held = p.anySelector(span{unread: true})
		p.world.routes = append(p.world.routes, maybe[split]{allTo(p.pool), span{guess: true}})
	}
}

func (p *planner) recallLane(i int) {
	l, selection := &p.lanes[i], &p.world.lanes[i]
	l.history = history{key: l.ID.key(), value: p.encodeLane(l)}
	// One of [Picture.Others] may have the name of a subset in another object.
	if p.laneOf(l.history.key) != i {
		l.history.key.name = l.Object.Name + "/" + l.history.key.name
	}
	lag := p.lagOf(l)
	if l.history.recall(p.stored, p.now, lag, func() string { return l.ResourceVersion }); len(p.unrecorded) > 0 {
		p.holdUnrecorded(l)
	}
	p.await(&l.history, Change{Kind: OfLane, Lane: l.ID, Hash: l.Hash, Object: patch.Guard{Object: l.Object, ResourceVersion: l.ResourceVersion}})
	for _, e := range l.history.held {
		held := p.heldFor(&l.history, e.at, lag)
		// A proxy may take a route before it is done with a new destination.
		held.queued = held.queued && e.value != missing && e.value != notKnown
		pin, missed := p.decodeLane(e.value)
		pins := []maybe[groupSet]{{pin, held}}
		if e.value == notKnown {
			pins = p.anySelector(held)
			// A target group that no weight steers is unpinned for pods to register, which a retreat waits for too.
			for k := range pins {
				pins[k].guess = !l.targetGroup || l.Hash != "" || !p.pooled && !p.switched
			}
		}
		if selection.held = append(selection.held, pins...); l.targetGroup {
			for _, registered := range pins {
				selection.known = append(selection.known, maybe[groupSet]{registered.value &^ missed, registered.span})
				// Another route's target group stays while the steered one has no place for the lane.
				if l.unmanaged && missed == everyGroup {
					selection.known = append(selection.known, registered)
				}
			}
		}
		if missed != l.misses {
			selection.heldLabels = append(selection.heldLabels, maybe[groupSet]{^missed, held})
		}
	}
	selection.known = append(selection.known, p.withoutNewPods(lag, l.targetGroup)...)
	// A Service that has been made anew has lost its targets, whether or not a plan saw it gone.
	if registered := l.Created.Add(lag); l.targetGroup && p.now.Before(registered) {
		selection.known = append(selection.known, maybe[groupSet]{0, span{until: registered}})
	}
	if l.unregistered {
		selection.known = append(selection.known, maybe[groupSet]{0, span{guess: true}})
	}
	if p.unread != "" {
		selection.held = append(selection.held, p.anySelector(span{unread: true})...)
	}
	if l.other && !l.Missing {
		p.awaitRelease(i)
	}
	p.plan.SettledAt = later(p.plan.SettledAt, p.settledAt(&l.history, lag))
}

// holdUnrecorded notes what a lane may have been before a retreat that no record tells of.
func (p *planner) holdUnrecorded(l *lane) {
	l.history.hold(notKnown, p.now)
	l.history.renew()
	// A stable lane that it has pinned as the record says had been unpinned by a sync.
	if isStable(l) && l.history.last == l.history.value && slices.Contains(p.unrecorded, l.Object) {
		l.history.hold(unpinned, p.now)
	}
}

func (p *planner) encodeLane(l *lane) string {
	var missed []string
	for i := range p.revisions {
		r := &p.revisions[i]
		if l.misses.has(i) {
			missed = append(missed, r.Hash)
		}
		for k, part := range r.Parts {
			if l.misses.has(r.firstPart + k) {
				missed = append(missed, part.Hash)
			}
		}
	}
	switch selector := cmp.Or(l.Hash, unpinned); {
	case l.Missing:
		return missing
	case l.unregistered || l.Broken != "":
		return selector + leavesOut
	case missed != nil:
		return selector + leavesOut + strings.Join(missed, ",")
	default:
		return selector
	}
}

func (p *planner) decodeLane(value string) (selected, missed groupSet) {
	selector, hashes, hasMissed := strings.Cut(value, leavesOut)
	if hasMissed && hashes == "" {
		return p.selectedBy(selector), everyGroup
	}
	for hash := range strings.FieldsFuncSeq(hashes, func(r rune) bool { return r == ',' }) {
		missed |= p.selectedBy(hash)
	}
	return p.selectedBy(selector), missed
}

// lagOf returns how long a change of a lane takes to arrive.
func (p *planner) lagOf(l *lane) time.Duration {
	if l.targetGroup {
		return p.targetGroupSettle
	}
	return p.settle
}

// anySelector stands for a selector that is not known.
func (p *planner) anySelector(held span) []maybe[groupSet] {
	held.guess = true
	all := []maybe[groupSet]{{0, held}, {everyGroup, held}}
	for i := range p.world.groups {
		all = append(all, maybe[groupSet]{only(i), held})
	}
	return all
}

func (p *planner) recallRoutes() {
	p.routes = history{key: partKey{kind: routesKey}, value: p.encode(p.world.routes[:p.shown])}
	lag := p.routesLag()
	if p.routes.recall(p.stored, p.now, lag, p.routesVersions); len(p.unrecorded) > 0 {
		p.routes.hold(notKnown, p.now)
		p.routes.renew()
	}
	p.await(&p.routes, Change{Kind: OfRoutes})
	for _, e := range p.routes.held {
		held := p.heldFor(&p.routes, e.at, lag)
		splits, known := p.decode(e.value)
		if !known {
			p.guessRoutes(held)
		}
		for _, s := range splits {
			p.world.routes = append(p.world.routes, maybe[split]{s, held})
		}
		// A target group that no route named has lost its targets.
		for i := range p.lanes {
			if l := &p.lanes[i]; known && l.targetGroup && l.named && !l.isNamedIn(e.value) {
				p.world.lanes[i].known = append(p.world.lanes[i].known, maybe[groupSet]{0, held})
			}
		}
	}
	if p.unread != "" {
		p.guessRoutes(span{})
	}
	p.plan.SettledAt = later(p.plan.SettledAt, p.routesSettleAt())
}

// guessRoutes stands for routes that are not known: any lane may have everything, and the
// canary the least weight, the most, or all that it is allowed.
func (p *planner) guessRoutes(held span) {
	held.guess = true
	total := int64(p.want.Total)
	divide := func(stable, canary int) {
		for _, weight := range slices.Compact([]int64{1, int64(p.want.Canary.Weight), total - 1}) {
			if stable >= 0 && canary >= 0 && 0 < weight && weight < total {
				p.world.routes = append(p.world.routes, maybe[split]{divided(stable, canary, weight, total), held})
			}
		}
	}
	for i := range p.routers {
		if r := &p.routers[i]; r.stable != nothing && r.canary != nothing {
			divide(r.lanes[r.stable], r.lanes[r.canary])
		}
	}
	// A router that is gone may still be in force at a proxy.
	if len(p.routers) == 0 {
		divide(p.firstLane(Stable), p.firstLane(Canary))
	}
	for i := range p.lanes {
		if l := &p.lanes[i]; l.routed || !l.other && (l.Role.IsArm() || held.until.IsZero()) {
			p.world.routes = append(p.world.routes, maybe[split]{allTo(i), held})
		}
	}
}

// routesLag returns how long the slowest router takes, which may be one that is gone.
func (p *planner) routesLag() time.Duration {
	if slices.ContainsFunc(p.routers, func(r router) bool { return r.TargetGroups }) || p.unread != "" && slices.ContainsFunc(p.stored, p.namesTargetGroup) {
		return max(p.settle, p.targetGroupSettle)
	}
	return p.settle
}

// namesTargetGroup reports whether an item has a load balancer's routes. Others name only arms.
func (p *planner) namesTargetGroup(it item) bool {
	return it.key.kind == routesKey && slices.ContainsFunc(p.lanes, func(l lane) bool { return !l.Role.IsArm() && l.isNamedIn(it.value) })
}

func (l *lane) isNamedIn(routes string) bool {
	return strings.Contains(";"+routes, ";0|"+l.ID.key().String()+":0;")
}

func (p *planner) routesSettleAt() time.Time { return p.settledAt(&p.routes, p.routesLag()) }

func (p *planner) routesVersions() string {
	var versions []string
	for _, guard := range p.routeGuards() {
		versions = append(versions, guard.ResourceVersion)
	}
	return strings.Join(versions, ",")
}

func (p *planner) encode(routes []maybe[split]) string {
	text := make([]byte, 0, 128)
	for _, route := range routes {
		text = strconv.AppendInt(text, route.value.whole, 10)
		for _, leg := range route.value.legs {
			text = strconv.AppendInt(append(p.lanes[leg.lane].ID.key().appendTo(append(text, '|')), ':'), leg.weight, 10)
		}
		text = append(text, ';')
	}
	// Naming a target group is a change too, though it moves no request.
	for i := range p.lanes {
		if l := &p.lanes[i]; l.named && (l.targetGroup || l.Role.IsArm()) {
			text = append(l.ID.key().appendTo(append(text, "0|"...)), ":0;"...)
		}
	}
	value := string(text)
	if len(value) > maxRoutesLength {
		return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(value))), 36)
	}
	return value
}

func (p *planner) decode(value string) (splits []split, known bool) {
	for text := range strings.SplitAfterSeq(value, ";") {
		if text == "" {
			break
		}
		text, complete := strings.CutSuffix(text, ";")
		fields := strings.Split(text, "|")
		whole, err := strconv.ParseInt(fields[0], 10, 64)
		if err != nil || !complete {
			return nil, false
		}
		s := split{whole: whole}
		for _, field := range fields[1:] {
			key, number, _ := strings.Cut(field, ":")
			weight, _ := strconv.ParseInt(number, 10, 64) // a mangled one counts as none
			if i := p.laneOf(parseKey(key)); i >= 0 && (weight > 0 || p.lanes[i].needed) {
				s.legs = append(s.legs, leg{i, weight, p.lanes[i].needed})
			}
		}
		splits = append(splits, s)
	}
	return splits, true
}

// recallDemand follows a rise of the replicas once that many pods are ready.
func (p *planner) recallDemand() {
	if len(p.lanes) == 0 {
		return
	}
	if i := slices.IndexFunc(p.stored, func(it item) bool { return it.key.kind == demandKey }); i >= 0 {
		was, _ := strconv.ParseInt(p.stored[i].value, 10, 32) // a mangled one counts as none
		if p.storedDemand = int32(was); was > 0 && p.ready() < p.world.replicas {
			p.world.demand = min(p.storedDemand, p.world.replicas)
		}
	}
}

// record returns the record to store, which says what this plan writes.
func (p *planner) record(stored string) string {
	histories := func(yield func(*history) bool) {
		for i := range p.lanes {
			yield(&p.lanes[i].history)
		}
		for i := range p.revisions {
			yield(&p.revisions[i].pods)
			for k := range p.revisions[i].partPods {
				yield(&p.revisions[i].partPods[k])
			}
		}
		yield(&p.routes)
		yield(&p.unknownLanes)
	}
	changed := len(p.lanes) > 0 && p.world.demand > 0 && p.world.demand != p.storedDemand
	// A part that is no longer watched may change unseen.
	changed = changed || slices.ContainsFunc(p.stored, func(it item) bool { return !it.recalled && it.key.kind != podsKey && it.key.kind != demandKey })
	for h := range histories {
		changed = changed || h.changed
		// Only pods say by themselves that they have changed.
		p.plan.RecordDue = p.plan.RecordDue || h.changed && (h.key.kind != podsKey || p.settling || h.arrival != "" || !h.resumed.IsZero())
	}
	if !changed {
		return stored
	}
	var items []string
	for h := range histories {
		if h.key.kind != "" {
			items = h.appendTo(items)
		}
	}
	if len(p.lanes) > 0 && p.world.demand > 0 {
		items = append(items, demandKey+"="+strconv.Itoa(int(p.world.demand)))
	}
	return strings.Join(items, " ")
}
