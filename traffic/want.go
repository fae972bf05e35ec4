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
	// has not earned the lane yet or has no one hash.
	Unpinned bool
	// Canary has no Hash if there is none. It gets no traffic while it has no
	// ready pod, and then its lane follows the stable one.
	Canary Target
	// Gradual lets the canary's weight rise in the parts that are covered.
	// Otherwise it moves whole.
	Gradual bool
	Arms    []Arm
	// Routes are the managed routes, in order of precedence.
	Routes []ManagedRoute
	// Retiring revisions lose their pods, newest first. A revision that the
	// want does not mention is left alone.
	Retiring []Retiring

	// MaxSurge and MaxUnavailable bound the pods above and the ready pods
	// below Replicas when there is no router. MaxUnavailable, or 1 if that is
	// more, also bounds how many outdated pods are replaced at once.
	MaxSurge, MaxUnavailable int32

	// PodsOnly leaves lanes and routes as they are.
	PodsOnly bool
	// Standing says that the routes have been as wanted before, so a
	// difference is someone else's doing and is worth an event.
	Standing bool
}

// Target is what is wanted of one revision.
type Target struct {
	Hash string
	// Weight is out of [Want.Total]. The revision is never given more.
	Weight int32
	// Pods is how many pods it should have. The stable revision gets more
	// while it needs them for traffic that it has or must take back.
	Pods int32
	// Needs, if set, is how many ready pods Weight needs, in place of [Cover].
	Needs int32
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
	// Gradual lets it shrink with its traffic, so only the last pods wait.
	Gradual bool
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

// Cover returns how many ready pods a revision needs before it may carry
// weight out of total. It rounds up: 3 replicas at 10 of 100 need 1 pod.
// With no replicas or no weight the answer is 0.
func Cover(replicas, weight, total int32) int32 {
	if replicas <= 0 || weight <= 0 || total <= 0 {
		return 0
	}
	return int32((int64(replicas)*int64(min(weight, total)) + int64(total) - 1) / int64(total))
}
