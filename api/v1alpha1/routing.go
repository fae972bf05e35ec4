package v1alpha1

import "k8s.io/apimachinery/pkg/runtime"

// TrafficRouting names the routers that divide traffic between revisions.
type TrafficRouting struct {
	Istio *IstioRouting `json:"istio,omitempty"`
	ALB   *ALBRouting   `json:"alb,omitempty"`
	// ManagedRoutes lists the header and mirror routes in order of precedence.
	ManagedRoutes []ManagedRoute `json:"managedRoutes,omitempty"`
	// MaxTrafficWeight is the weight that means all traffic. It defaults to 100.
	MaxTrafficWeight *int32 `json:"maxTrafficWeight,omitempty"`

	// The other routers are read only to be refused.

	Nginx      *runtime.RawExtension `json:"nginx,omitempty"`
	SMI        *runtime.RawExtension `json:"smi,omitempty"`
	Ambassador *runtime.RawExtension `json:"ambassador,omitempty"`
	AppMesh    *runtime.RawExtension `json:"appMesh,omitempty"`
	Traefik    *runtime.RawExtension `json:"traefik,omitempty"`
	Apisix     *runtime.RawExtension `json:"apisix,omitempty"`
	Plugins    *runtime.RawExtension `json:"plugins,omitempty"`
}

// ManagedRoute reserves a route name for the steps.
type ManagedRoute struct {
	Name string `json:"name"`
}

// IstioRouting has either VirtualService or VirtualServices.
type IstioRouting struct {
	VirtualService  *IstioVirtualService  `json:"virtualService,omitempty"`
	VirtualServices []IstioVirtualService `json:"virtualServices,omitempty"`
	// DestinationRule splits by subsets instead of by Services.
	DestinationRule *IstioDestinationRule `json:"destinationRule,omitempty"`
}

// IstioVirtualService picks the routes whose weights follow the steps.
type IstioVirtualService struct {
	// Name is "name", or "name.namespace" in another namespace.
	Name      string          `json:"name"`
	Routes    []string        `json:"routes,omitempty"`
	TLSRoutes []IstioTLSRoute `json:"tlsRoutes,omitempty"`
	TCPRoutes []IstioTCPRoute `json:"tcpRoutes,omitempty"`
}

// IstioTLSRoute picks the TLS routes with this port and these SNI hosts.
type IstioTLSRoute struct {
	Port     int64    `json:"port,omitempty"`
	SNIHosts []string `json:"sniHosts,omitempty"`
}

// IstioTCPRoute picks the TCP routes with this port.
type IstioTCPRoute struct {
	Port int64 `json:"port,omitempty"`
}

// IstioDestinationRule names the subsets that select the two revisions.
type IstioDestinationRule struct {
	Name             string `json:"name"`
	CanarySubsetName string `json:"canarySubsetName"`
	StableSubsetName string `json:"stableSubsetName"`
	// AdditionalSubsetNames keep their weight, which is taken from stable's.
	AdditionalSubsetNames []string `json:"additionalSubsetNames,omitempty"`
}

// ALBRouting has either Ingress or Ingresses.
type ALBRouting struct {
	Ingress     string   `json:"ingress,omitempty"`
	Ingresses   []string `json:"ingresses,omitempty"`
	ServicePort int32    `json:"servicePort"`
	// RootService names the action. It defaults to the stable Service's name.
	RootService string `json:"rootService,omitempty"`
	// AnnotationPrefix defaults to "alb.ingress.kubernetes.io".
	AnnotationPrefix string         `json:"annotationPrefix,omitempty"`
	StickinessConfig *ALBStickiness `json:"stickinessConfig,omitempty"`
}

// ALBStickiness keeps a client with one target group.
type ALBStickiness struct {
	Enabled         bool  `json:"enabled"`
	DurationSeconds int64 `json:"durationSeconds"`
}
