package rollouttest_test

import (
	"context"
	"fmt"

	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

const manifests = `
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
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
`

// A unit test states what must happen, and passes the error to t.Error. This
// one expects too much of the first step.
func ExampleSimulate() {
	const scenario = `
kind: Scenario
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 25}}
  - hold: {share: {web:v2: 50}, for: 10s}
---`
	_, err := rollouttest.Simulate(context.Background(), []byte(scenario+manifests), rollouttest.Options{})
	fmt.Println(err)
	// Output:
	// violation at 2s, stuck (G5): the condition does not hold: web:v2 gets 25% of GET / via Service/web
}

// No single fault, at any moment of an update, breaks a guarantee.
func ExampleExplore() {
	_, err := rollouttest.Explore(context.Background(), []byte(manifests), rollouttest.Options{Faults: 1})
	fmt.Println(err)
	// Output: <nil>
}
