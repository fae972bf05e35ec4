package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

const (
	verdict   = "{.status.phase} {.status.message}"
	allNames  = "{.items[*].metadata.name}"
	instances = `{.items[*].metadata.labels.argo-rollouts\.argoproj\.io/controller-instance-id}`
)

func serve(t testing.TB, handle http.HandlerFunc) (url string) {
	server := httptest.NewServer(handle)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// applySpec applies an object of Argo Rollouts' with an instance id.
func (u user) applySpec(kind, name, instance, spec string) {
	u.t.Helper()
	object := &unstructured.Unstructured{}
	check(u.t, yaml.Unmarshal(fmt.Appendf(nil, "apiVersion: %s\nkind: %s\nmetadata: {name: %s}\nspec: %s", v1alpha1.APIVersion, kind, name, spec), &object.Object))
	object.SetLabels(map[string]string{v1alpha1.InstanceIDLabel: instance})
	u.applyObject(object)
}

// startRun makes a run that the tenant's operator takes for its own.
func (u user) startRun(name, spec string) {
	u.t.Helper()
	u.applySpec("AnalysisRun", name, analysis.InstanceID(u.instance), spec)
}

// gateUpdate starts an update whose last step is an analysis of one metric.
func (u user) gateUpdate(metric string) {
	u.t.Helper()
	u.applySpec("AnalysisTemplate", "up", "", "{metrics: ["+metric+"]}")
	u.apply("testdata/routes.yaml", "testdata/analysed.yaml")
	u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
}

func testWebAnalysis(c *cluster, u user) {
	var percent atomic.Int64
	percent.Store(10)
	url := serve(u.t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"errors": %d}`, percent.Load()) })
	p := c.startProxy(u.t, noFault)
	u.startOperator(p.kubeconfig)
	u.gateUpdate(`{name: errors, interval: 1s, count: 2, successCondition: result < 5, provider: {web: {url: "` + url + `", jsonPath: "{$.errors}"}}}`)
	u.await("rollout/web", verdict, `Degraded .*metric "errors": failed.*the last value is 10.*`)
	u.await("vs/web", weights, "100 0")
	u.await("events", "{.items[*].reason}", ".*MetricFailed.*")

	percent.Store(0)
	check(u.t, u.client.Status().Patch(u.t.Context(), named("rollout/web"), client.RawPatch(types.MergePatchType, []byte(`{"status": {"abort": false}}`))))
	u.awaitPhase(2, "Healthy")
	u.await("run", `{.items[?(@.status.phase=="Successful")].status.metricResults[0].measurements[*].value}`, "0 0")
	p.awaitQuiet(u.t)
}

func testCrashInMeasurement(c *cluster, u user) {
	var asked atomic.Int64
	url := serve(u.t, func(_ http.ResponseWriter, r *http.Request) {
		if asked.Add(1) == 1 {
			<-r.Context().Done()
		}
	})
	first := u.startOperator(c.kubeconfig)
	u.startRun("slow", `{metrics: [{name: m, provider: {web: {url: "`+url+`", timeoutSeconds: 600}}}]}`)
	awaitCount(u.t, "requests are held", &asked, 1)
	u.apply("testdata/plain.yaml")
	u.awaitPhase(1, "Healthy")
	u.await("run/slow", "{.status.metricResults[0].measurements[*].phase}", "Running")

	check(u.t, first.command.Process.Kill())
	u.startOperator(c.kubeconfig)
	u.await("run/slow", "{.status.phase} {.status.metricResults[0].count} {.status.metricResults[0].measurements[*].phase}", "Successful 1 Successful")
	if n := asked.Load(); n != 2 {
		u.t.Errorf("the server was asked %d times, want once by each operator", n)
	}
	u.merge("run/slow", `{"spec": {"ttlStrategy": {"secondsAfterSuccess": 1}}}`)
	u.await("run", allNames, "")
}

func testSecrets(c *cluster, u user) {
	const token = "hunter2-hunter2"
	url := serve(u.t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("Authorization")) })
	other := c.neighbour(u)
	for name, owner := range map[string]user{"ours": u, "theirs": other} {
		check(u.t, owner.client.Create(u.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, StringData: map[string]string{"token": token}}))
	}
	operator := startOperator(u.t, c.kubeconfig, "--instance-id="+u.instance, "--verbose")
	for run, test := range map[string]struct{ secret, want string }{
		"echo":    {"ours", `Failed .*the last value is \*{5}; failureCondition holds.*`},
		"foreign": {"theirs", `Error .*secrets "theirs" not found`},
		"path":    {"../../" + other.namespace + "/secrets/theirs", "Error .*invalid resource name.*"},
	} {
		u.startRun(run, `{args: [{name: t, valueFrom: {secretKeyRef: {name: "`+test.secret+`", key: token}}}], metrics: [{name: m, consecutiveErrorLimit: 0,
  failureCondition: "result == '{{args.t}}'", provider: {web: {url: "`+url+`", headers: [{key: Authorization, value: "{{args.t}}"}]}}}]}`)
		u.await("run/"+run, verdict, test.want)
	}
	if shown := u.await("run", "{.items}", ".+") + u.await("events", "{.items}", ".*last value.*") + operator.output(u.t); strings.Contains(shown, "hunter2") {
		u.t.Errorf("the Secret is shown:\n%s", shown)
	}
}

// setJobPod gives the pod of a run's Job a status, as a kubelet would, and returns the Job's name.
func (u user) setJobPod(run string, number int, status string) (job string) {
	u.t.Helper()
	job = u.await("run/"+run, "{.status.metricResults[0].measurements[-1:].metadata.job-name}", fmt.Sprintf(`\S+\.%d`, number))
	pod := u.await("pod", `{.items[?(@.metadata.labels.job-name=="`+job+`")].metadata.name}`, `\S+`)
	check(u.t, u.client.Status().Patch(u.t.Context(), named("pod/"+pod), client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`))))
	return job
}

func testJobs(c *cluster, u user) {
	const job = `provider: {job: {metadata: {labels: {team: shop}}, spec: {backoffLimit: 0, ttlSecondsAfterFinished: 2, template: {spec:
  {schedulerName: another, restartPolicy: Never, containers: [{name: smoke, image: "smoke:v1"}]}}}}}`
	first := u.startOperator(c.kubeconfig)
	u.startRun("twice", `{measurementRetention: [{metricName: smoke, limit: 1}], metrics: [{name: smoke, interval: 1s, count: 2, `+job+`}]}`)
	uid := u.await("run/twice", "{.metadata.uid}", ".+")
	u.await("job", "{.items[*].metadata.name} {.items[*].metadata.labels.team} {.items[*].metadata.ownerReferences[0].name}", uid+".smoke.1 shop twice")
	u.await("job", "{.items[*].spec.ttlSecondsAfterFinished}", "600")
	check(u.t, first.command.Process.Kill())
	u.startOperator(c.kubeconfig)
	u.setJobPod("twice", 1, `{"phase": "Succeeded"}`)
	second := u.setJobPod("twice", 2, `{"phase": "Failed"}`)
	u.await("run/twice", "{.status.phase} {.status.metricResults[0].count} {.status.metricResults[0].successful}", "Failed 2 1")
	u.await("job", allNames, second)

	u.startRun("stopped", `{metrics: [{name: "A name that no Job could have", `+job+`}]}`)
	u.setJobPod("stopped", 1, `{"phase": "Running"}`)
	u.merge("run/stopped", `{"spec": {"terminate": true}}`)
	u.await("run/stopped", "{.status.phase} {.status.metricResults[0].measurements[*].phase}", "Successful Inconclusive")
	u.await("job", allNames, second)

	u.startRun("unseen", `{metrics: [{name: smoke, `+job+`}]}`)
	check(u.t, u.client.Delete(u.t.Context(), named("job/"+u.setJobPod("unseen", 1, `{"phase": "Running"}`)), client.PropagationPolicy(metav1.DeletePropagationBackground)))
	u.await("run/unseen", verdict, "Inconclusive .*was deleted before its end was seen")

	u.startRun("unpulled", `{metrics: [{name: smoke, `+job+`}]}`)
	u.setJobPod("unpulled", 1, `{"containerStatuses": [{"name": "smoke", "image": "smoke:v1", "state": {"waiting": {"reason": "ImagePullBackOff"}}}]}`)
	u.await("run/unpulled", verdict, "Inconclusive .*cannot pull the image smoke:v1.*")
}

func testOneWriter(c *cluster, u user) {
	metric := `{name: m, provider: {web: {url: "` + serve(u.t, func(http.ResponseWriter, *http.Request) {}) + `"}}}`
	operator := u.startOperator(c.kubeconfig, "--analyses=none")
	u.gateUpdate(metric)
	u.await("run", instances, u.instance)
	theirs := "run/" + u.await("run", allNames, `\S+`)
	// By the time that a later run is measured, an operator has seen the earlier one.
	measuresOnly := func(name string) {
		u.startRun(name, "{metrics: ["+metric+"]}")
		u.await("run/"+name, "{.status.phase}", "Successful")
		u.await(theirs, "{.status}", "")
		operator.stop(u.t)
	}
	measuresOnly("kept-before")
	operator = u.startOperator(c.kubeconfig)
	measuresOnly("own")
	u.startOperator(c.kubeconfig, "--analyses=all")
	u.awaitPhase(2, "Healthy")
}

func testMissingProvider(c *cluster, u user) {
	u.startOperator(c.kubeconfig)
	u.applySpec("AnalysisTemplate", "up", "", "{metrics: [{name: m, provider: {wavefront: {query: errors}}}]}")
	u.apply("testdata/routes.yaml", "testdata/analysed.yaml")
	u.await("rollout/web", verdict, `Degraded InvalidSpec.*needs the provider "wavefront".*--analyses=none`)
	u.await("run", allNames, "")
}

func testAbandonedRun(c *cluster, u user) {
	operator := u.startOperator(c.kubeconfig, "--analyses=none")
	u.gateUpdate(`{name: m, interval: 1s, count: 2, provider: {web: {url: "` + serve(u.t, func(http.ResponseWriter, *http.Request) {}) + `"}}}`)
	theirs := "run/" + u.await("run", allNames, `\S+`)
	u.merge(theirs, `{"status": {"phase": "Running", "startedAt": "2001-01-01T00:00:00Z", "metricResults": [
		{"name": "m", "phase": "Running", "count": 1, "successful": 1, "measurements": [{"phase": "Successful", "finishedAt": "2001-01-01T00:00:00Z"}]}]}}`)
	u.await("rollout/web", verdict, "Progressing .*no controller measures it.*")
	operator.stop(u.t)
	u.startOperator(c.kubeconfig)
	u.awaitPhase(2, "Healthy")
	u.await(theirs, "{.spec.terminate} {.status.metricResults[0].count}", "true 1")
}

func testDatadog(c *cluster, u user) {
	url := serve(u.t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"status": "error", "error": "the key %s may not"}`, r.Header.Get("DD-API-KEY"))
	})
	keys := map[string]string{"address": url, "api-key": "hunter2", "app-key": "hunter3"}
	check(u.t, u.client.Create(u.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "datadog"}, StringData: keys}))
	u.startOperator(c.kubeconfig, "--secrets-namespace="+u.namespace)
	u.startRun("refused", "{metrics: [{name: m, consecutiveErrorLimit: 0, provider: {datadog: {query: errors, secretRef: {name: datadog}}}}]}")
	u.await("run/refused", verdict, `Error .*the key \*{5} may not`)
}
