package rollout_test

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

// emptyCluster stands in for a cache and a client. It has nothing but the
// Rollout, and prints what is written.
type emptyCluster struct{}

func (emptyCluster) Read(context.Context, patch.Query) ([]metav1.Object, error) { return nil, nil }

func (emptyCluster) ResourceVersion(context.Context, patch.Ref) (string, error) { return "", nil }

func (emptyCluster) Write(_ context.Context, w patch.Write) error {
	fmt.Println(w.Verb, w.Target)
	return nil
}

// One reconcile of a new Rollout.
func Example() {
	ctx, cluster := context.Background(), emptyCluster{}
	ro := &v1alpha1.Rollout{}
	if err := yaml.Unmarshal([]byte(`
metadata: {namespace: prod, name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: shop, image: "shop:v1"}]}
  strategy:
    canary:
      steps: [{setWeight: 25}, {pause: {}}]`), ro); err != nil {
		panic(err)
	}

	state, err := rollout.Gather(ctx, cluster, ro)
	if err != nil {
		panic(err)
	}
	plan, err := rollout.Next(state, time.Now(), rollout.Options{})
	if err != nil {
		panic(err)
	}
	events, err := patch.Apply(ctx, cluster, plan.Changes)
	if err != nil {
		panic(err) // a controller plans again, at once if it is patch.ErrStale
	}
	for _, event := range events {
		fmt.Println(event.Reason+":", event.Message)
	}
	fmt.Println("plan again within", plan.RequeueAfter.Round(time.Minute))
	// Output:
	// patch Rollout prod/shop
	// create ReplicaSet prod/shop-c778c8c69
	// RolloutUpdated: Rollout updated to revision 1
	// NewReplicaSetCreated: Created ReplicaSet shop-c778c8c69 (revision 1)
	// plan again within 10m0s
}
