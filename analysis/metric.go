package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	defaultErrorLimit = 4
	// noFailureLimit is the failureLimit that turns it off.
	noFailureLimit = -1
)

// writtenMetric is a metric's JSON.
type writtenMetric struct {
	Name                    string                     `json:"name"`
	Provider                map[string]json.RawMessage `json:"provider"`
	Interval                string                     `json:"interval"`
	InitialDelay            string                     `json:"initialDelay"`
	SuccessCondition        string                     `json:"successCondition"`
	FailureCondition        string                     `json:"failureCondition"`
	Count                   *intstr.IntOrString        `json:"count"`
	FailureLimit            *intstr.IntOrString        `json:"failureLimit"`
	InconclusiveLimit       *intstr.IntOrString        `json:"inconclusiveLimit"`
	ConsecutiveErrorLimit   *intstr.IntOrString        `json:"consecutiveErrorLimit"`
	ConsecutiveSuccessLimit *intstr.IntOrString        `json:"consecutiveSuccessLimit"`
}

// metric is a metric with its numbers parsed. References to Secrets are still
// in its strings, so any of them may be shown.
type metric struct {
	written  writtenMetric
	provider string

	interval, initialDelay time.Duration
	// count is 0 if it is not given, and successLimit if it is off.
	count, failureLimit, inconclusiveLimit, errorLimit, successLimit int32

	// problems have fields that start at the metric.
	problems []traffic.Problem
	// unresolved are the problems of numbers and durations that still refer to an argument.
	unresolved []traffic.Problem

	// The rest comes from the run.
	source    []byte
	secrets   []SecretKey
	dryRun    bool
	retention int
}

func decodeMetric(source []byte, values map[string]string) (written writtenMetric, err error) {
	data, err := substitute(source, values)
	if err != nil {
		return written, err
	}
	if err := json.Unmarshal(data, &written); err != nil {
		return written, fielderror.Error(data, err)
	}
	return written, nil
}

func parseMetric(source []byte, values map[string]string) *metric {
	written, err := decodeMetric(source, values)
	m := &metric{written: written, source: source}
	if err != nil {
		m.problems = []traffic.Problem{{Detail: err.Error(), Fix: "correct the metric"}}
		return m
	}
	if stray := placeholder.Stray(source); stray != "" {
		m.problems = append(m.problems, traffic.Problem{Detail: fmt.Sprintf("has %q, which is no argument", stray), Fix: "write {{args.NAME}}"})
	}
	if written.Name == "" {
		m.problems = append(m.problems, traffic.Problem{Field: ".name", Detail: "is empty", Fix: "name the metric"})
	}
	if names := slices.Sorted(maps.Keys(written.Provider)); len(names) == 1 {
		m.provider = names[0]
	} else {
		m.problems = append(m.problems, traffic.Problem{Field: ".provider", Detail: fmt.Sprintf("has the providers %q", names), Fix: "give exactly one"})
	}
	m.interval = m.duration(".interval", written.Interval)
	m.initialDelay = m.duration(".initialDelay", written.InitialDelay)
	m.count = m.number(".count", written.Count, 0, 0)
	m.failureLimit = m.number(".failureLimit", written.FailureLimit, 0, noFailureLimit)
	m.inconclusiveLimit = m.number(".inconclusiveLimit", written.InconclusiveLimit, 0, 0)
	m.errorLimit = m.number(".consecutiveErrorLimit", written.ConsecutiveErrorLimit, defaultErrorLimit, 0)
	m.successLimit = m.number(".consecutiveSuccessLimit", written.ConsecutiveSuccessLimit, 0, 0)
	return m
}

func (m *metric) duration(field, text string) time.Duration {
	length, err := time.ParseDuration(cmp.Or(text, "0s"))
	if err != nil || length < 0 {
		m.refuse(field, text, "a duration such as 30s or 5m")
	}
	return length
}

func (m *metric) number(field string, written *intstr.IntOrString, unset, least int32) int32 {
	if written == nil {
		return unset
	}
	n, err := strconv.ParseInt(written.String(), 10, 32)
	if err != nil || int32(n) < least {
		m.refuse(field, written.String(), fmt.Sprintf("a whole number, %d or more", least))
	}
	return int32(n)
}

func (m *metric) refuse(field, text, want string) {
	problem := traffic.Problem{Field: field, Detail: fmt.Sprintf("is %.80q", text), Fix: "write " + want}
	if placeholder.In(text) {
		problem.Fix += ", or an argument that is no Secret"
		m.unresolved = append(m.unresolved, problem)
	} else {
		m.problems = append(m.problems, problem)
	}
}

// wanted returns how many results end the metric, or 0 if no number does.
func (m *metric) wanted() int32 {
	if m.count == 0 && m.written.Interval == "" {
		return 1
	}
	return m.count
}
