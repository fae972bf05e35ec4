package traffic

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// The defaults of [Options]. A control plane may hold a push for 10 seconds.
const (
	DefaultSettle            = 12 * time.Second
	DefaultTargetGroupSettle = time.Minute
)

// Options are the times that changes take to reach the proxies. Zero means
// the default, and a negative time means no wait.
type Options struct {
	// Settle is for routes and lanes.
	Settle time.Duration
	// TargetGroupSettle is for load balancers. See [Routing.TargetGroups].
	TargetGroupSettle time.Duration
	// Signs shorten or lengthen those times, for the changes of [Plan.Awaited].
	Signs []Sign
}

// Plan is the moves that are safe now, in any prefix of this order: Changes,
// Scales, Evictions.
type Plan struct {
	// Changes write routes and lanes. Their guards cover routers and lanes;
	// the caller adds those for its revisions.
	Changes   patch.Changes
	Scales    []Scale
	Evictions []Eviction
	// Stranded names those of [Revision.Gated] that are to be evicted, as they cannot turn ready.
	Stranded []string
	// Waits are the moves that are not safe yet, most telling first.
	Waits []Wait

	// Routed says that lanes and routes were already as wanted. While there
	// is a canary, the stable lane's selector is not part of that.
	Routed bool
	// Cures says that the traffic moves away from the want, to end a harm.
	Cures bool
	// Reached adds to Routed that the canary and the arms had their ready pods, and
	// that none of the canary's is about to go.
	Reached bool
	// MayPromote says that [Want.Candidate] has earned being stable.
	MayPromote bool
	// CanaryServes says that a probe of the canary would be answered by the
	// canary's own pods, or that it is to have none. If only time is missing,
	// CanaryServesAt says when it will be.
	CanaryServes   bool
	CanaryServesAt time.Time
	// CanaryAnswers and CanaryHasShare are about the picture, before any move. They say
	// that such a probe reached the canary's pods, and that it had some of the weight
	// that it is to have. Each holds if it is to have none.
	CanaryAnswers, CanaryHasShare bool
	// KeepLabels are the hashes of the revisions that must not get their
	// NextLabels yet, because a lane would lose them.
	KeepLabels []string

	// Spare is how many available pods stable may lose and still take all the traffic.
	Spare int32
	// SettledAt is when every proxy will have the lanes and routes that were read.
	SettledAt time.Time
	// Awaited are the changes that some proxy may lack, for all that was known before
	// [Options.Signs]. At rest there are none.
	Awaited []Change

	// Record is to be stored before any other write. It is opaque.
	Record string
	// RecordDue is false if storing Record can wait for some other write.
	RecordDue bool

	// dependence is what [Plan.Order] needs to know.
	dependence dependence
}

// Scale sets a revision's pod count and the end of its scale-down delay.
type Scale struct {
	Hash     string
	Replicas int32
	// ScaleDownAt is to be stored and handed back as [Revision.ScaleDownAt].
	ScaleDownAt time.Time
	// Retreat is as in [Split]: this gives stable its pods back or, without a
	// router, takes the canary's.
	Retreat bool
	Reason  string
}

// Eviction allows some of a revision's outdated ready pods to be evicted.
type Eviction struct {
	Hash string
	Pods int32
}

// Next returns the moves from picture toward want that are safe now. It
// modifies neither. Take now after reading the objects, so that no change
// looks older than it is. It fails only if they contradict themselves.
func Next(picture Picture, want Want, now time.Time, options Options) (Plan, error) {
	want.Total = cmp.Or(max(0, want.Total), 100)
	if err := check(&picture, &want); err != nil {
		return Plan{}, err
	}
	p := planner{want: want, now: now, signs: options.Signs, settle: cmp.Or(options.Settle, DefaultSettle), targetGroupSettle: cmp.Or(options.TargetGroupSettle, DefaultTargetGroupSettle)}
	if p.observe(&picture); p.groups > maxGroups {
		return Plan{}, fmt.Errorf("traffic: %d revisions, arms and parts are wanted or selected, and the limit is %d", p.groups, maxGroups)
	}
	p.setTargets()
	p.model(picture.TargetGroups)
	p.recall(&picture)
	p.modelClaims()
	p.world.urgent = len(p.plan.Awaited) > 0 && (want.Aborted || p.world.hasHarm())

	unanswered := p.unanswered()
	p.checkCanary()
	p.plan.Routed = p.unread == ""
	// A revision that only looks dead must keep its traffic, unless it is to
	// lose that anyway.
	if !p.overcounted || want.Aborted && p.stableTakesAll() {
		if picture.Lanes != nil {
			p.moveTraffic(picture.Lanes)
		}
		if picture.Repoint != nil {
			p.repoint(picture.Repoint)
		}
	}
	p.movePods()

	p.checkReach()
	p.checkSwitch()
	p.holdSteps()
	if p.plan.CanaryServes && now.Before(p.plan.CanaryServesAt) {
		p.plan.CanaryServes = false
	} else {
		p.plan.CanaryServesAt = time.Time{}
	}
	p.noteDependence(picture.Lanes)
	p.plan.Record = p.record(picture.Record)
	p.plan.MayPromote = p.mayPromote()
	if p.unread != "" {
		p.plan.Waits = slices.Insert(p.plan.Waits, 0, Wait{Reason: WaitHeld, Message: p.unread})
	}
	if unanswered.Reason != "" {
		p.plan.Waits = slices.Insert(p.plan.Waits, 0, unanswered)
	}
	return p.plan, nil
}

// planner holds one call's working state.
type planner struct {
	want                      Want
	now                       time.Time
	settle, targetGroupSettle time.Duration
	signs                     []Sign
	// unread, if set, says what is not known, unarrived what a sign says has not arrived,
	// and unreleased which of [Picture.Others] is pinned.
	unread, unarrived, unreleased string
	// overcounted says that some revision's status and pods disagree.
	overcounted bool

	revisions []revision
	// stable and canary index revisions. canary is nothing if there is none.
	stable, canary int
	lanes          []lane
	routers        []router
	// pooled says that there is no router, so traffic follows pod counts.
	pooled bool
	// switched and gatedCanary are from the picture.
	switched, gatedCanary bool
	// podsRegister says that a ready pod gets some requests only after a time.
	podsRegister bool

	// world and selects, which is by lane, include the moves that have been planned so far.
	world   world
	selects []int
	// groups counts the world's, pool is the index of its last lane, and shown counts
	// its first routes: those that the routers have.
	groups, pool, shown  int
	routes, unknownLanes history
	// stored and unrecorded are from the picture.
	stored       []item
	unrecorded   []patch.Ref
	storedDemand int32

	// moving says that this plan changes where traffic goes.
	moving bool
	// held and settling say that some move waits for something else, or for time.
	held, settling bool
	// stuck says that traffic which should move cannot.
	stuck bool
	plan  Plan
}

// moveTraffic plans the moves of lanes and routes. Their writes can fail each by
// itself, so a plan changes selectors or weights, never both.
func (p *planner) moveTraffic(lanes Lanes) {
	var moves []LaneMove
	routes := len(p.world.routes)
	switch {
	case p.want.PodsOnly:
		moves = p.pointLanes(p.needsPinning)
	case p.want.Aborted && !p.pooled:
		// Only the stable lane may come before the retreat.
		moves = p.pointLanes(isStable)
		p.shiftTowardWant()
		p.plan.dependence.retreat, p.plan.dependence.retreatWaits = p.moving, !p.moving && p.settling
		if !p.moving {
			moves = append(moves, p.pointLanes(func(l *lane) bool { return !isStable(l) })...)
			p.plan.dependence.retreat = slices.ContainsFunc(moves, func(m LaneMove) bool { return m.Retreat })
		}
	default:
		moves = p.pointLanes(func(*lane) bool { return true })
		p.shiftTowardWant()
		p.plan.dependence.retreat = p.want.Aborted && p.moving
	}
	if p.needsCure() {
		if p.shiftRouters(Split{}, (*shift).cure); !p.moving {
			moves = append(moves, p.cureLane()...)
		}
		p.plan.Cures = p.moving
	}
	if p.plan.dependence.routeWrites = len(p.plan.Changes.Writes); p.plan.dependence.routeWrites > 0 {
		p.routes.announce(p.encode(p.world.routes[routes:]), p.routesVersions())
	}
	// Whatever is sent as a retreat has to land among others' edits.
	for i := range moves {
		moves[i].Retreat = moves[i].Retreat || p.plan.dependence.retreat
	}
	if p.unread == "" && !p.want.PodsOnly || len(moves) > 0 {
		p.plan.Changes.Writes = append(p.plan.Changes.Writes, lanes.Write(moves)...)
	}
	p.plan.Routed = p.plan.Routed && !p.moving
}

// needsPinning reports whether a stable lane sends its share to every revision, or to no pod.
func (p *planner) needsPinning(l *lane) bool {
	return isStable(l) && l.steered && !l.Missing && (l.Hash == "" || p.selectedBy(l.Hash).readyIn(p.world.groups) == 0)
}
