package main

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	networking "istio.io/api/networking/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/controller/adapter"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

// These have the shape of istio.io/client-go's types.
type (
	VirtualService struct {
		metav1.TypeMeta   `json:",inline"`
		metav1.ObjectMeta `json:"metadata"`
		Spec              networking.VirtualService `json:"spec"`
	}
	VirtualServiceList struct {
		metav1.TypeMeta `json:",inline"`
		metav1.ListMeta `json:"metadata"`
		Items           []*VirtualService `json:"items"`
	}
	DestinationRule struct {
		metav1.TypeMeta   `json:",inline"`
		metav1.ObjectMeta `json:"metadata"`
		Spec              networking.DestinationRule `json:"spec"`
	}
	DestinationRuleList struct {
		metav1.TypeMeta `json:",inline"`
		metav1.ListMeta `json:"metadata"`
		Items           []*DestinationRule `json:"items"`
	}
)

func (o *VirtualService) DeepCopyObject() runtime.Object      { return deepCopy(o) }
func (o *VirtualServiceList) DeepCopyObject() runtime.Object  { return deepCopy(o) }
func (o *DestinationRule) DeepCopyObject() runtime.Object     { return deepCopy(o) }
func (o *DestinationRuleList) DeepCopyObject() runtime.Object { return deepCopy(o) }

func deepCopy[T any](from *T) *T {
	to := new(T)
	must(0, json.Unmarshal(must(json.Marshal(from)), to))
	return to
}

// Plans ask for Istio's kinds in v1beta1, and this client has only their v1 types.
func TestTypedIstioObjectsInAFakeClient(t *testing.T) {
	ctx, scheme := t.Context(), runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), appsv1.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	scheme.AddKnownTypes(schema.GroupVersion{Group: "networking.istio.io", Version: "v1"}, &VirtualService{}, &VirtualServiceList{}, &DestinationRule{}, &DestinationRuleList{})
	routes, objects := &VirtualService{}, []client.Object{&unstructured.Unstructured{}, &corev1.Service{}, &DestinationRule{}, &VirtualService{}}
	for i, document := range strings.Split(string(manifests()), "---\n") {
		if err := yaml.Unmarshal([]byte(document), objects[i]); err != nil {
			t.Fatal(err)
		}
		objects[i].SetNamespace("prod")
	}
	c := fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).WithStatusSubresource(objects[0]).Build()
	cluster, web := adapter.For(c, c), patch.Ref{Namespace: "prod", Name: "web"}
	run := func() {
		for range 20 {
			must(patch.Apply(ctx, cluster, must(apps.PlanFor(ctx, cluster, web, rollout.Options{Settle: -1})).Changes))
			for _, found := range must(cluster.Read(ctx, patch.Query{Ref: patch.Ref{APIVersion: "apps/v1", Kind: "ReplicaSet", Namespace: "prod"}})) {
				rs := found.(*appsv1.ReplicaSet).DeepCopy()
				rs.Status = appsv1.ReplicaSetStatus{Replicas: *rs.Spec.Replicas, ReadyReplicas: *rs.Spec.Replicas, AvailableReplicas: *rs.Spec.Replicas}
				must(0, c.Status().Update(ctx, rs))
			}
		}
	}
	run()
	must(0, c.Patch(ctx, objects[0], client.RawPatch("application/merge-patch+json", []byte(`{"spec":{"image":"web:v2"}}`))))
	run()
	must(0, c.Get(ctx, client.ObjectKeyFromObject(objects[3]), routes))
	if route := routes.Spec.GetHttp()[0].GetRoute(); route[0].GetWeight() != 75 || route[1].GetWeight() != 25 {
		t.Errorf("got %v, want 75 and 25", route)
	}
}
