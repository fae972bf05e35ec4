package alb_test

import (
	"fmt"

	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

const manifests = `
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: alb
  rules:
    - host: web.example.com
      http:
        paths: [{path: /, pathType: Prefix, backend: {service: {name: web-stable, port: {name: use-annotation}}}}]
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
        alb: {ingress: web, servicePort: 80}
`

// A Rollout writes the action that a path of the Ingress names.
func Example() {
	cluster, err := rollouttest.NewCluster([]byte(manifests), rollouttest.Options{})
	if err == nil {
		err = cluster.Play("await: {phase: Healthy}", "setImage: web:v2", "await: {phase: Paused}")
	}
	if err != nil {
		panic(err)
	}
	for _, object := range cluster.Objects() {
		if action := object.GetAnnotations()["alb.ingress.kubernetes.io/actions.web-stable"]; action != "" {
			fmt.Println(action)
		}
	}
	fmt.Println(cluster.Shares("web"))
	// Output:
	// {"ForwardConfig":{"TargetGroups":[{"ServiceName":"web-stable","ServicePort":"80","Weight":75},{"ServiceName":"web-canary","ServicePort":"80","Weight":25}]},"Type":"forward"}
	// map[web:v1:75 web:v2:25] <nil>
}
