package subsets_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// Pointing a lane changes one key of its selector, and notes who did.
func ExampleRead() {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "prod", Name: "shop"}}
	service.Spec.Selector = map[string]string{"app": "shop"}
	lanes, problems := subsets.Read(subsets.Config{
		Owner: patch.Ref{Kind: "Rollout", Namespace: "prod", Name: "shop"}, HashLabel: "version",
		Services: []subsets.Service{{Object: service, Role: traffic.Stable}},
	})
	if problems != nil {
		panic(problems[0])
	}
	// Package traffic says when a move is safe.
	for _, write := range lanes.Write([]traffic.LaneMove{{Lane: traffic.LaneID{Service: "shop"}, Hash: "v2"}}) {
		fmt.Println(string(write.Body))
	}
	// Output: [{"op":"add","path":"/spec/selector/version","value":"v2"},{"op":"add","path":"/metadata/annotations","value":{"argo-rollouts.argoproj.io/managed-by-rollouts":"shop"}}]
}
