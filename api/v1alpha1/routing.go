package v1alpha1

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// TrafficRouting names the routers that divide traffic between revisions.
type TrafficRouting struct {
	Istio *IstioRouting `json:"istio,omitempty"`
	ALB   *ALBRouting   `json:"alb,omitempty"`
	// ManagedRoutes lists the header and mirror routes in order of precedence.
	ManagedRoutes []ManagedRoute `json:"managedRoutes,omitempty"`
	// MaxTrafficWeight is the weight that means all traffic. It defaults to 100.
	MaxTrafficWeight *int32 `json:"maxTrafficWeight,omitempty"`

	// The other routers are read by whoever provides them.

	Nginx      *runtime.RawExtension `json:"nginx,omitempty"`
	SMI        *runtime.RawExtension `json:"smi,omitempty"`
	Ambassador *runtime.RawExtension `json:"ambassador,omitempty"`
	AppMesh    *runtime.RawExtension `json:"appMesh,omitempty"`
	Traefik    *runtime.RawExtension `json:"traefik,omitempty"`
	Apisix     *runtime.RawExtension `json:"apisix,omitempty"`
	Plugins    *runtime.RawExtension `json:"plugins,omitempty"`
}

// RouterConfig is one router's part of a TrafficRouting.
//
// +kubebuilder:object:generate=false
type RouterConfig struct {
	// Key is the router's field, such as "istio", or its key under plugins.
	Key    string
	Plugin bool
	// Value is the field's Go value, or else JSON.
	Value any
}

// Routers returns the routers that are named: the fields in their order, and
// then the plugins by key. It fails if plugins is not an object.
func (t *TrafficRouting) Routers() (routers []RouterConfig, err error) {
	if t.Istio != nil {
		routers = append(routers, RouterConfig{Key: "istio", Value: t.Istio})
	}
	if t.ALB != nil {
		routers = append(routers, RouterConfig{Key: "alb", Value: t.ALB})
	}
	add := func(key string, raw *runtime.RawExtension) {
		if raw != nil {
			routers = append(routers, RouterConfig{Key: key, Value: raw})
		}
	}
	add("nginx", t.Nginx)
	add("smi", t.SMI)
	add("ambassador", t.Ambassador)
	add("appMesh", t.AppMesh)
	add("traefik", t.Traefik)
	add("apisix", t.Apisix)
	if t.Plugins == nil {
		return routers, nil
	}
	var plugins map[string]json.RawMessage
	err = json.Unmarshal(t.Plugins.Raw, &plugins)
	for key, value := range plugins {
		routers = append(routers, RouterConfig{Key: key, Plugin: true, Value: value})
	}
	slices.SortFunc(routers[len(routers)-len(plugins):], func(a, b RouterConfig) int { return strings.Compare(a.Key, b.Key) })
	return routers, err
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
