package analysis

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
	"github.com/trafficshift/trafficshift/traffic"
)

// Findings are what is wrong with a metric. Their problems have no object, and
// their fields start at the metric, as in ".count".
type Findings struct {
	// Provider is the name of the metric's provider.
	Provider string
	// Settings are that provider's, with the arguments that are known in place.
	Settings json.RawMessage
	// Invalid would end a run in Error.
	Invalid []traffic.Problem
	// Unreachable are limits that a run accepts, but can never meet.
	Unreachable []traffic.Problem

	conditions [2]condition
}

// Check examines a metric's JSON before any run is made of it. It passes over
// the fields that need an argument which is not in values.
func Check(metric []byte, values map[string]string) Findings {
	m := parseMetric(metric, values)
	findings := Findings{Provider: m.provider, Settings: m.written.Provider[m.provider], Invalid: m.mistakes(), conditions: m.written.conditions()}
	if len(findings.Invalid) == 0 && len(m.unresolved) == 0 {
		findings.Unreachable = m.unreachableLimits()
	}
	return findings
}

func (m *metric) mistakes() []traffic.Problem {
	problems := slices.Clone(m.problems)
	if len(problems) == 0 && len(m.unresolved) == 0 {
		problems = m.conflictingLimits()
	}
	for _, c := range m.written.conditions() {
		if c.source == "" || placeholder.In(c.source) {
			continue
		}
		if err := checkCondition(c.source); err != nil {
			problems = append(problems, traffic.Problem{
				Field: "." + c.field, Detail: "does not compile: " + err.Error(), Fix: "write an expression over result that is true or false",
			})
		}
	}
	return problems
}

func (m *metric) conflictingLimits() (problems []traffic.Problem) {
	add := func(field, fix, format string, args ...any) {
		problems = append(problems, traffic.Problem{Field: field, Detail: fmt.Sprintf(format, args...), Fix: fix})
	}
	if m.count > 1 && m.written.Interval == "" {
		add(".interval", "give one, such as 1m", "is missing, and count is %d", m.count)
	}
	if m.failureLimit == noFailureLimit && m.successLimit == 0 {
		add(".failureLimit", "set one of them", "is off, and so is consecutiveSuccessLimit, so nothing decides the metric")
	}
	if m.count > 0 && m.count < m.inconclusiveLimit {
		add(".count", "raise it, or lower the limit", "%d is below inconclusiveLimit, which is %d", m.count, m.inconclusiveLimit)
	}
	if sum := int64(max(m.failureLimit, 0)) + int64(m.successLimit); m.count > 0 && int64(m.count) < sum {
		add(".count", "raise it, or lower the limits", "%d is below failureLimit and consecutiveSuccessLimit, which add up to %d", m.count, sum)
	}
	return problems
}

func (m *metric) unreachableLimits() (problems []traffic.Problem) {
	switch wanted := m.wanted(); {
	case wanted == 0:
	case m.successLimit > wanted:
		problems = append(problems, traffic.Problem{
			Field: ".consecutiveSuccessLimit", Detail: fmt.Sprintf("is %d, and the metric is measured once, so it can never succeed", m.successLimit),
			Fix: "give it an interval and a count",
		})
	case m.failureLimit >= wanted:
		problems = append(problems, traffic.Problem{
			Field: ".failureLimit", Detail: fmt.Sprintf("allows %d failures in %d measurements, so the metric can never fail", m.failureLimit, wanted),
			Fix: "lower it, or raise count",
		})
	}
	return problems
}
