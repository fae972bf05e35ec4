package main

import (
	"context"
	"crypto/x509"
	"os"
	"os/exec"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// testOutage has the server refuse connections for long enough that client-go would wait half a minute.
func testOutage(c *cluster, u user) {
	const outage, soon = 50 * time.Second, 10 * time.Second
	p, probes := c.startProxy(u.t, noFault), freeAddress(u.t)
	u.startOperator(p.kubeconfig, "--health-probe-bind-address="+probes)
	u.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")
	up := p.goDown(u.t)
	awaitPage(u.t, probes+"/readyz", "check failed")
	time.Sleep(outage)
	awaitPage(u.t, probes+"/healthz", "^ok$")
	u.abort()
	up()
	back := time.Now()
	u.await("vs/web", weights, "100 0")
	u.t.Log("the abort took", time.Since(back))
	if took := time.Since(back); took > soon {
		u.t.Errorf("the abort landed %s after the server was back", took)
	}
	awaitPage(u.t, probes+"/readyz", "^ok$")
}

// stuck is a router that hangs over an object with its annotation.
type stuck struct {
	mesh
	released <-chan struct{}
}

func (s stuck) Owners(object metav1.Object) []patch.Ref {
	if object.GetAnnotations()["stuck"] != "" {
		<-s.released
	}
	return nil
}

func testHealth(c *cluster, u user) {
	probes := freeAddress(u.t)
	mgr, err := manager.New(c.restConfig(u.t), manager.Options{Metrics: metrics.Options{BindAddress: "0"}, HealthProbeBindAddress: probes})
	check(u.t, err)
	hanging, release := context.WithCancel(u.t.Context())
	defer release()
	check(u.t, controller.Add(mgr, controller.Options{
		Namespaces: []string{u.namespace}, InstanceID: u.instance, Settle: -1, Routers: []router.Provider{stuck{released: hanging.Done()}},
	}))
	u.start(mgr)
	u.apply("testdata/plain.yaml")
	u.awaitPhase(1, "Healthy")
	awaitPage(u.t, probes+"/healthz", "^ok$")
	u.merge("svc/web-stable", `{"metadata": {"annotations": {"stuck": "yes"}}}`)
	u.merge("svc/web-canary", `{"metadata": {"annotations": {"waits": "yes"}}}`)
	awaitPage(u.t, probes+"/healthz", "check failed")
	release()
	awaitPage(u.t, probes+"/healthz", "^ok$")
}

// TestCARoots runs itself where there are no roots on disk, as in the image.
func TestCARoots(t *testing.T) {
	if os.Getenv("SSL_CERT_FILE") != os.DevNull {
		command := exec.Command(os.Args[0], "-test.run=^TestCARoots$")
		command.Env = append(os.Environ(), "SSL_CERT_FILE="+os.DevNull, "SSL_CERT_DIR="+t.TempDir())
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v:\n%s", err, output)
		}
		return
	}
	if roots, err := x509.SystemCertPool(); err != nil || roots.Equal(x509.NewCertPool()) {
		t.Errorf("there are no CA roots: %v", err)
	}
}
