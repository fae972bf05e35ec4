package analysis_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
)

func TestEveryAttemptHasALegalNameOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for length := 240; length < 260; length++ {
		// The dots fall wherever a name may be cut.
		stem := strings.Repeat("b", 1+length%2) + strings.Repeat(".a", (length-1)/2-1)
		series, next := analysis.Series{Base: stem + "-0", Separator: "."}, analysis.Series{Base: stem + "-1", Separator: "."}
		for attempt := range 12 {
			name := series.Next(func(name string) bool { return !seen[name] })
			if seen[name] = true; len(validation.IsDNS1123Subdomain(name)) > 0 || !series.Has(name) || next.Has(name) {
				t.Errorf("%q is illegal, or not of its series alone", name)
			}
			if attempt == 0 && len(series.Base) <= 253 && name != series.Base {
				t.Errorf("%q fits, and was changed to %q", series.Base, name)
			}
		}
	}
}
