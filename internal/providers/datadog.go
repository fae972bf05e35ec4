package providers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
)

// Datadog is a query of Datadog's metrics.
type Datadog struct {
	APIVersion, Query, Formula, Aggregator string
	Queries                                map[string]string
	// Interval is the window that is asked about.
	Interval, RequestTimeout string
	SecretRef                struct {
		Name       string
		Namespaced bool
	}
}

func (d *Datadog) mistake() *Mistake {
	const aggregators = "avg min max sum last percentile mean l2norm area"
	d.APIVersion, d.Interval, d.RequestTimeout = cmp.Or(d.APIVersion, "v1"), cmp.Or(d.Interval, "5m"), cmp.Or(d.RequestTimeout, "10s")
	switch {
	case d.APIVersion != "v1" && d.APIVersion != "v2" && !placeholder.In(d.APIVersion):
		return &Mistake{"apiVersion", fmt.Sprintf("is %.80q", d.APIVersion), "use v1 or v2"}
	case (d.Query == "") == (len(d.Queries) == 0):
		return &Mistake{"query", "and queries are both set, or neither is", "give one of them"}
	case d.APIVersion == "v1" && (d.Query == "" || d.Aggregator != ""):
		return &Mistake{"apiVersion", "is v1, which has no queries and no aggregator", "use v2"}
	case d.Formula != "" && len(d.Queries) == 0:
		return &Mistake{"formula", "has no queries to refer to", "name them under queries"}
	case d.Formula == "" && len(d.Queries) > 1:
		return &Mistake{"formula", "is missing, and there are several queries", "give one that combines them"}
	case d.Aggregator != "" && !placeholder.In(d.Aggregator) && !slices.Contains(strings.Fields(aggregators), d.Aggregator):
		return &Mistake{"aggregator", fmt.Sprintf("is %.80q", d.Aggregator), "use one of " + aggregators}
	case d.SecretRef.Namespaced && d.SecretRef.Name == "":
		return &Mistake{"secretRef.name", "is empty, and namespaced is set", "name the Secret"}
	}
	return cmp.Or(checkDuration("interval", d.Interval), checkDuration("requestTimeout", d.RequestTimeout))
}
