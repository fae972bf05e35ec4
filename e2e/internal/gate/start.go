// Package gate runs two updates whose gate is an analysis. A real Prometheus
// scrapes the pods, and the operator is the only controller that measures.
package gate

import (
	"bytes"
	"context"
	_ "embed" // for the manifests and the configuration
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/object"
)

var (
	//go:embed manifests.yaml
	manifests []byte
	//go:embed prometheus.yaml
	prometheusConfig []byte
)

// prometheusAddress is also in the manifests.
const prometheusAddress = "127.0.0.1:19090"

func key(kind, name string) object.Key {
	return object.Key{Kind: kind, Namespace: metav1.NamespaceDefault, Name: name}
}

// Manifests returns the objects that [Run] creates.
func Manifests() (object.World, error) {
	documents, err := manifest.Read("manifests.yaml", bytes.NewReader(manifests))
	if err != nil {
		return nil, err
	}
	var w object.World
	for _, d := range documents {
		o, err := object.Decode(key(d.Object.GetKind(), d.Object.GetName()), object.Marshal(d.Object.Object), nil)
		if err != nil {
			return nil, err
		}
		w = w.With(o)
	}
	return w, nil
}

// startControllers starts the operator, and returns once Prometheus is ready.
func startControllers(ctx context.Context, c *cluster.Cluster) error {
	// Traefik applies at most one configuration in 2 seconds.
	if _, err := c.Run(filepath.Join(c.Tools, "operator"), nil, "--settle=4s"); err != nil {
		return err
	}
	// The configuration names the cluster's kubeconfig, which is in the same folder.
	config := filepath.Join(os.TempDir(), "prometheus.yaml")
	if err := os.WriteFile(config, prometheusConfig, 0o600); err != nil {
		return err
	}
	prometheus, err := c.RunByEnvironment(filepath.Join(c.Tools, "prometheus"), "--config.file="+config, "--web.listen-address="+prometheusAddress)
	if err != nil {
		return err
	}
	return prometheus.AwaitReady(ctx, "http://"+prometheusAddress+"/-/ready")
}
