package rollout

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
)

func newApps() *Kind {
	return &Kind{
		GroupVersionKind: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "App"}, StatusPath: "/status/rollout",
		Spec: func(metav1.Object) (v1alpha1.RolloutSpec, error) { return newRollout(1, "{}").Spec, nil },
	}
}

const anApp = "{apiVersion: example.com/v1, kind: App, metadata: {namespace: prod, name: web, uid: u}}"

func TestMistakesInAKindAreNamed(t *testing.T) {
	for want, mistake := range map[string]func(*Kind){
		"Kind.GroupVersionKind":    func(k *Kind) { k.Version = "" },
		"Kind.Spec is nil":         func(k *Kind) { k.Spec = nil },
		`StatusPath is "rollout"`:  func(k *Kind) { k.StatusPath = "rollout" },
		`StatusPath is "/status/"`: func(k *Kind) { k.StatusPath = "/status/" },
		`SpecPath is "/specs"`:     func(k *Kind) { k.SpecPath = "/specs" },
		"and not Shop.example.com": func(k *Kind) { k.Kind = "Shop" },
	} {
		kind := newApps()
		mistake(kind)
		if _, err := kind.For(decode[unstructured.Unstructured](anApp)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Pause(must(newApps().For(decode[unstructured.Unstructured](anApp)))); err == nil || !strings.Contains(err.Error(), "no SpecPath") {
		t.Errorf("Pause: got %v", err)
	}
}

func TestAnotherKindAsksForNothingOfArgos(t *testing.T) {
	state := must(NewState(must(newApps().For(decode[unstructured.Unstructured](anApp)))))
	for queries := Needs(state); len(queries) > 0; queries = Needs(state) {
		for _, q := range queries {
			if err := state.Answer(q); err != nil || q.APIVersion == v1alpha1.APIVersion {
				t.Fatalf("asked for %s: %v", q.Ref, err)
			}
		}
	}
}

func TestAnObjectWithoutAKind(t *testing.T) {
	state, service := must(NewState(newRollout(1, "{}"))), &unstructured.Unstructured{}
	service.SetNamespace("prod")
	service.SetName("web")
	if err := state.Add(service); err == nil || !strings.Contains(err.Error(), "has no kind") {
		t.Errorf("Add: got %v", err)
	}
	for _, kind := range []kinds.Kind{kinds.Service, "networking.istio.io/v1beta1/DestinationRule"} {
		ref := kind.Named("prod", "web")
		if err := state.Answer(patch.Query{Ref: ref}, service); err != nil || state.objects.Get(ref) == nil {
			t.Errorf("Answer: got %v, and no %s", err, ref)
		}
	}
}
