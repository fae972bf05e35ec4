package store

import (
	"cmp"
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
	"github.com/trafficshift/trafficshift/internal/kube/bounded"
	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
	"github.com/trafficshift/trafficshift/patch"
)

// anyGroup is the group of a typed object that has no TypeMeta, and whose kind
// this package does not know.
const anyGroup = "*"

// Normalize returns an object's kind, and the object as the Go type that
// planning reads. It copies only if it must convert. A router's own kinds are
// returned as they are.
func Normalize(object metav1.Object) (schema.GroupKind, metav1.Object, error) {
	return normalize(object, patch.Ref{})
}

// normalize gives an object that does not state its kind the one that was asked for, if any was.
func normalize(object metav1.Object, asked patch.Ref) (schema.GroupKind, metav1.Object, error) {
	if value := reflect.ValueOf(object); !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return schema.GroupKind{}, nil, errors.New("an object is nil")
	}
	found := kindOf(object)
	if known, _ := conversionFor(found.Kind); found.Group == anyGroup && known == "" && asked.Kind != "" {
		found = kinds.GroupKindOf(asked.APIVersion, asked.Kind)
	}
	if found.Kind == "" {
		return found, nil, fmt.Errorf("the object %q has no kind; set its apiVersion and kind", object.GetName())
	}
	kind, toGoType := conversionFor(found.Kind)
	if toGoType == nil || found.Group != anyGroup && found != kind.GroupKind() {
		return found, object, nil
	}
	object, err := toGoType(kind, object)
	return kind.GroupKind(), object, err
}

func conversionFor(name string) (kinds.Kind, func(kinds.Kind, metav1.Object) (metav1.Object, error)) {
	switch name {
	case "Rollout":
		return kinds.Rollout, as[v1alpha1.Rollout]
	case "Experiment":
		return kinds.Experiment, as[v1alpha1.Experiment]
	case "AnalysisRun":
		return kinds.AnalysisRun, as[v1alpha1.AnalysisRun]
	case "AnalysisTemplate":
		return kinds.AnalysisTemplate, as[v1alpha1.AnalysisTemplate]
	case "ClusterAnalysisTemplate":
		return kinds.ClusterAnalysisTemplate, as[v1alpha1.ClusterAnalysisTemplate]
	case "ReplicaSet":
		return kinds.ReplicaSet, as[appsv1.ReplicaSet]
	case "Deployment":
		return kinds.Deployment, as[appsv1.Deployment]
	case "PodTemplate":
		return kinds.PodTemplate, as[corev1.PodTemplate]
	case "Pod":
		return kinds.Pod, as[corev1.Pod]
	case "Service":
		return kinds.Service, as[corev1.Service]
	case "Ingress":
		return kinds.Ingress, as[networkingv1.Ingress]
	}
	return "", nil
}

// Expect returns an object, which must be of a kind, as that kind's Go type.
func Expect[T metav1.Object](kind kinds.Kind, object metav1.Object) (T, error) {
	_, normal, err := Normalize(object)
	typed, ok := normal.(T)
	if err == nil && !ok {
		err = fmt.Errorf("%s is not a %s of %s", object.GetName(), kind.Name(), kind.APIVersion())
	}
	return typed, err
}

// RequestKind returns the kind under which to write an object. Its API version
// is empty if the object has no TypeMeta and [Normalize] does not know it.
func RequestKind(object metav1.Object) kinds.Kind {
	if typed, ok := object.(interface{ GetObjectKind() schema.ObjectKind }); ok {
		if version, name := typed.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind(); name != "" && version != "" {
			return kinds.Kind(version + "/" + name)
		}
	}
	name := kindOf(object).Kind
	known, _ := conversionFor(name)
	return cmp.Or(known, kinds.Kind(name))
}

// kindOf reads TypeMeta or, as typed clients leave that empty, the type's name.
func kindOf(object metav1.Object) schema.GroupKind {
	var header metav1.TypeMeta
	switch object := object.(type) {
	case *unstructured.Unstructured:
		header.APIVersion, header.Kind = object.GetAPIVersion(), object.GetKind()
	case interface{ GetObjectKind() schema.ObjectKind }:
		if meta, ok := object.GetObjectKind().(*metav1.TypeMeta); ok {
			header = *meta
		}
	}
	_, isUnstructured := object.(*unstructured.Unstructured)
	_, isPartial := object.(*metav1.PartialObjectMetadata)
	switch {
	case header.Kind == "" && !isUnstructured && !isPartial:
		return schema.GroupKind{Group: anyGroup, Kind: reflect.Indirect(reflect.ValueOf(object)).Type().Name()}
	case header.APIVersion == "":
		return schema.GroupKind{Group: anyGroup, Kind: header.Kind}
	}
	return kinds.GroupKindOf(header.APIVersion, header.Kind)
}

func as[T any, P interface {
	*T
	metav1.Object
}](kind kinds.Kind, object metav1.Object) (metav1.Object, error) {
	if _, ok := object.(P); ok {
		return object, nil
	}
	converted := P(new(T))
	if err := Convert(object, converted); err != nil {
		return nil, fmt.Errorf("%s: %w", kind.Ref(object), err)
	}
	return converted, nil
}

// Convert decodes an object's JSON into another type. An error names the field.
func Convert(object metav1.Object, into any) error {
	data, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return Decode(data, into)
}

// Decode decodes an object, and notes what a workload's Go type cannot hold of its
// template. An error names the field.
func Decode(data []byte, into any) error {
	if read, err := bounded.Unmarshal(data, into); err != nil {
		return fielderror.Error(read, err)
	}
	if object, ok := into.(metav1.Object); ok {
		unknownfields.Note(object, data, v1alpha1.HashLabel)
	}
	return nil
}
