package steps

import (
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/traffic"
)

// openRoutes are the header and mirror routes that are open, by name.
type openRoutes map[string]traffic.ManagedRoute

func openAfter(canary *v1alpha1.CanaryStrategy, done []v1alpha1.Step) []traffic.ManagedRoute {
	open := openRoutes{}
	for i := range done {
		open.take(&done[i])
	}
	return open.inOrder(canary)
}

// take closes the routes that a step names, and opens those that it gives a match.
func (open openRoutes) take(step *v1alpha1.Step) {
	for _, name := range RouteNames(step) {
		delete(open, name)
	}
	for _, route := range routesOf(step) {
		open[route.Name] = route
	}
}

func (open openRoutes) inOrder(canary *v1alpha1.CanaryStrategy) (routes []traffic.ManagedRoute) {
	if canary.TrafficRouting == nil || len(open) == 0 {
		return nil
	}
	for _, managed := range canary.TrafficRouting.ManagedRoutes {
		if route, ok := open[managed.Name]; ok {
			routes = append(routes, route)
		}
	}
	return routes
}

// RouteNames returns the header and mirror routes that a step opens, changes or closes.
func RouteNames(step *v1alpha1.Step) (names []string) {
	if header := step.SetHeaderRoute; header != nil {
		names = append(names, header.Name)
	}
	if mirror := step.SetMirrorRoute; mirror != nil {
		names = append(names, mirror.Name)
	}
	return names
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
