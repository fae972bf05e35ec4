package analysis

import (
	"fmt"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

type condition struct{ field, source string }

// conditions returns the success and the failure condition, either of which may be empty.
func (w *writtenMetric) conditions() [2]condition {
	return [2]condition{{"successCondition", w.SuccessCondition}, {"failureCondition", w.FailureCondition}}
}

// judge returns a measurement's phase, and why. public has the same conditions
// without the values of Secrets.
func judge(result any, conditions, public [2]condition, now time.Time) (v1alpha1.AnalysisPhase, string) {
	e := &evaluator{now: now}
	var holds [2]bool
	for i, c := range conditions {
		if c.source == "" {
			continue
		}
		value, err := e.evaluate(c.source, variables{"result": result})
		truth, isBool := value.(bool)
		switch {
		case err != nil && c != public[i]:
			// The error may quote a part of the Secret, which masking would miss.
			return v1alpha1.AnalysisError, c.field + " cannot be evaluated; the reason is not shown, as the condition holds a Secret"
		case err != nil && isEmpty(result, true):
			return v1alpha1.AnalysisError, fmt.Sprintf("the result is empty, and %s cannot be evaluated: %v", c.field, err)
		case err != nil:
			return v1alpha1.AnalysisError, fmt.Sprintf("%s cannot be evaluated: %v", c.field, err)
		case !isBool:
			return v1alpha1.AnalysisError, fmt.Sprintf("%s gives a %T; it must be true or false", c.field, value)
		}
		holds[i] = truth
	}
	success, failure := conditions[0].source, conditions[1].source
	switch succeeds, fails := holds[0], holds[1]; {
	case fails:
		return v1alpha1.AnalysisFailed, "failureCondition holds: " + public[1].source
	case success != "" && !succeeds && failure == "":
		return v1alpha1.AnalysisFailed, "successCondition does not hold: " + public[0].source
	case success != "" && !succeeds:
		return v1alpha1.AnalysisInconclusive, "neither successCondition nor failureCondition holds"
	}
	return pass(result, e, success, failure)
}

// pass lets a result that says nothing through only if a condition has thought of it.
func pass(result any, e *evaluator, success, failure string) (v1alpha1.AnalysisPhase, string) {
	tests := testsIn(success, failure)
	nan, empty := e.parsedNaN || hasNaN(result), isEmpty(result, success != "" || failure != "")
	switch {
	case nan && !tests.nan:
		return v1alpha1.AnalysisInconclusive, "the result has a NaN, which is no evidence; to accept it, test for it with isNaN"
	case empty && !tests.empty:
		return v1alpha1.AnalysisInconclusive, "the result is empty, which is no evidence; to accept it, test len(result) == 0, or use isNil or default"
	case e.absence.used:
		return v1alpha1.AnalysisInconclusive, "a condition uses a field that the result lacks, which is no evidence; to accept that, test the field with isNil or default"
	case nan:
		return v1alpha1.AnalysisSuccessful, "the result has a NaN, which the conditions accept"
	case empty:
		return v1alpha1.AnalysisSuccessful, "the result is empty, which the conditions accept"
	}
	return v1alpha1.AnalysisSuccessful, ""
}
