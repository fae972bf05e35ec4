package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These tests have few objects, but those of any one kind would exceed the limit.
const (
	heapLimit, objectSize = 16 << 20, 250 << 10
	tooMany               = heapLimit/objectSize + 1
)

func awaitSmallHeap(t testing.TB, address string) {
	t.Helper()
	eventually(t, func() error {
		if live := metric(t, address, "go_gc_heap_live_bytes"); live == 0 || live > heapLimit {
			return fmt.Errorf("the operator holds %.0f MiB, want under %d", live/(1<<20), heapLimit>>20)
		}
		return nil
	})
}

func testUnrelatedWorkloads(c *cluster, u user) {
	for i := range tooMany {
		u.createUnrelatedWorkload(i, strings.Repeat("x", objectSize))
	}
	address := freeAddress(u.t)
	u.startOperator(c.kubeconfig, "--metrics-bind-address="+address)
	u.apply("testdata/routes.yaml", "testdata/deployment.yaml", "testdata/adoption.yaml")
	u.awaitPhase(1, "Healthy")
	awaitSmallHeap(u.t, address)
}

// createUnrelatedWorkload makes a Deployment, a ReplicaSet and a Service, as kubectl apply would.
func (u user) createUnrelatedWorkload(number int, padding string) {
	u.t.Helper()
	name := fmt.Sprint("unrelated-", number)
	labels := map[string]string{"app.kubernetes.io/name": name, "app.kubernetes.io/part-of": "shop"}
	meta := metav1.ObjectMeta{Name: name, Labels: labels, Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: padding}}
	selector, template := &metav1.LabelSelector{MatchLabels: labels}, corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labels},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "other", Image: "other:v1", Ports: []corev1.ContainerPort{{ContainerPort: 80}}, Env: []corev1.EnvVar{{Name: "NAME", Value: name}},
		}}},
	}
	deployment := &appsv1.Deployment{ObjectMeta: *meta.DeepCopy(), Spec: appsv1.DeploymentSpec{Replicas: new(int32), Paused: true, Selector: selector, Template: template}}
	service := &corev1.Service{ObjectMeta: *meta.DeepCopy(), Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Selector: labels, Ports: []corev1.ServicePort{{Name: "http", Port: 80}}}}
	rs := &appsv1.ReplicaSet{ObjectMeta: meta, Spec: *(&appsv1.ReplicaSetSpec{Replicas: new(int32), Selector: selector, Template: template}).DeepCopy()}
	check(u.t, errors.Join(u.client.Create(u.t.Context(), service), u.client.Create(u.t.Context(), deployment)))
	rs.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(deployment, appsv1.SchemeGroupVersion.WithKind("Deployment"))}
	check(u.t, u.client.Create(u.t.Context(), rs))
}

func (u user) createUnrelatedPod(annotation string) {
	u.t.Helper()
	check(u.t, u.client.Create(u.t.Context(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "unrelated-", Annotations: map[string]string{"note": annotation}},
		// The stand-in for the kubelet leaves the pods of another scheduler alone.
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "other", Image: "other:v1"}}, SchedulerName: "another"},
	}))
}

func testUnrelatedPods(c *cluster, u user) {
	for range tooMany {
		u.createUnrelatedPod(strings.Repeat("x", objectSize))
	}
	address := freeAddress(u.t)
	u.startOperator(c.kubeconfig, "--metrics-bind-address="+address)
	u.pauseCanary("testdata/plain.yaml")
	u.promote()
	u.awaitPhase(2, "Healthy")
	awaitSmallHeap(u.t, address)
}
