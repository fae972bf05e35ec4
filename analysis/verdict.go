package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// verdict returns the phase of a metric with nothing in flight, and why.
func verdict(m *metric, h history) (v1alpha1.AnalysisPhase, string) {
	above := func(what string, n int32, limit string, allowed int32) string {
		return fmt.Sprintf("%s (%d) > %s (%d)%s", what, n, limit, allowed, lastWords(h))
	}
	switch {
	case h.ConsecutiveError > m.errorLimit:
		return v1alpha1.AnalysisError, above("consecutive errors", h.ConsecutiveError, "consecutiveErrorLimit", m.errorLimit)
	case h.Inconclusive > m.inconclusiveLimit:
		return v1alpha1.AnalysisInconclusive, above("inconclusive", h.Inconclusive, "inconclusiveLimit", m.inconclusiveLimit)
	case m.failureLimit != noFailureLimit && h.Failed > m.failureLimit:
		return v1alpha1.AnalysisFailed, above("failed", h.Failed, "failureLimit", m.failureLimit)
	case m.successLimit > 0 && h.ConsecutiveSuccess >= m.successLimit:
		return v1alpha1.AnalysisSuccessful, ""
	case m.wanted() == 0 || h.Count < m.wanted():
		return v1alpha1.AnalysisRunning, ""
	case h.Successful == 0 && m.successLimit == 0:
		return v1alpha1.AnalysisInconclusive, "no measurement was successful" + lastWords(h)
	case m.successLimit == 0:
		return v1alpha1.AnalysisSuccessful, ""
	}
	message := fmt.Sprintf("consecutiveSuccessLimit (%d) was not reached in %d measurements", m.successLimit, h.Count)
	if m.failureLimit == noFailureLimit {
		return v1alpha1.AnalysisFailed, message
	}
	return v1alpha1.AnalysisInconclusive, message
}

func lastWords(h history) (words string) {
	last := h.last()
	if last != nil && last.Value != "" {
		words += fmt.Sprintf("; the last value is %.80s", last.Value)
	}
	if last != nil && last.Message != "" {
		words += "; " + last.Message
	}
	return words
}

func lacksProvider(m *metric, providers []string) string {
	return fmt.Sprintf("this controller has no provider %.80q (it has %s); use one of those, or leave analyses to a controller that has it",
		m.provider, strings.Join(slices.Sorted(slices.Values(providers)), ", "))
}

// badness orders the phases. It is 0 for those that are not bad.
func badness(phase v1alpha1.AnalysisPhase) int {
	return 1 + slices.Index([]v1alpha1.AnalysisPhase{v1alpha1.AnalysisInconclusive, v1alpha1.AnalysisError, v1alpha1.AnalysisFailed}, phase)
}

// worst returns the metric that has ended worst, dry runs aside, or nil if none has ended badly.
func worst(results []v1alpha1.MetricResult) (found *v1alpha1.MetricResult) {
	for i, result := range results {
		if !result.DryRun && badness(result.Phase) > 0 && (found == nil || badness(result.Phase) > badness(found.Phase)) {
			found = &results[i]
		}
	}
	return found
}

// summarize counts either the dry runs or the other metrics. It returns nil if there are none.
func summarize(results []v1alpha1.MetricResult, dryRun bool) *v1alpha1.RunSummary {
	var summary v1alpha1.RunSummary
	for _, result := range results {
		if result.DryRun != dryRun {
			continue
		}
		summary.Count++
		switch result.Phase {
		case v1alpha1.AnalysisSuccessful:
			summary.Successful++
		case v1alpha1.AnalysisFailed:
			summary.Failed++
		case v1alpha1.AnalysisInconclusive:
			summary.Inconclusive++
		case v1alpha1.AnalysisError:
			summary.Error++
		}
	}
	if summary.Count == 0 {
		return nil
	}
	return &summary
}
