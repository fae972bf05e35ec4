package main

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const subscribe = "notifications.argoproj.io/subscribe."

// builtInTriggers are the nine of upstream's notifications-install.yaml.
var builtInTriggers = []string{
	"on-rollout-updated", "on-rollout-step-completed", "on-rollout-paused", "on-rollout-completed", "on-rollout-aborted",
	"on-scaling-replica-set", "on-analysis-run-running", "on-analysis-run-failed", "on-analysis-run-error",
}

// inbox is a webhook that counts what it gets.
type inbox struct {
	url    string
	mu     sync.Mutex
	counts map[string]int
}

func (u user) newInbox() *inbox {
	in := &inbox{counts: map[string]int{}}
	in.url = serve(u.t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		in.mu.Lock()
		defer in.mu.Unlock()
		in.counts[r.Header.Get("Authorization")+" "+string(body)]++
	})
	return in
}

// await waits until the inbox has had each of some notifications once, and no others.
func (in *inbox) await(u user, notifications ...string) {
	u.t.Helper()
	want := map[string]int{}
	for _, text := range notifications {
		want["hunter2 "+text] = 1
	}
	eventually(u.t, func() error {
		in.mu.Lock()
		defer in.mu.Unlock()
		if !maps.Equal(in.counts, want) {
			return fmt.Errorf("got %v, want %v", in.counts, want)
		}
		return nil
	})
}

// configure stores upstream's ConfigMap and Secret, with the service "hook" for an inbox.
func (u user) configure(in *inbox, data map[string]string) {
	u.t.Helper()
	data["service.webhook.hook"] = "{url: " + in.url + ", headers: [{name: Authorization, value: $token}]}"
	check(u.t, u.client.Create(u.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "argo-rollouts-notification-secret"}, StringData: map[string]string{"token": "hunter2"}}))
	check(u.t, u.client.Create(u.t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "argo-rollouts-notification-configmap"}, Data: data}))
}

func hookTemplate(body string) string { return "webhook: {hook: {method: POST, body: '" + body + "'}}" }

func (u user) subscribe(keys ...string) {
	u.t.Helper()
	for _, key := range keys {
		u.merge("rollout/web", `{"metadata": {"annotations": {"`+subscribe+key+`": ""}}}`)
	}
}

// testTriggers plays one update in which each trigger fires, and has a receiver that never answers.
func testTriggers(c *cluster, u user) {
	home, in, address := c.newUser(u.t), u.newInbox(), freeAddress(u.t)
	slow := serve(u.t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	data := map[string]string{"service.webhook.slow": "{url: " + slow + "}"}
	for _, trigger := range builtInTriggers {
		data["trigger."+trigger], data["template."+trigger] = "[{send: ["+trigger+"]}]", hookTemplate(trigger+" {{.rollout.metadata.name}}")
	}
	data["template.on-rollout-step-completed"] = hookTemplate("on-rollout-step-completed {{add .rollout.status.currentStepIndex 1}}")
	data["template.on-analysis-run-failed"] = hookTemplate("on-analysis-run-failed {{(index .analysisRuns 0).status.phase}}")
	home.configure(in, data)
	u.startOperator(c.kubeconfig, "--notifications-namespace="+home.namespace, "--metrics-bind-address="+address)
	u.apply("testdata/routes.yaml", "testdata/analysis.yaml", "testdata/analysed.yaml")
	u.merge("rollout/web", `{"spec": {"strategy": {"canary": {"abortScaleDownDelaySeconds": 0}}}}`)
	u.awaitPhase(1, "Healthy")
	for _, trigger := range builtInTriggers {
		u.subscribe(trigger+".hook", trigger+".slow")
	}
	unsubscribe := func(triggers ...string) {
		for _, trigger := range triggers {
			u.merge("rollout/web", `{"metadata": {"annotations": {"`+subscribe+trigger+`.hook": null}}}`)
		}
	}
	endRun := func(phase string) {
		name := u.await("rollout/web", `{.status.canary.currentStepAnalysisRunStatus['status', 'name']}`, `Running \S+`)
		u.merge("run/"+strings.TrimPrefix(name, "Running "), `{"status": {"phase": "`+phase+`"}}`)
		u.awaitPhase(2, "Degraded")
	}
	command := func(status string) {
		check(u.t, u.client.Status().Patch(u.t.Context(), named("rollout/web"), client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`))))
	}

	u.updateImage("rollout/web")
	endRun("Failed")
	want := []string{
		"on-rollout-updated web", "on-scaling-replica-set web", "on-rollout-step-completed 1", "on-analysis-run-running web", "on-analysis-run-failed Failed", "on-rollout-aborted web",
	}
	in.await(u, want...)

	// The other three need a second attempt, in which these would rightly fire again.
	unsubscribe("on-scaling-replica-set", "on-rollout-step-completed", "on-analysis-run-running", "on-rollout-aborted")
	command(`{"abort": false}`)
	endRun("Error")
	u.merge("rollout/web", `{"spec": {"paused": true}}`)
	command(`{"abort": false}`)
	u.awaitPhase(2, "Paused")
	u.merge("rollout/web", `{"spec": {"paused": false}}`)
	command(`{"promoteFull": true}`)
	u.awaitPhase(2, "Healthy")
	in.await(u, slices.Concat(want, []string{"on-analysis-run-error web", "on-rollout-paused web", "on-rollout-completed web"})...)
	metric(u.t, address, fmt.Sprintf(`notification_send_success{name="web",namespace=%q,reason="RolloutAborted",type="Warning"}`, u.namespace))
}

func testOtherSubscriptions(c *cluster, u user) {
	home, central, own := c.newUser(u.t), u.newInbox(), u.newInbox()
	image := "{{(index .rollout.spec.template.spec.containers 0).image}}"
	home.configure(central, map[string]string{
		"subscriptions":                "[{recipients: [hook], triggers: [on-rollout-completed]}]",
		"trigger.on-rollout-completed": "[{send: [done]}]", "template.done": hookTemplate("done " + image),
		"trigger.on-purple": `[{send: [purple], when: "rollout.metadata.labels.colour == 'purple'"}]`, "template.purple": hookTemplate("purple"),
		"service.webhook.broken": "{url: 'hunter2:'}",
	})
	u.configure(own, map[string]string{"trigger.on-rollout-updated": "[{send: [own]}]", "template.own": hookTemplate("own " + image)})
	u.startOperator(c.kubeconfig, "--notifications-namespace="+home.namespace, "--self-service-notification-enabled")
	u.apply("testdata/routes.yaml", "testdata/deployment.yaml", "testdata/adoption.yaml")
	u.awaitPhase(1, "Healthy")
	central.await(u, "done web:v1")

	u.subscribe("on-purple.hook", "on-rollout-updated.hook", "on-rollout-completed.broken", "on-misspelt.hook")
	u.merge("rollout/web", `{"metadata": {"labels": {"colour": "purple"}}}`)
	central.await(u, "done web:v1", "purple")
	u.updateImage("deploy/web")
	own.await(u, "own web:v2")
	central.await(u, "done web:v1", "purple", "done web:v2")
	u.await("events", warnings, `.*subscribes to "on-misspelt.hook", but.*`)
	if shown := u.await("events", warnings, `.*on-rollout-completed could not be sent to "broken".*`); strings.Contains(shown, "hunter2") {
		u.t.Errorf("an Event shows the service's settings: %s", shown)
	}
}

func testMissingNotificationSettings(_ *sharedOperator, u user) {
	u.apply("testdata/bare.yaml")
	u.subscribe("on-rollout-aborted.slack")
	u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
	u.await("events", warnings, ".*there is no ConfigMap argo-rollouts/argo-rollouts-notification-configmap.*")
}
