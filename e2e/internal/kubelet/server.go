package kubelet

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Protocol is what the pods speak.
type Protocol int

// The values of Protocol.
const (
	GRPC Protocol = iota
	HTTP
)

// server is the application in a pod. It answers any request with its version,
// and fails every one while it is not up.
type server struct {
	address netip.Addr
	version string
	started time.Time
	up      atomic.Bool
	counts  counts
	// stop waits for the requests in flight.
	stop func()
}

func serve(protocol Protocol, address netip.Addr, ports []uint16, version string) (*server, error) {
	s := &server{address: address, version: version, started: time.Now()}
	var accept func(net.Listener) error
	if protocol == HTTP {
		web := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
		accept, s.stop = web.Serve, func() { _ = web.Shutdown(context.Background()) } // It fails only with its listeners.
	} else {
		rpc := grpc.NewServer(grpc.UnknownServiceHandler(s.serveCall))
		accept, s.stop = rpc.Serve, rpc.GracefulStop
	}
	for _, port := range ports {
		listener, err := net.Listen("tcp", netip.AddrPortFrom(address, port).String())
		if err != nil {
			s.stop()
			return nil, err
		}
		go func() { _ = accept(listener) }() // A listener that breaks shows as failed requests.
	}
	return s, nil
}

func (s *server) refusal() string {
	return fmt.Sprintf("a pod of %s that is not ready got the request", s.version)
}

func (s *server) serveCall(_ any, stream grpc.ServerStream) error {
	if err := stream.RecvMsg(&emptypb.Empty{}); err != nil {
		return err
	}
	if !s.up.Load() {
		return status.Error(codes.Unavailable, s.refusal())
	}
	return stream.SendMsg(wrapperspb.String(s.version))
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.serveCounted(w, r) {
		return
	}
	if !s.up.Load() {
		http.Error(w, s.refusal(), http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, s.version) // The client counts what it does not get.
}
