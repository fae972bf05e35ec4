package object_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/sim/object"
)

// A world is never changed in place.
func ExampleWorld_With() {
	key := object.Key{Kind: object.Service, Namespace: "prod", Name: "shop"}
	service, err := object.Decode(key, []byte(`{"spec": {"ports": [{"port": 80}]}}`), nil)
	if err != nil {
		panic(err)
	}
	var before object.World
	after := before.With(service)
	fmt.Println(len(before), object.As[corev1.Service](after.Get(key)).Spec.Type)
	// Output: 0 ClusterIP
}
