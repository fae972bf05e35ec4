package dataplane

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/sim/object"
)

// ValidateGatewayRoute refuses a route as Gateway API's CRDs would for its rules.
func ValidateGatewayRoute(o *object.Object) error {
	g := object.Derived(o, readGatewayRoute)
	switch {
	case g.err != nil:
		return fmt.Errorf("spec: %w", g.err)
	case len(g.Rules) > 16 || len(g.matches) > 128:
		return errors.New("spec.rules: a route has at most 16 rules and 128 matches")
	}
	for i := range g.Rules {
		rule := &g.Rules[i]
		err := rule.validate()
		if rule.Name != "" && slices.ContainsFunc(g.Rules[:i], func(other gatewayRule) bool { return other.Name == rule.Name }) {
			err = fmt.Errorf("the name %q is repeated", rule.Name)
		}
		if err != nil {
			return fmt.Errorf("spec.rules[%d]: %w", i, err)
		}
	}
	return nil
}

func (rule *gatewayRule) validate() error {
	switch {
	case rule.Name != "" && len(validation.IsDNS1123Subdomain(rule.Name)) > 0:
		return fmt.Errorf("the name %q is not a lower-case DNS subdomain", rule.Name)
	case len(rule.BackendRefs) > 16 || len(rule.Filters) > 16 || len(rule.Matches) > 64:
		return errors.New("a rule has at most 16 backends, 16 filters and 64 matches")
	}
	filters := slices.Clone(rule.Filters)
	for _, backend := range rule.BackendRefs {
		if backend.Weight < 0 || backend.Weight > 1e6 || backend.lacksPort() {
			return fmt.Errorf("backend %q needs a port, and a weight from 0 to 1000000", backend.Name)
		}
		filters = append(filters, backend.Filters...)
	}
	for _, filter := range filters {
		if mirror := filter.RequestMirror; mirror != nil && (mirror.BackendRef.lacksPort() || mirror.Percent != nil && mirror.Fraction != nil) {
			return errors.New("a mirror needs a port, and has percent or fraction, not both")
		}
		if filter.replacesPrefix() && (len(rule.Matches) != 1 || rule.Matches[0].Path.Type != "PathPrefix") {
			return errors.New("with ReplacePrefixMatch, a rule has exactly one match, a PathPrefix")
		}
	}
	for i := range rule.Matches {
		if err := rule.Matches[i].validate(); err != nil {
			return err
		}
	}
	return nil
}

func (ref gatewayRef) lacksPort() bool {
	return ref.Group == "" && ref.Kind == "Service" && ref.Port == 0
}

func (f *gatewayFilter) replacesPrefix() bool {
	return f.URLRewrite != nil && f.URLRewrite.Path.Type == "ReplacePrefixMatch" || f.RequestRedirect != nil && f.RequestRedirect.Path.Type == "ReplacePrefixMatch"
}

func (m *gatewayMatch) validate() error {
	if path := m.Path.Value; m.Path.Type == "Exact" || m.Path.Type == "PathPrefix" {
		unclean := func(part string) bool { return strings.Contains(strings.ToLower(path)+"$", part) }
		if !strings.HasPrefix(path, "/") || slices.ContainsFunc([]string{"//", "/./", "/../", "/.$", "/..$", "%2f", "#"}, unclean) {
			return fmt.Errorf("the path %q is not absolute and clean", path)
		}
	}
	for i, header := range m.Headers {
		if i == 16 || slices.ContainsFunc(m.Headers[:i], func(other gatewayTest) bool { return other.Name == header.Name }) {
			return errors.New("a match has at most 16 headers, each once")
		}
		// This is the experimental channel's rule.
		if words := strings.Split(strings.ReplaceAll(header.Value, "\t", " "), " "); slices.ContainsFunc(words, func(word string) bool {
			return word == "" || strings.ContainsFunc(word, func(r rune) bool { return r < '!' || r > '~' })
		}) {
			return fmt.Errorf("the header value %q is not printable ASCII with single inner blanks", header.Value)
		}
	}
	return nil
}
