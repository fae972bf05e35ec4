// Package split is a router written outside trafficshift, for a made-up kind:
//
//	apiVersion: example.com/v1
//	kind: Split
//	spec:
//	  weights: {shop-stable: 100, shop-canary: 0}  # by Service
//
// A Rollout asks for it with trafficRouting.plugins: {example.com/split: {name: shop}}.
package split

import (
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// settle is how long these proxies take to learn of a change.
const settle = 20 * time.Second

// Provider implements [router.Provider].
type Provider struct{}

type config struct {
	Name string `json:"name"`
}

// Describe claims no ability, so steps with header routes, mirrors or weighted
// arms are refused before anything is touched.
func (Provider) Describe() router.Description { return router.Description{Key: "example.com/split"} }

// Configure asks for the Split that the Rollout names.
func (Provider) Configure(spec router.Spec, _ router.Objects) (router.Setup, []traffic.Problem) {
	ref, problems := splitOf(spec)
	if problems != nil {
		return router.Setup{}, problems
	}
	return router.Setup{Needs: []patch.Query{{Ref: ref}}}, nil
}

func splitOf(spec router.Spec) (patch.Ref, []traffic.Problem) {
	c, problems := router.Decode[config](spec)
	switch {
	case problems != nil:
		return patch.Ref{}, problems
	case c.Name == "":
		return patch.Ref{}, []traffic.Problem{spec.Problem(".name", "is empty", "name a Split")}
	}
	return patch.Ref{APIVersion: "example.com/v1", Kind: "Split", Namespace: spec.Owner.Namespace, Name: c.Name}, nil
}

// Read reports the Split as one steered route.
func (Provider) Read(spec router.Spec, lanes router.Lanes, objects router.Objects) (router.Routes, []traffic.Problem) {
	ref, _ := splitOf(spec) // Configure has found no problem
	object, exists := objects.Get(ref).(*unstructured.Unstructured)
	if !exists {
		return nil, []traffic.Problem{spec.Missing(".name", ref)}
	}
	weights, _, _ := unstructured.NestedMap(object.Object, "spec", "weights") // without them, it lacks the lanes
	ours := []traffic.LaneID{lanes.Stable, lanes.Canary}
	route := traffic.Route{Kind: traffic.Steered, Weights: []int64{traffic.Unnamed, traffic.Unnamed}}
	for service, value := range weights {
		weight, _ := value.(int64) // the schema has only whole numbers
		if k := slices.Index(ours, traffic.LaneID{Service: service}); k >= 0 {
			route.Weights[k] = weight
		} else {
			route.Foreign += weight
		}
	}
	if slices.Contains(route.Weights, traffic.Unnamed) {
		return nil, []traffic.Problem{{Object: ref, Field: "spec.weights", Detail: "lacks the stable or the canary Service", Fix: "add both, the canary with 0"}}
	}
	guard := patch.Guard{Object: ref, ResourceVersion: object.GetResourceVersion()}
	return routes{Lanes: ours, Routes: []traffic.Route{route}, Guards: []patch.Guard{guard}, Settle: settle}, nil
}

// Owners returns none: this router adds nothing that would need releasing.
func (Provider) Owners(metav1.Object) []patch.Ref { return nil }

// Release has nothing to take out.
func (Provider) Release(string, metav1.Object, patch.Ref) []patch.Write { return nil }

// routes is one Split as it was read.
type routes traffic.Routing

func (r routes) Routing() traffic.Routing { return traffic.Routing(r) }

func (routes) CompareManaged([]traffic.ManagedRoute) (missing, surplus bool) { return false, false }

func (routes) CheckUpdate(router.Update, router.Objects) []traffic.Problem { return nil }

// Write sets the two weights, on condition that the Split is as it was read. A
// retreat depends only on the old weights, so that nobody's edits can hold it up.
func (r routes) Write(split traffic.Split) []patch.Write {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	read := r.Guards[0]
	var operations []operation
	if !split.Retreat {
		operations = append(operations, operation{"replace", "/metadata/resourceVersion", read.ResourceVersion})
	}
	for k, weight := range split.Weights[0] {
		path := "/spec/weights/" + r.Lanes[k].Service
		operations = append(operations, operation{"test", path, r.Routes[0].Weights[k]}, operation{"replace", path, weight})
	}
	body, _ := json.Marshal(operations) // strings and numbers always encode
	return []patch.Write{{Verb: patch.JSONPatch, Target: read.Object, Body: body, Reason: split.Reason}}
}
