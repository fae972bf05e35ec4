// Package istio runs a real istiod, and sends requests as its proxyless gRPC
// clients do.
package istio

import (
	"context"
	"path/filepath"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
)

// CRDs is the folder of tools that has Istio's.
const CRDs = "istio-crds"

const (
	xdsAddress  = "127.0.0.1:15010"
	httpAddress = "127.0.0.1:15080"
	namespace   = "istio-system"
)

// Mesh is a running istiod, with its default timing.
type Mesh struct{ cluster *cluster.Cluster }

// Start returns once istiod is ready.
func Start(ctx context.Context, c *cluster.Cluster) (*Mesh, error) {
	if err := c.AddNamespace(ctx, namespace); err != nil {
		return nil, err
	}
	// Each address is given, as a listener on all of them would take its port from the pods.
	istiod, err := c.Run(filepath.Join(c.Tools, "pilot-discovery"), []string{"POD_NAMESPACE=" + namespace},
		"discovery", "--grpcAddr", xdsAddress, "--httpAddr", httpAddress, "--monitoringAddr", "127.0.0.1:15014",
		"--httpsAddr", "", "--secureGRPCAddr", "", "--ctrlz_port", "0")
	if err != nil {
		return nil, err
	}
	return &Mesh{c}, istiod.AwaitReady(ctx, "http://"+httpAddress+"/ready")
}
