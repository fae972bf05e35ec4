package istiod

import (
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

type destinationRuleSpec struct{ Subsets []subset }

type subset struct {
	Name   string
	Labels map[string]string
}

func (spec *destinationRuleSpec) find(name string) (found subset) {
	if i := slices.IndexFunc(spec.Subsets, func(s subset) bool { return s.Name == name }); i >= 0 {
		return spec.Subsets[i]
	}
	return found
}

// sidecarScope has the rules of the push that a proxy is at. Its dump would not do: a
// subset's labels show there only as endpoints, and those are read before they are pushed.
type sidecarScope struct {
	Version          push
	DestinationRules map[string][]struct {
		// From are the objects that Rule is merged of.
		From []types.NamespacedName
		Rule struct{ Spec destinationRuleSpec }
	}
}

// subsetTrace follows one subset of a DestinationRule.
func subsetTrace(c *config, name string) follower {
	var spec destinationRuleSpec
	if c.Kind != destinationRule || json.Unmarshal(c.Spec, &spec) != nil {
		return all{}
	}
	wanted, source := spec.find(name), types.NamespacedName{Namespace: c.Metadata.Namespace, Name: c.Metadata.Name}
	return newTrace(func(pages *pages, proxyID string) (view, error) {
		scope, err := pages.scope(proxyID)
		for _, rules := range scope.DestinationRules {
			for _, rule := range rules {
				if slices.Contains(rule.From, source) {
					have := rule.Rule.Spec.find(name)
					return view{at: scope.Version, uses: true, has: have.Name == wanted.Name && maps.Equal(have.Labels, wanted.Labels)}, err
				}
			}
		}
		return view{at: scope.Version}, err
	}, clusters, endpoints)
}
