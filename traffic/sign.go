package traffic

import "github.com/trafficshift/trafficshift/patch"

// Change is one version of one part of the routing, which some proxy may still lack.
// A plan lists them in [Plan.Awaited], and a later one takes a [Sign] of each.
type Change struct {
	// ID differs for each version of each part of one rollout. It is opaque.
	ID   string     `json:"id"`
	Kind ChangeKind `json:"kind"`
	// Lane is set for [OfLane]. Object has that lane or, with no version, the pods.
	Lane   LaneID      `json:"lane,omitzero"`
	Object patch.Guard `json:"object,omitzero"`
	// Hash is what the lane now selects, or the revision that has got its first ready pod.
	Hash string `json:"hash,omitempty"`
	// Routes are the objects of all the routers. Their proxies are the ones that count.
	Routes []patch.Guard `json:"routes,omitempty"`
}

// ChangeKind says what has changed.
type ChangeKind string

// The values of ChangeKind.
const (
	OfRoutes ChangeKind = "Routes"
	OfLane   ChangeKind = "Lane"
	OfPods   ChangeKind = "Pods"
)

// Sign says how far a [Change] has come. With no sign, the settle time decides.
type Sign struct {
	// Change is the [Change.ID]. A sign of any other version counts for nothing.
	Change  string  `json:"change"`
	Arrival Arrival `json:"arrival"`
	// Missing says what is lacking, for [Pending]: "the control plane does not answer".
	Missing string `json:"missing,omitempty"`
}

// Arrival is what a sign says. Of several signs, Pending outranks the others.
type Arrival string

// The values of Arrival. The last two shorten a wait, so they must hold for every proxy.
const (
	// Pending holds the steps and keeps pods, past the settle time, which starts again
	// when the sign ends. It does not hold up an abort or the cure of a harm.
	Pending Arrival = "Pending"
	// Queued says that each proxy will have the change before any later one of the
	// routes. Weights may then move, while pods wait for the settle time.
	Queued Arrival = "Queued"
	// Arrived ends the wait.
	Arrived Arrival = "Arrived"
)
