package analysis_test

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// vectors are verdicts that Argo Rollouts computed.
type vectors struct {
	Conditions []struct {
		SuccessCondition, FailureCondition, Result string
		Phase                                      v1alpha1.AnalysisPhase
	}
	Metrics []struct {
		Metric       map[string]any
		Measurements string
		Phase        v1alpha1.AnalysisPhase
	}
}

func readVectors(t *testing.T) (v vectors) {
	t.Helper()
	data, err := os.ReadFile("testdata/vectors.json")
	check(t, err)
	check(t, json.Unmarshal(data, &v))
	return v
}

func resultOf(t *testing.T, text string) (result any) {
	t.Helper()
	switch {
	case text == "[NaN]":
		return []float64{math.NaN()}
	case text == "[+Inf]":
		return []float64{math.Inf(1)}
	case strings.HasPrefix(text, "["):
		var list []float64
		check(t, json.Unmarshal([]byte(text), &list))
		return list
	}
	check(t, json.Unmarshal([]byte(text), &result))
	return result
}

func TestConditionsAgreeWithUpstream(t *testing.T) {
	// Upstream passes these, and here they are Inconclusive.
	quirks := map[[3]string]string{
		{"", "result[0] < 0.9", "[NaN]"}:     "NaN passes a lone failureCondition",
		{"", "isInf(result[0])", "[NaN]"}:    "NaN passes a lone failureCondition",
		{"", "", "[NaN]"}:                    "NaN passes without conditions",
		{"", "", "[]"}:                       "an empty vector passes without conditions",
		{"", "", "null"}:                     "null passes without conditions",
		{"all(result, {# > 0.9})", "", "[]"}: "all holds for an empty vector",
	}
	for _, v := range readVectors(t).Conditions {
		key, want := [3]string{v.SuccessCondition, v.FailureCondition, v.Result}, v.Phase
		if quirks[key] != "" {
			equal(t, v1alpha1.AnalysisSuccessful, want)
			want = v1alpha1.AnalysisInconclusive
			delete(quirks, key)
		}
		if got := judge(t, v.SuccessCondition, v.FailureCondition, resultOf(t, v.Result)); got.Phase != want {
			t.Errorf("%q: got %s (%s), want %s", key, got.Phase, got.Message, want)
		}
	}
	equal(t, map[[3]string]string{}, quirks)
}

func TestMetricsAgreeWithUpstream(t *testing.T) {
	for _, v := range readVectors(t).Metrics {
		v.Metric["name"], v.Metric["provider"] = "m", map[string]any{"web": struct{}{}}
		metric, err := json.Marshal(v.Metric)
		check(t, err)
		s := newRun(t, "{metrics: ["+string(metric)+"]}")
		s.settle()
		s.measure(v.Measurements)
		got := s.run.Status.Phase
		if got == v1alpha1.AnalysisError && strings.HasPrefix(s.run.Status.Message, "spec.") {
			got = "invalid"
		}
		// Upstream passes a metric whose limits allow every measurement to fail.
		if v.Phase == v1alpha1.AnalysisSuccessful && !strings.Contains(v.Measurements, "S") {
			v.Phase = v1alpha1.AnalysisInconclusive
		}
		if got != v.Phase {
			t.Errorf("%s after %q: got %s (%s), want %s", metric, v.Measurements, got, s.run.Status.Message, v.Phase)
		}
	}
}
