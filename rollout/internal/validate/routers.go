package validate

import (
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// checkAgainstRouters checks what the steps and the template will ask of the
// routers, so that no update fails half-way.
func checkAgainstRouters(facts *snapshot.Snapshot, strategy Strategy) []traffic.Problem {
	if !facts.Config.Routed() {
		return nil
	}
	c, limit := Checker{Facts: facts}, finestWeight(facts)
	for i := range facts.Outline.Steps {
		c.abilities(i)
		c.weights(i, limit)
	}
	if c.Problems != nil {
		return c.Problems
	}
	if len(checkUpdate(facts, strategy.Update(facts, false))) == 0 {
		return nil
	}
	// This costs more, and names the first step at fault.
	return checkUpdate(facts, strategy.Update(facts, true))
}

func checkUpdate(facts *snapshot.Snapshot, update router.Update) (problems []traffic.Problem) {
	update.Template, update.Starts = facts.Template, facts.Desired.Hash != facts.Record.Hash
	update.TemplateObject, update.TemplateField = facts.TemplateSource()
	for _, routes := range facts.Routing.Routes {
		problems = append(problems, routes.CheckUpdate(update, facts.Objects)...)
	}
	return problems
}

// abilities refuses a step that the routers cannot carry out. A mirror takes no
// request from anyone, so one router that has mirrors is enough.
func (c *Checker) abilities(index int) {
	outline, routers := &c.Facts.Outline, c.Facts.Config.Routers
	step, weighted := &outline.Steps[index], 0
	if step.SetMirrorRoute != nil && !slices.ContainsFunc(routers, func(r routing.Router) bool { return r.Mirrors }) {
		c.Add(outline.StepField(index)+".setMirrorRoute", "the router "+routers[0].Key+" cannot mirror", "add a router that can, or remove the step")
	}
	for _, arm := range ptr.Deref(step.Experiment, v1alpha1.ExperimentStep{}).Templates {
		if arm.Weight != nil {
			weighted++
		}
	}
	for i := range routers {
		r := &routers[i]
		if step.SetHeaderRoute != nil && !r.HeaderRoutes {
			c.Add(outline.StepField(index)+".setHeaderRoute", "the router "+r.Key+" has no header routes", "use a router that has, or remove the step")
		}
		if weighted > r.MaxArms {
			c.Add(outline.StepField(index)+".experiment.templates",
				fmt.Sprintf("%d arms have a weight, and the router %s can send to %d", weighted, r.Key, r.MaxArms), "take the weight off the others")
		}
	}
}

// weightLimit is the least weight that every router can write, out of total.
type weightLimit struct {
	smallest, total int32
	router          string
	// bucket is the least that has some sticky users, if there are any.
	bucket int32
}

func finestWeight(facts *snapshot.Snapshot) weightLimit {
	limit := weightLimit{total: ptr.Deref(facts.Outline.Routing.Routers.MaxTrafficWeight, 100)}
	if facts.Flags.StickyBy != "" {
		limit.bucket = (limit.total + sticky.Finest - 1) / sticky.Finest
	}
	for i, routes := range facts.Routing.Routes {
		if smallest := new(routes.Routing()).Smallest(limit.total); smallest > limit.smallest {
			limit.smallest, limit.router = smallest, facts.Config.Routers[i].Key
		}
	}
	return limit
}

// weights refuses a weight that would round to nothing: its step would pass
// with no traffic.
func (c *Checker) weights(index int, limit weightLimit) {
	outline := &c.Facts.Outline
	tooFine := func(weight *int32) bool {
		return weight != nil && *weight > 0 && *weight < max(limit.smallest, limit.bucket)
	}
	refuse := func(field string, weight int32) {
		if limit.bucket > limit.smallest {
			c.Add(outline.StepField(index)+field, fmt.Sprintf("%d of %d is too little to have any user of %s", weight, limit.total, v1alpha1.StickyByAnnotation),
				fmt.Sprintf("use at least %d", limit.bucket))
			return
		}
		c.Add(outline.StepField(index)+field, fmt.Sprintf("%d of %d is finer than the weights that the router %s can write here", weight, limit.total, limit.router),
			fmt.Sprintf("use at least %d or, beside other destinations, multiply all of the route's weights", limit.smallest))
	}
	step := &outline.Steps[index]
	if tooFine(step.SetWeight) {
		refuse(".setWeight", *step.SetWeight)
	}
	for i, arm := range ptr.Deref(step.Experiment, v1alpha1.ExperimentStep{}).Templates {
		if tooFine(arm.Weight) {
			refuse(fmt.Sprintf(".experiment.templates[%d].weight", i), *arm.Weight)
		}
	}
}
