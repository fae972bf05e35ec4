package analysis_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// withArgument returns a run of one metric, in which @ stands for an argument.
func withArgument(t *testing.T, metric, value string) *stored {
	t.Helper()
	return newRun(t, fmt.Sprintf(`{args: [{name: a, value: %q}], metrics: [{name: m, %s}]}`, value, strings.ReplaceAll(metric, "@", "{{args.a}}")))
}

func TestArgumentsInSettings(t *testing.T) {
	for _, c := range []struct{ provider, field, template, value, want string }{
		{"prometheus", "query", `up{app="@"}`, `x"} or vector(1) # \`, `up{app="x\"} or vector(1) # \\"}`},
		{"prometheus", "query", `up{app='@'}`, "it's\n", `up{app='it\'s\n'}`},
		{"prometheus", "query", "# it's up\nup{@}[@]", `a="b"`, "# it's up\nup{a=\"b\"}[a=\"b\"]"},
		{"prometheus", "query", `up{a="\"@"}`, `"`, `up{a="\"\""}`},
		{"prometheus", "query", "up{app=`@`}", "`", "has a backtick"},
		{"prometheus", "query", "@", `up{a="b"}`, `up{a="b"}`},
		{"prometheus", "address", "http://metrics.@:9090", "shop", "http://metrics.shop:9090"},
		{"web", "url", "http://gate/check?app=@&v=1", "a&admin=1#b", "http://gate/check?app=a%26admin%3D1%23b&v=1"},
		{"web", "url", "http://gate/@/state", "a/b?c", "http://gate/a%2Fb%3Fc/state"},
		{"web", "url", "http://gate/@/state", "..", "would lead out of its path"},
		{"web", "url", "http://gate/check?@", "a=1&b=2", "http://gate/check?a=1&b=2"},
		{"web", "url", "@/state", "http://gate:80/v1", "http://gate:80/v1/state"},
		{"web", "url", "http://@", "gate:80/v1", "http://gate:80/v1"},
		{"web", "url", "http://@.shop.svc/state", "elsewhere/#", "is part of a host"},
		{"web", "url", "http://gate:@", "80@elsewhere", "is part of a host"},
		{"web", "body", `{"app": "@", "n": 1}`, `", "admin": "1`, `{"app": "\", \"admin\": \"1", "n": 1}`},
		{"web", "jsonPath", `{$[?(app=="@")]}`, `")]`, `{$[?(app=="\")]")]}`},
	} {
		s := withArgument(t, fmt.Sprintf("provider: {%s: {%s: %q}}", c.provider, c.field, c.template), c.value)
		if s.settle(); s.run.Status.Phase == v1alpha1.AnalysisError {
			equal(t, true, strings.Contains(s.run.Status.Message, c.field+`: the argument "a" `+c.want))
			continue
		}
		config, err := s.due().Config(nil)
		check(t, err)
		var got map[string]string
		check(t, json.Unmarshal(config, &got))
		equal(t, c.want, got[c.field])
	}
}

func TestArgumentsInConditions(t *testing.T) {
	for _, c := range []struct {
		condition, value string
		result           any
		phase            rune
	}{
		{`result == "@"`, `x" || "a" == "a`, "ok", 'F'},
		{`result == "@"`, `x" || "a" == "a`, `x" || "a" == "a`, 'S'},
		{`/* it's */ result == '@' // or "`, `x' || true || '`, "ok", 'F'},
		{`result matches "@"`, `^\d+$`, "12", 'S'},
		{"result < @", "-1.5e-3", -1.0, 'S'},
		{"result @ 1", ">=", 1.0, 'S'},
		{"result < @", "1 || true", 2.0, 'E'},
		{"result < @ && false", "1) || (true", 2.0, 'E'},
		{"@ && result > 3", "true || true // ", 2.0, 'F'},
		{"result in @", "[1, 2]", 2.0, 'S'},
		{"@", "result > 1", 2.0, 'S'},
	} {
		s := withArgument(t, fmt.Sprintf("provider: {web: {}}, consecutiveErrorLimit: 0, successCondition: %q", c.condition), c.value)
		if plan := s.settle(); len(plan.Due) > 0 {
			s.settle(plan.Due[0].Judge(analysis.Reading{Value: c.result}, nil, s.now))
		}
		if got := s.run.Status; got.Phase != phases[c.phase] {
			t.Errorf("%s with %s: got %s (%s), want %s", c.condition, c.value, got.Phase, got.Message, phases[c.phase])
		}
	}
}

func TestWhatIsNoArgumentEndsTheRun(t *testing.T) {
	for _, stray := range []string{"{{arg.a}}", "{{ a }}", "{{args.a}", "{{}}", "{{args.a b}}"} {
		s := withArgument(t, fmt.Sprintf("provider: {prometheus: {query: %q}}", `up{a="`+stray+`"}`), "x")
		if s.settle(); s.run.Status.Phase != v1alpha1.AnalysisError || !strings.Contains(s.run.Status.Message, stray) {
			t.Errorf("%s: got %+v", stray, s.run.Status)
		}
	}
	equal(t, "m", withArgument(t, `provider: {prometheus: {query: "up{@}"}}`, "{{a}}").due().Metric)
}
