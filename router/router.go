// Package router is the seam between a Rollout and whatever divides its
// traffic. The built-in routers are behind it, and a [Provider] of your own
// takes its configuration from a key under trafficRouting.plugins.
//
// A router decides nothing. It says which objects it needs, reads routes from
// them, checks an update against its own limits, writes the split that package
// traffic has found safe, and releases what it added. Like the rest of
// planning it performs no I/O, reads no clock and never modifies an object.
package router

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Provider is one kind of router. Pass it to rollout.Gather and
// rollout.ReleaseInstance. It keeps nothing between calls, and may be called
// concurrently.
type Provider interface {
	// Describe returns what holds for every Rollout.
	Describe() Description
	// Configure checks the router's configuration, and says what to fetch. It is
	// called again with what that brought, until it needs nothing more.
	Configure(spec Spec, objects Objects) (Setup, []traffic.Problem)
	// Read returns the routes that reach the lanes, or nil if none can be
	// steered. It is called only for a spec in which Configure found no problem.
	// An object that does not exist is a problem. With problems, the routes that
	// could be read are used only to give traffic back to stable.
	Read(spec Spec, lanes Lanes, objects Objects) (Routes, []traffic.Problem)
	// Owners returns those that the router has marked an object for, in any version of their API.
	Owners(object metav1.Object) []patch.Ref
	// Release returns the write that takes what the router added for owner, and
	// its mark, out of an object. owner is gone, or no longer needs the object.
	Release(kind string, object metav1.Object, owner patch.Ref) []patch.Write
}

// Routes are one Rollout's routes in one router, as they were read.
type Routes interface {
	traffic.Router
	// CheckUpdate returns what the router would refuse or misread at any point
	// of an update, so that none fails half-way.
	CheckUpdate(update Update, objects Objects) []traffic.Problem
}

// Marker is [Routes] whose marks can be out of date while the routes are right.
type Marker interface {
	// UpdateMarks returns the writes, at most one for an object, that correct the
	// marks. They must change no routing: they restart no settle time. One that
	// deletes what a [traffic.Route.Leaving] has left waits until the routes have settled.
	UpdateMarks() []patch.Write
}

// Description names a router, and says which steps it can carry out. What
// bears on safety, its settle time included, is in [traffic.Routing].
type Description struct {
	// Key is the router's key under trafficRouting.plugins, or its field in
	// trafficRouting.
	Key string
	// HeaderRoutes and Mirrors say which managed routes it can open.
	HeaderRoutes, Mirrors bool
	// StickyUsers says that it routes by [Spec.StickyBy], in the write that sets the weights.
	StickyUsers bool
	// MaxArms is how many arms of an experiment can have a weight.
	MaxArms int
	// PrefersPingPong picks the pingPong Services if a Rollout names
	// stableService and canaryService too.
	PrefersPingPong bool
	// GateService, if set, returns the Service that must select a pod for a
	// readiness gate to pass, or "" for a gate that is not the router's.
	GateService func(corev1.PodReadinessGate) string
	// GatePrefix, if set, begins the type of each such gate, and of those that a webhook adds.
	GatePrefix string
}

// Setup is what a router needs for one Rollout.
type Setup struct {
	// Needs are the objects that Read will look for, of any kind.
	Needs []patch.Query
	// UpdateNeeds are fetched only until the Rollout's revision is stable. They
	// are for wide lists, which only the checks of an update look at.
	UpdateNeeds []patch.Query
	// OwnLanes says that the router sends to the lanes that it adds as a
	// [LaneProvider], and not to Services.
	OwnLanes bool
}

// Objects are the answers to [Setup.Needs], the lanes' Services, and
// [Spec.Owner] itself. Services and Ingresses have their k8s.io/api types; other
// kinds are as the caller's [patch.Reader] gave them.
type Objects interface {
	// Get returns nil for an object that does not exist.
	Get(ref patch.Ref) metav1.Object
	// List returns the objects of ref's kind and namespace, or of all if it has
	// none, oldest first.
	List(ref patch.Ref) []metav1.Object
}

// PartialObjects are [Objects] that can tell what is absent from what could not be read.
type PartialObjects interface {
	// Unread reports whether an optional query for ref failed.
	Unread(ref patch.Ref) bool
}
