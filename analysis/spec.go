package analysis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/traffic"
)

const defaultRetention = 10

// spec is a run's spec, parsed as far as it can be.
type spec struct {
	args    arguments
	metrics []*metric
	// problem is the first one outside the metrics.
	problem *traffic.Problem
}

func parseSpec(written *v1alpha1.AnalysisRunSpec) *spec {
	s := &spec{args: argumentsOf(written.Args)}
	if n := len(written.Metrics); n == 0 || n > limits.Items {
		s.problem = &traffic.Problem{Field: "spec.metrics", Detail: fmt.Sprintf("has %d metrics", n), Fix: fmt.Sprintf("give 1 to %d", limits.Items)}
		return s
	}
	for _, raw := range written.Metrics {
		m := parseMetric(raw.Raw, s.args.values)
		var unknown *traffic.Problem
		if m.secrets, unknown = s.args.usedBy(raw.Raw); unknown != nil {
			m.problems = slices.Insert(m.problems, 0, *unknown)
		}
		if s.named(m.written.Name) != nil {
			m.problems = append(m.problems, traffic.Problem{Field: ".name", Detail: fmt.Sprintf("%q is used twice", m.written.Name), Fix: "give each metric a name of its own"})
		}
		m.retention = defaultRetention
		s.metrics = append(s.metrics, m)
	}
	for i, rule := range written.DryRun {
		for _, m := range s.matching(fmt.Sprintf("spec.dryRun[%d].metricName", i), rule.MetricName) {
			m.dryRun = true
		}
	}
	for i, rule := range written.MeasurementRetention {
		for _, m := range s.matching(fmt.Sprintf("spec.measurementRetention[%d].metricName", i), rule.MetricName) {
			// The last measurement says when the next is due, so it always stays.
			m.retention = max(int(cmp.Or(rule.Limit, defaultRetention)), 1)
		}
	}
	return s
}

func (s *spec) named(name string) *metric {
	if i := slices.IndexFunc(s.metrics, func(m *metric) bool { return m.written.Name == name }); i >= 0 {
		return s.metrics[i]
	}
	return nil
}

// matching returns the metrics whose names match, and notes a problem if none does.
func (s *spec) matching(field, pattern string) (matched []*metric) {
	expression, err := regexp.Compile(pattern)
	for _, m := range s.metrics {
		if err == nil && expression.MatchString(m.written.Name) {
			matched = append(matched, m)
		}
	}
	if len(matched) == 0 && s.problem == nil {
		s.problem = &traffic.Problem{Field: field, Detail: fmt.Sprintf("%.80q matches no metric", pattern), Fix: "write a metric's name, or a regular expression such as .*"}
	}
	return matched
}

// mistake returns why the run cannot be measured, or nil.
func (s *spec) mistake() *traffic.Problem {
	for i, m := range s.metrics {
		if problems := append(m.mistakes(), m.unresolved...); len(problems) > 0 {
			problems[0].Field = fmt.Sprintf("spec.metrics[%d]%s", i, problems[0].Field)
			return &problems[0]
		}
	}
	return s.problem
}
