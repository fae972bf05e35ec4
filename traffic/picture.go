package traffic

import (
	"math"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// Picture is what is live. It is read from the objects, never from a status.
type Picture struct {
	// Revisions need only list those that have pods or are wanted.
	Revisions []Revision
	// Lanes may be nil if there are no Routers.
	Lanes Lanes
	// Others are lanes that the caller has let go, and unpins by other means. Until every
	// proxy has that, each is taken to have all the traffic.
	Others []Lane
	// Repoint is for a caller that cannot tell which routes reach Lanes and Others. It moves
	// any one of them, which then goes to stable if its pods are dead or withdrawn.
	Repoint func(Lane, LaneMove) []patch.Write
	// Routers is empty if traffic follows pod counts, or is Switched.
	Routers []Router
	// Switched says that there are no Routers, and that the stable lane has all
	// the traffic, which moves when that lane is pointed at another revision. A
	// canary lane has only clients of its own.
	Switched bool
	// TargetGroups says that a load balancer which is not among Routers sends to
	// the pods, once they have registered. See [Routing.TargetGroups].
	TargetGroups bool
	// TargetGroupLanes are the lanes that such a load balancer sends to, whatever their weights.
	TargetGroupLanes []LaneID
	// GatedCanary says that pods turn ready only while the canary lane selects
	// them, so that lane is unpinned until the revision that it is for has one.
	GatedCanary bool
	// Unread, if set, says what could not be read or is out of date, and what would
	// mend that. A move is then made only if it is safe whatever that holds, but a
	// change of a lane or a route that ends a harm trusts the selectors.
	Unread string
	// Record is the last [Plan.Record] that was stored.
	Record string
	// Unrecorded are the objects that a retreat has been sent to since, with no record
	// stored first. Every wait then starts again, but for those of a retreat.
	Unrecorded []patch.Ref
}

// Revision is a set of like pods, usually a ReplicaSet.
type Revision struct {
	// Hash is the label value that selects the pods.
	Hash string
	// HashLabel is the label's key, if it is not the one that the lanes use.
	HashLabel string
	// Mixed says that no one label selects all the pods and no others, so only
	// an unpinned lane reaches them. Hash is then just a name.
	Mixed bool
	// Parts are the groups of a Mixed revision's pods that a hash does select.
	Parts []Part
	// Labels, if set, are those that all the pods have. NextLabels, if set, are
	// what the caller would change them to: see [Plan.KeepLabels].
	Labels, NextLabels map[string]string
	// Object has the pods. It and Name, such as "revision 7", are for waits.
	Object patch.Ref
	Name   string
	Origin Origin
	// Replicas is spec.replicas and Available is status.availableReplicas.
	// The smaller of them is how many pods can be counted on.
	Replicas, Available int32
	// Ready is status.readyReplicas, if that is more. Such pods cover nothing
	// yet, but they do serve, and are not taken from their traffic lightly.
	Ready int32
	// Running is status.replicas, if that is more than Replicas.
	Running int32
	// ReadyPods, if set, is how many ready pods were found by reading the pods.
	// An evicted pod is gone before a status says so.
	ReadyPods *int32
	// Deleting says that the revision's object is being deleted.
	Deleting bool
	// Outdated is how many of the ready pods are to be replaced.
	Outdated int32
	// LastReady is when the newest ready pod became so, if Outdated is set.
	LastReady time.Time
	// FirstReady, if set, is when the oldest did. It lets an abort wait for new
	// pods while no record can be stored.
	FirstReady time.Time
	// Gated are the pods that wait only for a target group's readiness gate.
	Gated []GatedPod
	// ScaleDownAt is the last [Scale.ScaleDownAt] that was stored.
	ScaleDownAt time.Time
}

// GatedPod is a pod whose containers have been ready since some time.
type GatedPod struct {
	Name           string
	Created, Since time.Time
}

// Part is some of a revision's pods.
type Part struct {
	// Hash selects them. HashLabel is its key, if that is not [Revision.HashLabel].
	Hash, HashLabel string
	Ready           int32
	// Labels, if set, are those of the group's pods.
	Labels map[string]string
}

// Origin says where a revision's pods come from.
type Origin int

const (
	// Own pods were started for this rollout.
	Own Origin = iota
	// Adopted pods served before it, and are outside MaxSurge.
	Adopted
	// Experimental pods are extra: outside MaxSurge and MaxUnavailable.
	Experimental
)

// Role says whose traffic a lane carries: [Stable], [Canary], or with any
// other value an [Arm].
type Role string

// The roles that every rollout has.
const (
	Stable Role = "stable"
	Canary Role = "canary"
)

// IsArm reports whether the role is neither of those.
func (r Role) IsArm() bool { return r != Stable && r != Canary }

// LaneID names a lane. Exactly one field is set.
type LaneID struct {
	Subset, Service string
}

// String returns the form used in messages: "subset stable".
func (id LaneID) String() string {
	if id.Subset != "" {
		return "subset " + id.Subset
	}
	return "Service " + id.Service
}

// Lane is a subset or a Service as it is now.
type Lane struct {
	ID   LaneID
	Role Role
	// Hash is what the lane selects. It is empty if the lane is unpinned.
	Hash string
	// Selector, if set, is all that the lane selects by besides the hash. It
	// reaches only the revisions whose [Revision.Labels] have those.
	Selector map[string]string
	// Broken, if set, says why the lane reaches no pod at all, and what would mend it.
	Broken string
	// Object has the lane, and ResourceVersion is that object's.
	Object          patch.Ref
	ResourceVersion string
	// Created, if set, is the server's time for a Service.
	Created time.Time
	// Missing is set for a lane that does not exist. An arm's is then made. Any
	// other counts as [Picture.Unread].
	Missing bool
	// Alternates is set for a lane that takes turns at being stable. While it
	// is idle it keeps its revision instead of following the stable lane.
	Alternates bool
}

// Lanes reads and writes lanes. Package subsets implements it.
type Lanes interface {
	// Lanes returns the lanes as they are now.
	Lanes() []Lane
	// Guards returns the objects that the lanes were read from.
	Guards() []patch.Guard
	// Write turns moves into at most one write per object. It is called with
	// no moves too, for upkeep that moves no traffic.
	Write(moves []LaneMove) []patch.Write
}

// LaneTester is Lanes that can confirm one lane whatever else has changed in
// its objects, so that an abort need not wait for them to be left alone.
type LaneTester interface {
	// Tests returns one of [patch.Group.Tests] for each object that says what
	// a lane selects.
	Tests(lane LaneID) []patch.Write
}

// LaneMove points, makes or removes a lane.
type LaneMove struct {
	Lane LaneID
	// Hash is empty to unpin the lane. HashLabel is [Revision.HashLabel].
	Hash, HashLabel string
	Remove          bool
	// Repair says that the lane was pinned when it was last seen.
	Repair bool
	// Retreat is as in [Split].
	Retreat bool
	Reason  string
}

// Router reads and writes routes. Package router says how a Rollout gets one.
type Router interface {
	// Routing returns the routes as they are now.
	Routing() Routing
	// CompareManaged reports whether one of the wanted managed routes is absent or
	// out of date, and whether one is there that is not wanted as it stands.
	CompareManaged(wanted []ManagedRoute) (missing, surplus bool)
	// Write turns a split into at most one write per object.
	Write(split Split) []patch.Write
}

// Routing is every route of one router that reaches a lane.
type Routing struct {
	// Lanes includes one stable and one canary lane. A lane that
	// [Picture.Lanes] does not know is an arm's leftover, and is emptied.
	Lanes  []LaneID
	Routes []Route
	// Guards are the objects that the routes were read from.
	Guards []patch.Guard
	// TargetGroups says that pods must register with a lane before they get
	// its traffic, which takes [Options.TargetGroupSettle], as does any change
	// of the routes. Such a lane is named and pointed before its pods exist, and repointed only while idle.
	TargetGroups bool
	// KeepsLanes says that a steered route has to name the canary lane, even while
	// that is a target group whose Service is missing.
	KeepsLanes bool
	// Settle, if it is longer than [Options.Settle], is how long a change of
	// these routes, or of a lane, takes to reach every proxy.
	Settle time.Duration
	// MaxTotal, if set, is the most that a route's weights may add up to.
	MaxTotal int64
	// NeedsStable says that every request fails while the stable lane has no
	// ready pod, whatever the weights are.
	NeedsStable bool
	// NeedsUpkeep asks for a [Split] even if no weight changes.
	NeedsUpkeep bool
	// Partial says that some routes could not be read. See [Picture.Unread].
	Partial bool
	// Behind, if set, says that the router has not read these routes yet, and how that
	// shows. It is a [Pending] for each change.
	Behind string
	// Rejected, if set, says why the router does not serve them as written, and what would
	// mend that. No traffic then leaves the stable lane, and no step completes.
	Rejected string
}

// Smallest returns the least weight out of total that every steered route can
// give a lane. A smaller one would round to nothing.
func (r *Routing) Smallest(total int32) int32 {
	smallest := int64(1)
	for i := range r.Routes {
		if route := &r.Routes[i]; route.Kind == Steered {
			whole := max(1, r.unit(route, total)+route.Reserved+route.Foreign)
			smallest = max(smallest, (int64(total)+whole-1)/whole)
		}
	}
	return int32(smallest)
}

// unit returns what the lanes' weights in a route add up to once it is written:
// total, unless the router's limit or foreign weights fix another sum.
func (r *Routing) unit(route *Route, total int32) int64 {
	switch {
	case route.Foreign+route.Reserved > 0:
		return sum(route.Weights)
	case r.MaxTotal > 0:
		return min(int64(total), r.MaxTotal)
	}
	return int64(total)
}

// Unnamed is the weight of a lane that a route does not name.
const Unnamed = -1

// Route divides some requests between lanes, by relative weights.
type Route struct {
	Kind RouteKind
	// Managed is set for the header and mirror routes that a [Split] opened.
	Managed bool
	// Stray is set for a managed route whose lane has lost its weight, and still has users who
	// went by that. Any [Split] sends them by the weights again.
	Stray bool
	// Leaving is set for a route that is no longer to be steered. It gives its
	// traffic back for good as soon as stable could take all of it.
	Leaving bool
	// Weights has one entry for each of [Routing.Lanes].
	Weights []int64
	// Foreign is the weight of other destinations. The lanes divide the rest.
	Foreign int64
	// Reserved is like Foreign, but comes out of the stable lane's part alone.
	Reserved int64
	// Sticky says that a client stays with a lane for as long as the route names
	// that, even at weight 0. Such a lane keeps a ready pod. With
	// [Routing.TargetGroups], a [Split] sets it to [Unnamed] before it is repointed.
	Sticky bool
	// MaxLanes, if set, is how many lanes the route may name at once. It counts
	// only with [Routing.TargetGroups].
	MaxLanes int
}

// RouteKind says how many pods a route's traffic needs.
type RouteKind int

const (
	// Steered routes follow the want. Each share needs its cover.
	Steered RouteKind = iota
	// Fixed routes keep their weights. The stable lane's share needs its
	// cover, and any other lane's one ready pod.
	Fixed
	// Mirrored requests need one ready pod.
	Mirrored
)

// Split is a change to one router.
type Split struct {
	// Weights has one entry for each of [Routing.Routes]: nil, or the route's
	// new Weights.
	Weights [][]int64
	// SetManaged says that Managed replaces all the managed routes.
	SetManaged bool
	Managed    []ManagedRoute
	// Repair is [Want.Repair].
	Repair bool
	// Retreat says that the split only gives traffic back to stable, after an
	// abort. Its writes should test the fields that they depend on in place of
	// the resourceVersion, so that somebody else's edits cannot hold them up.
	Retreat bool
	Reason  string
}

// LaneWeight is a lane and the weight that it has.
type LaneWeight struct {
	Lane
	Weight int32
}

// Weights returns the lanes of the first router, each with its weight out of total in
// the first steered route, or the first that is not leaving. It is for reporting.
func (p Picture) Weights(total int32) []LaneWeight {
	if len(p.Routers) == 0 || p.Lanes == nil {
		return nil
	}
	routing := p.Routers[0].Routing()
	var route *Route
	for i := range routing.Routes {
		if next := &routing.Routes[i]; next.Kind == Steered && (route == nil || route.Leaving && !next.Leaving) {
			route = next
		}
	}
	if route == nil {
		return nil
	}
	whole := float64(max(1, sum(route.Weights)+route.Reserved))
	weights := make([]LaneWeight, 0, len(routing.Lanes))
	for k, id := range routing.Lanes {
		for _, lane := range p.Lanes.Lanes() {
			if lane.ID == id {
				share := float64(max(0, route.Weights[k])) / whole
				weights = append(weights, LaneWeight{lane, int32(math.Round(share * float64(total)))})
			}
		}
	}
	return weights
}

func sum(weights []int64) (total int64) {
	for _, weight := range weights {
		total += max(0, weight)
	}
	return total
}
