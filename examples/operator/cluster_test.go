package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 crd:maxDescLen=0,generateEmbeddedObjectMeta=true paths=github.com/trafficshift/trafficshift/api/v1alpha1 output:crd:dir=testdata/crds

// operatorBinary is built once, so that the tests start the operator as its
// users do: as a process with flags and a KUBECONFIG.
var operatorBinary string

func TestMain(m *testing.M) {
	if os.Getenv("SSL_CERT_FILE") == os.DevNull {
		os.Exit(m.Run()) // This is TestCARoots, which needs no binary.
	}
	log.SetLogger(logr.Discard())
	folder, err := os.MkdirTemp("", "operator")
	// The tests mostly wait, so many more than one for each core can run at once.
	if err := errors.Join(err, v1alpha1.AddToScheme(scheme.Scheme), flag.Set("test.parallel", "16")); err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	operatorBinary = filepath.Join(folder, "operator")
	if output, err := exec.Command("go", "build", "-o", operatorBinary, ".").CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

// cluster is a real control plane with our CRDs and deploy/, but no nodes.
type cluster struct {
	env   *envtest.Environment
	admin client.Client
	// kubeconfig is that of the operator's service account.
	kubeconfig        string
	controllerManager *process
}

func startCluster(t testing.TB) *cluster {
	t.Helper()
	return startClusterWith(t, "testdata/crds")
}

func startClusterWith(t testing.TB, crds string) *cluster {
	t.Helper()
	assets := os.Getenv("KUBEBUILDER_ASSETS")
	if assets == "" {
		t.Fatal("set KUBEBUILDER_ASSETS to a folder with etcd, kube-apiserver and kube-controller-manager; README.md says how to get them")
	}
	c := &cluster{env: &envtest.Environment{
		CRDDirectoryPaths:        []string{crds},
		ErrorIfCRDPathMissing:    true,
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  2 * time.Minute,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: time.Minute},
	}}
	c.env.ControlPlane.GetAPIServer().Configure().
		Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("service-cluster-ip-range", "10.0.0.0/16"). // room for a fleet's Services
		Set("shutdown-send-retry-after", "true").       // or a connection that is left open delays its end by a minute
		Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	server, err := c.env.Start()
	check(t, err)
	t.Cleanup(func() { check(t, c.env.Stop()) })
	c.admin, err = client.New(server, client.Options{})
	check(t, err)

	c.controllerManager = startProcess(t, exec.Command(filepath.Join(assets, "kube-controller-manager"),
		"--kubeconfig", c.addUser(t, "controller-manager", "system:masters"),
		"--controllers=replicaset,deployment,job,garbagecollector", "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200"))
	c.playKubelet(t, server)

	files, err := filepath.Glob("deploy/*.yaml")
	check(t, err)
	user{t: t, client: c.admin}.apply(files...)
	c.kubeconfig = c.addUser(t, "system:serviceaccount:trafficshift:trafficshift")
	return c
}

// addUser returns the path of a kubeconfig.
func (c *cluster) addUser(t testing.TB, name string, groups ...string) string {
	t.Helper()
	added, err := c.env.AddUser(envtest.User{Name: name, Groups: groups}, nil)
	check(t, err)
	kubeconfig, err := added.KubeConfig()
	check(t, err)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	check(t, os.WriteFile(path, kubeconfig, 0o600))
	return path
}

func (c *cluster) installIstio(t testing.TB) {
	t.Helper()
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "istio.io/api").Output()
	check(t, err)
	admin := user{t: t, client: c.admin}
	for _, crd := range admin.read(filepath.Join(strings.TrimSpace(string(module)), "kubernetes", "customresourcedefinitions.gen.yaml")) {
		if name := crd.GetName(); strings.HasPrefix(name, "virtualservices.") || strings.HasPrefix(name, "destinationrules.") {
			check(t, c.admin.Create(t.Context(), crd))
			admin.await("crd/"+name, `{.status.conditions[?(@.type=="Established")].status}`, "True")
		}
	}
}

// playKubelet makes each new pod of the default scheduler ready.
func (c *cluster) playKubelet(t testing.TB, server *rest.Config) {
	t.Helper()
	core, err := coreclient.NewForConfig(server)
	check(t, err)
	pending := fields.Set{"status.phase": string(corev1.PodPending), "spec.schedulerName": corev1.DefaultSchedulerName}
	makeReady := func(item any) {
		pod := item.(*corev1.Pod).DeepCopy()
		pod.Status.Phase = corev1.PodRunning
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}}
		_ = c.admin.Status().Update(t.Context(), pod) // What fails comes again with the next resync.
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(core.RESTClient(), "pods", metav1.NamespaceAll, pending.AsSelector()),
		ObjectType:    &corev1.Pod{},
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: makeReady, UpdateFunc: func(_, pod any) { makeReady(pod) }},
		ResyncPeriod:  5 * time.Second,
	})
	go informer.RunWithContext(t.Context())
}

// startOperator runs the operator with short settle times, unless flags has others.
func startOperator(t testing.TB, kubeconfig string, flags ...string) *process {
	t.Helper()
	return startController(t, kubeconfig, exec.Command(operatorBinary, append([]string{"--settle=200ms", "--alb-settle=200ms"}, flags...)...))
}

func startController(t testing.TB, kubeconfig string, command *exec.Cmd) *process {
	t.Helper()
	command.Env = []string{"KUBECONFIG=" + kubeconfig}
	p := startProcess(t, command)
	t.Cleanup(func() {
		if t.Failed() {
			output := p.output(t)
			t.Logf("the end of the controller's log:\n%s", output[max(0, len(output)-10_000):])
		}
	})
	return p
}

type process struct {
	command *exec.Cmd
	log     string
}

func startProcess(t testing.TB, command *exec.Cmd) *process {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	defer file.Close()
	command.Stdout, command.Stderr = file, file
	check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill() // It may have been stopped already.
		_ = command.Wait()
	})
	return &process{command, file.Name()}
}

// stop asks the process to end, and fails the test unless it ends cleanly.
func (p *process) stop(t testing.TB) {
	t.Helper()
	check(t, errors.Join(p.command.Process.Signal(os.Interrupt), p.command.Wait()))
}

func (p *process) output(t testing.TB) string {
	t.Helper()
	output, err := os.ReadFile(p.log)
	check(t, err)
	return string(output)
}

// awaitLog waits until the process has written text.
func (p *process) awaitLog(t testing.TB, text string) {
	t.Helper()
	eventually(t, func() error {
		if !strings.Contains(p.output(t), text) {
			return fmt.Errorf("the log has no %q", text)
		}
		return nil
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually fails the test unless try succeeds within a generous time.
func eventually(t testing.TB, try func() error) {
	t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, 90*time.Second, true, func(context.Context) (bool, error) {
		last = try()
		return last == nil, nil
	})
	if err != nil {
		t.Fatal(fmt.Errorf("gave up waiting: %w", last))
	}
}
