package analysis

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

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
	return pass(result, e.parsedNaN, success, failure)
}

// pass lets a NaN or an empty result through only if a condition has thought of it.
func pass(result any, parsedNaN bool, success, failure string) (v1alpha1.AnalysisPhase, string) {
	var tests testsFor
	for _, source := range []string{success, failure} {
		if tree, err := parser.Parse(source); err == nil {
			ast.Walk(&tree.Node, &tests)
		}
	}
	nan, empty := parsedNaN || hasNaN(result), isEmpty(result, success != "" || failure != "")
	switch {
	case nan && !tests.nan:
		return v1alpha1.AnalysisInconclusive, "the result has a NaN, which is no evidence; to accept it, test for it with isNaN"
	case empty && !tests.empty:
		return v1alpha1.AnalysisInconclusive, "the result is empty, which is no evidence; to accept it, test for it with len, isNil or default"
	case nan:
		return v1alpha1.AnalysisSuccessful, "the result has a NaN, which the conditions accept"
	case empty:
		return v1alpha1.AnalysisSuccessful, "the result is empty, which the conditions accept"
	}
	return v1alpha1.AnalysisSuccessful, ""
}

// testsFor notes which missing results a condition mentions.
type testsFor struct{ nan, empty bool }

// Visit implements ast.Visitor.
func (t *testsFor) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		t.nan = t.nan || n.Value == "isNaN"
		t.empty = t.empty || n.Value == "isNil" || n.Value == "default"
	case *ast.BuiltinNode:
		t.empty = t.empty || n.Name == "len"
	case *ast.BinaryNode:
		t.empty = t.empty || n.Operator == "??"
	case *ast.StringNode:
		t.empty = t.empty || n.Value == ""
	case *ast.ArrayNode:
		t.empty = t.empty || len(n.Nodes) == 0
	case *ast.NilNode:
		t.empty = true
	}
}

func hasNaN(result any) bool {
	switch result := result.(type) {
	case float64:
		return math.IsNaN(result)
	case []float64:
		return slices.ContainsFunc(result, math.IsNaN)
	case []any:
		return slices.ContainsFunc(result, hasNaN)
	}
	return false
}

// isEmpty counts a blank body only if a condition reads it: without one, a
// health check's answer is its status.
func isEmpty(result any, isRead bool) bool {
	switch result := result.(type) {
	case []float64:
		return len(result) == 0
	case []any:
		return len(result) == 0
	case string:
		return isRead && result == ""
	case map[string]any:
		return isRead && len(result) == 0
	}
	return result == nil
}
