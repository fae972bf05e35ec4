package rollout_test

import (
	"fmt"
	"os"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout"
)

// The new revision has its first pod, and the proxies have had time to learn of that. The
// plan gives it the first step's weight.
func Example() {
	var objects []metav1.Object // the Rollout, two ReplicaSets, a Service, a VirtualService and a DestinationRule
	for document := range strings.SplitSeq(string(must(os.ReadFile("testdata/shop.yaml"))), "\n---\n") {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(document), object); err != nil {
			panic(err)
		}
		objects = append(objects, object)
	}
	// A controller has Gather read these from its cache.
	state := must(rollout.NewState(objects[0]))
	if err := state.Add(objects[1:]...); err != nil {
		panic(err)
	}
	state.MarkComplete()

	plan := must(rollout.Next(state, time.Date(2030, 1, 1, 0, 1, 0, 0, time.UTC), rollout.Options{}))

	// A controller hands plan.Changes to patch.Apply.
	for _, write := range plan.Changes.Writes {
		if fmt.Println(write.Target, "-", write.Reason); write.Target.Kind == "VirtualService" {
			fmt.Println(string(write.Body))
		}
	}
	// Output:
	// Rollout prod/shop - report Progressing: waiting for all steps to complete
	// VirtualService prod/shop - shift to subset stable 75%, subset canary 25%
	// [{"op":"replace","path":"/metadata/resourceVersion","value":"3"},{"op":"add","path":"/spec/http/0/route/0/weight","value":75},{"op":"add","path":"/spec/http/0/route/1/weight","value":25}]
	// ReplicaSet prod/shop-645fbd566d - note the accepted spec 84579cdd5f on revision 2
}

// A kind of your own gets what a Rollout gets. This one keeps the update's status in a
// field of its status, and names no router, so its traffic follows its pods.
func ExampleKind() {
	type App struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              struct{ Image string } `json:"spec"`
	}
	apps := &rollout.Kind{
		GroupVersionKind: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "App"},
		StatusPath:       "/status/rollout",
		Spec: rollout.SpecOf(func(app *App) v1alpha1.RolloutSpec {
			labels := map[string]string{"app": app.Name}
			return v1alpha1.RolloutSpec{
				Selector: &metav1.LabelSelector{MatchLabels: labels},
				Template: corev1.PodTemplateSpec{
					ObjectMeta: metav1.ObjectMeta{Labels: labels},
					Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: app.Spec.Image}}},
				},
				Strategy: v1alpha1.Strategy{Canary: &v1alpha1.CanaryStrategy{}},
			}
		}),
	}
	app := &App{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "shop"}}
	app.Spec.Image = "shop:v1"

	ro := must(apps.For(app))
	state := must(rollout.NewState(ro))
	state.MarkComplete()
	for _, write := range must(rollout.Next(state, time.Now(), rollout.Options{})).Changes.Writes {
		fmt.Println(write.Verb, write.Target)
	}
	fmt.Println(string(must(rollout.Abort(ro)).Writes[0].Body))
	// Output:
	// merge App prod/shop
	// create ReplicaSet prod/shop-5794fc879d
	// {"status":{"rollout":{"abort":true}}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
