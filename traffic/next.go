package traffic

import (
	"cmp"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// Options are the times that changes take to reach the proxies. Zero means
// the default, and a negative time means no wait.
type Options struct {
	// Settle defaults to 2 seconds.
	Settle time.Duration
	// TargetGroupSettle defaults to 60 seconds. See [Routing.TargetGroups].
	TargetGroupSettle time.Duration
}

// Plan is the moves that are safe now, in any prefix of this order: Changes,
// Scales, Evictions.
type Plan struct {
	// Changes write routes and lanes. Their guards cover routers and lanes;
	// the caller adds those for its revisions.
	Changes   patch.Changes
	Scales    []Scale
	Evictions []Eviction
	// Waits are the moves that are not safe yet, most telling first.
	Waits []Wait

	// Routed says that lanes and routes were already as wanted. While there
	// is a canary, the stable lane's selector is not part of that.
	Routed bool
	// Reached adds that the canary and the arms had their ready pods, and
	// that none of the canary's is about to go.
	Reached bool
	// MayPromote says that [Want.Candidate] has earned being stable.
	MayPromote bool

	// Record is to be stored before any other write. It is opaque.
	Record string
	// RecordDue is false if storing Record can wait for some other write.
	RecordDue bool
}

// Scale sets a revision's pod count and the end of its scale-down delay.
type Scale struct {
	Hash     string
	Replicas int32
	// ScaleDownAt is to be stored and handed back as [Revision.ScaleDownAt].
	ScaleDownAt time.Time
	Reason      string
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
	if err := check(&picture, &want); err != nil {
		return Plan{}, err
	}
	want.Total = cmp.Or(max(0, want.Total), 100)
	p := planner{
		want: want, now: now, partial: picture.Partial, partialCause: picture.PartialCause,
		settle: cmp.Or(options.Settle, 2*time.Second), targetGroupSettle: cmp.Or(options.TargetGroupSettle, time.Minute),
	}
	p.observe(picture)
	p.dateChanges(picture.Record)
	p.setTargets()

	p.plan.Routed = !p.partial
	if !p.want.PodsOnly {
		p.moveTraffic(picture.Lanes)
	}
	p.movePods()

	p.plan.RecordDue = p.plan.RecordDue || p.plan.Record != picture.Record && p.plan.IsWaiting(WaitSettle)
	p.plan.MayPromote = p.mayPromote()
	if p.partial {
		p.plan.Waits = slices.Insert(p.plan.Waits, 0, Wait{Reason: WaitHeld, Message: p.whyPartial()})
	}
	return p.plan, nil
}

// planner holds one call's working state.
type planner struct {
	want Want
	now  time.Time
	// partial says that something is not known, and partialCause what.
	partial      bool
	partialCause string

	revisions []revision
	// stable and canary index revisions. canary is nothing if there is none.
	stable, canary int
	lanes          []lane
	routers        []router
	// pooled says that there is no router, so traffic follows pod counts.
	pooled bool
	// live is what the lanes select and how many pods are ready, after the
	// moves that have been planned so far.
	live endpoints

	settle, targetGroupSettle time.Duration
	routesSettleAt            time.Time
	// moving says that this plan changes where traffic goes.
	moving bool
	plan   Plan
}

func (p *planner) moveTraffic(lanes Lanes) {
	var laneWrites []patch.Write
	if lanes != nil && !p.partial {
		laneWrites = lanes.Write(p.pointLanes())
	}
	// A proxy may get a new selector before a new weight or after it, so a
	// plan changes one or the other.
	if !p.moving {
		for i := range p.routers {
			p.shiftRouter(&p.routers[i])
		}
	}
	// Upkeep of the lanes goes last, so that it cannot hold up an abort.
	p.plan.Changes.Writes = append(p.plan.Changes.Writes, laneWrites...)
	p.plan.Routed = p.plan.Routed && !p.moving
}
