package gateway_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestARoutesStatusHoldsAnUpdateUp(t *testing.T) {
	entry := func(parent, kind, status string, generation int) string {
		return fmt.Sprintf(`{parentRef: {%s}, conditions: [{type: %s, status: "%s", reason: Why, observedGeneration: %d}]}`, parent, kind, status, generation)
	}
	const edge = "name: edge"
	for name, test := range map[string]struct{ parents, behind, rejected string }{
		"no controller":            {"", "", ""},
		"current":                  {entry(edge, "Accepted", "True", 5), "", ""},
		"no generation":            {entry(edge, "Accepted", "True", 0), "", ""},
		"older":                    {entry(edge, "Accepted", "True", 4), "Gateway prod/edge has read generation 4 of HTTPRoute prod/web, and not yet 5", ""},
		"older, with defaults":     {entry(edge+", kind: Gateway, namespace: prod", "Accepted", "True", 4), "generation 4", ""},
		"the second parent":        {entry(edge, "Accepted", "True", 5) + "," + entry("name: inner", "Accepted", "True", 4), "prod/inner", ""},
		"a former parent":          {entry("name: gone", "Accepted", "False", 2), "", ""},
		"a former listener":        {entry(edge+", sectionName: old", "Accepted", "False", 2), "", ""},
		"a replaced controller":    {entry(edge, "Accepted", "True", 5) + "," + entry(edge, "Accepted", "False", 2), "", ""},
		"not accepted":             {entry(edge, "Accepted", "False", 5), "", `HTTPRoute prod/web has Accepted=False from Gateway prod/edge: "Why"`},
		"a backend is not allowed": {entry(edge, "ResolvedRefs", "False", 5), "", "ResolvedRefs=False"},
		"nothing is dropped":       {entry(edge, "PartiallyInvalid", "False", 5), "", ""},
	} {
		routes, _ := read(byName, nil, parse(ours("generation: 5", "parentRefs: [{name: edge}, {name: inner}]", "status: {parents: ["+test.parents+"]}")))
		routing := routes.Routing()
		for got, want := range map[*string]string{&routing.Behind: test.behind, &routing.Rejected: test.rejected} {
			if !strings.Contains(*got, want) || (*got == "") != (want == "") {
				t.Errorf("%s: got %q, want %q", name, *got, want)
			}
		}
	}
}
