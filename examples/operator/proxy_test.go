package main

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
)

// proxy stands between an operator and the API server, to count its requests
// and to inject faults.
type proxy struct {
	kubeconfig string
	// requests counts all but those for Leases, and writes those of them that are no GET.
	requests, writes atomic.Int64
	front            *httptest.Server
}

// fault answers a request, usually by way of the API server.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

func noFault(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) }

func (c *cluster) restConfig(t testing.TB) *rest.Config {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", c.kubeconfig)
	check(t, err)
	return config
}

func (c *cluster) startProxy(t testing.TB, handle fault) *proxy {
	t.Helper()
	config := c.restConfig(t)
	target, err := url.Parse(config.Host)
	check(t, err)
	server := httputil.NewSingleHostReverseProxy(target)
	server.FlushInterval, server.ErrorLog = -1, log.New(io.Discard, "", 0)
	server.Transport, err = rest.TransportFor(config)
	check(t, err)

	p := &proxy{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "/leases") {
			p.requests.Add(1)
			if r.Method != http.MethodGet {
				p.writes.Add(1)
			}
		}
		handle(w, r, server)
	}))
	front.EnableHTTP2 = true
	front.StartTLS()
	p.front = front
	t.Cleanup(front.Close)

	authority, err := cert.EncodeCertificates(front.Certificate())
	check(t, err)
	check(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"proxy": {Server: front.URL, CertificateAuthorityData: authority}},
		Contexts:       map[string]*clientcmdapi.Context{"proxy": {Cluster: "proxy"}},
		CurrentContext: "proxy",
	}, p.kubeconfig))
	return p
}

// goDown ends all connections and refuses new ones, until up is called.
func (p *proxy) goDown(t testing.TB) (up func()) {
	t.Helper()
	check(t, p.front.Listener.Close())
	p.front.CloseClientConnections()
	return func() {
		listener, err := net.Listen("tcp", p.front.Listener.Addr().String())
		check(t, err)
		t.Cleanup(func() { listener.Close() })
		go func() { _ = p.front.Config.Serve(tls.NewListener(listener, p.front.TLS)) }() // It ends with the listener.
	}
}

// awaitQuiet waits until no request has come for three seconds.
func (p *proxy) awaitQuiet(t testing.TB) {
	t.Helper()
	eventually(t, func() error {
		before := p.requests.Load()
		time.Sleep(3 * time.Second)
		if n := p.requests.Load() - before; n > 0 {
			return fmt.Errorf("%d more requests", n)
		}
		return nil
	})
}

// awaitCount waits until a counter has reached want.
func awaitCount(t testing.TB, what string, counter *atomic.Int64, want int64) {
	t.Helper()
	eventually(t, func() error {
		if n := counter.Load(); n < want {
			return fmt.Errorf("%d of %d %s", n, want, what)
		}
		return nil
	})
}

func createsReplicaSet(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/replicasets")
}
