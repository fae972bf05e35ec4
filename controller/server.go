package controller

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// The deadlines of requests.
const (
	// readTimeout is for discovery, a guard or an Event.
	readTimeout = 10 * time.Second
	// writeTimeout outlasts the 30 seconds that an admission webhook may take.
	writeTimeout = 40 * time.Second
	// listTimeout is for a list, and for the start of a watch.
	listTimeout = time.Minute
	// watchTimeout outlasts the 10 minutes after which a reflector asks the
	// server to end a watch.
	watchTimeout = 11 * time.Minute
)

// errNoSuchKind is the answer of discovery for a kind that has no CRD.
var errNoSuchKind = errors.New("the cluster has no such kind")

// apiServer is the way to one cluster.
type apiServer struct {
	config *rest.Config
	http   *http.Client
	// scheme has the kinds that planning reads in place as Go types.
	scheme    *runtime.Scheme
	discovery *discovery.DiscoveryClient
	// metadata decodes no more of an answer than its metadata.
	metadata rest.Interface
	// resources has a metav1.APIResource for each kind that was discovered.
	resources sync.Map
}

func connect(config *rest.Config, httpClient *http.Client) (*apiServer, error) {
	s := &apiServer{config: rest.CopyConfig(config), http: httpClient, scheme: runtime.NewScheme()}
	// A client-side limit would queue an abort behind every other request.
	s.config.QPS, s.config.RateLimiter = -1, nil

	kinds := runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, networkingv1.AddToScheme, v1alpha1.AddToScheme)
	err := kinds.AddToScheme(s.scheme)
	if err != nil {
		return nil, err
	}
	if s.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(s.config, s.http); err != nil {
		return nil, err
	}
	if s.metadata, err = rest.UnversionedRESTClientForConfigAndClient(metadata.ConfigFor(s.config), s.http); err != nil {
		return nil, err
	}
	return s, nil
}

func transportOf(client *http.Client) http.RoundTripper {
	if client.Transport == nil {
		return http.DefaultTransport
	}
	return client.Transport
}

// resourceOf returns the resource that serves a kind, with its version, or
// errNoSuchKind. The version is the one asked for, or else another of the group:
// Gateway API's kinds came to v1 in different releases.
//
// The manager's RESTMapper would do, but it has no deadline and holds a lock
// during discovery, so one group that hangs would stop the requests to all others.
func (s *apiServer) resourceOf(ctx context.Context, kind schema.GroupVersionKind) (metav1.APIResource, error) {
	if known, ok := s.resources.Load(kind); ok {
		return known.(metav1.APIResource), nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	resource, err := s.discover(ctx, kind)
	if errors.Is(err, errNoSuchKind) && kind.Group != "" {
		resource, err = s.discoverOtherVersion(ctx, kind)
	}
	if err == nil {
		s.resources.Store(kind, resource)
	}
	return resource, err
}

// forget has a kind discovered again, as the version that was found is no longer served.
func (s *apiServer) forget(kind schema.GroupVersionKind) { s.resources.Delete(kind) }

func (s *apiServer) discover(ctx context.Context, kind schema.GroupVersionKind) (metav1.APIResource, error) {
	var served metav1.APIResourceList
	err := s.discovery.RESTClient().Get().AbsPath(dynamic.LegacyAPIPathResolverFunc(kind), kind.GroupVersion().String()).Do(ctx).Into(&served)
	if apierrors.IsNotFound(err) {
		return metav1.APIResource{}, errNoSuchKind
	}
	if err != nil {
		return metav1.APIResource{}, fmt.Errorf("discover %s: %w", kind.GroupVersion(), err)
	}
	for _, resource := range served.APIResources {
		if isSubresource := strings.Contains(resource.Name, "/"); resource.Kind == kind.Kind && !isSubresource {
			resource.Version = kind.Version
			return resource, nil
		}
	}
	return metav1.APIResource{}, errNoSuchKind
}

// discoverOtherVersion tries the group's versions, the preferred one first.
func (s *apiServer) discoverOtherVersion(ctx context.Context, kind schema.GroupVersionKind) (metav1.APIResource, error) {
	var group metav1.APIGroup
	if err := s.discovery.RESTClient().Get().AbsPath("/apis", kind.Group).Do(ctx).Into(&group); err != nil && !apierrors.IsNotFound(err) {
		return metav1.APIResource{}, fmt.Errorf("discover %s: %w", kind.Group, err)
	}
	for _, served := range group.Versions {
		if served.Version != kind.Version {
			if resource, err := s.discover(ctx, kind.GroupKind().WithVersion(served.Version)); !errors.Is(err, errNoSuchKind) {
				return resource, err
			}
		}
	}
	return metav1.APIResource{}, errNoSuchKind
}
