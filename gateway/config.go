package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// Queries name these versions. A reader may answer in whichever its cluster
// serves, and an object is written in the version that it was read in.
const (
	httpRoute kinds.Kind = "gateway.networking.k8s.io/v1/HTTPRoute"
	grpcRoute kinds.Kind = "gateway.networking.k8s.io/v1/GRPCRoute"
	tcpRoute  kinds.Kind = "gateway.networking.k8s.io/v1/TCPRoute"
	tlsRoute  kinds.Kind = "gateway.networking.k8s.io/v1/TLSRoute"
)

// config is that of upstream's plugin.
type config struct {
	Namespace string `json:"namespace"`

	HTTPRoute string `json:"httpRoute"`
	GRPCRoute string `json:"grpcRoute"`
	TCPRoute  string `json:"tcpRoute"`
	TLSRoute  string `json:"tlsRoute"`

	HTTPRoutes []namedRoute `json:"httpRoutes"`
	GRPCRoutes []namedRoute `json:"grpcRoutes"`
	TCPRoutes  []namedRoute `json:"tcpRoutes"`
	TLSRoutes  []namedRoute `json:"tlsRoutes"`

	HTTPRouteSelector *metav1.LabelSelector `json:"httpRouteSelector"`
	GRPCRouteSelector *metav1.LabelSelector `json:"grpcRouteSelector"`
	TCPRouteSelector  *metav1.LabelSelector `json:"tcpRouteSelector"`
	TLSRouteSelector  *metav1.LabelSelector `json:"tlsRouteSelector"`

	InProgressLabelKey     string `json:"inProgressLabelKey"`
	InProgressLabelValue   string `json:"inProgressLabelValue"`
	DisableInProgressLabel bool   `json:"disableInProgressLabel"`
}

type namedRoute struct {
	Name            string `json:"name"`
	UseHeaderRoutes bool   `json:"useHeaderRoutes"`
}

// choice is what a config says of one kind of route.
type choice struct {
	kind kinds.Kind
	// field is that of one. The others are named after it.
	field    string
	one      string
	many     []namedRoute
	selector *metav1.LabelSelector
}

func (c *config) choices() [4]choice {
	return [...]choice{
		{httpRoute, ".httpRoute", c.HTTPRoute, c.HTTPRoutes, c.HTTPRouteSelector},
		{grpcRoute, ".grpcRoute", c.GRPCRoute, c.GRPCRoutes, c.GRPCRouteSelector},
		{tcpRoute, ".tcpRoute", c.TCPRoute, c.TCPRoutes, c.TCPRouteSelector},
		{tlsRoute, ".tlsRoute", c.TLSRoute, c.TLSRoutes, c.TLSRouteSelector},
	}
}

func (c *choice) empty() bool { return c.one == "" && len(c.many) == 0 && c.selector == nil }

// named yields the routes that are named, each with its field.
func (c *choice) named(yield func(field string, route namedRoute) bool) {
	if c.one != "" && !yield(c.field, namedRoute{Name: c.one, UseHeaderRoutes: true}) {
		return
	}
	for i, route := range c.many {
		if !yield(c.field+"s["+strconv.Itoa(i)+"].name", route) {
			return
		}
	}
}

// lists reports whether all the routes of the kind are needed: to select among,
// or because a managed rule must not take their requests.
func (c *choice) lists(spec *router.Spec) bool {
	return c.selector != nil || !c.empty() && hasMatches(c.kind) && (len(spec.ManagedRoutes) > 0 || spec.StickyBy != router.Identifier{})
}

// hasRivalsElsewhere reports whether the routes of every namespace are needed: a
// copy of a rule may outrank any of them on a shared parent.
func (c *choice) hasRivalsElsewhere(spec *router.Spec, steps []v1alpha1.Step) bool {
	return !c.empty() && hasMatches(c.kind) && copiesRules(spec, steps)
}

func copiesRules(spec *router.Spec, steps []v1alpha1.Step) bool {
	return spec.StickyBy != router.Identifier{} ||
		slices.ContainsFunc(steps, func(step v1alpha1.Step) bool { return step.SetMirrorRoute != nil || step.SetHeaderRoute != nil })
}

func hasMatches(kind kinds.Kind) bool { return kind == httpRoute || kind == grpcRoute }

// label marks a route during an update, for GitOps tools. It is zero if disabled.
type label struct{ key, value string }

func (c *config) label() label {
	if c.DisableInProgressLabel {
		return label{}
	}
	return label{cmp.Or(c.InProgressLabelKey, "rollouts.argoproj.io/gatewayapi-canary"), cmp.Or(c.InProgressLabelValue, "in-progress")}
}

func (c *config) check(spec *router.Spec) (problems []traffic.Problem) {
	add := func(field, detail, fix string) { problems = append(problems, spec.Problem(field, detail, fix)) }
	empty := true
	for _, choice := range c.choices() {
		if empty = empty && choice.empty(); len(choice.many) > limits.Items {
			add(choice.field+"s", fmt.Sprintf("has %d entries", len(choice.many)), fmt.Sprintf("use at most %d, or a selector", limits.Items))
			continue
		}
		for field, route := range choice.named {
			if route.Name == "" {
				add(field, "is empty", "name a route, or remove the entry")
			}
		}
		if choice.selector != nil {
			if _, err := metav1.LabelSelectorAsSelector(choice.selector); err != nil {
				add(choice.field+"Selector", err.Error(), "correct the selector")
			}
		}
	}
	if empty {
		add("", "names no route", "add httpRoute, grpcRoute, tcpRoute or tlsRoute, a list of them, or a selector")
	}
	checkLabel := func(field, text string, faults func(string) []string) {
		if text != "" && !c.DisableInProgressLabel && len(faults(text)) > 0 {
			add(field, fmt.Sprintf("%q cannot be in a label: %s", text, strings.Join(faults(text), ", ")), "correct it")
		}
	}
	checkLabel(".inProgressLabelKey", c.InProgressLabelKey, validation.IsQualifiedName)
	checkLabel(".inProgressLabelValue", c.InProgressLabelValue, validation.IsValidLabelValue)
	return problems
}
