package alb

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"
)

// Each path becomes a rule. The controller does not check AWS's limits on one,
// and a rule that AWS refuses stops every change to the load balancer.
const (
	maxTargetGroups    = 5
	maxRuleValues      = 5
	maxConditionValues = 3
	maxWildcards       = 6
)

// condition is one test of a rule.
type condition struct {
	field string
	// values counts them all, and wildcards those in the ones that are no regex.
	values, wildcards int
}

func (c *condition) add(values ...string) {
	c.values += len(values)
	for _, value := range values {
		c.wildcards += strings.Count(value, "*") + strings.Count(value, "?")
	}
}

// parseConditions reads a conditions annotation, which may be empty.
func parseConditions(text string) (conditions []condition, _ error) {
	var entries []object
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(text), "[]")), &entries); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		c := condition{field: entry.text("Field")}
		for _, key := range slices.Sorted(maps.Keys(entry)) {
			config, _ := field[object](entry, key) // the field's name is no object
			values, _ := field[[]json.RawMessage](config, "Values")
			regexes, _ := field[[]json.RawMessage](config, "RegexValues")
			for _, value := range values {
				c.add(string(value)) // a query string's pair is one value
			}
			c.values += len(regexes)
		}
		conditions = append(conditions, c)
	}
	return conditions, nil
}

func pathType(path networkingv1.HTTPIngressPath) networkingv1.PathType {
	return ptr.Deref(path.PathType, networkingv1.PathTypeImplementationSpecific)
}

// isRegex reports whether a path, less its first character, is an expression.
func (r *Ingresses) isRegex(in ingress, path networkingv1.HTTPIngressPath) bool {
	on, _ := strconv.ParseBool(in.Annotations[r.config.Prefix+"/use-regex-path-match"])
	return on && path.Path != "" && pathType(path) == networkingv1.PathTypeImplementationSpecific
}

// patterns returns the values that a path becomes.
func patterns(path networkingv1.HTTPIngressPath) []string {
	switch prefix := strings.TrimSuffix(path.Path, "/"); {
	case path.Path == "":
		return nil
	case pathType(path) != networkingv1.PathTypePrefix:
		return []string{path.Path}
	case prefix == "":
		return []string{"/*"}
	default:
		return []string{prefix, prefix + "/*"}
	}
}

// excess says which limit a path's rule would break, or returns "".
func excess(host string, path networkingv1.HTTPIngressPath, isRegex bool, annotated []condition) string {
	hosts, paths := condition{field: "host-header"}, condition{field: "path-pattern"}
	if host != "" {
		hosts.add(host)
	}
	if paths.add(patterns(path)...); isRegex {
		paths.wildcards = 0
	}
	all := []condition{hosts, paths}
	for _, c := range annotated {
		if i := slices.IndexFunc(all[:2], func(own condition) bool { return own.field == c.field }); i >= 0 {
			all[i].values, all[i].wildcards = all[i].values+c.values, all[i].wildcards+c.wildcards
		} else {
			all = append(all, c)
		}
	}
	var sum condition
	for _, c := range all {
		if c.values > maxConditionValues {
			return fmt.Sprintf("%d values in one %s condition, and AWS takes %d", c.values, c.field, maxConditionValues)
		}
		sum.values, sum.wildcards = sum.values+c.values, sum.wildcards+c.wildcards
	}
	switch {
	case sum.values > maxRuleValues:
		return fmt.Sprintf("%d condition values (%d for the host, %d for the path), and AWS takes %d", sum.values, all[0].values, all[1].values, maxRuleValues)
	case sum.wildcards > maxWildcards:
		return fmt.Sprintf("%d wildcards in its condition values, and AWS takes %d", sum.wildcards, maxWildcards)
	}
	return ""
}

// firstExcess is excess for the first path with the steered action that has one,
// given the conditions that its rule is to have.
func (r *Ingresses) firstExcess(in ingress, conditions []condition) string {
	for _, rule := range in.Spec.Rules {
		for _, path := range pathsOf(rule) {
			if actionOf(path.Backend.Service) != r.config.Action {
				continue
			}
			if over := excess(rule.Host, path, r.isRegex(in, path), conditions); over != "" {
				return fmt.Sprintf("a rule for %q with %s", rule.Host+path.Path, over)
			}
		}
	}
	return ""
}
