package gateway

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// The limits of the CRDs.
const (
	// maxItems bounds a route's rules, a rule's backends and filters, and a match's headers.
	maxItems       = 16
	maxRuleMatches = 64
	maxMatches     = 128
	maxWeight      = 1_000_000
	maxPath        = 1024
	maxHeaderName  = 256
	maxHeaderValue = 4096
)

var (
	plainPath   = regexp.MustCompile(`^/(?:[-A-Za-z0-9/._~!$&'()*+,;=:@]|%[0-9a-fA-F]{2})*$`)
	plainValue  = regexp.MustCompile(`^[!-~]+(?:[\t ][!-~]+)*$`)
	uncleanPath = regexp.MustCompile(`//|/\.\.?(/|$)|%2[fF]`)
)

// CheckUpdate implements [router.Routes].
func (r *steering) CheckUpdate(update router.Update, objects router.Objects) []traffic.Problem {
	for _, rt := range r.routes {
		if problem := cmp.Or(r.checkPorts(rt, objects), r.checkGrants(rt, &update), r.checkSessions(rt)); problem != nil {
			return []traffic.Problem{*problem}
		}
		for _, rule := range rt.steered {
			if by, shadowed := rt.shadowOf(rule.index, r.objects); shadowed && !rt.leaving {
				return []traffic.Problem{routes.Shadowed(r.spec.Owner, rt.served().Ref(rt.object), "spec.rules", rule.index, by)}
			}
		}
	}
	for _, e := range update.Experiments {
		for _, rt := range r.routes {
			if found := cmp.Or(r.checkArms(rt, e.Arms), r.checkBackendTLS()); found != nil {
				return []traffic.Problem{{Object: r.spec.Owner, Field: e.Field, Detail: found.detail, Fix: found.fix}}
			}
		}
	}
	check := func(wanted []traffic.ManagedRoute, field string) []traffic.Problem {
		if found := r.checkOpening(wanted, update); found != nil {
			return []traffic.Problem{{Object: r.spec.Owner, Field: field, Detail: found.detail, Fix: found.fix}}
		}
		return nil
	}
	if r.spec.StickyBy != (router.Identifier{}) {
		if !slices.ContainsFunc(r.routes, func(rt *route) bool { return hasMatches(rt.kind) }) {
			return []traffic.Problem{{Object: r.spec.Owner, Field: sticky.Field, Detail: "no route can test a header", Fix: "steer an HTTPRoute or a GRPCRoute, or remove this"}}
		}
		if problems := check(nil, sticky.Field); problems != nil {
			return problems
		}
	}
	return update.CheckOpenings(check)
}

// checkPorts finds a lane that would answer its share with errors.
func (r *steering) checkPorts(rt *route, objects router.Objects) *traffic.Problem {
	for _, rule := range rt.steered {
		for _, lane := range [...]int{stable, canary} {
			name, port := r.routing.Lanes[lane].Service, jsontree.Number(r.backendOf(rt, rt.rule(rule.index), lane)["port"])
			service, ok := objects.Get(kinds.Service.Named(r.spec.Owner.Namespace, name)).(*corev1.Service)
			if ok && !rt.leaving && !slices.ContainsFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return int64(p.Port) == port }) {
				return r.problem(rt, fmt.Sprintf("sends in spec.rules[%d] to port %d of Service %q, which has no such port", rule.index, port, name),
					"name a port of the Service, not of the container")
			}
		}
	}
	return nil
}

func (r *steering) checkArms(rt *route, arms int) *obstacle {
	for _, rule := range rt.steered {
		backends := arms
		for _, backend := range backendsOf(rt.rule(rule.index)) {
			if r.laneOf(rt, jsontree.Object(backend)) <= canary {
				backends++
			}
		}
		if backends > maxItems {
			return &obstacle{
				fmt.Sprintf("with %d weighted arms, spec.rules[%d] of %s would have %d backends, and the API allows %d", arms, rule.index, rt, backends, maxItems),
				"take the weight off some arms, or other backends out of the rule",
			}
		}
	}
	return nil
}

func (r *steering) checkOpening(wanted []traffic.ManagedRoute, update router.Update) *obstacle {
	for i := range wanted {
		if found := r.checkStep(&wanted[i]); found != nil {
			return found
		}
	}
	for _, rt := range r.routes {
		divisions := r.widestDivisions(rt, update)
		copies, found := r.copies(rt, wanted, divisions)
		if found == nil {
			_, found = r.withBuckets(rt, copies, divisions)
		}
		if found != nil {
			return &obstacle{rt.String() + ": " + found.detail, found.fix}
		}
	}
	for i := range wanted {
		if found := r.checkReach(&wanted[i]); found != nil {
			return found
		}
	}
	return nil
}

// checkReach refuses a managed route for which no rule would be written, as its
// step would pass with no request.
func (r *steering) checkReach(managed *traffic.ManagedRoute) *obstacle {
	why := "no steered rule has any of them"
	for _, rt := range r.routes {
		if !rt.opens(managed) {
			continue
		}
		n := &narrowing{steering: r, rt: rt, rivals: r.rivalsOf(rt), shields: map[int][]narrowed{}}
		if slices.ContainsFunc(rt.steered, func(rule steeredRule) bool { return len(n.matchesFor(managed, rule.index, nil)) > 0 }) {
			return nil
		}
		if other := n.coveredBy; other != nil {
			why = fmt.Sprintf("spec.rules[%d] of %s takes them", other.index, other.route)
		}
	}
	return &obstacle{fmt.Sprintf("route %q would get none of the requests that it asks for: %s", managed.Name, why), "change the step's match, or the rules"}
}

func (r *steering) checkStep(managed *traffic.ManagedRoute) *obstacle {
	switch {
	case !slices.ContainsFunc(r.routes, func(rt *route) bool { return rt.opens(managed) }):
		return &obstacle{fmt.Sprintf("no route can have %q", managed.Name), "steer an HTTPRoute or a GRPCRoute, with useHeaderRoutes for a header route, or remove the step"}
	case managed.Mirror && managed.Percent < 100 && r.losesPercent():
		return &obstacle{"the cluster's CRDs drop a mirror's percent, so every matching request is copied", "install Gateway API 1.3 or later, or mirror 100 percent"}
	}
	return checkSpelling(managed)
}

// checkSpelling finds what the API would not take in any rule.
func checkSpelling(managed *traffic.ManagedRoute) *obstacle {
	if len(validation.IsDNS1123Subdomain(managed.Name+"-16")) > 0 || strings.HasSuffix(managed.Name, "-") {
		return &obstacle{fmt.Sprintf("%q cannot name a rule", managed.Name), "use at most 250 lower-case letters, digits, dots and inner hyphens"}
	}
	for _, m := range managed.Matches {
		if len(methodsOf(m.Method)) == 0 {
			return &obstacle{fmt.Sprintf("the method %q is none that a route can test", testOf(m.Method).value), "use a standard one, in upper case"}
		}
		if path := m.Path.Exact + m.Path.Prefix; path != "" && (len(path) > maxPath || !plainPath.MatchString(path) || uncleanPath.MatchString(path)) {
			return &obstacle{fmt.Sprintf("the path %q is none that a route can test", path), "start it with a slash, escape special characters, and leave out //, dot segments and %2f"}
		}
		for _, header := range headersOf(m) {
			if !routes.IsHeaderName(header.name) || len(header.name) > maxHeaderName || len(header.value) > maxHeaderValue {
				return &obstacle{fmt.Sprintf("the header %q is none that a route can test", header.name), fmt.Sprintf("use an ordinary header name, and a value of at most %d bytes", maxHeaderValue)}
			}
			if !plainValue.MatchString(header.value) {
				return &obstacle{fmt.Sprintf("the value %q of header %q is none that a route can test", header.value, header.name), "use printable ASCII, with no blank at either end and no two in a row"}
			}
		}
	}
	return nil
}

// losesPercent reports whether a mirror of ours was stored without its percent.
func (r *steering) losesPercent() bool {
	return slices.ContainsFunc(r.routes, func(rt *route) bool {
		return slices.ContainsFunc(rt.managedRules(), func(rule jsontree.Tree) bool {
			return rule["name"] == nil && r.backendOf(rt, rule, stable) != nil && r.mirrorsToCanary(rt, rule) && lacksPercent(rule)
		})
	})
}

// checkRoom counts what a route would have with some managed rules.
func (rt *route) checkRoom(copies []ruleCopy) (first *obstacle) {
	count := func(what string, n, limit int) {
		if first == nil && n > limit {
			first = &obstacle{fmt.Sprintf("with the managed routes it would have %d %s, and the API allows %d", n, what, limit), "split the route, or simplify the steps"}
		}
	}
	count("rules", rt.usersRulesBefore(len(rt.rules))+len(copies), maxItems)
	matches := 0
	for i := range rt.rules {
		if !slices.Contains(rt.managed, i) {
			matches += len(jsontree.List(rt.rule(i)["matches"]))
		}
	}
	for _, c := range copies {
		count("filters in a rule", len(jsontree.List(c.rule["filters"])), maxItems)
		count("matches in a rule", len(jsontree.List(c.rule["matches"])), maxRuleMatches)
		for _, m := range rt.matchesOf(c.rule) {
			count("headers in a match", len(m.headers), maxItems)
			matches++
		}
	}
	count("matches", matches, maxMatches)
	return first
}
