package lint_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
)

const analysed = `
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  args: [{name: limit, value: "1"}]
  metrics: [{name: errors, %s}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      steps: [{analysis: {templates: [{templateName: errors}], args: [%s]}}]
`

func TestAnalyses(t *testing.T) {
	const web, limited = "provider: {web: {url: 'http://gate'}}, ", `interval: 1m, count: 3, failureLimit: "{{args.limit}}"`
	for _, c := range []struct{ metric, args, want string }{
		{web + limited + `, successCondition: "result[0] < {{args.limit}}"`, "", "^$"},
		{web + limited + `, successCondition: "result == {{args.limit}}"`, "{name: limit, valueFrom: {podTemplateHashValue: Latest}}", "^$"},
		{web + `successCondition: "result[0] <"`, "", `^error AnalysisTemplate .*spec.metrics\[0\].successCondition: does not compile`},
		{web + `failureCondition: "1 + {{args.limit}}"`, "", `^error .*failureCondition: does not compile: expected bool`},
		{web + `successCondition: "result < {{args.limt}}"`, "", `^error .*"limt", which no template declares`},
		{web + limited, `{name: limt, value: "2"}`, `^warning Rollout .*steps\[0\].analysis.args\[0\].name: no template declares the argument "limt"`},
		{web + limited, `{name: limit, value: "4"}`, `^error .*count: 3 is below failureLimit`},
		{web + limited, `{name: limit, value: "3"}`, `^warning .*failureLimit: .* can never fail`},
		{web + "consecutiveSuccessLimit: 2", "", `^warning .*can never succeed`},
		{"provider: {wavefront: {}}", "", `^warning .*"wavefront" is not built in`},
	} {
		if got := findings(t, fmt.Sprintf(analysed, c.metric, c.args)); strings.Contains(got, "\n") || !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s with %s: got %q, want %q", c.metric, c.args, got, c.want)
		}
	}
}
