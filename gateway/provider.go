// Package gateway is the router for Gateway API. It reads the configuration of
// upstream's plugin, under the key "argoproj-labs/gatewayAPI", and needs no
// plugin binary.
//
// It sets the weights in every rule that names both lanes, adds and removes its
// own rules and arms, and leaves everything else as written. Unstructured routes
// are read in place, and any other form is converted through JSON.
package gateway

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// Provider implements [router.Provider]. Package rollout registers it by default.
type Provider struct{}

// Describe implements [router.Provider].
func (Provider) Describe() router.Description {
	return router.Description{Key: "argoproj-labs/gatewayAPI", HeaderRoutes: true, Mirrors: true, StickyUsers: true, MaxArms: maxItems - 2}
}

// Configure implements [router.Provider].
func (Provider) Configure(spec router.Spec, objects router.Objects) (setup router.Setup, problems []traffic.Problem) {
	c, problems := router.Decode[config](spec)
	if c == nil {
		return setup, problems
	}
	needs := needs{spec: &spec, namespace: cmp.Or(c.Namespace, spec.Owner.Namespace), steps: stepsOf(&spec, objects), objects: objects}
	for _, choice := range c.choices() {
		needs.addRoutes(&choice)
	}
	needs.addForArms()
	needs.addGrants()
	return needs.Setup, c.check(&spec)
}

// Read implements [router.Provider].
func (Provider) Read(spec router.Spec, lanes router.Lanes, objects router.Objects) (router.Routes, []traffic.Problem) {
	c, problems := router.Decode[config](spec)
	if c == nil {
		return nil, problems
	}
	r := &steering{spec: spec, label: c.label(), steps: stepsOf(&spec, objects), objects: objects}
	for _, choice := range c.choices() {
		problems = append(problems, r.find(&choice, cmp.Or(c.Namespace, spec.Owner.Namespace), objects)...)
	}
	if problems == nil && len(r.routes) == 0 {
		problems = append(problems, spec.Problem("", "selects no route", "label one, or correct the selector or the namespace"))
	}
	r.takeUpLeaving()
	problems = append(problems, r.read(lanes)...)
	if !slices.ContainsFunc(r.routing.Routes, func(route traffic.Route) bool { return route.Kind == traffic.Steered }) {
		return nil, problems
	}
	r.noteBalancers()
	r.routing.Partial = problems != nil
	r.routing.NeedsUpkeep = r.routing.NeedsUpkeep || slices.ContainsFunc(r.routes, r.lacksBuckets)
	return r, problems
}

func stepsOf(spec *router.Spec, objects router.Objects) []v1alpha1.Step {
	if ro, ok := objects.Get(spec.Owner).(*v1alpha1.Rollout); ok && ro.Spec.Strategy.Canary != nil {
		return ro.Spec.Strategy.Canary.Steps
	}
	return nil
}

// find adds the routes of one kind. One that is chosen twice is still written once.
func (r *steering) find(c *choice, namespace string, objects router.Objects) (missing []traffic.Problem) {
	chosen := func(name string) int {
		return slices.IndexFunc(r.routes, func(rt *route) bool { return rt.kind == c.kind && rt.object.GetName() == name })
	}
	for field, named := range c.named {
		ref := c.kind.Named(namespace, named.Name)
		if i := chosen(named.Name); i >= 0 {
			r.routes[i].hasHeaderRoutes = r.routes[i].hasHeaderRoutes || named.UseHeaderRoutes
		} else if rt := newRoute(c.kind, objects.Get(ref), r.spec.Owner); rt != nil {
			rt.field, rt.hasHeaderRoutes = field, named.UseHeaderRoutes
			r.routes = append(r.routes, rt)
		} else {
			missing = append(missing, r.spec.Missing(field, ref))
		}
	}
	if c.hasRivalsElsewhere(&r.spec, r.steps) {
		for _, object := range objects.List(c.kind.Named("", "")) {
			if rt := newRoute(c.kind, object, r.spec.Owner); rt != nil && object.GetNamespace() != namespace {
				r.others = append(r.others, rt)
			}
		}
	}
	if !c.lists(&r.spec) {
		return missing
	}
	selector, _ := metav1.LabelSelectorAsSelector(c.selector) // Configure has checked it
	for _, object := range objects.List(c.kind.Named(namespace, "")) {
		if chosen(object.GetName()) >= 0 {
			continue
		}
		switch rt := newRoute(c.kind, object, r.spec.Owner); {
		case rt == nil:
		case c.selector != nil && selector.Matches(labels.Set(object.GetLabels())):
			rt.field = c.field + "Selector"
			r.routes = append(r.routes, rt)
		default:
			r.others = append(r.others, rt)
		}
	}
	return missing
}

// takeUpLeaving goes on steering the routes that have our marks and are no
// longer chosen, until they are as they were.
func (r *steering) takeUpLeaving() {
	r.others = slices.DeleteFunc(r.others, func(rt *route) bool {
		if rt.leaving = !rt.added.Empty(); rt.leaving {
			r.routes = append(r.routes, rt)
		}
		return rt.leaving
	})
}

// Owners implements [router.Provider].
func (Provider) Owners(object metav1.Object) []patch.Ref {
	return marks.Owners(object, marks.Keys(object.GetAnnotations(), marks.Added)...)
}

// Release implements [router.Provider]. The arms' weight goes to the stable lane.
func (Provider) Release(kind string, object metav1.Object, owner patch.Ref) []patch.Write {
	var rt *route
	for _, choice := range new(config).choices() {
		if choice.kind.Name() == kind {
			rt = newRoute(choice.kind, object, owner)
		}
	}
	if rt == nil || rt.added.Empty() {
		return nil
	}
	r := &steering{spec: router.Spec{Owner: owner}, routes: []*route{rt}}
	r.read(router.Lanes{Stable: traffic.LaneID(rt.added.Stable), Canary: traffic.LaneID(rt.added.Canary)})
	var p edit.Patch
	for _, rule := range rt.steered {
		r.writeWeights(&p, rt, rule.index, routes.WithoutArms(r.routing.Routes[rule.route].Weights))
	}
	rt.writeManaged(&p, nil)
	r.writeMarks(&p, rt, marks.Addition{}, false)
	return []patch.Write{p.Write(rt.served(), rt.object, "remove what "+owner.String()+" had added")}
}
