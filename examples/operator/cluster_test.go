package main

import (
	"context"
	"errors"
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
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 crd:maxDescLen=0,generateEmbeddedObjectMeta=true paths=github.com/trafficshift/trafficshift/api/v1alpha1 output:crd:dir=testdata/crds

// asOperator makes the test binary run main, so that the tests start the
// operator as its users do: as a process with flags and a KUBECONFIG.
const asOperator = "TRAFFICSHIFT_TEST_AS_OPERATOR"

func TestMain(m *testing.M) {
	if os.Getenv(asOperator) != "" {
		main()
		return
	}
	log.SetLogger(logr.Discard())
	if err := v1alpha1.AddToScheme(scheme.Scheme); err != nil {
		panic(err)
	}
	m.Run()
}

// cluster is a real control plane with our CRDs and deploy/, but no nodes.
type cluster struct {
	env   *envtest.Environment
	admin client.Client
	// kubeconfig is that of the operator's service account.
	kubeconfig string
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	assets := os.Getenv("KUBEBUILDER_ASSETS")
	if assets == "" {
		t.Fatal("set KUBEBUILDER_ASSETS to a folder with etcd, kube-apiserver and kube-controller-manager; docs/operator.md says how to get them")
	}
	c := &cluster{env: &envtest.Environment{
		CRDDirectoryPaths:        []string{"testdata/crds"},
		ErrorIfCRDPathMissing:    true,
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: time.Minute},
	}}
	c.env.ControlPlane.GetAPIServer().Configure().
		Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	server, err := c.env.Start()
	check(t, err)
	t.Cleanup(func() { check(t, c.env.Stop()) })
	c.admin, err = client.New(server, client.Options{})
	check(t, err)

	startProcess(t, exec.Command(filepath.Join(assets, "kube-controller-manager"),
		"--kubeconfig", c.addUser(t, "controller-manager", "system:masters"),
		"--controllers=replicaset,deployment,garbagecollector", "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200"))
	go wait.UntilWithContext(t.Context(), c.readyPods, 200*time.Millisecond)

	files, err := filepath.Glob("deploy/*.yaml")
	check(t, err)
	user{t, c.admin}.apply(files...)
	c.kubeconfig = c.addUser(t, "system:serviceaccount:trafficshift:trafficshift")
	return c
}

// addUser returns the path of a kubeconfig.
func (c *cluster) addUser(t *testing.T, name string, groups ...string) string {
	t.Helper()
	added, err := c.env.AddUser(envtest.User{Name: name, Groups: groups}, nil)
	check(t, err)
	kubeconfig, err := added.KubeConfig()
	check(t, err)
	path := filepath.Join(t.TempDir(), "kubeconfig")
	check(t, os.WriteFile(path, kubeconfig, 0o600))
	return path
}

func (c *cluster) installIstio(t *testing.T) {
	t.Helper()
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "istio.io/api").Output()
	check(t, err)
	admin := user{t, c.admin}
	for _, crd := range admin.read(filepath.Join(strings.TrimSpace(string(module)), "kubernetes", "customresourcedefinitions.gen.yaml")) {
		if name := crd.GetName(); strings.HasPrefix(name, "virtualservices.") || strings.HasPrefix(name, "destinationrules.") {
			check(t, c.admin.Create(t.Context(), crd))
			admin.await("crd/"+name, `{.status.conditions[?(@.type=="Established")].status}`, "True")
		}
	}
}

// readyPods plays kubelet. What fails is tried again on the next round.
func (c *cluster) readyPods(ctx context.Context) {
	var pods corev1.PodList
	_ = c.admin.List(ctx, &pods, client.MatchingFields{"status.phase": string(corev1.PodPending)})
	for _, pod := range pods.Items {
		pod.Status.Phase = corev1.PodRunning
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}}
		_ = c.admin.Status().Update(ctx, &pod)
	}
}

func (c *cluster) startOperator(t *testing.T, flags ...string) *process {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	return c.startController(t, exec.Command(self, append(flags, "--settle=200ms", "--alb-settle=200ms")...))
}

// startController runs a program as the operator's service account.
func (c *cluster) startController(t *testing.T, command *exec.Cmd) *process {
	t.Helper()
	command.Env = []string{asOperator + "=1", "KUBECONFIG=" + c.kubeconfig}
	p := startProcess(t, command)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the operator's log:\n%s", p.output(t))
		}
	})
	return p
}

type process struct {
	command *exec.Cmd
	log     string
}

func startProcess(t *testing.T, command *exec.Cmd) *process {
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
func (p *process) stop(t *testing.T) {
	t.Helper()
	check(t, errors.Join(p.command.Process.Signal(os.Interrupt), p.command.Wait()))
}

func (p *process) output(t *testing.T) string {
	t.Helper()
	output, err := os.ReadFile(p.log)
	check(t, err)
	return string(output)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually fails the test unless try succeeds within a generous time.
func eventually(t *testing.T, try func() error) {
	t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(t.Context(), 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		last = try()
		return last == nil, nil
	})
	if err != nil {
		t.Fatal(fmt.Errorf("gave up waiting: %w", last))
	}
}
