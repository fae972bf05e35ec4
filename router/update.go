package router

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Update is all that an update will ask of a router.
type Update struct {
	// Openings are sets of managed routes that will be open together. A part of
	// one may be left out, so a router that accepts a set must accept its parts.
	Openings []Opening
	// Experiments are the steps that have arms with a weight.
	Experiments []Experiment
	// Starts says that the revision is new, so a check that is too costly for every plan is due.
	Starts bool
	// ShrinksStable says that stable loses pods with its traffic, so that an
	// abort has to start new ones.
	ShrinksStable bool
	// Template is that of the new pods. It is at TemplateField in TemplateObject.
	Template       *corev1.PodTemplateSpec
	TemplateObject patch.Ref
	TemplateField  string
}

// Experiment is a step whose arms are lanes.
type Experiment struct {
	// Arms is how many have a weight, and Bare is as in [ArmLane].
	Arms int
	Bare bool
	// Field is the path of the arms in the Rollout, for problems.
	Field string
}

// Opening is the managed routes that are open together after one step.
type Opening struct {
	Routes []traffic.ManagedRoute
	// Field is the step's path in the Rollout, for problems.
	Field string
}

// CheckOpenings returns the problems of the first opening that has some.
func (u *Update) CheckOpenings(check func(routes []traffic.ManagedRoute, field string) []traffic.Problem) []traffic.Problem {
	for _, opening := range u.Openings {
		if problems := check(opening.Routes, opening.Field); len(problems) > 0 {
			return problems
		}
	}
	return nil
}
