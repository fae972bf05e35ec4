package traffic_test

import (
	"fmt"
	"time"

	networking "istio.io/api/networking/v1alpha3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// These have the shape of istio.io/client-go's types.
type (
	DestinationRule struct {
		metav1.ObjectMeta
		Spec networking.DestinationRule
	}
	VirtualService struct {
		metav1.ObjectMeta
		Spec networking.VirtualService
	}
)

// A controller with a CRD of its own says what it wants, and gets the writes
// that are safe. Here it wants 25% on version v2, which has a ready pod.
func Example_ownCRD() {
	owner := patch.Ref{APIVersion: "example.com/v1", Kind: "Release", Namespace: "prod", Name: "shop"}
	meta := metav1.ObjectMeta{Namespace: "prod", Name: "shop", ResourceVersion: "7", Annotations: map[string]string{
		"trafficshift/subsets": "new=Release.example.com:shop,old=Release.example.com:shop", // from an earlier plan
	}}
	rule := &DestinationRule{ObjectMeta: meta, Spec: networking.DestinationRule{Host: "shop", Subsets: []*networking.Subset{
		{Name: "old", Labels: map[string]string{"version": "v1"}},
		{Name: "new", Labels: map[string]string{"version": "v2"}},
	}}}
	routes := &VirtualService{ObjectMeta: meta, Spec: networking.VirtualService{Http: []*networking.HTTPRoute{{
		Route: []*networking.HTTPRouteDestination{
			{Destination: &networking.Destination{Host: "shop", Subset: "old"}, Weight: 100},
			{Destination: &networking.Destination{Host: "shop", Subset: "new"}},
		},
	}}}}

	lanes, problems := subsets.Read(subsets.Config{
		Owner: owner, HashLabel: "version", DestinationRule: rule, StableSubset: "old", CanarySubset: "new",
	})
	if problems != nil {
		panic(problems[0])
	}
	router, problems := istio.Read(istio.Config{
		Owner: owner, DestinationRule: rule, Stable: traffic.LaneID{Subset: "old"}, Canary: traffic.LaneID{Subset: "new"},
		VirtualServices: []istio.VirtualService{{Object: routes}},
	})
	if problems != nil {
		panic(problems[0])
	}
	picture := traffic.Picture{Lanes: lanes, Routers: []traffic.Router{router}, Revisions: []traffic.Revision{
		{Hash: "v1", Replicas: 4, Available: 4},
		{Hash: "v2", Replicas: 1, Available: 1},
	}}
	want := traffic.Want{
		Replicas: 4,
		Stable:   traffic.Target{Hash: "v1", Pods: 4},
		Canary:   traffic.Target{Hash: "v2", Weight: 25, Pods: traffic.Cover(4, 25, 100)},
	}

	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	plan, err := traffic.Next(picture, want, now, traffic.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(plan.Waits[0].Message)

	// The record goes into the controller's status, and comes back from there.
	picture.Record = plan.Record
	now = now.Add(traffic.RequeueAfter(plan.Waits, now))
	if plan, err = traffic.Next(picture, want, now, traffic.Options{}); err != nil {
		panic(err)
	}
	// These go to patch.Apply, and plan.Scales to the controller's own workloads.
	for _, write := range plan.Changes.Writes {
		fmt.Println(write.Target, "-", write.Reason)
		fmt.Println(string(write.Body))
	}
	// Output:
	// waiting until 00:00:12 UTC for the last change to reach the proxies before moving traffic to subset new
	// VirtualService prod/shop - shift to subset old 75%, subset new 25%
	// [{"op":"replace","path":"/metadata/resourceVersion","value":"7"},{"op":"add","path":"/spec/http/0/route/0/weight","value":75},{"op":"add","path":"/spec/http/0/route/1/weight","value":25}]
}
