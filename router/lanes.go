package router

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// Lanes are what a router divides traffic between.
type Lanes struct {
	// Stable and Canary are Services. With [Setup.OwnLanes] they are empty.
	Stable, Canary traffic.LaneID
	// Arms are all the lanes of experiments' arms, ended ones included.
	Arms []ArmLane
}

// ArmLane is a lane that exists, or is about to, for an experiment's arm.
type ArmLane struct {
	ID   traffic.LaneID
	Role traffic.Role
	// Like is the role whose settings the arm's destination copies. Without it
	// the destination is left as it is.
	Like traffic.Role
	// Bare copies only what is needed to reach the pods.
	Bare bool
}

// LaneProvider is a [Provider] whose lanes are more than plain Services.
type LaneProvider interface {
	Provider
	// AddLanes returns lanes with the router's own added. With a problem, no
	// lane can be used.
	AddLanes(spec Spec, lanes subsets.Config, arms []WeightedArm, objects Objects) (subsets.Config, []traffic.Problem)
	// ReleaseLanes returns the write that unpins the lanes which spec no longer
	// names, in an object that it still needs.
	ReleaseLanes(kind string, object metav1.Object, spec Spec) []patch.Write
}

// LaneFinder is a [LaneProvider] that can find its lanes with no spec. It is asked when
// a Rollout's status and every copy of its spec are lost, whichever routers it has now.
type LaneFinder interface {
	// FindNeeds returns the queries that FindLanes depends on.
	FindNeeds(namespace string) []patch.Query
	// FindLanes returns the subsets among objects that owner has pinned, and those that nobody has.
	FindLanes(owner patch.Ref, objects Objects) []traffic.Lane
}

// WeightedArm is an experiment's arm that has a weight.
type WeightedArm struct {
	// Name is unique in the namespace, and can name a Service.
	Name string
	// Role, Like and Bare are as in [ArmLane]. Like is empty once the experiment
	// has ended.
	Role, Like traffic.Role
	Bare       bool
	PodLabels  map[string]string
}
