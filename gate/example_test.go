package gate_test

import (
	"context"
	"fmt"
	"time"

	"github.com/trafficshift/trafficshift/gate"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

const manifests = `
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
      steps: [{setWeight: 25}, {plugin: {name: ticket, config: {queue: OPS}}}]
`

// A step waits for a ticket, which is then rejected.
func Example() {
	tickets := map[string]gate.Outcome{} // by revision; a real one is kept up to date elsewhere
	options := rollout.Options{Plugins: map[string]gate.Func{"ticket": func(call gate.Call) gate.Verdict {
		return gate.Verdict{Outcome: tickets[call.Revision], Message: "see " + string(call.Config)}
	}}}

	var plan rollout.Plan
	cluster, err := rollouttest.NewCluster([]byte(manifests), rollouttest.Options{Controller: &rollouttest.Controller{
		Reconcile: func(ctx context.Context, cluster patch.Cluster, ro patch.Ref) (_ time.Duration, err error) {
			if plan, err = rollout.PlanFor(ctx, cluster, ro, options); err == nil {
				_, err = patch.Apply(ctx, cluster, plan.Changes)
			}
			return plan.RequeueAfter, err
		},
	}})
	if err != nil {
		panic(err)
	}
	fmt.Println(cluster.Play("await: {phase: Healthy}", "setImage: web:v2", "wait: 1m"))
	fmt.Println(plan.Progress.Gate, plan.Waits[0].Message)

	tickets[plan.Progress.Revision] = gate.Fail
	fmt.Println(cluster.Play("wait: 1m"), plan.Progress.Aborted)
	fmt.Println(cluster.Shares("web"))
	// Output:
	// <nil>
	// {Plugin ticket} the plugin "ticket" has not passed step 2 yet: see {"queue":"OPS"}; continues when it does, or on promote
	// <nil> true
	// map[web:v1:100] <nil>
}
