package rollout

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/canary"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func decode[T any](text string) *T {
	value := new(T)
	if err := json.Unmarshal(must(yaml.YAMLToJSON([]byte(text))), value); err != nil {
		panic(err)
	}
	return value
}

// newRollout returns a Rollout with a minimal template and this strategy.
func newRollout(replicas int32, canary string) *v1alpha1.Rollout {
	return decode[v1alpha1.Rollout](fmt.Sprintf(`
metadata: {namespace: prod, name: web, uid: web-uid, resourceVersion: "1", generation: 1}
spec:
  replicas: %d
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:new"}]}
  strategy: {canary: %s}`, replicas, canary))
}

func hashSteps(steps []v1alpha1.Step) string { return canary.HashSteps(steps) }

// newSet returns one of a Rollout's ReplicaSets. Without an image it has the
// Rollout's template.
func newSet(ro *v1alpha1.Rollout, number int, hash, image string, replicas, available int32) *appsv1.ReplicaSet {
	rs := replicasets.New(metav1.ObjectMeta{
		Namespace: ro.Namespace, Name: ro.Name + "-" + hash, ResourceVersion: "1",
		CreationTimestamp: metav1.NewTime(epoch.Add(time.Duration(number-10_000) * time.Minute)),
		Annotations:       map[string]string{v1alpha1.RevisionAnnotation: strconv.Itoa(number)},
		OwnerReferences:   []metav1.OwnerReference{kinds.Rollout.Controller(ro)},
	}, ro.Spec.Selector, &ro.Spec.Template, hash)
	if image != "" {
		rs.Spec.Template.Spec.Containers[0].Image = image
	}
	rs.Spec.Replicas = &replicas
	rs.Status = appsv1.ReplicaSetStatus{Replicas: replicas, ReadyReplicas: available, AvailableReplicas: available}
	return rs
}

const bySubsets = `{virtualService: {name: web}, destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}}`

func newRule(stable, canary string) *unstructured.Unstructured {
	return decode[unstructured.Unstructured](fmt.Sprintf(`
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  namespace: prod
  name: web
  resourceVersion: "1"
  annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: web, trafficshift/subsets: "canary=web,stable=web"}
spec:
  host: web
  subsets:
    - {name: stable, labels: {app: web, rollouts-pod-template-hash: %q}}
    - {name: canary, labels: {app: web, rollouts-pod-template-hash: %q}}`, stable, canary))
}

// newVirtualService returns routes named route-0 and so on, all with one split.
func newVirtualService(routes int, stable, canary int32) *unstructured.Unstructured {
	text := `
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {namespace: prod, name: web, resourceVersion: "1"}
spec:
  hosts: [web]
  http:`
	for i := range routes {
		text += fmt.Sprintf(`
    - name: route-%d
      match: [{uri: {prefix: /%[1]d/}}]
      route:
        - {destination: {host: web, subset: stable}, weight: %d}
        - {destination: {host: web, subset: canary}, weight: %d}`, i, stable, canary)
	}
	return decode[unstructured.Unstructured](text)
}

// hosts are the Services of the subsets, in each namespace that the tests use.
var hosts = []metav1.Object{newHost("prod"), newHost("default")}

func newHost(namespace string) *corev1.Service {
	return &corev1.Service{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Service"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web", ResourceVersion: "1"},
		Spec:       corev1.ServiceSpec{Selector: map[string]string{"app": "web"}},
	}
}

func stateOf(ro metav1.Object, objects ...metav1.Object) *State {
	state := must(NewState(ro))
	if err := errors.Join(state.Add(hosts...), state.Add(objects...)); err != nil {
		panic(err)
	}
	state.MarkComplete()
	return state
}

// patched returns a copy of an object after a write.
func patched[T any](object *T, w patch.Write) *T {
	return decode[T](string(must(must(jsonpatch.DecodePatch(w.Body)).Apply(must(json.Marshal(object))))))
}

// atRest returns a Rollout once it has been told all that there is to tell. Its
// ReplicaSets get their marks in place.
func atRest(tb testing.TB, ro *v1alpha1.Rollout, objects ...metav1.Object) *v1alpha1.Rollout {
	tb.Helper()
	for range 5 {
		writes := must(Next(stateOf(ro, objects...), epoch, Options{})).Changes.Writes
		if len(writes) == 0 {
			return ro
		}
		for _, w := range writes {
			switch {
			case w.Target.Kind == "Rollout":
				ro = patched(ro, w)
			case strings.HasPrefix(w.Reason, "mark "), strings.HasPrefix(w.Reason, "note the accepted spec"):
				rs := objects[slices.IndexFunc(objects, func(o metav1.Object) bool { return o.GetName() == w.Target.Name })].(*appsv1.ReplicaSet)
				*rs = *patched(rs, w)
			default:
				tb.Fatalf("not at rest: %s", w.Reason)
			}
		}
	}
	tb.Fatal("the status does not come to rest")
	return nil
}
