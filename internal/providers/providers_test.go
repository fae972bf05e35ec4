package providers_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/internal/providers"
)

func TestCheck(t *testing.T) {
	path := func(text string) string { return fmt.Sprintf("url: 'http://a', jsonPath: %q", text) }
	for _, c := range []struct{ provider, settings, field string }{
		{"web", "url: '{{args.a}}/b', method: '{{args.m}}', jsonPath: '{{args.p}}'", "none"},
		{"web", "url: gate/state", "url"},
		{"web", "url: 1", ""},
		{"web", "url: 'http://a', body: b", "method"},
		{"web", "url: 'http://a', method: POST, body: b, jsonBody: {}", "body"},
		{"web", "url: 'http://a', authentication: {oauth2: {clientId: a}}", "authentication.oauth2.tokenUrl"},
		{"web", "url: 'http://a', authentication: {oauth2: {}, sigv4: {}}", "none"},
		{"web", path(`{$.a[?(@.b=="c")].d[*]}`), "none"},
		{"web", path("{$..a}"), "none"},
		{"web", path("{$['a','b'][0]}"), "none"},
		{"web", path("{$[0,0][0,0]}"), "jsonPath"},
		{"web", path("{$[0,0,0,0,0]}"), "jsonPath"},
		{"web", path("{$..a..b}"), "jsonPath"},
		{"web", path("{$[?(@..a)]}"), "jsonPath"},
		{"web", path("{range $[*]}{$[*]}{end}"), "jsonPath"},
		{"web", path("{$" + strings.Repeat(".a", 600) + "}"), "jsonPath"},
		{"web", path("{$.a"), "jsonPath"},
		{"prometheus", "query: up", "none"},
		{"prometheus", "address: 'http://a'", "query"},
		{"prometheus", "query: up, address: 'metrics:9090'", "address"},
		{"prometheus", "query: up, rangeQuery: {start: now(), end: now()}", "rangeQuery.step"},
		{"prometheus", "query: up, authentication: {sigv4: {region: a}, basicAuth: {username: b}}", "authentication"},
		{"datadog", "query: a", "none"},
		{"datadog", "apiVersion: v3, query: a", "apiVersion"},
		{"datadog", "queries: {a: b}", "apiVersion"},
		{"datadog", "apiVersion: v2, query: a, queries: {a: b}", "query"},
		{"datadog", "apiVersion: v2, query: a, formula: a", "formula"},
		{"datadog", "apiVersion: v2, queries: {a: b, c: d}", "formula"},
		{"datadog", "apiVersion: v2, query: a, aggregator: most", "aggregator"},
		{"datadog", "query: a, interval: 5 minutes", "interval"},
		{"datadog", "query: a, secretRef: {namespaced: true}", "secretRef.name"},
		{"job", "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a}]}}}", "none"},
		{"job", "spec: {template: {spec: {containers: [{name: a}]}}}", "spec.template.spec.restartPolicy"},
		{"job", "", "spec.template.spec.containers"},
	} {
		data, err := yaml.YAMLToJSON([]byte("{" + c.settings + "}"))
		mistake, builtIn := providers.Check(c.provider, data)
		if err != nil || !builtIn || (mistake == nil) != (c.field == "none") || mistake != nil && mistake.Field != c.field {
			t.Errorf("%s {%s}: got %v (%v), want the field %q", c.provider, c.settings, mistake, err, c.field)
		}
	}
}
