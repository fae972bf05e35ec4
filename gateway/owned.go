package gateway

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/traffic"
)

// isManaged reports whether a rule was added for a header or mirror route, here
// or by upstream's plugin.
func (r *steering) isManaged(rt *route, rule jsontree.Tree, read *traffic.Route) bool {
	name := jsontree.Text(rule["name"])
	toCanaryAlone := len(backendsOf(rule)) == 1 && read.Weights[canary] != traffic.Unnamed
	switch {
	case name == "":
		return len(rt.added.Rules) > 0 && slices.Contains(rt.added.Rules, digest(rule)) || toCanaryAlone && r.isPluginsRule(rt, rule)
	case slices.Contains(rt.added.Routes, name):
		return true
	case !toCanaryAlone && !r.mirrorsToCanary(rt, rule):
		return false
	}
	return slices.ContainsFunc(r.spec.ManagedRoutes, func(managed string) bool {
		number, numbered := strings.CutPrefix(name, managed+"-")
		return name == managed || numbered && number != "" && strings.Trim(number, "0123456789") == ""
	})
}

// isAdded reports whether any Rollout's mark has a rule.
func (rt *route) isAdded(rule jsontree.Tree) bool {
	name := jsontree.Text(rule["name"])
	for _, added := range rt.additions {
		if slices.Contains(added.Routes, name) || name == "" && slices.Contains(added.Rules, digest(rule)) {
			return true
		}
	}
	return false
}

func (r *steering) mirrorsToCanary(rt *route, rule jsontree.Tree) bool {
	return slices.ContainsFunc(jsontree.List(rule["filters"]), func(filter any) bool {
		return r.laneOf(rt, jsontree.Object(mirrorOf(filter)["backendRef"])) == canary
	})
}

// digest identifies a rule of ours whose name an older CRD has pruned. It leaves
// out the weights, which change, and a mirror's percent, which may be pruned too.
func digest(rule jsontree.Tree) string {
	parts := []any{rule["matches"]}
	for _, filter := range jsontree.List(rule["filters"]) {
		parts = append(parts, jsontree.Object(filter)["type"], mirrorOf(filter)["backendRef"])
	}
	for _, backend := range backendsOf(rule) {
		parts = append(parts, jsontree.Object(backend)["name"])
	}
	sum := fnv.New64a()
	sum.Write(edit.JSON(parts))
	return strconv.FormatUint(sum.Sum64(), 36)
}

// isPluginsRule reports whether a rule's matches are those of a rule with both
// lanes, each with the headers of one step as upstream's plugin spells them.
func (r *steering) isPluginsRule(rt *route, rule jsontree.Tree) bool {
	return slices.ContainsFunc(r.steps, func(step v1alpha1.Step) bool {
		headers := pluginsHeaders(step.SetHeaderRoute)
		return len(headers) > 0 && slices.ContainsFunc(rt.rules, func(item any) bool {
			source := jsontree.Object(item)
			return r.backendOf(rt, source, stable) != nil && r.backendOf(rt, source, canary) != nil &&
				slices.EqualFunc(rt.matchesOf(source), rt.matchesOf(rule), func(was, is match) bool {
					was.headers = slices.Concat(was.headers, headers)
					return was.covers(&is) && is.covers(&was)
				})
		})
	})
}

func pluginsHeaders(step *v1alpha1.SetHeaderRoute) (headers []field) {
	if step == nil {
		return nil
	}
	for _, header := range step.Match {
		switch value := header.HeaderValue; {
		case value == nil:
		case value.Exact != "":
			headers = append(headers, field{header.HeaderName, test{exact, value.Exact}})
		default:
			headers = append(headers, field{header.HeaderName, test{regex, cmp.Or(value.Regex, value.Prefix+".*")}})
		}
	}
	return headers
}
