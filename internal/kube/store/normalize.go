package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
)

// Normalize returns an object's kind, or "" if planning does not read it, and
// the object in a form that planning reads. It copies only if it must convert.
func Normalize(object metav1.Object) (kinds.Kind, metav1.Object, error) {
	if value := reflect.ValueOf(object); !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return "", nil, errors.New("an object is nil")
	}
	kind := kindOf(object)
	switch kind {
	case kinds.Rollout:
		return as[v1alpha1.Rollout](kind, object)
	case kinds.Experiment:
		return as[v1alpha1.Experiment](kind, object)
	case kinds.AnalysisRun:
		return as[v1alpha1.AnalysisRun](kind, object)
	case kinds.AnalysisTemplate:
		return as[v1alpha1.AnalysisTemplate](kind, object)
	case kinds.ClusterAnalysisTemplate:
		return as[v1alpha1.ClusterAnalysisTemplate](kind, object)
	case kinds.ReplicaSet:
		return as[appsv1.ReplicaSet](kind, object)
	case kinds.Deployment:
		return as[appsv1.Deployment](kind, object)
	case kinds.PodTemplate:
		return as[corev1.PodTemplate](kind, object)
	case kinds.Pod:
		return as[corev1.Pod](kind, object)
	case kinds.Service:
		return as[corev1.Service](kind, object)
	case kinds.Ingress:
		return as[networkingv1.Ingress](kind, object)
	case kinds.VirtualService, kinds.DestinationRule:
		if mesh.Readable(object) {
			return kind, object, nil
		}
		converted := &unstructured.Unstructured{}
		return kind, converted, convert(kind, object, &converted.Object)
	}
	return "", nil, nil
}

// Expect returns an object, which must be of a kind, as that kind's Go type.
func Expect[T metav1.Object](kind kinds.Kind, object metav1.Object) (T, error) {
	_, normal, err := Normalize(object)
	typed, ok := normal.(T)
	if err == nil && !ok {
		err = fmt.Errorf("%s is not a %s of %s", object.GetName(), kind, kind.APIVersion())
	}
	return typed, err
}

// kindOf reads TypeMeta or, as typed clients leave that empty, the type's name.
func kindOf(object metav1.Object) kinds.Kind {
	var apiVersion string
	var kind kinds.Kind
	switch object := object.(type) {
	case *unstructured.Unstructured:
		apiVersion, kind = object.GetAPIVersion(), kinds.Kind(object.GetKind())
	case interface{ GetObjectKind() schema.ObjectKind }:
		if meta, ok := object.GetObjectKind().(*metav1.TypeMeta); ok {
			apiVersion, kind = meta.APIVersion, kinds.Kind(meta.Kind)
		}
	}
	if kind == "" {
		return kinds.Kind(reflect.Indirect(reflect.ValueOf(object)).Type().Name())
	}
	if expected := kind.APIVersion(); apiVersion != "" && apiVersion != expected && groupOf(apiVersion) != groupOf(expected) {
		return ""
	}
	return kind
}

func groupOf(apiVersion string) string {
	return schema.FromAPIVersionAndKind(apiVersion, "").Group
}

func as[T any, P interface {
	*T
	metav1.Object
}](kind kinds.Kind, object metav1.Object) (kinds.Kind, metav1.Object, error) {
	if _, ok := object.(P); ok {
		return kind, object, nil
	}
	converted := P(new(T))
	return kind, converted, convert(kind, object, converted)
}

func convert(kind kinds.Kind, object metav1.Object, into any) error {
	data, err := json.Marshal(object)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", kind.Ref(object), fielderror.Error(data, err))
	}
	return nil
}
