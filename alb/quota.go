package alb

import (
	"encoding/json"
	"strconv"

	networkingv1 "k8s.io/api/networking/v1"
)

// maxRulesAnnotation, on an Ingress, says that the account's quota of rules on a
// load balancer has been raised from defaultMaxRules.
const (
	maxRulesAnnotation = "trafficshift/alb-max-rules"
	defaultMaxRules    = 100
)

// listeners returns how many listeners have a rule for each of an Ingress's paths.
func (r *Ingresses) listeners(in *networkingv1.Ingress) (n int) {
	var ports []map[string]int
	if json.Unmarshal([]byte(in.Annotations[r.config.Prefix+"/listen-ports"]), &ports) != nil {
		return 1
	}
	for _, port := range ports {
		// A listener that only redirects has no rules.
		if _, plain := port["HTTP"]; !plain || in.Annotations[r.config.Prefix+"/ssl-redirect"] == "" {
			n++
		}
	}
	return max(1, n)
}

func groupOf(in *networkingv1.Ingress, prefix string) string {
	return in.Annotations[prefix+"/group.name"]
}

// rulesWith returns the rules on an Ingress's load balancer if the owner has a
// number of header routes.
func (r *Ingresses) rulesWith(in ingress, routes int) (rules int) {
	group, counted := groupOf(in.Ingress, r.config.Prefix), map[[2]string]bool{}
	for _, own := range r.ingresses {
		if own.Name != in.Name && (group == "" || groupOf(own.Ingress, r.config.Prefix) != group) {
			continue
		}
		counted[[2]string{own.Namespace, own.Name}] = true
		paths := 0
		for _, rule := range own.Spec.Rules {
			paths += len(r.pathsFor(own, rule, nil))
		}
		rules += (paths + routes*r.steeredPaths(own)) * r.listeners(own.Ingress)
	}
	for _, other := range r.config.Others {
		if group != "" && groupOf(other, r.config.Prefix) == group && !counted[[2]string{other.Namespace, other.Name}] {
			for _, rule := range other.Spec.Rules {
				rules += len(pathsOf(rule)) * r.listeners(other)
			}
		}
	}
	return rules
}

func (r *Ingresses) steeredPaths(in ingress) (n int) {
	for _, rule := range in.Spec.Rules {
		for _, path := range pathsOf(rule) {
			if actionOf(path.Backend.Service) == r.config.Action {
				n++
			}
		}
	}
	return n
}

// overQuota returns the rules that some header routes would make, and the quota,
// if that is what they would break. Otherwise both are 0.
func (r *Ingresses) overQuota(in ingress, routes int) (rules, quota int) {
	quota, err := strconv.Atoi(in.Annotations[maxRulesAnnotation])
	if err != nil {
		// A load balancer that has more already has had its quota raised.
		if quota = defaultMaxRules; r.rulesWith(in, 0) > quota {
			return 0, 0
		}
	}
	if rules = r.rulesWith(in, routes); rules > quota {
		return rules, quota
	}
	return 0, 0
}
