// Package mesh reads Istio objects in place, whether they are unstructured or
// hold an istio.io/api message in a field named Spec.
package mesh

import (
	"encoding/json"
	"reflect"
	"strings"

	networking "istio.io/api/networking/v1alpha3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// Istio serves one schema under three versions; v1 needs Istio 1.22.
const (
	VirtualService  kinds.Kind = "networking.istio.io/v1beta1/VirtualService"
	DestinationRule kinds.Kind = "networking.istio.io/v1beta1/DestinationRule"
)

// Readable reports whether object has a form that this package reads.
func Readable(object metav1.Object) bool {
	switch spec(object).(type) {
	case jsontree.Tree, *networking.VirtualService, *networking.DestinationRule:
		return true
	}
	return false
}

// Converted returns object in a form that this package reads: as it is if it
// can, and else through JSON. It returns nil for nil, and for what does not encode.
func Converted(object metav1.Object) metav1.Object {
	if object == nil || Readable(object) {
		return object
	}
	if converted := jsontree.Unstructured(object); converted != nil {
		return converted
	}
	return nil
}

func spec(object metav1.Object) any {
	if u, ok := object.(*unstructured.Unstructured); ok && u != nil {
		return jsontree.Object(u.Object["spec"])
	}
	value := reflect.Indirect(reflect.ValueOf(object))
	if value.Kind() != reflect.Struct {
		return nil
	}
	field := reflect.Indirect(value.FieldByName("Spec"))
	if !field.CanAddr() {
		return nil
	}
	return field.Addr().Interface()
}

// treeOf returns a message as JSON, to compare it with its copies. The message
// may have lost fields, so copies are made by the server and not from this.
func treeOf(message json.Marshaler) (tree jsontree.Tree) {
	if data, err := message.MarshalJSON(); err != nil || json.Unmarshal(data, &tree) != nil {
		return nil
	}
	return tree
}

// Names reports whether a host is meant to name a Service of a namespace. A
// short host is taken to, as it does in that namespace, and so is an [Incomplete] one.
func Names(host, service, namespace string) bool {
	domain, ok := strings.CutPrefix(host, service)
	if !ok || domain == "" {
		return ok
	}
	// An object without a namespace is a manifest that could go anywhere.
	in, rest, _ := strings.Cut(domain[1:], ".")
	return domain[0] == '.' && (in == namespace || namespace == "") && (rest == "" || rest == "svc" || strings.HasPrefix(rest, "svc."))
}

// Incomplete reports whether a host is NAME.NAMESPACE or NAME.NAMESPACE.svc. DNS
// would find a Service by those, but Istio takes a host with a dot literally.
func Incomplete(host, namespace string) bool {
	_, domain, _ := strings.Cut(host, ".")
	return namespace != "" && strings.TrimSuffix(domain, ".svc") == namespace && !strings.HasPrefix(host, "*")
}

// Service returns the first label of a host.
func Service(host string) string {
	service, _, _ := strings.Cut(host, ".")
	return service
}

// Rename returns a host with another first label.
func Rename(host, service string) string { return service + host[len(Service(host)):] }

// Covers reports whether a DestinationRule's host applies to a destination's.
func Covers(ruleHost, host, namespace string) bool {
	if suffix, wild := strings.CutPrefix(ruleHost, "*"); wild {
		return strings.HasSuffix(host, suffix) || !strings.Contains(host, ".")
	}
	service := Service(ruleHost)
	return ruleHost == host || Names(ruleHost, service, namespace) && Names(host, service, namespace)
}
