package analysis_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

func TestConditions(t *testing.T) {
	many, down := make([]float64, 40_000), map[string]any{"error": "down"}
	for _, c := range []struct {
		success, failure string
		value            any
		phase            rune
		message          string
	}{
		{"isNil(result.a) && default(result.a, 2) == 2 && default(result.b, 2) == 1", "", map[string]any{"b": 1.0}, 'S', ""},
		{"(result?.a?.b ?? 3) in 1..5 && result.c matches '^o'", "", map[string]any{"c": "ok"}, 'S', ""},
		{"isNaN(result)", "", math.NaN(), 'S', "NaN, which the conditions accept"},
		{"len(result) == 0", "", []float64{}, 'S', "empty, which the conditions accept"},
		{"!(result > 1)", "", math.NaN(), 'I', "has a NaN"},
		{"", "asFloat(result.rate) > 1", map[string]any{"rate": "NaN"}, 'I', "has a NaN"},
		{"asInt(result) < 1", "", math.NaN(), 'E', "not an integer"},
		{"", "result == 'bad'", "", 'I', "is empty"},
		{"", "", "", 'S', ""},
		{"result[0] > 1", "", []float64{}, 'E', "the result is empty"},
		{"now().Year() == 2030", "", 1.0, 'S', ""},
		{"all(result, # < 1 && len(result) > 1) && max(result) == 0", "", many, 'S', ""},
		{"all(result, all(result, true))", "", many, 'E', "too much work"},
		{"all(result, # in result)", "", many, 'E', "too much work"},
		{"result matches result", "", strings.Repeat("a", 100_000), 'E', "too much work"},
		{"all(1..1000, asFloat(result) == 0)", "", strings.Repeat("0", 100_000), 'E', "too much work"},
		{"all(1..1000, len(result) > 0)", "", strings.Repeat("0", 100_000), 'E', "too much work"},
		{"result[-1] == 3 && sum(result[0:2]) == 3 && {a: 1}.a == 1 && now().Add(duration('1h')).Hour() == 1", "", []float64{1, 2, 3}, 'S', ""},
		{"len(1..100000000) > 0", "", 1.0, 'E', "memory budget"},
		{`string(reduce(1..9000, [#acc], 1)) != ""`, "", 1.0, 'E', "too much work"},
		{`join(map(1..1000, "a"), result) != ""`, "", strings.Repeat("a", 100_000), 'E', "too much work"},
		{`replace(result, "a", result) != ""`, "", strings.Repeat("a", 100_000), 'E', "too much work"},
		{`len(map(1..7, split(result, ""))) > 0`, "", strings.Repeat("a", 1_000_000), 'E', "memory budget"},
		{`string(map(1..1000, result)) != ""`, "", map[string]any{strings.Repeat("a", 100_000): 1.0}, 'E', "too much work"},
		{`join(split(replace(result, "a", "b"), ","), "-") == "b-c" && reduce([1, 2], #acc + #) == 3`, "", "a,c", 'S', ""},

		{"len(filter(result, # > 0.05)) == 0", "", []float64{}, 'I', "is empty"},
		{"len(result) < 5", "", []float64{}, 'I', "is empty"},
		{`all(result, string(#) != "")`, "", []float64{}, 'I', "is empty"},
		{"len(result) < 1 || result[0] < 1", "", []float64{}, 'S', "conditions accept"},
		{"", "0 < len(result) && result[0] > 1", []float64{}, 'S', "conditions accept"},
		{"(first(result) ?? 0) < 1", "", []float64{}, 'S', "conditions accept"},
		{"default(result, 0) < 1", "", nil, 'S', "conditions accept"},
		{`none(result, .state == "firing")`, "", []any{}, 'S', ""},
		{`none(result, .state == "firing")`, "", []any{map[string]any{"error": "down"}}, 'I', "lacks"},
		{`result.status != "failed"`, "", down, 'I', "lacks"},
		{"", `result["status"] == "failed"`, down, 'I', "lacks"},
		{`result?.a?.status != "failed"`, "", down, 'I', "lacks"},
		{`get(result, "status") != "failed"`, "", down, 'I', "lacks"},
		{`isNil(result.other) && result.status != "failed"`, "", down, 'I', "lacks"},
		{`result.status == "ok"`, "", down, 'F', ""},
		{`result.status == nil || result.status != "failed"`, "", down, 'S', ""},
		{`!("status" in result) || result.status != "failed"`, "", down, 'S', ""},
	} {
		if got := judge(t, c.success, c.failure, c.value); got.Phase != phases[c.phase] || !strings.Contains(got.Message, c.message) {
			t.Errorf("%q, %q: got %s, %q; want %s, %q", c.success, c.failure, got.Phase, got.Message, phases[c.phase], c.message)
		}
	}
}

func TestCostlyConditionsAreRefused(t *testing.T) {
	for _, condition := range []string{strings.Repeat("1+", 600) + "1 > 0", "result == '" + strings.Repeat("x", 5000) + "'", `toJSON(result) != ""`} {
		metric := fmt.Sprintf(`{"name": "m", "provider": {"web": {}}, "successCondition": %q}`, condition)
		equal(t, 1, len(analysis.Check([]byte(metric), nil).Invalid))
	}
}

func TestTime(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 5, 0, 0, time.UTC)
	got, err := analysis.Time(`now() - duration("5m")`, now)
	check(t, err)
	equal(t, now.Add(-5*time.Minute), got)
	if _, err := analysis.Time("5", now); err == nil {
		t.Error("a number passes for a time")
	}
}

func TestArgumentsStayText(t *testing.T) {
	const value = `", "insecure": "{{args.token}}\`
	s := newRun(t, `{args: [{name: a, value: '`+value+`'}, {name: c, value: "1"}, {name: token, valueFrom: {secretKeyRef: {name: s, key: k}}}],
  metrics: [{name: m, count: "{{ args.c }}", provider: {web: {url: "{{args.a}}"}}}]}`)
	task := s.due()
	equal(t, nil, task.Secrets)
	config, err := task.Config(nil)
	check(t, err)
	var got map[string]string
	check(t, json.Unmarshal(config, &got))
	equal(t, map[string]string{"url": value}, got)
}

func TestSecretsReachOnlyTheProvider(t *testing.T) {
	const secret = `hunter2 "<a/b>" hunter2`
	s := newRun(t, `{args: [{name: token, valueFrom: {secretKeyRef: {name: s, key: k}}}],
  metrics: [{name: m, successCondition: "{{args.token}}", provider: {prometheus: {query: "up{t='{{args.token}}'}"}}}]}`)
	task, key := s.due(), analysis.SecretKey{Name: "s", Key: "k"}
	equal(t, []analysis.SecretKey{key}, task.Secrets)
	secrets := map[analysis.SecretKey]string{key: secret + "\n"}
	config, err := task.Config(secrets)
	check(t, err)
	equal(t, true, strings.Contains(string(config), "hunter2"))
	equal(t, "up{t='{{args.token}}'}", s.run.Status.MetricResults[0].Metadata["ResolvedPrometheusQuery"])

	inJSON, err := json.Marshal(secret)
	check(t, err)
	echoes := []string{secret, string(inJSON), fmt.Sprintf("%q", secret), url.QueryEscape(secret), strings.Repeat("x", 1015) + secret}
	// These are how some encoders write it, and JSON inside JSON.
	echoes = append(echoes, `hunter2 \"<a\/b>\" hunter2`, `hunter2 \u0022\u003Ca/b\u003E\u0022 hunter2`, fmt.Sprintf("%q", inJSON))
	for _, user := range []string{"a:", "ab:", "abc:"} {
		echoes = append(echoes, base64.StdEncoding.EncodeToString([]byte(user+secret)))
	}
	for _, echo := range echoes {
		got := task.Judge(analysis.Reading{Phase: v1alpha1.AnalysisError, Text: echo, Message: echo, Metadata: map[string]string{"k": echo}}, secrets, s.now)
		for _, shown := range []string{got.Value, got.Message, got.Metadata["k"]} {
			if strings.Contains(shown, "hunter2") || !strings.Contains(shown, "*****") {
				t.Errorf("%q is shown as %q", echo, shown)
			}
		}
	}
	if got := task.Judge(analysis.Reading{Value: 1.0}, secrets, s.now); got.Phase != v1alpha1.AnalysisError || strings.Contains(got.Message, "a/b") {
		t.Errorf("a condition that does not compile gives %+v", got)
	}
}
