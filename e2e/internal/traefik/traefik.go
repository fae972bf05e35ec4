// Package traefik runs a real Traefik, as a Gateway API gateway and as a reader of
// ingress-nginx's annotations, and sends HTTP requests through it.
package traefik

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// CRDs is the folder of tools that has Gateway API's.
const CRDs = "gateway-crds"

// Each address is given, as a listener on all of them would take its port from the pods.
const (
	firstPort   = 18000
	pingAddress = "127.0.0.1:17999"
)

func addressOf(listener int) string { return fmt.Sprint("127.0.0.1:", firstPort+listener) }

// Gateway is a running Traefik, with its default timing and no retries.
type Gateway struct{}

// Start returns once Traefik is ready, with a class for each of the manifests'
// Ingresses and a Gateway for each parent of their routes.
func Start(ctx context.Context, c *cluster.Cluster, manifests object.World) (*Gateway, error) {
	if err := addParents(ctx, c, manifests); err != nil {
		return nil, err
	}
	flags := []string{
		"--global.checknewversion=false", "--global.sendanonymoususage=false", "--log.level=INFO", "--entrypoints.traefik.address=" + pingAddress, "--ping",
		"--providers.kubernetesgateway", "--providers.kubernetesingressnginx", "--providers.kubernetesingressnginx.proxynextupstream=off",
	}
	for i := range sectionsOf(manifests) {
		flags = append(flags, fmt.Sprintf("--entrypoints.web%d.address=%s", i, addressOf(i)))
	}
	traefik, err := c.RunByEnvironment(filepath.Join(c.Tools, "traefik"), flags...)
	if err != nil {
		return nil, err
	}
	return &Gateway{}, traefik.AwaitReady(ctx, "http://"+pingAddress+"/ping")
}

// Takes reports whether a request is one for Traefik: by way of an HTTPRoute, or
// of an Ingress that is no ALB's.
func Takes(manifests object.World, request dataplane.Request) bool {
	router := manifests.Get(request.Router)
	return router != nil && (router.Kind == object.HTTPRoute || router.Kind == object.Ingress && !dataplane.RouterOf(router).IsALB())
}

// Connect returns a client of the gateway. Without a host in the request, it
// uses the first that the router names.
func (*Gateway) Connect(ctx context.Context, manifests object.World, request dataplane.Request) (load.Sender, error) {
	router := manifests.Get(request.Router)
	template, err := http.NewRequestWithContext(ctx, cmp.Or(request.Method, http.MethodGet), "http://"+addressOf(listenerOf(manifests, router))+cmp.Or(request.Path, "/"), nil)
	if err != nil {
		return nil, err
	}
	template.Host = cmp.Or(request.Host, firstHost(router))
	for name, value := range request.Headers {
		template.Header.Set(name, value)
	}
	transport := &http.Transport{MaxIdleConnsPerHost: load.Rate}
	context.AfterFunc(ctx, transport.CloseIdleConnections)
	return func(ctx context.Context) (string, error) {
		request := template.Clone(ctx)
		if user, ok := load.UserOf(ctx); ok {
			request.Header.Set(user.Header, user.Value)
		}
		response, err := transport.RoundTrip(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err == nil && response.StatusCode != http.StatusOK {
			return "", fmt.Errorf("%s: %.100q", response.Status, body)
		}
		return string(body), err
	}, nil
}

// Validates is false, as Traefik has no webhook: the API server checks the routes.
func (*Gateway) Validates(string) bool { return false }

// Validate refuses nothing.
func (*Gateway) Validate(context.Context, *object.Object) (string, error) { return "", nil }
