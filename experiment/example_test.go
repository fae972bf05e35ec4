package experiment_test

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/experiment"
)

// The first plan of an Experiment, in a cluster that is otherwise empty.
func Example() {
	ex := &v1alpha1.Experiment{}
	err := yaml.Unmarshal([]byte(`
metadata: {namespace: prod, name: trial}
spec:
  duration: 1h
  templates:
    - name: candidate
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: "web:v2"}]}`), ex)
	if err != nil {
		panic(err)
	}
	state, err := experiment.Gather(context.Background(), empty{}, ex)
	if err != nil {
		panic(err)
	}
	plan, err := experiment.Next(state, time.Now(), experiment.Options{})
	if err != nil {
		panic(err)
	}
	for _, write := range plan.Changes.Writes {
		fmt.Println(write.Verb, write.Target)
	}
	// Output:
	// patch Experiment prod/trial
	// create ReplicaSet prod/trial-candidate
}
