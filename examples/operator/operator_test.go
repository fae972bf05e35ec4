package main

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	weights      = `{.spec.http[?(@.name=="primary")].route[*].weight}`
	subsetHashes = `{.spec.subsets[*].labels.rollouts-pod-template-hash}`
	selectedHash = `{.spec.selector.rollouts-pod-template-hash}`
	albAction    = `{.metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.web-stable}`
	warnings     = `{.items[?(@.type=="Warning")].message}`
)

// TestOperator runs everything under the RBAC in deploy/, on one control plane.
func TestOperator(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	operator := startOperator(t, c.kubeconfig)
	run := func(t *testing.T, name string, test func(user)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(c.newUser(t))
		})
	}
	t.Run("without Istio", func(t *testing.T) {
		run(t, "Services are switched, pods relabelled and restarted", testWithoutRouter)
		run(t, "a bad Rollout stops no other", testBadRollouts)
		run(t, "a refused write is an Event and is retried", testRefusedWrite)
		run(t, "an Experiment runs by itself", testExperiment)
		run(t, "an Ingress is steered", testALB)
		run(t, "NGINX and an older TCPRoute are steered", func(u user) { testGatewayAndNGINX(c, u) })
	})
	t.Run("Istio is installed late", func(t *testing.T) {
		u := c.newUser(t)
		u.apply("testdata/subsets.yaml")
		u.await("rollout/web", "{.status.message}", "InvalidSpec.*(VirtualService|DestinationRule).*")
		c.installIstio(t)
		u.apply("testdata/routes.yaml")
		u.awaitPhase(1, "Healthy")
	})
	t.Run("with Istio", func(t *testing.T) {
		run(t, "a canary survives a sync and is released", testCanary)
		run(t, "a Deployment is adopted", testAdoption)
		run(t, "a deleted Rollout hands back to its Deployment", testHandBack)
		run(t, "arms and analyses come and go", testArms)
	})
	if output := operator.output(t); strings.Contains(output, `User \"system:serviceaccount`) || strings.Contains(output, "panic") {
		t.Error("the operator was denied something, or panicked")
	}
	if found, err := (user{t: t, client: c.admin}).get("events", warnings); err != nil || strings.Contains(found, "did not stick") || strings.Contains(found, "also writes") {
		t.Errorf("got %v and the warnings %q, want no false alarm", err, found)
	}
	t.Run("the next leader releases what was deleted meanwhile", func(t *testing.T) {
		testLeader(c, operator, c.newUser(t))
	})
	t.Run("the program of the embedding page works", func(t *testing.T) {
		testEmbeddingPage(c, c.newUser(t))
	})
}

func TestCommandLine(t *testing.T) {
	for flag, want := range map[string]struct {
		code   int
		output string
	}{
		"--version":       {0, "operator "},
		"--namespace=":    {2, "not a namespace"},
		"--namespace=a,b": {2, "not a namespace"},
		"--analyses=some": {2, "use own, all or none"},
		"stray":           {2, `unexpected argument "stray"`},
	} {
		command := exec.Command(operatorBinary, flag)
		command.Env = []string{"KUBECONFIG=" + t.TempDir()}
		output, _ := command.CombinedOutput() // The exit code says more.
		if code := command.ProcessState.ExitCode(); code != want.code || !strings.Contains(string(output), want.output) {
			t.Errorf("%s: got %d, %q; want %d, %q", flag, code, output, want.code, want.output)
		}
	}
}

func testGatewayAndNGINX(c *cluster, u user) {
	const (
		canaryWeight = `{.metadata.annotations.nginx\.ingress\.kubernetes\.io/canary-weight}`
		backends     = "{.spec.rules[0].backendRefs[*].weight} {.metadata.labels}"
	)
	user{t: u.t, client: c.admin}.apply("testdata/tcproute-crd.yaml")
	u.pauseCanary("testdata/gateway-nginx.yaml")
	u.await("ingress/web-shop-canary", canaryWeight, "25")
	u.await("tcproute/db", backends, "75 25 .*in-progress.*")
	u.abort()
	u.await("ingress/web-shop-canary", canaryWeight, "0")
	u.await("tcproute/db", backends, "100 0 ")

	u.merge("rollout/web", `{"spec": {"strategy": {"canary": {"trafficRouting": {"nginx": null}}}}}`)
	u.await("ingress", "{.items[*].metadata.name}", "shop")
}

func testCanary(u user) {
	u.apply("testdata/routes.yaml", "testdata/subsets.yaml")
	stable := u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
	canary := u.awaitPhase(2, "Paused")
	u.await("vs/web", weights, "75 25")
	u.await("dr/web", subsetHashes, stable+" "+canary)

	u.apply("testdata/routes.yaml")
	u.await("vs/web", weights, "75 25")
	u.await("dr/web", subsetHashes, stable+" "+canary)
	u.await("events", warnings, ".*gitops.*")

	u.promote()
	u.awaitPhase(2, "Healthy")
	u.await("dr/web", subsetHashes, canary+" "+canary)
	u.await("rs", "{.items[*].metadata.name}", "web-"+canary)

	u.delete("rollout/web")
	u.await("dr/web", subsetHashes, "")
}

func testAdoption(u user) {
	u.apply("testdata/routes.yaml", "testdata/deployment.yaml")
	u.await("deploy/web", "{.status.availableReplicas}", "2")
	u.apply("testdata/adoption.yaml")
	hash := u.awaitPhase(1, "Healthy")
	u.await("deploy/web", "{.spec.replicas}", "0")
	u.await("dr/web", subsetHashes, hash+" "+hash)

	u.updateImage("deploy/web")
	if next := u.awaitPhase(2, "Healthy"); next == hash {
		u.t.Errorf("the hash is still %s after the Deployment's template changed", hash)
	}
}

func testHandBack(u user) {
	u.apply("testdata/routes.yaml", "testdata/deployment.yaml")
	u.await("deploy/web", "{.status.availableReplicas}", "2")
	u.apply("testdata/adoption.yaml")
	u.await("deploy/web", "{.spec.replicas}", "0")
	u.await("rollout/web", "{.metadata.finalizers[*]}", "")
	u.merge("rollout/web", `{"spec": {"workloadRef": {"scaleDown": "never"}}}`)
	u.await("rollout/web", "{.status.observedGeneration}", "2")
	u.merge("deploy/web", `{"spec": {"replicas": 2}}`)
	u.await("deploy/web", "{.status.availableReplicas}", "2")
	u.await("rollout/web", "{.metadata.finalizers[*]}", "trafficshift/hand-back")

	u.delete("rollout/web")
	u.await("rollout", "{.items[*].metadata.name}", "")
	u.await("deploy/web", "{.status.availableReplicas}", "2")
	u.await("dr/web", subsetHashes, "")
}

func testArms(u user) {
	u.apply("testdata/analysis.yaml", "testdata/arms.yaml")
	u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
	u.await("vs/web", weights, "90 0 10")
	u.await("dr", "{.items[*].spec.trafficPolicy.tls.mode}", "ISTIO_MUTUAL ISTIO_MUTUAL")
	u.passAnalysis()
	u.awaitPhase(2, "Healthy")
	u.await("svc", "{.items[*].metadata.name}", "web-canary web-stable")
	u.await("dr", "{.items[*].metadata.name}", "web-stable")
}

func (u user) passAnalysis() {
	u.t.Helper()
	name := u.await("run", "{.items[*].metadata.name}", `\S+`)
	u.await("run/"+name, "{.spec.metrics[0].provider.prometheus.query}", "up")
	u.merge("run/"+name, `{"status": {"phase": "Successful"}}`)
}

func testExperiment(u user) {
	u.apply("testdata/analysis.yaml", "testdata/experiment.yaml")
	u.await("experiment/web", "{.status.phase}", "Running")
	u.passAnalysis()
	u.await("experiment/web", "{.status.phase}", "Successful")
	u.await("rs", "{.items[*].spec.replicas}", "0")
}

func testWithoutRouter(u user) {
	u.apply("testdata/plain.yaml")
	stable := u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
	canary := u.awaitPhase(2, "Paused")
	u.await("svc", "{.items[*].spec.selector.rollouts-pod-template-hash}", canary+" "+stable)
	u.promote()
	u.awaitPhase(2, "Healthy")
	u.await("pod", "{.items[*].metadata.labels.role}", "stable stable")

	old := strings.Fields(u.await("pod", "{.items[*].metadata.name}", `\S+ \S+`))
	at := time.Now().Add(time.Second).UTC().Format(time.RFC3339)
	u.merge("rollout/web", fmt.Sprintf(`{"spec": {"restartAt": %q}}`, at))
	u.await("rollout/web", "{.status.restartedAt}", at)
	if now := u.await("pod", "{.items[*].metadata.name}", `\S+ \S+`); strings.Contains(now, old[0]) || strings.Contains(now, old[1]) {
		u.t.Errorf("the pods were %v and are %s after a restart", old, now)
	}
}

func testALB(u user) {
	u.pauseCanary("testdata/alb.yaml")
	u.await("ingress/web", albAction, `.*eight":25.*`)
}

func testBadRollouts(u user) {
	u.apply("testdata/bad.yaml", "testdata/plain.yaml")
	u.awaitPhase(1, "Healthy")
	u.await("rollout/undecodable", "{.status.message}", "InvalidSpec.*spec.template.*cpu.*")
	u.await("rollout/blue-green", "{.status.message}", "InvalidSpec.*blueGreen.*")
}

func testRefusedWrite(u user) {
	u.apply("testdata/quota.yaml")
	used := client.RawPatch("application/merge-patch+json", []byte(`{"status": {"hard": {"count/replicasets.apps": "0"}, "used": {"count/replicasets.apps": "0"}}}`))
	check(u.t, u.client.Status().Patch(u.t.Context(), named("quota/none"), used))
	u.apply("testdata/plain.yaml")
	u.await("events", warnings, ".*create ReplicaSet.*exceeded quota.*")
	u.delete("quota/none")
	u.awaitPhase(1, "Healthy")
}

func testLeader(c *cluster, first *process, u user) {
	t := u.t
	u.apply("testdata/plain.yaml")
	u.await("svc/web-stable", selectedHash, u.awaitPhase(1, "Healthy"))
	u.await("svc/web-stable", `{.metadata.managedFields[?(@.operation=="Update")].manager}`, "rollouts-controller")
	first.stop(t)
	u.delete("rollout/web")

	metrics, probes := freeAddress(t), freeAddress(t)
	leader := startOperator(t, c.kubeconfig, "--leader-elect", "--leader-election-namespace=trafficshift",
		"--metrics-bind-address="+metrics, "--health-probe-bind-address="+probes)
	u.await("svc/web-stable", selectedHash, "")
	awaitPage(t, probes+"/healthz", "^ok$")
	awaitPage(t, probes+"/readyz", "^ok$")
	awaitPage(t, metrics+"/metrics", `controller_runtime_reconcile_total\{controller="trafficshift"`)

	home := user{t: t, client: client.NewNamespacedClient(c.admin, "trafficshift")}
	home.await("lease/trafficshift", "{.spec.holderIdentity}", ".+")
	leader.stop(t)
	home.await("lease/trafficshift", "{.spec.holderIdentity}", "")
}
