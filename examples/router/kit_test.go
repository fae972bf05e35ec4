package split_test

import (
	"testing"
	"time"

	"example.com/split"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

func TestTheGuaranteesHold(t *testing.T) {
	err := rollouttest.CheckRouter(t.Context(), rollouttest.Router{
		Provider:       split.Provider{},
		Kinds:          []schema.GroupVersionKind{{Group: "example.com", Version: "v1", Kind: "Split"}},
		TrafficRouting: "plugins: {example.com/split: {name: web}}",
		Manifests:      "{apiVersion: example.com/v1, kind: Split, metadata: {name: web}, spec: {weights: {web-stable: 100, web-canary: 0}}}",
		Route: func(objects []*unstructured.Unstructured, _ rollouttest.Request) rollouttest.Answer {
			return rollouttest.Answer{Weights: weightsOf(objects)}
		},
		Settle: 20 * time.Second,
	}, rollouttest.Options{})
	if err != nil {
		t.Error(err)
	}
}

// weightsOf is the proxy: it divides every request by the weights.
func weightsOf(splits []*unstructured.Unstructured) map[string]float64 {
	byService := map[string]float64{}
	for _, object := range splits {
		weights, _, _ := unstructured.NestedMap(object.Object, "spec", "weights")
		for service, weight := range weights {
			byService[service] = float64(weight.(int64))
		}
	}
	return byService
}
