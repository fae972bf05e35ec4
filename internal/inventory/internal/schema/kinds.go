package schema

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"
	networking "istio.io/api/networking/v1alpha3"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// kinds has the shape of each kind. A status is left alone: no user writes it.
var kinds = sync.OnceValue(func() members {
	of, ofMessage := goTypes{}.shape, messages{}.shape
	resource := func(spec *node) *node {
		return object("apiVersion kind status", members{"metadata": of(reflect.TypeFor[metav1.ObjectMeta]()), "spec": spec})
	}

	rollout := of(reflect.TypeFor[v1alpha1.RolloutSpec]())
	routers := rollout.fields["strategy"].fields["canary"].fields["trafficRouting"]
	routers.advice = adviseOnRouter
	routers.fields["nginx"] = object("stableIngress stableIngresses annotationPrefix additionalIngressAnnotations canaryIngressAnnotations", nil)
	template := of(reflect.TypeFor[v1alpha1.AnalysisTemplateSpec]())
	template.fields["metrics"] = list(metric())
	virtualService := ofMessage(new(networking.VirtualService).ProtoReflect().Descriptor())
	// Istio's CRDs prune every name in snake case but this one.
	virtualService.fields["http"].items.fields["mirror_percent"] = nil

	return members{
		"Rollout":                 resource(rollout),
		"AnalysisTemplate":        resource(template),
		"ClusterAnalysisTemplate": resource(template),
		"Deployment":              resource(of(reflect.TypeFor[appsv1.DeploymentSpec]())),
		"ReplicaSet":              resource(of(reflect.TypeFor[appsv1.ReplicaSetSpec]())),
		"PodTemplate":             of(reflect.TypeFor[corev1.PodTemplate]()),
		"Service":                 resource(of(reflect.TypeFor[corev1.ServiceSpec]())),
		"Ingress":                 resource(of(reflect.TypeFor[networkingv1.IngressSpec]())),
		"VirtualService":          resource(virtualService),
		"DestinationRule":         resource(ofMessage(new(networking.DestinationRule).ProtoReflect().Descriptor())),
		"HTTPRoute":               resource(httpRoute()),
		"GRPCRoute":               resource(grpcRoute()),
		"TLSRoute":                resource(gatewayRoute("hostnames", connectionRule())),
		"TCPRoute":                resource(gatewayRoute("", connectionRule())),
	}
})

// object returns a shape with some fields that are not looked into, and some that are.
func object(leaves string, nested members) *node {
	n := &node{fields: members{}}
	for name := range strings.FieldsSeq(leaves) {
		n.fields[name] = nil
	}
	maps.Copy(n.fields, nested)
	return n
}

func list(items *node) *node { return &node{items: items} }

// metric looks only into the providers that are built in. A controller may add any other.
func metric() *node {
	http := members{"headers": list(object("key value", nil)), "authentication": object("basicAuth oauth2 sigv4", nil)}
	return object("name interval initialDelay count successCondition failureCondition failureLimit inconclusiveLimit consecutiveErrorLimit consecutiveSuccessLimit", members{
		"provider": {open: true, fields: members{
			"prometheus": object("address query rangeQuery timeout insecure", http),
			"web":        object("url method body jsonBody jsonPath timeoutSeconds insecure", http),
		}},
	})
}

// goTypes remembers shapes, since types recur.
type goTypes map[reflect.Type]*node

func (seen goTypes) shape(t reflect.Type) *node {
	switch {
	case seen[t] != nil:
		return seen[t]
	case t.Kind() == reflect.Pointer:
		return seen.shape(t.Elem())
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		return list(seen.shape(t.Elem()))
	// Quantities, times and raw JSON have a form of their own.
	case t.Kind() != reflect.Struct, reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return nil
	}
	n := &node{fields: members{}}
	seen[t] = n
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			n.fields[name] = seen.shape(field.Type)
		} else if inner := seen.shape(field.Type); field.Anonymous && inner != nil {
			maps.Copy(n.fields, inner.fields)
		}
	}
	return n
}

// messages is goTypes for Istio's messages, whose Go types hide the members of a oneof.
type messages map[protoreflect.FullName]*node

func (seen messages) shape(message protoreflect.MessageDescriptor) *node {
	// Durations and wrapped numbers have a form of their own.
	if message == nil || message.ParentFile().Package() == "google.protobuf" {
		return nil
	}
	if n := seen[message.FullName()]; n != nil {
		return n
	}
	n := &node{fields: members{}}
	seen[message.FullName()] = n
	for i := range message.Fields().Len() {
		switch field := message.Fields().Get(i); {
		case field.IsMap():
			n.fields[field.JSONName()] = list(seen.shape(field.MapValue().Message()))
		case field.IsList():
			n.fields[field.JSONName()] = list(seen.shape(field.Message()))
		default:
			n.fields[field.JSONName()] = seen.shape(field.Message())
		}
	}
	return n
}
