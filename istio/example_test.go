package istio_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

const manifests = `
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec: {host: web, subsets: [{name: stable, labels: {app: web}}, {name: canary, labels: {app: web}}]}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      steps: [{setWeight: 25}, {pause: {}}]
      trafficRouting:
        istio:
          virtualService: {name: web}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
`

// A Rollout sets the weights of a route, and pins the subsets that it sends to.
func Example() {
	cluster, err := rollouttest.NewCluster([]byte(manifests), rollouttest.Options{})
	if err == nil {
		err = cluster.Play("await: {phase: Healthy}", "setImage: web:v2", "await: {phase: Paused}")
	}
	if err != nil {
		panic(err)
	}
	for _, object := range cluster.Objects() {
		if route, ok := object.(*unstructured.Unstructured); ok && route.GetKind() == "VirtualService" {
			fmt.Println(route.Object["spec"].(map[string]any)["http"])
		}
	}
	fmt.Println(cluster.Shares("web"))
	// Output:
	// [map[route:[map[destination:map[host:web subset:stable] weight:75] map[destination:map[host:web subset:canary] weight:25]]]]
	// map[web:v1:75 web:v2:25] <nil>
}
