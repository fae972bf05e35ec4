package alb

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// CheckUpdate implements [router.Routes]. These are no problems of [Read], so
// that an update in hand can still give its traffic back.
func (r rolloutRoutes) CheckUpdate(update router.Update, objects router.Objects) []traffic.Problem {
	problems := r.checkGates(update, objects)
	for _, in := range r.ingresses {
		for _, problem := range [...]*traffic.Problem{in.checkLogin(), r.checkPaths(in), r.checkGroups(in, update), r.checkStickiness(in, update)} {
			if problem != nil {
				problems = append(problems, *problem)
			}
		}
	}
	if problems != nil {
		return problems
	}
	return update.CheckOpenings(r.Check)
}

func (in ingress) problem(field, detail, fix string) *traffic.Problem {
	return &traffic.Problem{Object: kinds.Ingress.Ref(in), Field: field, Detail: detail, Fix: fix}
}

func annotationField(key string) string { return "metadata.annotations[" + key + "]" }

// checkPaths refuses steered paths that the load balancer would never get, or never use.
func (r *Ingresses) checkPaths(in ingress) *traffic.Problem {
	key := r.conditionsKey(r.config.Action)
	conditions, err := parseConditions(in.Annotations[key])
	if err != nil {
		return in.problem(annotationField(key), "is not a list of conditions: "+err.Error(), "correct it, or remove it")
	}
	if over := r.firstExcess(in, conditions); over != "" {
		return in.problem("spec.rules", "makes "+over, "divide the values in "+key+" between several paths, or remove some")
	}
	if field := r.shadow(in); field != "" {
		return in.problem(field, fmt.Sprintf("is a catch-all that comes before the backend %q, so no request reaches that", r.config.Action),
			"put the steered path first, with the pathType Prefix or Exact, or narrow this one")
	}
	return nil
}

// checkGroups refuses an action that would have too many groups, or too much weight.
func (r rolloutRoutes) checkGroups(in ingress, update router.Update) *traffic.Problem {
	key, route := r.actionKey(r.config.Action), &r.routing.Routes[in.route]
	var weight int64
	for _, own := range route.Weights {
		weight += max(0, own)
	}
	switch {
	case in.foreign+2 > maxTargetGroups:
		return in.problem(annotationField(key), fmt.Sprintf("would name %d target groups with the stable and the canary one, and AWS takes %d", in.foreign+2, maxTargetGroups),
			"take some of the others out")
	case route.Foreign > 0 && weight > maxWeight:
		return in.problem(annotationField(key), fmt.Sprintf("gives the Rollout's groups a weight of %d together, and one group can have %d", weight, maxWeight),
			"divide all of the action's weights by one number")
	}
	for _, e := range update.Experiments {
		if groups := in.foreign + 2 + e.Arms; groups > maxTargetGroups {
			return &traffic.Problem{
				Object: r.config.Owner, Field: e.Field,
				Detail: fmt.Sprintf("with %d weighted arms, %s of %s would name %d target groups, and AWS takes %d", e.Arms, key, kinds.Ingress.Ref(in), groups, maxTargetGroups),
				Fix:    "take the weight off some arms, or other groups out of the action",
			}
		}
	}
	return nil
}

func (r rolloutRoutes) checkStickiness(in ingress, update router.Update) *traffic.Problem {
	source := in.stickyTargets
	// An arm that inherits nothing has the Ingress's attributes.
	if source == (patch.Ref{}) && slices.ContainsFunc(update.Experiments, func(e router.Experiment) bool { return e.Bare }) {
		if a, _ := parseAction(in.Annotations[r.actionKey(r.config.Action)]); !r.wantsStickiness(a) {
			source = r.stickyTargetsOf(in, nil)
		}
	}
	if source == (patch.Ref{}) {
		return nil
	}
	return new(r.spec.Problem(".stickinessConfig",
		fmt.Sprintf("is not enabled, but %s has stickiness.enabled=true in %s, and AWS refuses that in an action with several target groups", source, r.attributesKey()),
		"set {enabled: true, durationSeconds: N}, or remove that attribute"))
}
