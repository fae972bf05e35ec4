// Package steps says what a canary strategy's steps want, and when one is
// complete. A want is a fold over all the steps so far, so whatever is
// reverted from outside is simply wanted again.
//
// A canary strategy that is passed in must not be nil.
package steps

import (
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/traffic"
)

// Want is what the steps up to one of them ask for.
type Want struct {
	// Weight is the canary's traffic, out of [TotalWeight].
	Weight int32
	// CanaryPods and StablePods are the pod counts.
	CanaryPods, StablePods int32
	// Routes are the open header and mirror routes, in order of precedence.
	Routes []traffic.ManagedRoute
}

// At returns what the steps want at an index. Past the last step, the canary
// has all the traffic.
func At(canary *v1alpha1.CanaryStrategy, replicas int32, index int) Want {
	total := TotalWeight(canary)
	done := canary.Steps[:min(max(0, index+1), len(canary.Steps))]
	want := Want{Weight: total, Routes: openRoutes(canary, done)}
	var scale *v1alpha1.SetCanaryScale
	if index < len(canary.Steps) {
		want.Weight = 0
		for i := range done {
			step := &done[i]
			if step.SetWeight != nil {
				want.Weight = min(max(0, *step.SetWeight), total)
			}
			if step.SetCanaryScale != nil {
				scale = step.SetCanaryScale
			}
		}
	}
	if canary.TrafficRouting == nil {
		surge, _ := Bounds(canary, replicas)
		want.CanaryPods, want.StablePods = podsWithoutRouter(replicas, want.Weight, surge > 0)
	} else {
		want.CanaryPods, want.StablePods = podsWithRouter(canary, replicas, want.Weight, scale)
	}
	return want
}

// TotalWeight returns the weight that means all traffic.
func TotalWeight(canary *v1alpha1.CanaryStrategy) int32 {
	if routing := canary.TrafficRouting; routing != nil && routing.MaxTrafficWeight != nil && *routing.MaxTrafficWeight > 0 {
		return *routing.MaxTrafficWeight
	}
	return 100
}

func openRoutes(canary *v1alpha1.CanaryStrategy, done []v1alpha1.Step) (open []traffic.ManagedRoute) {
	if canary.TrafficRouting == nil {
		return nil
	}
	for _, managed := range canary.TrafficRouting.ManagedRoutes {
		var last *v1alpha1.Step
		for i := range done {
			header, mirror := done[i].SetHeaderRoute, done[i].SetMirrorRoute
			if header != nil && header.Name == managed.Name || mirror != nil && mirror.Name == managed.Name {
				last = &done[i]
			}
		}
		if last == nil {
			continue
		}
		routes := routesOf(last)
		if i := slices.IndexFunc(routes, func(route traffic.ManagedRoute) bool { return route.Name == managed.Name }); i >= 0 {
			open = append(open, routes[i])
		}
	}
	return open
}

// routesOf returns the header and mirror routes that one step opens.
func routesOf(step *v1alpha1.Step) (routes []traffic.ManagedRoute) {
	if header := step.SetHeaderRoute; header != nil && len(header.Match) > 0 {
		route := traffic.ManagedRoute{Name: header.Name}
		for _, match := range header.Match {
			route.Matches = append(route.Matches, traffic.Match{Headers: map[string]traffic.StringMatch{match.HeaderName: stringMatch(match.HeaderValue)}})
		}
		routes = append(routes, route)
	}
	if mirror := step.SetMirrorRoute; mirror != nil && len(mirror.Match) > 0 {
		route := traffic.ManagedRoute{Name: mirror.Name, Mirror: true, Percent: 100}
		if mirror.Percentage != nil {
			route.Percent = *mirror.Percentage
		}
		for _, match := range mirror.Match {
			headers := map[string]traffic.StringMatch{}
			for name, test := range match.Headers {
				headers[name] = traffic.StringMatch(test)
			}
			route.Matches = append(route.Matches, traffic.Match{Method: stringMatch(match.Method), Path: stringMatch(match.Path), Headers: headers})
		}
		routes = append(routes, route)
	}
	return routes
}

func stringMatch(match *v1alpha1.StringMatch) traffic.StringMatch {
	if match == nil {
		return traffic.StringMatch{}
	}
	return traffic.StringMatch(*match)
}
