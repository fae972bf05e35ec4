package steps

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Validate returns the mistakes in a strategy's steps and pod bounds, as
// problems of owner. It looks at no other object.
func Validate(owner patch.Ref, canary *v1alpha1.CanaryStrategy) []traffic.Problem {
	v := validator{owner: owner, canary: canary, total: TotalWeight(canary), index: -1}
	v.bounds()
	if routing := canary.TrafficRouting; routing != nil && v.inRange("trafficRouting.managedRoutes", len(routing.ManagedRoutes), limits.Items) {
		for i, route := range routing.ManagedRoutes {
			if route.Name == "" || slices.Contains(routing.ManagedRoutes[:i], route) {
				v.add(fmt.Sprintf("trafficRouting.managedRoutes[%d].name", i), fmt.Sprintf("%q is empty or repeated", route.Name), "give each route a name of its own")
			}
		}
	}
	if v.inRange("steps", len(canary.Steps), limits.Steps) {
		for v.index = range canary.Steps {
			v.step(&canary.Steps[v.index])
		}
	}
	return v.problems
}

type validator struct {
	owner  patch.Ref
	canary *v1alpha1.CanaryStrategy
	total  int32
	// index is the step being checked, and weight what the steps have set.
	index    int
	weight   int32
	problems []traffic.Problem
}

func (v *validator) add(field, detail, fix string) {
	if v.index >= 0 {
		field = fmt.Sprintf("steps[%d]%s", v.index, field)
	}
	v.problems = append(v.problems, traffic.Problem{Object: v.owner, Field: "spec.strategy.canary." + field, Detail: detail, Fix: fix})
}

func (v *validator) inRange(field string, count, limit int) bool {
	if count > limit {
		v.add(field, fmt.Sprintf("has %d entries", count), fmt.Sprintf("use at most %d", limit))
	}
	return count <= limit
}

func (v *validator) number(field string, value *int32, highest int32) {
	if value != nil && (*value < 0 || *value > highest) {
		v.add(field, fmt.Sprintf("%d is out of range", *value), fmt.Sprintf("use 0 to %d", highest))
	}
}

func (v *validator) bounds() {
	surge, surgeValid := podCount(v.canary.MaxSurge, 100, 0)
	unavailable, unavailableValid := podCount(v.canary.MaxUnavailable, 100, 0)
	const fix = "use a number of pods or a percentage, such as 1 or 25%"
	switch {
	case !surgeValid:
		v.add("maxSurge", fmt.Sprintf("%q is not a count", v.canary.MaxSurge), fix)
	case !unavailableValid:
		v.add("maxUnavailable", fmt.Sprintf("%q is not a count", v.canary.MaxUnavailable), fix)
	case surge == 0 && unavailable == 0:
		v.add("maxSurge", "it and maxUnavailable are both 0, so no pod could be replaced", "raise one of them")
	}
}

func (v *validator) step(step *v1alpha1.Step) {
	exclusive := count(step.SetWeight != nil, step.Pause != nil, step.Experiment != nil, step.Analysis != nil, step.Plugin != nil)
	switch {
	case *step == v1alpha1.Step{}:
		v.add("", "the step is empty, or its key is misspelt", "give it setWeight, pause (as pause: {}), experiment, analysis, setCanaryScale, setHeaderRoute or setMirrorRoute")
	case exclusive > 1:
		v.add("", "has more than one of setWeight, pause, experiment, analysis and plugin", "give each its own step")
	}
	if v.number(".setWeight", step.SetWeight, v.total); step.SetWeight != nil {
		v.weight = *step.SetWeight
	}
	if pause := step.Pause; pause != nil && pause.Duration != nil {
		if _, timed := PauseLength(pause); !timed {
			v.add(".pause.duration", fmt.Sprintf("%q is not a duration", pause.Duration), "use seconds, or a form such as 30s, 10m or 2h")
		}
	}
	if scale := step.SetCanaryScale; scale != nil && v.routed(".setCanaryScale") {
		v.number(".setCanaryScale.weight", scale.Weight, v.total)
		v.number(".setCanaryScale.replicas", scale.Replicas, limits.Pods)
	}
	if step.SetHeaderRoute != nil && v.routed(".setHeaderRoute") {
		v.headerRoute(step.SetHeaderRoute)
	}
	if step.SetMirrorRoute != nil && v.routed(".setMirrorRoute") {
		v.mirrorRoute(step.SetMirrorRoute)
	}
	if step.Experiment != nil {
		v.experiment(step.Experiment)
	}
}

func count(flags ...bool) (n int) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}

func (v *validator) routed(field string) bool {
	if v.canary.TrafficRouting == nil {
		v.add(field, "needs a router", "add trafficRouting, or remove this")
	}
	return v.canary.TrafficRouting != nil
}

func (v *validator) managedName(field, name string) {
	if !slices.Contains(v.canary.TrafficRouting.ManagedRoutes, v1alpha1.ManagedRoute{Name: name}) {
		v.add(field, fmt.Sprintf("%q is not in trafficRouting.managedRoutes", name), "list it there")
	}
}

func (v *validator) headerRoute(route *v1alpha1.SetHeaderRoute) {
	v.managedName(".setHeaderRoute.name", route.Name)
	if !v.inRange(".setHeaderRoute.match", len(route.Match), limits.Items) {
		return
	}
	for i, match := range route.Match {
		field := fmt.Sprintf(".setHeaderRoute.match[%d]", i)
		v.headerName(field+".headerName", match.HeaderName)
		v.stringMatch(field+".headerValue", stringMatch(match.HeaderValue))
	}
}

func (v *validator) mirrorRoute(route *v1alpha1.SetMirrorRoute) {
	v.managedName(".setMirrorRoute.name", route.Name)
	v.number(".setMirrorRoute.percentage", route.Percentage, 100)
	if !v.inRange(".setMirrorRoute.match", len(route.Match), limits.Items) {
		return
	}
	for i, match := range route.Match {
		field := fmt.Sprintf(".setMirrorRoute.match[%d]", i)
		if match.Method != nil {
			v.stringMatch(field+".method", stringMatch(match.Method))
		}
		if match.Path != nil {
			v.stringMatch(field+".path", stringMatch(match.Path))
		}
		for _, name := range slices.Sorted(maps.Keys(match.Headers)) {
			v.headerName(field+".headers", name)
			v.stringMatch(field+".headers", traffic.StringMatch(match.Headers[name]))
		}
	}
}

func (v *validator) headerName(field, name string) {
	illegal := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }
	// A leading : marks a pseudo-header, and a leading @ something else that a proxy
	// knows of a request. The router says which of those it can test.
	if token := strings.TrimPrefix(name, ":"); token == "" || strings.ContainsFunc(token, illegal) && name[0] != '@' {
		v.add(field, fmt.Sprintf("%q is not a header name", name), "use letters, digits and hyphens")
	}
}

func (v *validator) stringMatch(field string, match traffic.StringMatch) {
	if n := count(match.Exact != "", match.Prefix != "", match.Regex != ""); n != 1 {
		v.add(field, fmt.Sprintf("has %d of exact, prefix and regex", n), "give exactly one")
	} else if _, err := regexp.Compile(match.Regex); err != nil {
		v.add(field+".regex", fmt.Sprintf("%q is not a regular expression", match.Regex), "use RE2 syntax")
	}
}

func (v *validator) experiment(experiment *v1alpha1.ExperimentStep) {
	if length, err := time.ParseDuration(experiment.Duration); experiment.Duration != "" && (err != nil || length < 0) {
		v.add(".experiment.duration", fmt.Sprintf("%q is not a duration", experiment.Duration), "use a form such as 30s, 10m or 2h")
	}
	if len(experiment.Templates) == 0 {
		v.add(".experiment.templates", "is empty", "add an arm")
	}
	if !v.inRange(".experiment.templates", len(experiment.Templates), limits.Items) {
		return
	}
	weight, weighted := int64(v.weight), 0
	for i, arm := range experiment.Templates {
		field := fmt.Sprintf(".experiment.templates[%d]", i)
		repeated := slices.ContainsFunc(experiment.Templates[:i], func(other v1alpha1.ExperimentStepTemplate) bool { return other.Name == arm.Name })
		if repeated || len(validation.IsDNS1123Subdomain(arm.Name)) > 0 {
			v.add(field+".name", fmt.Sprintf("%q is repeated, or not a name", arm.Name), "give each arm its own, of lower-case letters, digits and hyphens")
		}
		if arm.SpecRef != "stable" && arm.SpecRef != "canary" {
			v.add(field+".specRef", fmt.Sprintf("%q is not a role", arm.SpecRef), "use stable or canary")
		}
		if arm.Service != nil && arm.Service.Name != "" && len(validation.IsDNS1035Label(arm.Service.Name)) > 0 {
			v.add(field+".service.name", fmt.Sprintf("%q cannot name a Service", arm.Service.Name), "use up to 63 lower-case letters, digits and hyphens")
		}
		v.number(field+".replicas", arm.Replicas, limits.Pods)
		if arm.Weight != nil && v.routed(field+".weight") {
			v.number(field+".weight", arm.Weight, v.total)
			weight, weighted = weight+int64(*arm.Weight), weighted+1
			if *arm.Weight > 0 && arm.Replicas != nil && *arm.Replicas == 0 {
				v.add(field+".replicas", "is 0, but the arm has a weight", "give it a pod, or remove the weight")
			}
		}
	}
	if weight > int64(v.total) && weighted > 0 {
		v.add(".experiment.templates", fmt.Sprintf("the arms' weights and the canary's add up to %d", weight), fmt.Sprintf("keep the sum within %d", v.total))
	}
}
