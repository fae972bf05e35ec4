package rollout

import (
	"encoding/json"
	"fmt"
	"strconv"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
)

// benchTemplate is 587 bytes of JSON.
const benchTemplate = `
metadata: {labels: {app: web}}
spec:
  containers:
    - name: web
      image: registry.example/shop/storefront:1.12.30
      ports: [{name: http, containerPort: 8080, protocol: TCP}]
      env: [{name: LOG_LEVEL, value: info}, {name: REGION, value: north}, {name: PORT, value: "8080"}, {name: CACHE_TTL, value: 300s}, {name: DB_HOST, value: orders}]
      resources: {limits: {cpu: "1", memory: 512Mi}, requests: {cpu: 100m, memory: 128Mi}}
      livenessProbe: {httpGet: {path: /healthz, port: 8080}}
      readinessProbe: {httpGet: {path: /readyz, port: 8080}}
`

type size struct{ routes, steps, oldSets int }

// pausedAt20 returns a Rollout of 10 replicas that is paused at 20%, and its
// objects as the example operator's cache holds them. With drift, its routes
// have just been put back to 0%, so that the plan shifts every one.
func pausedAt20(tb testing.TB, n size, drift bool) (*v1alpha1.Rollout, []metav1.Object) {
	tb.Helper()
	ro := newRollout(10, `{trafficRouting: {istio: `+bySubsets+`}}`)
	ro.Spec.Template, ro.Spec.RevisionHistoryLimit = *decode[corev1.PodTemplateSpec](benchTemplate), new(int32(n.oldSets))
	canary := ro.Spec.Strategy.Canary
	for range n.steps / 2 {
		canary.Steps = append(canary.Steps, v1alpha1.Step{SetWeight: new(int32(20))}, v1alpha1.Step{Pause: &v1alpha1.Pause{}})
	}
	for i := range n.routes {
		canary.TrafficRouting.Istio.VirtualService.Routes = append(canary.TrafficRouting.Istio.VirtualService.Routes, "route-"+strconv.Itoa(i))
	}
	encoded := podtemplate.Encode(&ro.Spec.Template)
	hash := encoded.Hash(nil)
	ro.Status = v1alpha1.RolloutStatus{CurrentPodHash: hash, StableRS: "stable", CurrentStepHash: hashSteps(canary.Steps), CurrentStepIndex: new(int32(n.steps - 1))}

	current := newSet(ro, n.oldSets+2, hash, "", 2, 2)
	current.Annotations[replicasets.DigestAnnotation] = encoded.Digest()
	current.Annotations[replicasets.ChecksumAnnotation] = podtemplate.Checksum(&ro.Spec.Template)
	objects := []metav1.Object{newVirtualService(n.routes, 80, 20), newRule("stable", hash), current, newSet(ro, n.oldSets+1, "stable", "web:stable", 10, 10)}
	for i := range n.oldSets {
		objects = append(objects, newSet(ro, i+1, "old"+strconv.Itoa(i), "web:old"+strconv.Itoa(i), 0, 0))
	}
	if ro = atRest(tb, ro, objects...); ro.Status.Phase != v1alpha1.RolloutPaused {
		tb.Fatalf("the Rollout is %s: %s", ro.Status.Phase, ro.Status.Message)
	}
	if drift {
		objects[0] = newVirtualService(n.routes, 100, 0)
		objects[0].SetResourceVersion("2")
		ro = atRest(tb, ro, objects...) // A repair first waits for the change to settle.
	}
	return ro, objects
}

// planner returns a function that builds the State and plans, as a reconciler does.
func planner(tb testing.TB, n size, drift bool) func() {
	tb.Helper()
	ro, objects := pausedAt20(tb, n, drift)
	return func() {
		writes := must(Next(stateOf(ro, objects...), epoch.Add(time.Hour), Options{})).Changes.Writes
		if drift != (len(writes) == 2 && writes[1].Target.Kind == "VirtualService") || !drift && len(writes) > 0 {
			tb.Fatalf("got %d writes", len(writes))
		}
	}
}

func BenchmarkNext(b *testing.B) {
	run := func(name string, n size, drift bool) {
		b.Run(name, func(b *testing.B) {
			plan := planner(b, n, drift)
			b.ReportAllocs()
			for b.Loop() {
				plan()
			}
		})
	}
	b.Run("yardstick", func(b *testing.B) {
		template := decode[corev1.PodTemplateSpec](benchTemplate)
		if length := len(must(json.Marshal(template))); length != 587 {
			b.Fatalf("the template has %d bytes", length)
		}
		b.ReportAllocs()
		for b.Loop() {
			must(json.Marshal(template))
		}
	})
	for _, routes := range []int{1, 10, 100, 1000} {
		run(fmt.Sprint("rest/routes=", routes), size{routes, 4, 10}, false)
	}
	for _, routes := range []int{1, 10, 100, 1000} {
		run(fmt.Sprint("shift/routes=", routes), size{routes, 4, 10}, true)
	}
	for _, n := range []int{100, 1000} {
		run(fmt.Sprint("rest/steps=", n), size{1, n, 10}, false)
	}
	for _, n := range []int{100, 1000} {
		run(fmt.Sprint("rest/replicasets=", n), size{1, 4, n}, false)
	}
}

func TestAllocationsAtRest(t *testing.T) {
	for routes, budget := range map[int]float64{1: 130, 100: 135} {
		if got := testing.AllocsPerRun(10, planner(t, size{routes, 4, 10}, false)); got > budget {
			t.Errorf("%d routes: %v allocations, want at most %v", routes, got, budget)
		}
	}
}

// routersOfServices has a router's object for each trafficRouting.
var routersOfServices = map[string]string{
	"plugins: {argoproj-labs/gatewayAPI: {httpRoute: web}}": `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {namespace: prod, name: web},
		spec: {rules: [{backendRefs: [{name: stable, port: 80, weight: 100}, {name: canary, port: 80, weight: 0}]}]}}`,
	"nginx: {stableIngress: web}": `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {namespace: prod, name: web},
		spec: {rules: [{http: {paths: [{path: /, backend: {service: {name: stable, port: {number: 80}}}}]}}]}}`,
}

// pausedAt50 returns a cluster whose Rollout has come to a pause after some more steps.
func pausedAt50(tb testing.TB, trafficRouting, routes, steps string) *cluster {
	tb.Helper()
	ro, sets := updating("{stableService: stable, canaryService: canary, steps: [{setWeight: 50}, "+steps+"{pause: {}}], trafficRouting: {"+trafficRouting+"}}", 1)
	ro.APIVersion, ro.Kind, ro.Spec.Template = v1alpha1.APIVersion, "Rollout", *decode[corev1.PodTemplateSpec](benchTemplate)
	current := newSet(ro, 2, "new", "", 1, 1)
	current.Annotations[replicasets.DigestAnnotation] = podtemplate.Encode(&ro.Spec.Template).Digest()
	current.Annotations[replicasets.ChecksumAnnotation] = podtemplate.Checksum(&ro.Spec.Template)
	c := newCluster(ro, sets[0], current, newService("stable", "{app: web}"), newService("canary", "{app: web}"), decode[unstructured.Unstructured](routes))
	c.run(tb)
	if status := c.rollout().Status; status.Phase != v1alpha1.RolloutPaused {
		tb.Fatalf("%s: the Rollout is %s: %s", trafficRouting, status.Phase, status.Message)
	}
	return c
}

func TestAllocationsAtRestWithServices(t *testing.T) {
	for trafficRouting, routes := range routersOfServices {
		c := pausedAt50(t, trafficRouting, routes, "")
		// These are the forms that the controller's cache has.
		objects := make([]metav1.Object, len(c.cache))
		for i := range objects {
			_, objects[i], _ = store.Normalize(c.cache[i])
		}
		got := testing.AllocsPerRun(10, func() { must(Next(stateOf(objects[0], objects[1:]...), c.now, c.options)) })
		if t.Logf("%s: %v allocations", trafficRouting, got); got > 190 {
			t.Error("want at most 190")
		}
	}
}
