package cluster

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

// churnInterval is shorter than any lull after which istiod pushes.
const churnInterval = 50 * time.Millisecond

// ChurnEndpoints makes an endpoint of an unrelated Service ready and unready
// until the context ends, as the pods of a large cluster do between them.
func (c *Cluster) ChurnEndpoints(ctx context.Context) error {
	const name = "busy"
	meta := metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: name, Labels: map[string]string{discoveryv1.LabelServiceName: name}}
	service := &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "grpc", Port: 80}}}}
	if err := c.Client.Create(ctx, service); err != nil {
		return err
	}
	slice := &discoveryv1.EndpointSlice{
		ObjectMeta: *meta.DeepCopy(), AddressType: discoveryv1.AddressTypeIPv4,
		Ports:     []discoveryv1.EndpointPort{{Name: new("grpc"), Port: new(int32(80))}},
		Endpoints: []discoveryv1.Endpoint{{Addresses: []string{"10.244.255.1"}}, {Addresses: []string{"10.244.255.2"}}},
	}
	if err := c.Client.Create(ctx, slice); err != nil {
		return err
	}
	ready := true
	return wait.PollUntilContextCancel(ctx, churnInterval, true, func(ctx context.Context) (bool, error) {
		ready = !ready
		slice.Endpoints[0].Conditions.Ready = new(ready)
		return false, c.Client.Update(ctx, slice)
	})
}
