package adapter_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/trafficshift/trafficshift/controller/adapter"
	"github.com/trafficshift/trafficshift/patch"
)

// In an operator: adapter.For(mgr.GetClient(), mgr.GetAPIReader()).
func ExampleFor() {
	scheme, service := runtime.NewScheme(), &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "shop"}}
	if err := corev1.AddToScheme(scheme); err != nil {
		panic(err)
	}
	c := fake.NewClientBuilder().WithScheme(scheme).WithObjects(service).Build()

	found, err := adapter.For(c, c).Read(context.Background(), patch.Query{Ref: patch.Ref{APIVersion: "v1", Kind: "Service", Namespace: "prod"}})
	fmt.Printf("%T %v\n", found[0], err)
	// Output: *v1.Service <nil>
}
