package kube_test

import (
	"fmt"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
)

// The built-in controllers act only when they are told to.
func ExampleCluster_Sync() {
	var cluster kube.Cluster
	err := cluster.Write(patch.Write{Verb: patch.Create, Target: object.Key{Kind: object.ReplicaSet, Namespace: "prod", Name: "shop"}.Ref(), Body: []byte(`{"spec": {
		"replicas": 2, "selector": {"matchLabels": {"app": "shop"}},
		"template": {"metadata": {"labels": {"app": "shop"}}, "spec": {"containers": [{"name": "shop", "image": "shop:v1"}]}}}}`)}, "kubectl")
	fmt.Println(len(cluster.World.All(object.Pod)), err)
	_, err = cluster.Sync()
	fmt.Println(len(cluster.World.All(object.Pod)), err)
	// Output:
	// 0 <nil>
	// 2 <nil>
}
