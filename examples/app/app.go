// Command app is an operator for a CRD of its own, with a loop of its own.
package main

import (
	"context"
	"errors"
	"log"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/controller/adapter"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

const istio = "networking.istio.io/v1"

var apps = &rollout.Kind{
	GroupVersionKind: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "App"},
	StatusPath:       "/status/rollout",
	Spec: rollout.SpecOf(func(app *App) v1alpha1.RolloutSpec {
		labels := map[string]string{"app": app.Name}
		pod := corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: app.Spec.Image}}}
		return v1alpha1.RolloutSpec{
			Replicas: &app.Spec.Replicas, Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
			Strategy: v1alpha1.Strategy{Canary: &v1alpha1.CanaryStrategy{
				Steps: []v1alpha1.Step{{SetWeight: &app.Spec.Trial}, {Pause: &v1alpha1.Pause{}}},
				TrafficRouting: &v1alpha1.TrafficRouting{Istio: &v1alpha1.IstioRouting{
					VirtualService:  &v1alpha1.IstioVirtualService{Name: app.Name},
					DestinationRule: &v1alpha1.IstioDestinationRule{Name: app.Name, StableSubsetName: "stable", CanarySubsetName: "canary"},
				}},
			}},
		}
	}),
}

// reconcile makes one pass for an App, which may be gone and have left its marks.
func reconcile(ctx context.Context, cluster patch.Cluster, app patch.Ref) (time.Duration, error) {
	plan, planErr := apps.PlanFor(ctx, cluster, app, rollout.Options{})
	_, err := patch.Apply(ctx, cluster, plan.Changes)
	for _, kind := range []string{"VirtualService", "DestinationRule"} {
		found, readErr := cluster.Read(ctx, patch.Query{Ref: patch.Ref{APIVersion: istio, Kind: kind, Namespace: app.Namespace, Name: app.Name}})
		for _, object := range found {
			changes, releaseErr := apps.ReleaseInstance(ctx, cluster, object, "")
			_, applyErr := patch.Apply(ctx, cluster, changes)
			err = errors.Join(err, releaseErr, applyErr)
		}
		err = errors.Join(err, readErr)
	}
	return plan.RequeueAfter, errors.Join(planErr, err)
}

func main() {
	ctrl.SetLogger(klog.Background())
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Client: client.Options{Cache: &client.CacheOptions{Unstructured: true}}, Metrics: metrics.Options{BindAddress: "0"},
	})
	if err != nil {
		log.Fatal(err)
	}
	cluster, namesake := adapter.For(mgr.GetClient(), mgr.GetAPIReader()), &handler.EnqueueRequestForObject{}
	kind := func(version, kind string) client.Object {
		return &unstructured.Unstructured{Object: map[string]any{"apiVersion": version, "kind": kind}}
	}
	err = ctrl.NewControllerManagedBy(mgr).For(kind("example.com/v1", "App")).Owns(&appsv1.ReplicaSet{}).Watches(&corev1.Service{}, namesake).
		Watches(kind(istio, "VirtualService"), namesake).Watches(kind(istio, "DestinationRule"), namesake).
		Complete(adapter.Reconciler(cluster, reconcile))
	if err == nil {
		err = mgr.Start(ctrl.SetupSignalHandler())
	}
	if err != nil {
		log.Fatal(err)
	}
}
