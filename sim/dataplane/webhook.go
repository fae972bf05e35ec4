package dataplane

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/trafficshift/trafficshift/sim/object"
)

var subsetName = regexp.MustCompile(`^[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?$`)

// Validate refuses a VirtualService or DestinationRule as Istio's webhook would
// for its routes and subsets. Like the webhook, it checks no references.
func Validate(o *object.Object) error {
	if o.Kind == object.DestinationRule {
		return object.Derived(o, readDestinationRule).validate()
	}
	vs := object.Derived(o, readVirtualService)
	if vs.err != nil {
		return fmt.Errorf("spec: %w", vs.err)
	}
	if len(vs.Routes) == 0 {
		return errors.New("spec: there is no http, tcp or tls route")
	}
	section := func(protocol string, routes []istioRoute) error {
		for i := range routes {
			if err := errors.Join(routes[i].validate(), vs.validateMatches(routes[i].Match)); err != nil {
				return fmt.Errorf("spec.%s[%d]: %w", protocol, i, err)
			}
		}
		return nil
	}
	return errors.Join(section(HTTP, vs.HTTP), section(TCP, vs.TCP), section(TLS, vs.TLS))
}

func (r *istioRoute) validate() error {
	actions := []bool{len(r.Route) > 0, r.Redirect != nil, r.DirectResponse != nil, r.Delegate != nil}
	if i := slices.Index(actions, true); i < 0 || slices.Contains(actions[i+1:], true) {
		return errors.New("give exactly one of route, redirect, directResponse and delegate")
	}
	total := 0.0
	for _, d := range r.Route {
		if err := d.Destination.validate(); err != nil {
			return err
		}
		if d.Weight < 0 {
			return errors.New("a weight is negative")
		}
		total += d.Weight
	}
	switch percent := r.MirrorPercentage.or(100); {
	case len(r.Route) > 1 && total == 0:
		return errors.New("the weights add up to 0")
	case percent < 0 || percent > 100:
		return errors.New("mirrorPercentage is not from 0 to 100")
	case r.Mirror != nil && len(r.Mirrors) > 0:
		return errors.New("give mirror or mirrors, not both")
	case r.Mirror != nil:
		return r.Mirror.validate()
	}
	return nil
}

var (
	headerName = regexp.MustCompile("^(:(method|scheme|authority|path|status)|[-!#$%&'*+.^_`|~0-9A-Za-z]+)$")
	claimName  = regexp.MustCompile(`^(?i)@request\.auth\.claims[.[].`)
)

func (vs *virtualService) validateMatches(matches []istioMatch) error {
	for i := range matches {
		m := &matches[i]
		tests := []stringMatch{m.URI, m.Method, m.Authority, m.Scheme}
		for _, name := range slices.Sorted(maps.Keys(m.Headers)) {
			switch tests = append(tests, m.Headers[name]); {
			case headerName.MatchString(name):
			case !claimName.MatchString(name):
				return fmt.Errorf("%q is not a header name", name)
			case len(vs.Gateways) == 0 || slices.Contains(vs.Gateways, "mesh"):
				return errors.New("a JWT claim can be tested only at a gateway")
			}
		}
		if slices.ContainsFunc(tests, func(test stringMatch) bool {
			return test.Regex != nil && (test.Regex.source == "" || len(test.Regex.source) > 1024)
		}) {
			return errors.New("a regex is empty, or longer than 1024 bytes")
		}
	}
	return nil
}

func (d istioDestination) validate() error {
	switch {
	case d.Host == "" || d.Host == "*":
		return fmt.Errorf("a destination has the host %q", d.Host)
	case d.Subset != "" && !subsetName.MatchString(d.Subset):
		return fmt.Errorf("the subset name %q is not a DNS label", d.Subset)
	}
	return nil
}

func (r *destinationRule) validate() error {
	if r.err != nil {
		return fmt.Errorf("spec: %w", r.err)
	}
	if r.Host == "" {
		return errors.New("spec.host is required")
	}
	seen := map[string]bool{}
	for i, subset := range r.Subsets {
		switch {
		case !subsetName.MatchString(subset.Name):
			return fmt.Errorf("spec.subsets[%d].name: %q is not a DNS label", i, subset.Name)
		case seen[subset.Name]:
			return fmt.Errorf("spec.subsets[%d].name: %q is repeated", i, subset.Name)
		case subset.TrafficPolicy != nil && len(subset.TrafficPolicy) == 0:
			return fmt.Errorf("spec.subsets[%d].trafficPolicy is empty", i)
		}
		seen[subset.Name] = true
	}
	return nil
}
