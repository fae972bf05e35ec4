package kubelet

import (
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// server is the application in a pod. It answers any gRPC method with its
// version, and fails every call while it is not up.
type server struct {
	*grpc.Server
	address netip.Addr
	started time.Time
	up      atomic.Bool
}

func serve(address netip.Addr, ports []uint16, version string) (*server, error) {
	s := &server{address: address, started: time.Now()}
	s.Server = grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		if err := stream.RecvMsg(&emptypb.Empty{}); err != nil {
			return err
		}
		if !s.up.Load() {
			return status.Errorf(codes.Unavailable, "a pod of %s that is not ready got the request", version)
		}
		return stream.SendMsg(wrapperspb.String(version))
	}))
	for _, port := range ports {
		listener, err := net.Listen("tcp", netip.AddrPortFrom(address, port).String())
		if err != nil {
			s.Stop()
			return nil, err
		}
		go func() { _ = s.Serve(listener) }() // A listener that breaks shows as failed requests.
	}
	return s, nil
}
