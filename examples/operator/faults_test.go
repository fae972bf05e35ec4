package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TestTenants gives each test a controller of its own, on one control plane.
func TestTenants(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.installIstio(t)
	// Upstream's CRD leaves volumes unchecked.
	user{t: t, client: c.admin}.patchJSON("crd/rollouts.argoproj.io", `[{"op": "add", "value": {"x-kubernetes-preserve-unknown-fields": true},
		"path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/template/properties/spec/properties/volumes"}]`)
	t.Run("all namespaces", func(t *testing.T) {
		t.Parallel()
		// controller-runtime's cache would not survive the tenants of the second.
		t.Run("a loop of one's own runs a canary", func(t *testing.T) { testOwnLoop(c, c.newUser(t)) })
		t.Run("one operator", func(t *testing.T) { testOneOperator(t, c) })
	})
	for name, test := range map[string]func(*cluster, user){
		"what does not decode harms only its users":           testUndecodable,
		"a hanging discovery holds up no abort":               testHangingDiscovery,
		"slow writes of others hold up no abort":              testSlowWrites,
		"an abort ends its own slow write":                    testOwnSlowWrite,
		"unrelated pods take no memory":                       testUnrelatedPods,
		"unrelated workloads take no memory":                  testUnrelatedWorkloads,
		"an abort lands soon after an outage":                 testOutage,
		"a watch that hangs is not healthy":                   testHealth,
		"each built-in trigger is sent once":                  testTriggers,
		"conditions, defaults and self-service notify":        testOtherSubscriptions,
		"a paused leader writes nothing":                      testPausedLeader,
		"forbidden lists are not ready":                       testForbiddenLists,
		"only our instance's marks are released":              testReleaseByInstance,
		"Retry-After and warnings are heeded":                 testResponseHeaders,
		"a web analysis aborts, and then promotes":            testWebAnalysis,
		"a measurement survives a crash":                      testCrashInMeasurement,
		"Secrets stay secret":                                 testSecrets,
		"Jobs are run, stopped and cleaned up":                testJobs,
		"a run has one writer":                                testOneWriter,
		"a missing provider is named":                         testMissingProvider,
		"a run that nobody measures is replaced":              testAbandonedRun,
		"Datadog's keys are read and hidden":                  testDatadog,
		"metrics follow a Rollout":                            testMetrics,
		"a router of one's own is steered and released":       testOwnRouter,
		"the Reader and the Client serve a loop of one's own": testReaderAndClient,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(c, c.newTenant(t))
		})
	}
}

// neighbour returns a user in a new namespace, with the same instance id.
func (c *cluster) neighbour(u user) user {
	other := c.newUser(u.t)
	other.instance = u.instance
	return other
}

func testUndecodable(c *cluster, u user) {
	careless := c.neighbour(u)
	careless.apply("testdata/undecodable.yaml", "testdata/routes.yaml", "testdata/analysed.yaml")
	// Without --namespace, one list carries the objects of both.
	startOperator(u.t, c.kubeconfig, "--instance-id="+u.instance)
	careless.await("rollout/web", "{.status.message}", ".*AnalysisTemplate.*measurementRetention.*")

	u.apply("testdata/routes.yaml", "testdata/analysis.yaml", "testdata/analysed.yaml")
	u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
	u.await("vs/web", weights, "75 25")
	run := u.await("run", "{.items[*].metadata.name}", `\S+`)
	u.merge("run/"+run, `{"spec": {"measurementRetention": [{"metricName": "up", "limit": 9999999999}]}}`)
	u.await("rollout/web", "{.status.message}", ".*measurementRetention.*")
	u.abort()
	u.await("vs/web", weights, "100 0")
}

func testHangingDiscovery(c *cluster, u user) {
	var abandoned atomic.Int64
	p := c.startProxy(u.t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.URL.Path != "/apis/networking.istio.io/v1beta1" {
			server.ServeHTTP(w, r)
			return
		}
		<-r.Context().Done()
		abandoned.Add(1)
	})
	operator := u.startOperator(p.kubeconfig)
	u.pauseCanary("testdata/alb.yaml")
	u.await("ingress/web", albAction, `.*eight":25.*`)
	u.abort()
	u.await("ingress/web", albAction, `.*eight":100.*`)
	awaitCount(u.t, "discovery requests have met their deadline", &abandoned, 1)
	operator.awaitLog(u.t, "discover networking.istio.io/v1beta1")
}

func testSlowWrites(c *cluster, u user) {
	const slowRollouts = 16
	slow := c.neighbour(u)
	var held, ended atomic.Int64
	p := c.startProxy(u.t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if !createsReplicaSet(r) || !strings.Contains(r.URL.Path, slow.namespace) {
			server.ServeHTTP(w, r)
			return
		}
		held.Add(1)
		<-r.Context().Done()
		ended.Add(1)
	})
	u.startOperator(p.kubeconfig, "--namespace="+slow.namespace)
	u.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")
	for i := range slowRollouts {
		ro := slow.read("testdata/bare.yaml")[0]
		ro.SetName(fmt.Sprint("slow-", i))
		slow.applyObject(ro)
	}
	awaitCount(u.t, "creations are held", &held, slowRollouts)
	u.abort()
	u.await("vs/web", weights, "100 0")
	if n := ended.Load(); n > 0 {
		u.t.Errorf("the abort landed only after %d slow writes had ended", n)
	}
}

func testOwnSlowWrite(c *cluster, u user) {
	var holding atomic.Bool
	var held atomic.Int64
	p := c.startProxy(u.t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodPatch && strings.Contains(r.URL.Path, "/replicasets/") && holding.CompareAndSwap(true, false) {
			held.Add(1)
			<-r.Context().Done()
			return
		}
		server.ServeHTTP(w, r)
	})
	operator := u.startOperator(p.kubeconfig)
	u.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")
	holding.Store(true)
	u.promote()
	awaitCount(u.t, "scale-ups are held", &held, 1)
	u.abort()
	u.await("vs/web", weights, "100 0")
	if strings.Contains(operator.output(u.t), "deadline exceeded") {
		u.t.Error("the abort waited for the slow write's deadline")
	}
}

func testPausedLeader(c *cluster, u user) {
	flags := []string{"--leader-elect", "--leader-election-namespace=trafficshift", "--verbose"}
	p := c.startProxy(u.t, noFault)
	first := u.startOperator(p.kubeconfig, flags...)
	u.apply("testdata/plain.yaml")
	u.awaitPhase(1, "Healthy")
	p.awaitQuiet(u.t)

	check(u.t, first.command.Process.Signal(syscall.SIGSTOP))
	second := u.startOperator(c.kubeconfig, flags...)
	second.awaitLog(u.t, "Starting workers")
	// The second keeps the Lease, but leaves the update for the first to find.
	check(u.t, second.command.Process.Signal(syscall.SIGSTOP))
	u.updateImage("rollout/web")
	before := p.writes.Load()
	check(u.t, first.command.Process.Signal(syscall.SIGCONT))

	first.awaitLog(u.t, "the Lease may have lapsed")
	first.awaitLog(u.t, "leader election lost")
	if n := p.writes.Load() - before; n > 0 {
		u.t.Errorf("the former leader made %d writes", n)
	}
}

// testForbiddenLists also shows that --namespace needs only a RoleBinding.
func testForbiddenLists(c *cluster, u user) {
	probes := freeAddress(u.t)
	operator := u.startOperator(c.addUser(u.t, u.namespace), "--health-probe-bind-address="+probes)
	operator.awaitLog(u.t, "rollouts.argoproj.io is forbidden")
	awaitPage(u.t, probes+"/readyz", "check failed")
	awaitPage(u.t, probes+"/healthz", "^ok$")

	check(u.t, u.client.Create(u.t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: "trafficshift"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "trafficshift"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: u.namespace}},
	}))
	awaitPage(u.t, probes+"/readyz", "^ok$")
	u.pauseCanary("testdata/plain.yaml")
}

func testReleaseByInstance(c *cluster, u user) {
	other := c.newTenant(u.t)
	theirs := other.startOperator(c.kubeconfig)
	other.apply("testdata/plain.yaml")
	hash := other.await("svc/web-stable", selectedHash, other.awaitPhase(1, "Healthy"))
	theirs.stop(u.t)
	other.delete("rollout/web")

	// By the time that ours has run and released its own, it has seen the other's.
	u.startOperator(c.kubeconfig, "--namespace="+other.namespace)
	u.apply("testdata/plain.yaml")
	u.await("svc/web-stable", selectedHash, u.awaitPhase(1, "Healthy"))
	u.delete("rollout/web")
	u.await("svc/web-stable", selectedHash, "")
	other.await("svc/web-stable", selectedHash, hash)

	other.startOperator(c.kubeconfig)
	other.await("svc/web-stable", selectedHash, "")
}

func testResponseHeaders(c *cluster, u user) {
	const retryAfter = 3 * time.Second
	var refusedAt atomic.Pointer[time.Time]
	p := c.startProxy(u.t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if !createsReplicaSet(r) {
			server.ServeHTTP(w, r)
			return
		}
		if refusedAt.CompareAndSwap(nil, new(time.Now())) {
			w.Header().Set("Retry-After", fmt.Sprint(retryAfter.Seconds()))
			http.Error(w, "too many requests", http.StatusTooManyRequests)
			return
		}
		if waited := time.Since(*refusedAt.Load()); waited < retryAfter {
			u.t.Errorf("the write was sent again after %s, want at least %s", waited, retryAfter)
		}
		w.Header().Set("Warning", `299 - "this image is deprecated"`)
		server.ServeHTTP(w, r)
	})
	operator := u.startOperator(p.kubeconfig)
	u.apply("testdata/plain.yaml")
	u.awaitPhase(1, "Healthy")
	operator.awaitLog(u.t, "this image is deprecated")
}
