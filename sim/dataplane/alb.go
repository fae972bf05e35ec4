package dataplane

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/sim/object"
)

// Action is the value of an Ingress's actions annotation, in either spelling.
type Action struct {
	Type          string
	ForwardConfig struct {
		TargetGroups                []ActionTarget
		TargetGroupStickinessConfig struct{ Enabled bool }
	}
}

// ActionTarget is one target group of an Action.
type ActionTarget struct {
	ServiceName, TargetGroupARN string
	Weight                      float64
}

// ReadAction gives an Action that serves nothing for a malformed annotation.
func ReadAction(annotation string) Action {
	var action Action
	_ = json.Unmarshal([]byte(annotation), &action)
	return action
}

type albCondition struct {
	Field            string
	HTTPHeaderConfig struct {
		HTTPHeaderName string
		Values         []string
	}
	HTTPRequestMethodConfig struct{ Values []string }
}

func (c *albCondition) accepts(r *Request) bool {
	if c.Field == "http-header" {
		value, present := r.header(c.HTTPHeaderConfig.HTTPHeaderName)
		return present && globbed(value, c.HTTPHeaderConfig.Values...)
	}
	return slices.Contains(c.HTTPRequestMethodConfig.Values, r.method())
}

// ingressReader turns an Ingress into the rules of a load balancer.
type ingressReader struct {
	RouteTable
	ingress *object.Object
	key     object.Key
	alb     bool
	// settings are the annotations by name, whatever their prefix.
	settings map[string]string
}

func readIngress(o *object.Object) *RouteTable {
	in := &ingressReader{RouteTable: RouteTable{source: string(o.Spec())}, ingress: o, key: o.Key, alb: isALB(o), settings: map[string]string{}}
	in.source += strconv.FormatBool(in.alb)
	for _, key := range slices.Sorted(maps.Keys(o.Meta.Annotations)) {
		if _, name, _ := strings.Cut(key, "/"); strings.HasPrefix(name, "actions.") || strings.HasPrefix(name, "conditions.") {
			in.settings[name] = o.Meta.Annotations[key]
			in.source += key + in.settings[name]
		}
	}
	spec := &object.As[networkingv1.Ingress](o).Spec
	for _, rule := range spec.Rules {
		in.hosts = append(in.hosts, cmp.Or(rule.Host, "*"))
		if rule.HTTP == nil {
			continue
		}
		byPrecedence := func(a, b networkingv1.HTTPIngressPath) int { return cmp.Compare(in.precedence(b), in.precedence(a)) }
		for _, path := range slices.SortedStableFunc(slices.Values(rule.HTTP.Paths), byPrecedence) {
			in.add(rule.Host, path)
		}
	}
	if spec.DefaultBackend != nil {
		in.add("", networkingv1.HTTPIngressPath{Backend: *spec.DefaultBackend})
	}
	return &in.RouteTable
}

// isALB tells whose an Ingress is. The cluster holds no IngressClasses and their
// names are free, so only another class, or with none another controller's settings,
// make one that has no settings of the load balancer controller another proxy's.
// Google's registers pods likewise.
func isALB(o *object.Object) bool {
	class := ingressClass(o)
	for key := range o.Meta.Annotations {
		switch controller, _, isSetting := strings.Cut(key, ".ingress.kubernetes.io/"); {
		case controller == "alb":
			return true
		case isSetting && ingressClass(o) == "":
			class = max(class, controller)
		}
	}
	return class == "" || strings.Contains(class, "alb") || strings.HasPrefix(class, "gce") || bytes.Contains(o.Spec(), []byte(`"use-annotation"`))
}

func ingressClass(o *object.Object) string {
	return cmp.Or(o.Meta.Annotations["kubernetes.io/ingress.class"], ptr.Deref(object.As[networkingv1.Ingress](o).Spec.IngressClassName, ""))
}

// hasRegexPath reports whether an ALB reads a path, less its first character, as an expression.
func hasRegexPath(ingress *object.Object, path networkingv1.HTTPIngressPath) bool {
	on, _ := setting(ingress, "use-regex-path-match")
	return on == "true" && path.Path != "" && ptr.Deref(path.PathType, networkingv1.PathTypeImplementationSpecific) == networkingv1.PathTypeImplementationSpecific
}

// pathType is ImplementationSpecific only for an ALB, where that means a glob.
// Other proxies read such a path as a prefix.
func (in *ingressReader) pathType(path networkingv1.HTTPIngressPath) networkingv1.PathType {
	pathType := ptr.Deref(path.PathType, networkingv1.PathTypeImplementationSpecific)
	if pathType == networkingv1.PathTypeImplementationSpecific && !in.alb {
		return networkingv1.PathTypePrefix
	}
	return pathType
}

// precedence puts exact paths first, then prefixes from the longest down.
func (in *ingressReader) precedence(path networkingv1.HTTPIngressPath) int {
	switch in.pathType(path) {
	case networkingv1.PathTypeExact:
		return math.MaxInt
	case networkingv1.PathTypePrefix:
		return len(path.Path)
	default:
		return -1
	}
}

func (in *ingressReader) add(host string, path networkingv1.HTTPIngressPath) {
	backend := cmp.Or(path.Backend.Service, &networkingv1.IngressServiceBackend{})
	patterns := []string{cmp.Or(path.Path, "/*")}
	if prefix := strings.TrimSuffix(path.Path, "/"); in.pathType(path) == networkingv1.PathTypePrefix {
		patterns = []string{prefix, prefix + "/*"}
	}
	takesPath, example := func(path string) bool { return globbed(path, patterns...) }, globExample(path.Path)
	if hasRegexPath(in.ingress, path) {
		test := gatewayTest{Type: "RegularExpression", Value: path.Path[1:]}.asStringMatch()
		takesPath, example = func(path string) bool { return test.accepts(path, false) }, test.example()
		in.source += " regex"
	}
	var conditions []albCondition
	if setting, ok := in.settings["conditions."+backend.Name]; ok {
		_ = json.Unmarshal([]byte(setting), &conditions) // malformed ones narrow nothing
	}
	in.Routes = append(in.Routes, &Route{
		Router: in.key, Protocol: HTTP, Name: backend.Name, Destinations: in.destinations(backend), alb: in.alb, path: host + " " + path.Path, backend: *backend,
		Sticky: backend.Port.Name == "use-annotation" && ReadAction(in.settings["actions."+backend.Name]).ForwardConfig.TargetGroupStickinessConfig.Enabled,
		accepts: func(r *Request) bool {
			return takesPath(r.path()) && (host == "" || r.Host == "" || globbed(r.Host, host)) &&
				!slices.ContainsFunc(conditions, func(c albCondition) bool { return !c.accepts(r) })
		},
	})
	probe := &Request{Router: in.key, Host: globExample(host), Path: example, Headers: map[string]string{}}
	for _, c := range conditions {
		if header := c.HTTPHeaderConfig; len(header.Values) > 0 {
			probe.Headers[header.HTTPHeaderName] = globExample(header.Values[0])
		}
		if methods := c.HTTPRequestMethodConfig.Values; len(methods) > 0 {
			probe.Method = methods[0]
		}
	}
	in.Probes = append(in.Probes, probe)
}

func (in *ingressReader) destinations(backend *networkingv1.IngressServiceBackend) []Destination {
	targets := []ActionTarget{{ServiceName: backend.Name}}
	if backend.Port.Name == "use-annotation" {
		action := ReadAction(in.settings["actions."+backend.Name])
		if targets = action.ForwardConfig.TargetGroups; len(targets) == 0 && action.Type != "" {
			targets = []ActionTarget{{}}
		}
	}
	var destinations []Destination
	for _, target := range targets {
		destinations = append(destinations, Destination{Lane{Namespace: in.key.Namespace, Service: target.ServiceName}, target.Weight})
		if in.alb && !slices.Contains(in.groups, target.ServiceName) {
			in.groups = append(in.groups, target.ServiceName)
		}
	}
	return apportion(destinations)
}

// TargetGroup is a Service that a rule of an ALB's Ingress sends to, at any weight.
// For a load balancer's Gateway, Ingress names the route.
type TargetGroup struct {
	Namespace, Ingress, Service string

	selector map[string]string
}

// TargetGroups returns the target groups whose Services exist.
func TargetGroups(w object.World) []TargetGroup {
	var groups []TargetGroup
	for _, ingress := range w.All(object.Ingress) {
		for _, name := range RouterOf(ingress).groups {
			if service := object.As[corev1.Service](w.Get(ingress.Sibling(object.Service, name))); service != nil {
				groups = append(groups, TargetGroup{ingress.Namespace, ingress.Name, name, service.Spec.Selector})
			}
		}
	}
	for _, g := range balancedRoutes(w) {
		for _, route := range g.Routes {
			for _, d := range route.Destinations {
				service := object.As[corev1.Service](w.Get(object.Key{Kind: object.Service, Namespace: d.Namespace, Name: d.Service}))
				if service != nil && !slices.ContainsFunc(groups, func(t TargetGroup) bool { return t.Ingress == g.key.Name && t.Service == d.Service }) {
					groups = append(groups, TargetGroup{d.Namespace, g.key.Name, d.Service, service.Spec.Selector})
				}
			}
		}
	}
	return groups
}

// Selects reports whether the group's Service selects a pod.
func (g TargetGroup) Selects(pod *metav1.ObjectMeta) bool {
	return pod.Namespace == g.Namespace && len(g.selector) > 0 && object.Selects(g.selector, pod.Labels)
}

// Holds reports whether a target is in this group.
func (g TargetGroup) Holds(t object.Target) bool {
	return t.Ingress == g.Ingress && t.Service == g.Service
}
