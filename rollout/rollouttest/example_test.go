package rollouttest_test

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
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

// A table test brings the cluster to some point, plans, and compares objects.
func ExampleCluster() {
	cluster, err := rollouttest.NewCluster([]byte(manifests), rollouttest.Options{})
	if err == nil {
		err = cluster.Play("await: {phase: Healthy}", "setImage: web:v2", "await: {phase: Paused}", "do: abort")
	}
	if err != nil {
		panic(err)
	}
	fmt.Println(cluster.Shares("web"))

	web := patch.Ref{APIVersion: v1alpha1.APIVersion, Kind: "Rollout", Namespace: "default", Name: "web"}
	plan, err := rollout.PlanFor(context.Background(), cluster, web, rollout.Options{})
	if err != nil {
		panic(err)
	}
	after, err := rollouttest.Preview(plan.Changes, cluster.Objects()...)
	if err != nil {
		panic(err)
	}
	for _, object := range after {
		if rs, ok := object.(*appsv1.ReplicaSet); ok {
			fmt.Println(rs.Spec.Template.Spec.Containers[0].Image, *rs.Spec.Replicas)
		}
	}
	// Output:
	// map[web:v1:75 web:v2:25] <nil>
	// web:v1 4
	// web:v2 0
}
