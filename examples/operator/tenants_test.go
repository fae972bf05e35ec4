package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const message = "{.status.message}"

// sharedOperator runs the Rollouts of many tenants.
type sharedOperator struct {
	*cluster
	metrics string
	// faults has a fault for some namespaces.
	faults sync.Map
}

// testOneOperator has one operator, with a cap on its memory, take all that tenants and their cluster do to it.
func testOneOperator(t *testing.T, c *cluster) {
	const instance = "shared"
	o, probes := &sharedOperator{cluster: c, metrics: freeAddress(t)}, freeAddress(t)
	tenant := func(t *testing.T) user {
		u := c.newUser(t)
		u.instance = instance
		return u
	}
	user{t: t, client: c.admin}.apply("testdata/tcproute-crd.yaml")
	// These are there from the start, and so in the first lists.
	hostile, bystander := tenant(t), tenant(t)
	hostile.apply("testdata/tiny-quantity.yaml")
	hostile.createDeepRun(9999) // Go cannot decode it in a list.
	startController(t, c.startProxy(t, o.serve).kubeconfig, exec.Command("sh", "-c", `ulimit -d 2000000 && exec "$@"`, "sh", operatorBinary,
		"--settle=200ms", "--instance-id="+instance, "--health-probe-bind-address="+probes, "--metrics-bind-address="+o.metrics))
	hostile.await("rollout/tiny", message, `InvalidSpec: .*resources.requests.cpu: found "1e-999999999.*`)
	bystander.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")

	t.Run("tenants", func(t *testing.T) {
		for name, test := range map[string]func(*sharedOperator, user){
			"a withdrawn version is found again":       testWithdrawnVersion,
			"a costly quantity is named":               testCostlyQuantity,
			"a deep run is named":                      testDeepRun,
			"costly measurements end":                  testCostlyMeasurements,
			"replaced labels are named":                testReplacedLabels,
			"replaced annotations are named":           testReplacedAnnotations,
			"pinned replicas are named":                testPinnedReplicas,
			"runs that lose their owner are held":      testDisownedRuns,
			"unknown fields reach the ReplicaSet":      testUnknownFields,
			"a workload's unknown fields do so too":    testUnknownFieldsOfWorkload,
			"another controller is named":              testAnotherController,
			"an update has upstream's Events":          testEvents,
			"an inconclusive pause names its metric":   testInconclusivePause,
			"a subscription without settings is named": testMissingNotificationSettings,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(o, tenant(t))
			})
		}
	})
	bystander.abort()
	bystander.await("vs/web", weights, "100 0")
	bystander.awaitPhase(2, "Degraded")
	bystander.await("events", warnings, "Rollout aborted update to revision 2")
	awaitPage(t, probes+"/readyz", "^ok$")
	awaitPage(t, probes+"/healthz", "^ok$")
}

func (o *sharedOperator) serve(w http.ResponseWriter, r *http.Request, server http.Handler) {
	_, path, _ := strings.Cut(r.URL.Path, "/namespaces/")
	namespace, _, _ := strings.Cut(path, "/")
	own, _ := o.faults.LoadOrStore(namespace, fault(noFault))
	own.(fault)(w, r, server)
}

func (u user) patchJSON(name, body string) {
	u.t.Helper()
	check(u.t, u.client.Patch(u.t.Context(), named(name), client.RawPatch(types.JSONPatchType, []byte(body))))
}

func testWithdrawnVersion(o *sharedOperator, u user) {
	const backends = "{.spec.rules[0].backendRefs[*].weight}"
	u.pauseCanary("testdata/withdrawn-version.yaml")
	u.await("tcproute/web", backends, "50 50")
	user{t: u.t, client: o.admin}.patchJSON("crd/tcproutes.gateway.networking.k8s.io", `[
		{"op": "copy", "from": "/spec/versions/0", "path": "/spec/versions/-"}, {"op": "add", "path": "/spec/versions/1/name", "value": "v1"},
		{"op": "add", "path": "/spec/versions/0/served", "value": false}, {"op": "add", "path": "/spec/versions/0/storage", "value": false}]`)
	eventually(u.t, func() error {
		if _, err := u.get("tcproute/web", backends); err == nil {
			return errors.New("v1alpha2 is still served")
		}
		return nil
	})
	u.abort()
	u.await("tcproute.v1/web", backends, "100 0")
	// Only a cache that follows the new version shows the weights.
	u.await("rollout/web", "{.status.canary.weights.stable.weight}", "100")
}

func testCostlyQuantity(_ *sharedOperator, u user) {
	u.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")
	u.patchJSON("rollout/web", `[{"op": "add", "path": "/spec/template/spec/containers/0/resources", "value": {"limits": {"memory": "1e999999999"}}}]`)
	u.await("rollout/web", message, `InvalidSpec: .*resources.limits.memory: found "1e999999999.*`)
	u.abort()
	u.await("vs/web", weights, "100 0")
}

// deepMetric makes a run so many levels deep.
func deepMetric(levels int) string {
	const around = 7
	return `{"name": "m", "provider": {"web": {"jsonBody": {"a": ` + strings.Repeat("[", levels-around) + strings.Repeat("]", levels-around) + `}}}}`
}

func (u user) createDeepRun(levels int) {
	u.t.Helper()
	run := named("run/deep")
	check(u.t, json.Unmarshal([]byte(`{"spec": {"metrics": [`+deepMetric(levels)+`]}}`), &run.Object))
	check(u.t, u.client.Create(u.t.Context(), run))
}

func testDeepRun(_ *sharedOperator, u user) {
	u.gateUpdate(`{name: m, initialDelay: 1h, provider: {prometheus: {query: up}}}`)
	run := "run/" + u.await("run", allNames, `\S+`)
	u.await(run, "{.status.phase}", "Running")
	u.createDeepRun(10_000) // Go cannot decode the event of a watch.
	u.merge(run, `{"spec": {"metrics": [`+deepMetric(200)+`]}}`)
	u.await("rollout/web", verdict, `Degraded .*spec.metrics\[0\].provider.web.jsonBody.*nested more than 100 levels.*`)
	u.await("vs/web", weights, "100 0")
}

func testCostlyMeasurements(_ *sharedOperator, u user) {
	url := serve(u.t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "[[[[[[[[1]]]]]]]]") })
	u.startRun("condition", `{metrics: [{name: m, consecutiveErrorLimit: 0, successCondition: 'toJSON(reduce(1..9000, [#acc], 1..300000)) != ""', provider: {web: {url: "`+url+`"}}}]}`)
	u.startRun("path", `{metrics: [{name: m, consecutiveErrorLimit: 0, provider: {web: {url: "`+url+`", jsonPath: "{$`+strings.Repeat("["+strings.Repeat("0,", 19)+"0]", 8)+`}"}}}]}`)
	u.startRun("job", `{metrics: [{name: m, consecutiveErrorLimit: 0, provider: {job: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], overhead: {cpu: "1e-999999999"}}}}}}}]}`)
	u.await("run/condition", verdict, "Error .*successCondition.*")
	u.await("run/path", verdict, "Error .*jsonPath.*")
	u.await("run/job", verdict, "Error .*overhead.cpu: found.*")
}

// recordCreations returns a function that waits until the operator has sent so many ReplicaSets,
// and returns the volumes of the last. The server is too old to store them.
func (o *sharedOperator) recordCreations(u user, others fault) (await func(count int) (volumes string)) {
	created := make(chan []byte, 100)
	o.faults.Store(u.namespace, fault(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if createsReplicaSet(r) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			created <- body
		}
		others(w, r, server)
	}))
	return func(count int) string {
		u.t.Helper()
		u.await("rs", `{.items[*].metadata.labels.rollouts-pod-template-hash}`, fmt.Sprintf(`(\S+ ){%d}\S+`, count-1))
		var rs struct {
			Spec struct {
				Template struct {
					Spec struct{ Volumes json.RawMessage }
				}
			}
		}
		for len(created) > 0 {
			check(u.t, json.Unmarshal(<-created, &rs))
		}
		return string(rs.Spec.Template.Spec.Volumes)
	}
}

func (u user) expect(what, got, want string) {
	u.t.Helper()
	if got != want {
		u.t.Errorf("%s: got %s, want %s", what, got, want)
	}
}

func testUnknownFields(o *sharedOperator, u user) {
	await := o.recordCreations(u, noFault)
	u.apply("testdata/bare.yaml")
	u.expect("the hash of known fields", u.awaitPhase(1, "Healthy"), "5dfb79b7ff")
	for i, source := range []string{`{}`, `{"size":2}`} {
		volumes := `[{"name":"data","newSource":` + source + `}]`
		u.merge("rollout/web", `{"spec": {"template": {"spec": {"volumes": `+volumes+`}}}}`)
		u.awaitPhase(2+i, "Healthy")
		u.expect("the volumes", await(2+i), volumes)
	}
	// A ReplicaSet of upstream's has no notes, and is not replaced for that.
	hash := u.awaitPhase(3, "Healthy")
	u.merge("rs/web-"+hash, `{"metadata": {"annotations": {"trafficshift/unknown-fields": null}}}`)
	u.await("rs/web-"+hash, `{.metadata.annotations.trafficshift/unknown-fields}`, ".*newSource.*")
	u.merge("rollout/web", `{"spec": {"replicas": 2}}`)
	u.expect("the hash", u.awaitPhase(3, "Healthy"), hash)
}

func testUnknownFieldsOfWorkload(o *sharedOperator, u user) {
	const volumes = `[{"name":"data","newSource":{}}]`
	await := o.recordCreations(u, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method != http.MethodGet || !strings.HasSuffix(r.URL.Path, "/deployments/web") {
			server.ServeHTTP(w, r)
			return
		}
		// This is what a newer server would answer.
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, r)
		w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
		w.WriteHeader(answer.Code)
		_, _ = w.Write(bytes.Replace(answer.Body.Bytes(), []byte(`"containers":[`), []byte(`"volumes":`+volumes+`,"containers":[`), 1))
	})
	u.apply("testdata/routes.yaml", "testdata/deployment.yaml", "testdata/adoption.yaml")
	u.awaitPhase(1, "Healthy")
	u.expect("the volumes", await(1), volumes)
}

func testAnotherController(o *sharedOperator, u user) {
	other := o.neighbour(u)
	for manager, u := range map[string]user{"rollouts-controller": u, "fork": other} {
		u.pauseCanary("testdata/plain.yaml")
		body := client.RawPatch(types.MergePatchType, []byte(`{"status": {"phase": "Progressing", "message": "more replicas need to be updated"}}`))
		check(u.t, u.client.Status().Patch(u.t.Context(), named("rollout/web"), body, client.FieldOwner(manager)))
		u.await("events", `{.items[?(@.reason=="AnotherController")].type} `+warnings, `Warning .*"`+manager+`".* also writes the status.*`)
	}
}

// awaitEvents waits until the Rollout has some Events, each "REASON MESSAGE", as objects of their own.
func (u user) awaitEvents(patterns ...string) {
	u.t.Helper()
	for _, pattern := range patterns {
		u.await("events", `{range .items[?(@.involvedObject.kind=="Rollout")]}|{.reason} {.message} x{.count}|{end}`, `.*\|`+pattern+` x1\|.*`)
	}
}

func testEvents(o *sharedOperator, u user) {
	u.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")
	u.promote()
	u.awaitPhase(2, "Healthy")
	u.awaitEvents("TrafficWeightUpdated Traffic weight updated from 0 to 25", "RolloutResumed Rollout is resumed", "RolloutStepCompleted Rollout step 1/2 completed",
		`RolloutNotCompleted [^|]*revision 2[^|]*`, `Updated VirtualService [^|]*canary 25%`, `UpdatedDestinationRule [^|]*canary at revision 2[^|]*`)

	other := o.neighbour(u)
	other.apply("testdata/plain.yaml")
	stable := other.awaitPhase(1, "Healthy")
	other.merge("rollout/web", `{"spec": {"paused": true}}`)
	other.awaitEvents(`RolloutPaused Rollout is paused \(spec.paused\)`)
	other.merge("rollout/web", `{"spec": {"paused": false}}`)
	other.updateImage("rollout/web")
	canary := other.awaitPhase(2, "Paused")
	check(u.t, other.client.Status().Patch(u.t.Context(), named("rollout/web"), client.RawPatch(types.MergePatchType, []byte(`{"status": {"promoteFull": true}}`))))
	other.awaitPhase(2, "Healthy")
	other.awaitEvents("SkipSteps [^|]*full promotion", "SwitchService Switched selector for service 'web-stable' from '"+stable+"' to '"+canary+"'")
	u.await("events", warnings, "")
	other.await("events", warnings, "")
}

func testInconclusivePause(o *sharedOperator, u user) {
	answer := make(chan struct{})
	url := serve(u.t, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-answer:
		case <-r.Context().Done():
		}
		fmt.Fprint(w, "7")
	})
	u.gateUpdate(`{name: errors, successCondition: result < 5, failureCondition: result > 9, provider: {web: {url: "` + url + `", timeoutSeconds: 600}}}`)
	u.await("rollout/web", message, "waiting for all steps to complete; AnalysisRun .* is Running.*")
	close(answer)
	run := u.await("run", allNames, `\S+`)
	u.await("rollout/web", verdict, `Paused InconclusiveAnalysisRun: in AnalysisRun `+run+`, metric "errors" measured 7: neither.*`)
	u.awaitEvents("AnalysisRunRunning [^|]*", "AnalysisRunInconclusive [^|]*")

	labels := fmt.Sprintf(`name=%q,namespace=%q`, run, u.namespace)
	for _, series := range []string{
		`analysis_run_info{%s,phase="Inconclusive"}`, `analysis_run_phase{%s,phase="Inconclusive"}`, `analysis_run_metric_type{metric="errors",%s,type="Web"}`,
		`analysis_run_metric_phase{dry_run="false",metric="errors",%s,phase="Inconclusive",type="Web"}`,
	} {
		awaitPage(u.t, o.metrics+"/metrics", regexp.QuoteMeta(fmt.Sprintf(series, labels))+" 1\n")
	}
	if n := metric(u.t, o.metrics, "analysis_run_reconcile_count{"+labels+"}"); n < 2 {
		u.t.Errorf("the run was reconciled %v times", n)
	}
}
