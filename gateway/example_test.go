package gateway_test

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

const manifests = `
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: public}]
  rules:
    - backendRefs: [{name: web-stable, port: 80, weight: 100}, {name: web-canary, port: 80, weight: 0}]
---
{apiVersion: v1, kind: Service, metadata: {name: web-stable}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web-canary}, spec: {selector: {app: web}, ports: [{port: 80}]}}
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
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        plugins: {argoproj-labs/gatewayAPI: {httpRoute: web}}
`

// A Rollout sets the weights of each rule that has both of its Services.
func Example() {
	cluster, err := rollouttest.NewCluster([]byte(manifests), rollouttest.Options{})
	if err == nil {
		err = cluster.Play("await: {phase: Healthy}", "setImage: web:v2", "await: {phase: Paused}")
	}
	if err != nil {
		panic(err)
	}
	for _, object := range cluster.Objects() {
		if route, ok := object.(*unstructured.Unstructured); ok && route.GetKind() == "HTTPRoute" {
			fmt.Println(route.Object["spec"].(map[string]any)["rules"])
		}
	}
	fmt.Println(cluster.Shares("web"))
	// Output:
	// [map[backendRefs:[map[group: kind:Service name:web-stable port:80 weight:75] map[group: kind:Service name:web-canary port:80 weight:25]] matches:[map[path:map[type:PathPrefix value:/]]]]]
	// map[web:v1:75 web:v2:25] <nil>
}
