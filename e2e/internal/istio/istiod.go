// Package istio runs a real istiod, and sends requests as its proxyless gRPC
// clients do.
package istio

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/controller/istiod"
	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
)

// CRDs is the folder of tools that has Istio's.
const CRDs = "istio-crds"

// Namespace is istiod's.
const Namespace = "istio-system"

const (
	xdsAddress  = "127.0.0.1:15010"
	httpAddress = "127.0.0.1:15080"
)

// Place is where istiod has its debug port. From loopback it asks for no token.
type Place string

// The values of Place. With none, nobody asks istiod.
const (
	OnPod      Place = "pod"
	OnLoopback Place = "loopback"
)

// MarshalText implements [encoding.TextMarshaler].
func (p Place) MarshalText() ([]byte, error) { return []byte(p), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Place) UnmarshalText(text []byte) error {
	if *p = Place(text); *p != "" && *p != OnPod && *p != OnLoopback {
		return fmt.Errorf("use %s or %s", OnPod, OnLoopback)
	}
	return nil
}

func (p Place) address() string {
	if p == OnPod {
		return "10.244.254.1"
	}
	return "127.0.0.1"
}

// Mesh is a running istiod.
type Mesh struct {
	cluster *cluster.Cluster
	istiod  *cluster.Process
	// Asked says that istiod can be found as a pod, and is to be asked for signs.
	Asked bool
}

// Start returns once istiod is ready. Its timing is the default unless the mesh is to be busy.
func Start(ctx context.Context, c *cluster.Cluster, busy bool, place Place) (*Mesh, error) {
	if err := c.AddNamespace(ctx, Namespace); err != nil {
		return nil, err
	}
	env := []string{"POD_NAMESPACE=" + Namespace}
	if busy {
		// A loaded machine stalls for the default 100 ms now and then, which istiod
		// would take for a lull. Its limit of 10 s for holding a push stays.
		env = append(env, "PILOT_DEBOUNCE_AFTER=1s")
	}
	// Each address is given, as a listener on all of them would take its port from the pods.
	process, err := c.Run(filepath.Join(c.Tools, "pilot-discovery"), env,
		"discovery", "--grpcAddr", xdsAddress, "--httpAddr", httpAddress, "--monitoringAddr", place.address()+":15014",
		"--httpsAddr", "", "--secureGRPCAddr", "", "--ctrlz_port", "0")
	if err == nil && place != "" {
		err = addPod(ctx, c, place.address())
	}
	if err != nil {
		return nil, err
	}
	return &Mesh{c, process, place != ""}, process.AwaitReady(ctx, "http://"+httpAddress+"/ready")
}

// addPod adds one that stands for the process, on a node that no kubelet runs.
func addPod(ctx context.Context, c *cluster.Cluster, address string) error {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: istiod.ServiceAccount}}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: "istiod-0", Labels: map[string]string{"app": "istiod"}},
		Spec:       corev1.PodSpec{NodeName: "control-plane", Containers: []corev1.Container{{Name: "discovery", Image: "istiod"}}},
	}
	if err := errors.Join(c.Client.Create(ctx, account), c.Client.Create(ctx, pod)); err != nil {
		return err
	}
	pod.Status = corev1.PodStatus{
		PodIP: address, ContainerStatuses: []corev1.ContainerStatus{{Name: "discovery", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}},
	}
	return c.Client.Status().Update(ctx, pod)
}

// Flags returns those that the operator needs for the mesh.
func (m *Mesh) Flags() []string {
	if m.Asked {
		return []string{"--istiod", Namespace}
	}
	return nil
}

// Freeze stops istiod for a time. Its proxies stay connected.
func (m *Mesh) Freeze(length time.Duration) error { return m.istiod.Freeze(length) }
