package providers

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	"unicode"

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

var (
	// inert matches what has no bearing on a query's type: texts, comments, ranges and numbers.
	inert = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|#.*|\[[^]]*\]|\b(?:\d[\w.]*|(?i:inf|nan|bool))\b`)
	// scalarCall matches the start of a call of a function that gives one number.
	scalarCall = regexp.MustCompile(`\b(?:scalar|time|pi)\s*\(`)
)

// shape goes by PromQL's rule that arithmetic gives a list if any operand is one.
func (p *Prometheus) shape() analysis.Shape {
	rest := inert.ReplaceAllString(p.Query, "")
	for call := scalarCall.FindStringIndex(rest); call != nil; call = scalarCall.FindStringIndex(rest) {
		end := call[1]
		for depth := 1; depth > 0 && end < len(rest); end++ {
			depth += strings.Count(rest[end:end+1], "(") - strings.Count(rest[end:end+1], ")")
		}
		rest = rest[:call[0]] + rest[end:]
	}
	switch known := placeholder.Replace(rest, func(_, _, _ string) (string, bool) { return "", true }); {
	case p.RangeQuery != nil, strings.ContainsFunc(known, func(r rune) bool { return r == '{' || unicode.IsLetter(r) }):
		return analysis.ListOfNumbers
	case known == rest:
		return analysis.Number
	}
	return analysis.AnyShape
}
