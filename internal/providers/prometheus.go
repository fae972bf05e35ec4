package providers

import (
	"cmp"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
)

// Prometheus is a PromQL query.
type Prometheus struct {
	Access
	// Address may be left to the controller.
	Address, Query string
	Timeout        int64
	RangeQuery     *struct{ Start, End, Step string }
}

func (p *Prometheus) mistake() *Mistake {
	if strings.TrimSpace(p.Query) == "" {
		return &Mistake{"query", "is empty", "give one"}
	}
	mistake := p.Access.mistake()
	if p.Address != "" {
		mistake = cmp.Or(mistake, checkURL("address", p.Address))
	}
	if q := p.RangeQuery; q != nil {
		mistake = cmp.Or(mistake, checkTime("rangeQuery.start", q.Start), checkTime("rangeQuery.end", q.End), checkDuration("rangeQuery.step", q.Step))
	}
	return mistake
}

func checkTime(field, expression string) *Mistake {
	if _, err := analysis.Time(expression, time.Unix(0, 0)); err != nil && !placeholder.In(expression) {
		return &Mistake{field, err.Error(), `write a time such as now() - duration("5m")`}
	}
	return nil
}
