package dataplane

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/sim/object"
)

// RefusedByAWS says why AWS would refuse one of an Ingress's rules, or returns "".
// Kubernetes stores such an Ingress, and its load balancer then stops changing.
func RefusedByAWS(w object.World, ingress *object.Object) string {
	if ingress == nil || ingress.Kind != object.Ingress || !isALB(ingress) {
		return ""
	}
	for _, rule := range object.As[networkingv1.Ingress](ingress).Spec.Rules {
		for _, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			if path.Backend.Service == nil {
				continue
			}
			name := path.Backend.Service.Name
			conditions, _ := setting(ingress, "conditions."+name)
			if hasRegexPath(ingress, path) {
				path.Path = "/" // one value, with no wildcards
			}
			why := refusedConditions(rule.Host, path, conditions)
			if action, _ := setting(ingress, "actions."+name); why == "" && path.Backend.Service.Port.Name == "use-annotation" {
				why = refusedAction(w, ingress, ReadAction(action))
			}
			if why != "" {
				return fmt.Sprintf("the rule for backend %q has %s", name, why)
			}
		}
	}
	return ""
}

// Logins returns the login that each of an ALB's actions asks for. A Service's
// counts only while it is the action's one target group.
func Logins(w object.World, ingress *object.Object) map[string]string {
	if ingress == nil || ingress.Kind != object.Ingress || ingress.Meta.Annotations["trafficshift/alb-ignore-service-auth"] == "true" {
		return nil
	}
	logins := map[string]string{}
	for _, route := range RouterOf(ingress).Routes {
		login, _ := setting(ingress, "auth-type")
		if len(route.Destinations) == 1 {
			if service := w.Get(ingress.Sibling(object.Service, route.Destinations[0].Service)); service != nil {
				own, _ := setting(service, "auth-type")
				login = cmp.Or(own, login)
			}
		}
		if login != "" && login != "none" {
			logins[route.Name] = login
		}
	}
	return logins
}

// setting returns an annotation of the load balancer controller, whatever its prefix.
func setting(o *object.Object, name string) (value string, found bool) {
	for key, value := range o.Meta.Annotations {
		if strings.HasSuffix(key, "/"+name) {
			return value, true
		}
	}
	return "", false
}

func refusedAction(w object.World, ingress *object.Object, action Action) string {
	groups := action.ForwardConfig.TargetGroups
	if len(groups) > 5 {
		return fmt.Sprint(len(groups), " target groups")
	}
	for _, group := range groups {
		service := w.Get(ingress.Sibling(object.Service, group.ServiceName))
		if group.Weight > 999 {
			return "a weight above 999"
		}
		if service == nil || len(groups) == 1 || action.ForwardConfig.TargetGroupStickinessConfig.Enabled {
			continue
		}
		attributes, own := setting(service, "target-group-attributes")
		if !own {
			attributes, _ = setting(ingress, "target-group-attributes")
		}
		if slices.Contains(strings.Split(strings.ReplaceAll(attributes, " ", ""), ","), "stickiness.enabled=true") {
			return "target stickiness without group stickiness"
		}
	}
	return ""
}

func refusedConditions(host string, path networkingv1.HTTPIngressPath, annotation string) string {
	values := map[string][]string{"host-header": strings.Fields(host), "path-pattern": strings.Fields(path.Path)}
	if ptr.Deref(path.PathType, "") == networkingv1.PathTypePrefix {
		prefix := strings.TrimSuffix(path.Path, "/")
		values["path-pattern"] = strings.Fields(prefix + " " + prefix + "/*")
	}
	var conditions []map[string]json.RawMessage
	_ = json.Unmarshal([]byte(annotation), &conditions) // malformed ones narrow nothing
	for i, condition := range conditions {
		for key, raw := range condition {
			var config struct{ Values, RegexValues []json.RawMessage }
			if json.Unmarshal(raw, &config) != nil {
				continue
			}
			name := map[string]string{"hostheaderconfig": "host-header", "pathpatternconfig": "path-pattern"}[strings.ToLower(key)]
			if name == "" {
				name = fmt.Sprint(i)
			}
			for _, value := range config.Values {
				values[name] = append(values[name], string(value))
			}
			values[name] = append(values[name], make([]string, len(config.RegexValues))...)
		}
	}
	var all []string
	longest := 0
	for _, some := range values {
		all, longest = append(all, some...), max(longest, len(some))
	}
	switch text := strings.Join(all, ""); {
	case longest > 3:
		return fmt.Sprint(longest, " values in one condition")
	case len(all) > 5:
		return fmt.Sprint(len(all), " condition values")
	case strings.Count(text, "*")+strings.Count(text, "?") > 6:
		return "more than 6 wildcards"
	}
	return ""
}

// GetsLoadBalancer reports whether an object, which may be nil, is a Service
// for which the cloud or the load balancer controller builds one, or an endpoint group.
func GetsLoadBalancer(o *object.Object) bool {
	service := object.As[corev1.Service](o)
	if service == nil {
		return false
	}
	kind, _ := setting(o, "aws-load-balancer-type")
	_, hasTargets := setting(o, "aws-load-balancer-nlb-target-type")
	groups, _ := setting(o, "neg")
	_, hasGroups := setting(o, "neg-status")
	return hasGroups || strings.Contains(groups, "exposed_ports") || service.Spec.Type == corev1.ServiceTypeLoadBalancer || service.Spec.LoadBalancerClass != nil || kind == "nlb-ip" || kind == "external" && hasTargets
}
