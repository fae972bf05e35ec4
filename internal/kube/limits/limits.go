// Package limits has the sizes past which input is refused. They are far above
// real use, and docs/compatibility.md lists them.
package limits

const (
	// Pods bounds a Rollout's replicas, and those of a step or an arm.
	Pods = 100_000
	// Steps bounds a Rollout's steps.
	Steps = 2000
	// Items bounds managed routes, the matches of one, arms and routers.
	Items = 100
	// TotalWeight bounds maxTrafficWeight.
	TotalWeight = 1_000_000
	// SteeredRoutes keeps a change of one object's weights within one patch.
	SteeredRoutes = 2000
	// Routes bounds all the routes of one object.
	Routes = 4000
	// Operations is the most that the API server accepts in one patch.
	Operations = 10_000
)
