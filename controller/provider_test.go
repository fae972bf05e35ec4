package controller

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// backend has the pages that the providers are tested with.
func backend(t *testing.T) http.Handler {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another server was followed") }))
	t.Cleanup(elsewhere.Close)
	mux := http.NewServeMux()
	mux.HandleFunc("/say", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.FormValue("text")) })
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s|%s|%s|%s", r.Method, r.Header.Get("Content-Type"), r.Header.Get("Authorization"), body)
	})
	mux.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", maxResponse+1)) })
	mux.HandleFunc("/large/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", maxResponse+1)) })
	mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.Handle("/near", http.RedirectHandler("/say?text=1", http.StatusFound))
	mux.Handle("/far", http.RedirectHandler(elsewhere.URL, http.StatusFound))
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": "%s.%s.%s", "token_type": "bearer"}`, id, secret, r.FormValue("scope"))
	})
	// The answer to a query is the query itself, or else what came with it.
	mux.HandleFunc("/api/v1/query", func(w http.ResponseWriter, r *http.Request) {
		kind, result, _ := strings.Cut(strings.ReplaceAll(r.FormValue("query"), "'", `"`), " ")
		fmt.Fprintf(w, `{"status": "success", "warnings": [%q], "data": {"resultType": %q, "result": %s}}`, cmp.Or(r.Header.Get("X-Warning"), "PromQL info: "+r.Header.Get("Authorization")+r.Header.Get("X-Tenant")), kind, result)
	})
	mux.HandleFunc("/api/v1/query_range", func(w http.ResponseWriter, r *http.Request) {
		start, _ := strconv.ParseFloat(r.FormValue("start"), 64)
		end, _ := strconv.ParseFloat(r.FormValue("end"), 64)
		fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "matrix", "result": [{"values": [[1, "%.0f"], [2, %q]]}, {"values": [[1, "3"]]}]}}`, end-start, r.FormValue("step"))
	})
	return mux
}

func measurement(t *testing.T, config string) Measurement {
	return Measurement{Config: []byte(config), turn: newTurns().begin(t.Context()), hide: func(...string) {}}
}

func TestWithoutASignerNothingIsSent(t *testing.T) {
	reading, err := providersOf(&Options{}, nil)["prometheus"].Measure(t.Context(), measurement(t, `{"query": "a", "authentication": {"sigv4": {"region": "north"}}}`))
	if err != nil || reading.Phase != v1alpha1.AnalysisInconclusive {
		t.Errorf("got %+v, %v", reading, err)
	}
}

func TestProviders(t *testing.T) {
	plain, secure := httptest.NewServer(backend(t)), httptest.NewTLSServer(backend(t))
	t.Cleanup(plain.Close)
	t.Cleanup(secure.Close)
	sign := func(r *http.Request, as SigV4) error {
		r.Header.Set("Authorization", "Signed for "+as.Region)
		return nil
	}
	providers := providersOf(&Options{PrometheusAddress: plain.URL, SigV4: sign}, nil)
	const oauth2 = `"authentication": {"oauth2": {"tokenUrl": "URL/token", "clientId": "id", "clientSecret": "key", "scopes": ["read"]}}`
	for _, c := range []struct{ provider, config, want string }{
		{"web", `"url": "URL/say?text={\"a\":[0.5,2]}", "jsonPath": "{$.a[*]}"`, `^float64 0.5 `},
		{"web", `"url": "URL/say?text={\"a\":true}"`, `^map\S+ {} {"a":true} `},
		{"web", `"url": "URL/say?text={\"a\":null}", "jsonPath": "{$.a}"`, `^<nil> null `},
		{"web", `"url": "URL/say?text=null"`, `^<nil> null `},
		{"web", `"url": "URL/say?text=ok"`, `^string ok `},
		{"web", `"url": "URL/say?text=ok", "jsonPath": "{$.a}"`, `^string ok `},
		{"web", `"url": "URL/say?text={}", "jsonPath": "{$.a}"`, "a is not found"},
		{"web", `"url": "URL/say?text=[]", "jsonPath": "{$[*]}"`, "finds nothing"},
		{"web", `"url": "URL/say?text={\"a\":[]}", "jsonPath": "{$.a}"`, `^\[\]interface {} \[\] `},
		{"web", `"url": "URL/say?text=[{\"a\":1}]", "jsonPath": "{$..a}"`, `^float64 1 `},
		{"web", `"url": "URL/say?text=` + strings.Repeat("[", 40) + strings.Repeat("]", 40) + `", "jsonPath": "{$..a}"`, "too many for .. to search"},
		{"web", `"url": "URL/say?text={}", "jsonPath": "$.a"`, "put it in braces"},
		{"web", `"url": "URL/echo", "method": "POST", "jsonBody": {"a":1}`, `POST\|application/json\|\|{"a":1}`},
		{"web", `"url": "URL/echo", "method": "PUT", "body": "a", "headers": [{"key": "Authorization", "value": "b\n"}]`, `PUT\|\|b\|a`},
		{"web", `"url": "URL/echo", ` + oauth2, `Bearer id.key.read`},
		{"web", `"url": "URL/echo", "body": "a"`, "a GET has no body"},
		{"web", `"url": "URL/echo", "method": "DELETE"`, "use GET, POST or PUT"},
		{"web", `"url": "URL/missing"`, "status 404"},
		{"web", `"url": "URL/large"`, "larger than"},
		{"web", `"url": "URL/hang", "timeoutSeconds": 1`, "no answer came"},
		{"web", `"url": "URL/near"`, "^float64 1 "},
		{"web", `"url": "URL/far"`, "redirects to another"},
		{"web", `"url": "URL/%secret"`, "url: is not a URL; write[^%]*$"},
		{"web", `"url": "TLS/say?text=1"`, "certificate"},
		{"web", `"url": "TLS/say?text=1", "insecure": true`, "^float64 1 "},
		{"web", `"url": 1`, "url"},
		{"prometheus", `"query": "scalar [1, '0.5']"`, `^float64 0.5 `},
		{"prometheus", `"query": "vector [{'value': [1, '0.5']}, {'value': [1, 'NaN']}]"`, `^\[\]float64 \[0.5,NaN\] `},
		{"prometheus", `"query": "vector []"`, `^\[\]float64 \[\] `},
		{"prometheus", `"query": "vector [{'histogram': [1, {'count': '1', 'sum': '1'}]}]"`, "histograms"},
		{"prometheus", `"query": "string [1, 'a']"`, `^<nil> .*string`},
		{"prometheus", `"query": "a", "rangeQuery": {"start": "now() - duration('5m')", "end": "now()", "step": "1m"}`, `\[300,60,3\]`},
		{"prometheus", `"query": "a", "rangeQuery": {"start": "5", "end": "now()", "step": "1m"}`, "rangeQuery.start"},
		{"prometheus", `"query": "vector []", "headers": [{"key": "X-Tenant", "value": "shop"}]`, "warnings:.*shop"},
		{"prometheus", `"query": "vector []", "authentication": {"basicAuth": {"username": "a", "password": "b"}, "sigv4": {}}`, "Basic YTpi"},
		{"prometheus", `"query": "vector []", ` + oauth2, "Bearer id.key.read"},
		{"prometheus", `"query": "vector []", "authentication": {"sigv4": {"region": "north"}}`, "warnings:.*Signed for north.*<nil>"},
		{"prometheus", `"query": "vector []", "headers": [{"key": "X-Warning", "value": "a store is down"}]`, "partial: a store is down"},
		{"prometheus", `"query": "vector [], 'result': []}, 'isPartial': true, 'more': {'a': 1"`, "is partial"},
		{"prometheus", `"query": "a", "address": "URL/large"`, "larger than"},
	} {
		config := strings.NewReplacer("URL", plain.URL, "TLS", secure.URL).Replace("{" + c.config + "}")
		reading, err := providers[c.provider].Measure(t.Context(), measurement(t, config))
		if got := fmt.Sprintf("%T %s %v %v", reading.Value, reading.Text, reading.Metadata, err); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s %s: got %q, want %q", c.provider, c.config, got, c.want)
		}
	}
}

// No connection is made: the dialer's check is called by itself.
func TestMetadataServicesAreRefused(t *testing.T) {
	for address, refused := range map[string]bool{
		"169.254.1.1:80": true, "[::ffff:169.254.1.1]:80": true, "[fe80::1%eth0]:80": true, "[fd00:ec2::1]:80": true,
		"10.0.0.1:9090": false, "[fd12::1]:9090": false,
	} {
		if err := refuseMetadataService("tcp", address, nil); (err != nil) != refused {
			t.Errorf("%s: got %v, want refused to be %t", address, err, refused)
		}
	}
}

func TestEachMetricHasJobsOfItsOwn(t *testing.T) {
	run := &v1alpha1.AnalysisRun{ObjectMeta: metav1.ObjectMeta{UID: "01234567-0123-0123-0123-0123456789ab"}}
	seen := map[string]bool{}
	for _, metric := range []string{"smoke", "Smoke", "smoke!", "ö", "-", strings.Repeat("a", 40) + "1", strings.Repeat("a", 40) + "2"} {
		name := jobName(run, analysis.ID{Metric: metric, Number: 1234})
		if seen[name] || len(validation.IsDNS1123Subdomain(name))+len(validation.IsValidLabelValue(name)) > 0 {
			t.Errorf("%q: the name %q is taken or invalid", metric, name)
		}
		seen[name] = true
	}
}

func TestProvidersCanBeAddedAndTurnedOff(t *testing.T) {
	providers := providersOf(&Options{Providers: map[string]Provider{"web": nil, "plugin": webProvider{}}}, nil)
	if _, has := providers["web"]; has || providers["plugin"] == nil || providers["job"] == nil {
		t.Errorf("got %v", providers)
	}
}
