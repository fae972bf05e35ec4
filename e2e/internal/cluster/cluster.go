// Package cluster runs a real Kubernetes control plane and the programs around
// it. It is for use in a sandbox, whose end stops them all.
package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// startTimeout is for a program to get ready on a busy machine.
const startTimeout = 3 * time.Minute

// Folders say where things are.
type Folders struct {
	// Kubernetes has etcd, kube-apiserver and kube-controller-manager.
	Kubernetes string
	// Tools has the other programs, and the folders of CRDs.
	Tools string
	// Out takes the logs and reports.
	Out string
}

// Cluster is etcd, an API server with the CRDs, and a controller manager.
type Cluster struct {
	Folders
	Config  *rest.Config
	Client  client.Client
	History *History

	kubeconfig string
	logs       map[string]*os.File
}

// Start returns once the API server serves the CRDs of Rollouts, and those in a
// folder of Tools.
func Start(ctx context.Context, folders Folders, proxyCRDs string) (*Cluster, error) {
	log.SetLogger(logr.Discard())
	c := &Cluster{Folders: folders, kubeconfig: filepath.Join(os.TempDir(), "kubeconfig"), logs: map[string]*os.File{}}
	env := &envtest.Environment{
		BinaryAssetsDirectory:    folders.Kubernetes,
		CRDInstallOptions:        envtest.CRDInstallOptions{Paths: []string{filepath.Join(folders.Tools, "rollout-crds"), filepath.Join(folders.Tools, proxyCRDs)}, ErrorIfPathMissing: true, MaxTime: startTimeout},
		ControlPlaneStartTimeout: startTimeout,
		UseExistingCluster:       new(false),
	}
	output, err := c.logOf("kube-apiserver")
	if err != nil {
		return nil, err
	}
	server := env.ControlPlane.GetAPIServer()
	server.Out, server.Err = output, output
	// Without these plugins a pod may name objects that are not among the manifests.
	server.Configure().Set("disable-admission-plugins", "ServiceAccount,Priority,RuntimeClass").
		Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	if c.Config, err = env.Start(); err != nil {
		return nil, fmt.Errorf("start the control plane: %w", err)
	}
	c.Config.WarningHandler = rest.NoWarnings{}
	if err := os.WriteFile(c.kubeconfig, env.KubeConfig, 0o600); err != nil {
		return nil, err
	}
	if c.Client, err = client.New(c.Config, client.Options{}); err != nil {
		return nil, err
	}
	if c.History, err = watch(ctx, c.Config, c.Client.RESTMapper()); err != nil {
		return nil, err
	}
	_, err = c.Run(filepath.Join(folders.Kubernetes, "kube-controller-manager"), nil, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200",
		"--controllers=replicaset,deployment,garbagecollector,endpointslice,disruption,resourcequota")
	return c, err
}

// AddNamespace creates a namespace unless it exists.
func (c *Cluster) AddNamespace(ctx context.Context, name string) error {
	return client.IgnoreAlreadyExists(c.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
}
