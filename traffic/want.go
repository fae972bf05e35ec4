package traffic

import "time"

// Want is where traffic and pods should end up. It has no order: an abort, a
// rollback and the repair of a revert are only different wants.
type Want struct {
	// Replicas is how many ready pods all the traffic needs. With 0, no pods
	// are owed and every move is safe.
	Replicas int32
	// Total is the weight that means all traffic. It defaults to 100.
	Total int32

	// Stable gets the weight that the others leave. Its Weight is ignored.
	Stable Target
	// Unpinned wants the stable lane to select every revision, because Stable
	// has not earned the lane yet.
	Unpinned bool
	// Aborted says that the update was found bad. The traffic then goes back
	// before anything else moves, and stable may be short by MaxUnavailable, or
	// by 1: one sick pod must not keep traffic on a bad revision.
	Aborted bool
	// Canary has no Hash if there is none. It gets no traffic while it has no
	// ready pod, and then its lane follows the stable one.
	// Its weight moves whole, unless an [Adopted] stable revision gives up pods
	// as the canary gets them.
	// With [Picture.Switched], a Weight of Total asks for the stable lane, and
	// Weight must otherwise be 0.
	Canary Target
	// CanaryLane says when that lane goes to the canary.
	CanaryLane Pinning
	// Standby revisions get their pods and no traffic, and nothing waits for them.
	Standby []Target
	Arms    []Arm
	// Candidate, if it has a Hash, is to become stable once MinReady of its pods
	// are available. See [Plan.MayPromote].
	Candidate Target
	// Routes are the managed routes, in order of precedence. Have the router
	// check them first: it leaves out what it cannot express.
	Routes []ManagedRoute
	// Retiring revisions lose their pods, in the order of [Picture.Revisions].
	// A revision that the want does not mention is left alone.
	Retiring []Retiring

	// MaxSurge, if set, bounds the pods above Replicas. With a router, the canary's
	// weight then rises in parts, as stable shrinks.
	MaxSurge *int32
	// MaxUnavailable bounds the ready pods below Replicas when there is no router;
	// it and MaxSurge must not both be 0 then. It, or 1, also bounds how many
	// outdated pods go at once.
	MaxUnavailable int32

	// PodsOnly leaves lanes and routes as they are, but gets requests answered, and
	// pins a stable lane that would send traffic to every revision.
	PodsOnly bool
	// Repair says that the routes have been as wanted before, so a
	// difference is someone else's doing and is worth an event.
	Repair bool
}

// Pinning says when a lane is pointed at the revision that it is for.
type Pinning int

const (
	// WhenReady waits for a ready pod.
	WhenReady Pinning = iota
	// NotYet leaves a lane that is pinned where it is.
	NotYet
	// WithoutPods points it at a revision that is to have none, so that no other
	// answers in its place. The lane's own clients are then owed nothing.
	WithoutPods
)

// Target is what is wanted of one revision.
type Target struct {
	Hash string
	// Weight is out of [Want.Total]. The revision is never given more.
	Weight int32
	// Pods is how many pods it should have, usually the [Cover] of Weight. With
	// 0, a canary gets no traffic. The stable revision gets more while it needs
	// them for traffic that it has or must take back.
	Pods int32
	// MaxPods, if set, is how many an [Adopted] stable revision may get when the
	// update cannot go on until it has taken all the traffic.
	MaxPods int32
	// MinReady, if set, is how many ready pods are enough for Weight. Below
	// the Cover, that accepts an overload.
	MinReady int32
	// Reached is the highest Weight that it has had in this update. Stable may not be
	// short to take that much from it.
	Reached int32
	// Approved says that it has earned all the traffic, even if its Weight is held
	// lower. Stable may then not be short to take traffic from it.
	Approved bool
}

// Arm is an extra revision that takes its weight from the stable one.
type Arm struct {
	Target
	// Role is that of the arm's lanes, if it has any.
	Role Role
}

// Retiring is a revision that is to lose its traffic and shrink.
type Retiring struct {
	Hash string
	// Pods is how many pods it may keep.
	Pods int32
	// Delay is how long it keeps them all after its last traffic has left.
	Delay time.Duration
	// Approved is as in [Target].
	Approved bool
	// ShrinkWithTraffic keeps only the last pods for the delay.
	ShrinkWithTraffic bool
}

// ManagedRoute is each steered route narrowed to some requests, which go to
// the canary lane.
type ManagedRoute struct {
	Name string
	// Matches are alternatives.
	Matches []Match
	// Mirror sends copies of Percent of the requests, and leaves the requests
	// themselves to the steered weights.
	Mirror  bool
	Percent int32
}

// Match picks the requests that pass all of its tests.
type Match struct {
	Method, Path StringMatch
	Headers      map[string]StringMatch
}

// StringMatch has one field set, or none to accept everything.
type StringMatch struct {
	Exact, Prefix, Regex string
}
