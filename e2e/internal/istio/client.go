package istio

import (
	"context"
	"fmt"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/xds"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

const bootstrap = `{
	"xds_servers": [{"server_uri": "` + xdsAddress + `", "channel_creds": [{"type": "insecure"}], "server_features": ["xds_v3"]}],
	"node": {"id": "sidecar~127.0.0.1~client.%[1]s~%[1]s.svc.cluster.local", "metadata": {"GENERATOR": "grpc", "NAMESPACE": "%[1]s"}}
}`

// Connect returns a client in the namespace of the request's router. It ignores
// the routes' retry policies, which would hide failures.
//
// Keep grpc-go at 1.86 or later. When a weight leaves 0, 1.82 uses the route just
// before it adds the cluster, and fails a call with "unknown cluster selected".
func (m *Mesh) Connect(ctx context.Context, manifests object.World, request dataplane.Request) (load.Sender, error) {
	to, err := targetOf(manifests, request)
	if err != nil {
		return nil, err
	}
	if err := m.register(ctx, to); err != nil {
		return nil, err
	}
	// This is the only way to give each client a bootstrap of its own.
	resolver, err := xds.NewXDSResolverWithConfigForTesting(fmt.Appendf(nil, bootstrap, to.namespace))
	if err != nil {
		return nil, err
	}
	connection, err := grpc.NewClient(fmt.Sprintf("xds:///%s:%d", to.host, to.port),
		grpc.WithResolvers(resolver), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDisableRetry())
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	method, headers := methodOf(request.Path), metadata.New(request.Headers)
	return func(ctx context.Context) (string, error) {
		var version wrapperspb.StringValue
		ctx = metadata.NewOutgoingContext(ctx, headers)
		if user, ok := load.UserOf(ctx); ok {
			ctx = metadata.AppendToOutgoingContext(ctx, user.Header, user.Value)
		}
		err := connection.Invoke(ctx, method, &emptypb.Empty{}, &version)
		return version.GetValue(), err
	}, nil
}

// methodOf adds slashes to a path until it has the two that a gRPC server demands.
func methodOf(path string) string {
	return path + strings.Repeat("/", max(0, 2-strings.Count(path, "/")))
}
