package alb

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/traffic"
)

// maxKey is how long an annotation's key may be after its slash.
const maxKey = 63

// check returns what keeps an Ingress from being steered.
func (r *Ingresses) check(in ingress) *traffic.Problem {
	name, key, all := r.config.Action, r.actionKey(r.config.Action), backends(in.Ingress)
	if !slices.ContainsFunc(all, func(b networkingv1.IngressServiceBackend) bool { return b.Name == name }) {
		return in.problem("spec.rules", fmt.Sprintf("no path has the backend %q", name), "add one with the port name use-annotation, or correct rootService")
	}
	if !slices.ContainsFunc(all, func(b networkingv1.IngressServiceBackend) bool { return actionOf(&b) == name }) {
		return in.problem("spec.rules", fmt.Sprintf("the backend %q has a real port, so the load balancer ignores the weights", name), "set its port to {name: use-annotation}")
	}
	if len(validation.IsQualifiedName(strings.ToLower(key))) > 0 {
		return in.problem(annotationField(key), fmt.Sprintf("cannot be an annotation's key, which has a DNS name before the slash and at most %d characters after it", maxKey),
			fmt.Sprintf("give the backend and rootService a name of at most %d characters, or correct annotationPrefix", maxKey-len("actions.")))
	}
	if owner, key := r.otherOwner(in); key != "" {
		return in.problem(annotationField(key), "belongs to "+marks.Describe(owner), "give each its own action, or delete that one")
	}
	for _, route := range r.config.ManagedRoutes {
		text := in.Annotations[r.actionKey(route)]
		if a, _ := parseAction(text); route == name || text != "" && slices.Max(r.weigh(traffic.Fixed, a.targets()).Weights) == traffic.Unnamed {
			return in.problem(annotationField(r.actionKey(route)), fmt.Sprintf("is no header route, but %q is the name of one", route), "give the managed route another name")
		}
	}
	field := annotationField(key)
	a, err := parseAction(in.Annotations[key])
	if err != nil {
		return in.problem(field, err.Error(), "correct it, or remove it to have it written")
	}
	targets := a.targets()
	for i, t := range targets {
		if r.laneOf(t.service) >= 0 && slices.ContainsFunc(targets[:i], func(earlier target) bool { return earlier.service == t.service }) {
			return in.problem(field, fmt.Sprintf("names Service %q twice", t.service), "keep one, or give each port its own action")
		}
	}
	if route := r.weigh(traffic.Steered, targets); route.Foreign > 0 && route.Weights[stable] == traffic.Unnamed && slices.Max(route.Weights) <= 0 {
		return in.problem(field, fmt.Sprintf("forwards to other Services, and not to %q", r.config.Stable), "name it, or remove it to have it written")
	}
	return nil
}

// Check returns what would keep some managed routes from being opened
// together, as problems with field of the owner.
func (r *Ingresses) Check(routes []traffic.ManagedRoute, field string) (problems []traffic.Problem) {
	routes = headerRoutes(routes)
	for _, route := range routes {
		problems = append(problems, r.checkRoute(route, field)...)
	}
	return append(problems, r.checkCount(len(routes), field)...)
}

func (r *Ingresses) problems(field, detail, fix string) []traffic.Problem {
	return []traffic.Problem{{Object: r.config.Owner, Field: field, Detail: detail, Fix: fix}}
}

// checkRoute returns the first thing that AWS or Kubernetes would refuse of a header route.
func (r *Ingresses) checkRoute(route traffic.ManagedRoute, field string) []traffic.Problem {
	switch longest := maxKey - len("conditions."); {
	case len(route.Name) > longest:
		return r.problems(field, fmt.Sprintf("%q is too long for the key of its conditions annotation", route.Name), fmt.Sprintf("use at most %d characters", longest))
	case len(validation.IsDNS1035Label(route.Name)) > 0:
		return r.problems(field, fmt.Sprintf("%q cannot name an action", route.Name), "use a name that a Service could have")
	}
	values := headerValues(route)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch {
		case slices.Contains(values[name], ""):
			return r.problems(field, fmt.Sprintf("header %q is not matched exactly", name), "use exact, in which ALB takes * and ? as wildcards")
		case len(name) > 40 || strings.EqualFold(name, "host") || !routes.IsHeaderName(name) || strings.Contains(name, "*"):
			return r.problems(field, fmt.Sprintf("ALB cannot test the header %q", name), "use at most 40 letters, digits and hyphens, other than Host")
		case slices.ContainsFunc(values[name], func(value string) bool { return len(value) > 128 }):
			return r.problems(field, fmt.Sprintf("header %q has a value that is too long", name), "use at most 128 characters")
		}
	}
	for _, in := range r.ingresses {
		conditions, _ := parseConditions(r.annotationsFor(in, []traffic.ManagedRoute{route})[r.conditionsKey(route.Name)]) // they have just been encoded
		if over := r.firstExcess(in, conditions); over != "" {
			return r.problems(field, fmt.Sprintf("route %q would give Ingress %q %s", route.Name, in.Name, over), "test fewer values, or divide them between several managed routes")
		}
	}
	return nil
}

// checkCount refuses a number of header routes that makes no path, or too many.
func (r *Ingresses) checkCount(count int, field string) []traffic.Problem {
	if count == 0 {
		return nil
	}
	for _, in := range r.ingresses {
		// A header route has one target group, and so another login than its original.
		if problem := in.checkLogin(); problem != nil {
			return []traffic.Problem{*problem}
		}
		if paths := count * r.steeredPaths(in); paths == 0 || 4*paths > limits.Operations {
			return r.problems(field, fmt.Sprintf("Ingress %q would need %d header paths", in.Name, paths), "give the backend a path, not only the default, and at most 2,500 in all")
		}
		if rules, quota := r.overQuota(in, count); rules > quota {
			return r.problems(field, fmt.Sprintf("the load balancer of Ingress %q would have %d rules, and its quota is %d", in.Name, rules, quota),
				"open fewer header routes or, if AWS has raised the quota, put it in the Ingress's annotation "+maxRulesAnnotation)
		}
	}
	return nil
}
