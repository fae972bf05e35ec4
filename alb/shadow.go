package alb

import (
	"fmt"
	"regexp"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
)

// place is where a path stands in an Ingress.
type place struct {
	networkingv1.HTTPIngressPath
	host        string
	rule, index int
}

// precedes reports whether a path that takes every request is tried before
// another. In one rule, the controller puts Exact paths first, then Prefix ones
// from the longest down, and then the rest as listed.
func (p place) precedes(other place) bool {
	switch isPrefix, theirs := pathType(p.HTTPIngressPath) == networkingv1.PathTypePrefix, pathType(other.HTTPIngressPath); {
	case p.rule != other.rule:
		return p.rule < other.rule && (p.host == "" || p.host == other.host)
	case theirs == networkingv1.PathTypeImplementationSpecific:
		return isPrefix || p.index < other.index
	default:
		return isPrefix && theirs == networkingv1.PathTypePrefix && other.Path == "/" && p.index < other.index
	}
}

// anyPath matches the usual ways to write an expression for every path.
var anyPath = regexp.MustCompile(`^\^?(/?\.\*|/?\(\.\*\)|\(/\.\*\)|\.\+|\(\.\+\))\$?$`)

// catchesAll reports whether a path takes all the requests of its host. A
// redirect may not: the controller leaves it off a listener where it would loop.
func (r *Ingresses) catchesAll(in ingress, path networkingv1.HTTPIngressPath) bool {
	values, backend := patterns(path), path.Backend.Service
	everyPath := len(values) == 0 || len(values) == 1 && (values[0] == "/*" || values[0] == "*")
	if r.isRegex(in, path) {
		everyPath = anyPath.MatchString(path.Path[1:])
	}
	if !everyPath || backend == nil || in.Annotations[r.conditionsKey(backend.Name)] != "" {
		return false
	}
	return !strings.Contains(strings.ToLower(in.Annotations[r.actionKey(actionOf(backend))]), `"redirect"`)
}

// shadow returns the field of a catch-all path if no request gets past such
// paths to the steered action, or else "".
func (r *Ingresses) shadow(in ingress) (field string) {
	var steered, catchAlls []place
	for i, rule := range in.Spec.Rules {
		for j, path := range pathsOf(rule) {
			if at := (place{path, rule.Host, i, j}); actionOf(path.Backend.Service) == r.config.Action {
				steered = append(steered, at)
			} else if !in.isManaged(path) && r.catchesAll(in, path) {
				catchAlls = append(catchAlls, at)
			}
		}
	}
	if backend := in.Spec.DefaultBackend; backend != nil && actionOf(backend.Service) == r.config.Action {
		steered = append(steered, place{rule: len(in.Spec.Rules)})
	}
	for _, at := range steered {
		field = ""
		for _, catchAll := range catchAlls {
			if catchAll.precedes(at) {
				field = fmt.Sprintf("spec.rules[%d].http.paths[%d]", catchAll.rule, catchAll.index)
			}
		}
		if field == "" {
			break
		}
	}
	return field
}
