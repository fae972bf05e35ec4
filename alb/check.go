package alb

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/traffic"
)

// check returns what keeps an Ingress from being steered.
func (r *Router) check(in ingress) *traffic.Problem {
	problem := func(field, detail, fix string) *traffic.Problem {
		return &traffic.Problem{Object: kinds.Ingress.Ref(in), Field: field, Detail: detail, Fix: fix}
	}
	name, key, all := r.config.Action, r.actionKey(r.config.Action), backends(in.Ingress)
	if !slices.ContainsFunc(all, func(b networkingv1.IngressServiceBackend) bool { return b.Name == name }) {
		return problem("spec.rules", fmt.Sprintf("no path has the backend %q", name), "add one with the port name use-annotation, or correct rootService")
	}
	if !slices.ContainsFunc(all, func(b networkingv1.IngressServiceBackend) bool { return actionOf(&b) == name }) {
		return problem("spec.rules", fmt.Sprintf("the backend %q has a real port, so the load balancer ignores the weights", name), "set its port to {name: use-annotation}")
	}
	if owner, key := r.otherOwner(in); key != "" {
		return problem("metadata.annotations["+key+"]", "belongs to "+marks.Describe(owner), "give each its own action, or delete that one")
	}
	for _, route := range r.config.ManagedRoutes {
		text := in.Annotations[r.actionKey(route)]
		if a, _ := parseAction(text); route == name || text != "" && slices.Max(r.weigh(traffic.Fixed, a.targets()).Weights) == traffic.Unnamed {
			return problem("metadata.annotations["+r.actionKey(route)+"]", fmt.Sprintf("is no header route, but %q is the name of one", route), "give the managed route another name")
		}
	}
	field := "metadata.annotations[" + key + "]"
	a, err := parseAction(in.Annotations[key])
	if err != nil {
		return problem(field, err.Error(), "correct it, or remove it to have it written")
	}
	targets := a.targets()
	for i, t := range targets {
		if r.laneOf(t.service) >= 0 && slices.ContainsFunc(targets[:i], func(earlier target) bool { return earlier.service == t.service }) {
			return problem(field, fmt.Sprintf("names Service %q twice", t.service), "keep one, or give each port its own action")
		}
	}
	if route := r.weigh(traffic.Steered, targets); route.Foreign > 0 && route.Weights[stable] == traffic.Unnamed && slices.Max(route.Weights) <= 0 {
		return problem(field, fmt.Sprintf("forwards to other Services, and not to %q", r.config.Stable), "name it, or remove it to have it written")
	}
	return nil
}

// Check returns what would keep some managed routes from being opened
// together, as problems with field of the owner.
func (r *Router) Check(routes []traffic.ManagedRoute, field string) (problems []traffic.Problem) {
	add := func(detail, fix string) {
		problems = append(problems, traffic.Problem{Object: r.config.Owner, Field: field, Detail: detail, Fix: fix})
	}
	routes = headerRoutes(routes)
	for _, route := range routes {
		if len(validation.IsDNS1035Label(route.Name)) > 0 {
			add(fmt.Sprintf("%q cannot name an action", route.Name), "use a name that a Service could have")
		}
		values, count := headerValues(route), 0
		for _, name := range slices.Sorted(maps.Keys(values)) {
			count += len(values[name])
			switch {
			case slices.Contains(values[name], ""):
				add(fmt.Sprintf("header %q is not matched exactly", name), "use exact, in which ALB takes * and ? as wildcards")
			case len(name) > 40 || strings.EqualFold(name, "host"):
				add(fmt.Sprintf("ALB cannot test the header %q", name), "use a name of at most 40 characters, other than Host")
			case len(values[name]) > 3 || count > 4 || slices.ContainsFunc(values[name], func(value string) bool { return len(value) > 128 }):
				add(fmt.Sprintf("header %q has too many values, or one too long", name), "use at most 3 for a header and 4 for a route, of 128 characters each")
			}
		}
	}
	for _, in := range r.ingresses {
		paths := 0
		for _, rule := range in.Spec.Rules {
			paths += len(r.pathsFor(in, rule, routes)) - len(r.pathsFor(in, rule, nil))
		}
		if len(routes) > 0 && (paths == 0 || 4*paths > limits.Operations) {
			add(fmt.Sprintf("Ingress %q would need %d header paths", in.Name, paths), "give the backend a path, not only the default, and at most 2,500 in all")
		}
	}
	return problems
}
