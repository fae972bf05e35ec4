package lint_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/cmd/trafficshift/internal/lint"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/manifest"
)

// findings returns a line for each finding.
func findings(t *testing.T, input string) string {
	t.Helper()
	documents, err := manifest.Read("input", strings.NewReader(input))
	if err != nil {
		t.Fatal(err)
	}
	inv, err := inventory.New(documents)
	if err != nil {
		t.Fatal(err)
	}
	found, err := lint.Check(t.Context(), inv)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, finding := range found {
		lines = append(lines, fmt.Sprint(finding.Severity, " ", finding.Problem))
	}
	return strings.Join(lines, "\n")
}

func TestMistakes(t *testing.T) {
	const (
		istio, hosts, gateway = "examples/canary", "scenarios/canary-lane-selects-label-that-role-overrides", "scenarios/gateway-route-leaves-the-selector"
		alb, noRouter         = "scenarios/argument-from-alb-status-is-reported", "inputs/norouter-1pct"

		primary, split, service = "    - name: primary\n", "    - backendRefs:\n", "apiVersion: v1\n"
		ingress                 = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: in}, spec: {defaultBackend: {service: {name: %s, port: %s}}}}\n---\n" + service
		rival                   = "{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: old}, spec: {hosts: [shop], gateways: [%s], http: [{route: [{destination: {host: shop, subset: stable}}]}]}}\n---\n" + service
	)
	behind := func(first, ours string) string {
		return "    - {match: [" + first + "], route: [{destination: {host: shop, subset: stable}}]}\n" + primary + "      match: [" + ours + "]\n"
	}
	after := func(first, ours string) string {
		return "    - {matches: [" + first + "], backendRefs: [{name: web-stable, port: 80}]}\n    - matches: [" + ours + "]\n      backendRefs:\n"
	}
	for name, c := range map[string]struct{ file, old, new, want string }{
		"behind a shorter prefix":      {istio, primary, behind("{uri: {prefix: /a}}", "{uri: {exact: /a/b}}, {uri: {prefix: /ab}, port: 80}"), `error VirtualService .*http\[1\]: .*no request reaches it`},
		"behind the same header":       {istio, primary, behind("{headers: {a: {exact: b}}}", "{uri: {regex: /.+}, headers: {a: {exact: b}}}"), `error .*no request reaches it`},
		"behind a longer prefix":       {istio, primary, behind("{uri: {prefix: /a/b}}", "{uri: {prefix: /a}}"), ""},
		"partly behind":                {istio, primary, behind("{uri: {prefix: /a}}", "{uri: {prefix: /a}}, {uri: {prefix: /b}}"), ""},
		"behind one port":              {istio, primary, behind("{uri: {prefix: /a}, port: 81}", "{uri: {prefix: /a}}"), ""},
		"behind one spelling":          {istio, primary, behind("{uri: {prefix: /a}}", "{uri: {prefix: /a}, ignoreUriCase: true}"), ""},
		"after an equal rule":          {gateway, split, after("", "{path: {value: /}}"), `error HTTPRoute default/public: spec.rules\[1\]: .*no request reaches it`},
		"after a less specific rule":   {gateway, split, after("", "{path: {value: /a}}"), ""},
		"Istio's port":                 {istio, "subset: canary}", "subset: canary, port: {number: 8080}}", `error .*route\[1\].destination.port: Service shop has no port 8080 \(it has http 80\)`},
		"Istio's port, right":          {istio, "subset: canary}", "subset: canary, port: {number: 80}}", ""},
		"a steered backend's port":     {gateway, "web-canary, port: 80", "web-canary, port: 81", `error .*port 81`},
		"another backend's port":       {gateway, split, "    - {matches: [{method: PUT}], backendRefs: [{name: web-stable, port: 81}]}\n" + split, `error HTTPRoute .*backendRefs\[0\].port`},
		"an Ingress's port":            {gateway, service, fmt.Sprintf(ingress, "web-stable", "{name: https}"), `error Ingress .*has no port https`},
		"an Ingress's port, right":     {gateway, service, fmt.Sprintf(ingress, "web-stable", "{name: http}"), ""},
		"an ALB's port":                {alb, "servicePort: 80", "servicePort: 443", `error .*alb.servicePort: .*has no port 443`},
		"an Ingress round the subsets": {istio, service, fmt.Sprintf(ingress, "shop", "{number: 80}"), `warning Ingress default/in: .*every revision`},
		"an action's port":             {alb, `"web-canary","ServicePort":"80"`, `"web-canary","ServicePort":"8080"`, `error .*port.*8080`},
		"a second VirtualService":      {istio, service, fmt.Sprintf(rival, "mesh"), `warning VirtualService default/shop: spec.hosts: VirtualService default/old .*only one`},
		"one for a gateway":            {istio, service, fmt.Sprintf(rival, "edge"), ""},
		"a role's label":               {hosts, "", "", `error .*canaryMetadata.labels: sets track="canary", but Service web-canary selects by track="regular"`},
		"a label of the role alone":    {hosts, "{track: canary}", "{role: canary}", ""},
		"a container's name":           {istio, "- name: shop", "- name: Shop_1", `error .*containers\[0\].name: .*refuse a ReplicaSet`},
		"a label's value":              {istio, "      labels: {app: shop}", "      labels: {app: shop, chart: 1.0+5}", `error .*metadata.labels: .*"chart: 1.0\+5"`},
		"an argument from status.alb":  {alb, "args: [{name: group, value: by-hand}]", "args: [{name: group, valueFrom: {fieldRef: {fieldPath: status.alb.a}}}]", `error .*nothing writes status.alb.a`},
		"a weight that pods can make":  {noRouter, "setWeight: 1", "setWeight: 40", ""},
		"a Service's field":            {istio, "port: 80}", "port: 80, targetport: 8080}", `error Service .*ports\[0\].targetport: .*write "targetPort"`},
		"snake case":                   {istio, primary, primary + "      cors_policy: {}\n", `error .*write "corsPolicy"`},
		"the one valid snake case":     {istio, primary, primary + "      mirror_percent: 5\n", ""},
		"in a oneof":                   {istio, primary, primary + "      match: [{headers: {a: {exakt: b}}}]\n", `error .*headers.a.exakt: .*write "exact"`},
		"a weight indented too far":    {istio, "subset: canary}, weight: 0", "subset: canary, weight: 0}", `error .*destination.weight: .*move it up one level`},
		"a rule's field":               {gateway, split, "    - timeout: {}\n      backendRefs:\n", `error HTTPRoute .*write "timeouts"`},
		"an experimental field":        {gateway, split, "    - retry: {attempts: 2}\n      backendRefs:\n", ""},
		"a metric's field":             {alb, "  - name: smoke\n", "  - name: smoke\n    successCondtion: a\n", `error AnalysisTemplate .*write "successCondition"`},
		"a newer server's field":       {"plans/shift", "  spec:\n    host: web\n", "  spec:\n    host: web\n    novelty: {}\n", ""},
		"a slip in a dump":             {"plans/shift", "  spec:\n    host: web\n", "  spec:\n    host: web\n    exportto: []\n", `error .*write "exportTo"`},
	} {
		content, err := os.ReadFile("../../../../testdata/" + c.file + ".yaml")
		if err != nil || !strings.Contains(string(content), c.old) {
			t.Fatalf("%s: %s has no %q: %v", name, c.file, c.old, err)
		}
		got := findings(t, strings.Replace(string(content), c.old, c.new, 1))
		if !regexp.MustCompile("^"+c.want+".*$").MatchString(got) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
