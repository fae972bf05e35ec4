package kube_test

import (
	"errors"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
)

func TestPatchesThatChangeNothing(t *testing.T) {
	for _, test := range []struct {
		name, ref, operations string
		passes                bool
	}{
		{"spec", "Deployment/web", `{"op":"test","path":"/spec/replicas","value":4}`, true},
		{"other value", "Deployment/web", `{"op":"test","path":"/spec/replicas","value":5}`, false},
		{"status through the main resource", "Deployment/web", `{"op":"test","path":"/status/readyReplicas","value":4}`, true},
		{"other status", "Deployment/web", `{"op":"test","path":"/status/readyReplicas","value":3}`, false},
		{"a Rollout's status", "Rollout/web", `{"op":"test","path":"/status/abort","value":true}`, true},
		{"spec through the status", "Rollout/web/status", `{"op":"test","path":"/spec/replicas","value":4}`, true},
		{"metadata through the status", "Rollout/web/status", `{"op":"test","path":"/metadata/generation","value":1}`, true},
		{"null for an absent member", "Rollout/web/status", `{"op":"test","path":"/status/promoteFull","value":null}`, true},
		{"null for a present member", "Rollout/web/status", `{"op":"test","path":"/status/abort","value":null}`, false},
		{"zero for an absent member", "Deployment/web", `{"op":"test","path":"/status/unavailableReplicas","value":0}`, false},
		{"null under an absent parent", "Service/web", `{"op":"test","path":"/metadata/annotations/a","value":null}`, false},
		{"null past the end of a list", "Service/web", `{"op":"test","path":"/spec/ports/1","value":null}`, false},
		{"members in another order", "VirtualService/web", `{"op":"test","path":"/spec/http/0/route/0","value":{"weight":100,"destination":{"subset":"stable","host":"web"}}}`, true},
		{"a status that is part of the object", "AnalysisRun/run", `{"op":"test","path":"/status/message","value":"1 < 2"}`, true},
		{"a member put back", "Rollout/web/status", `{"op":"remove","path":"/status/abort"},{"op":"add","path":"/status/abort","value":true}`, true},
		{"a write before a failing test", "Service/web", `{"op":"add","path":"/spec/selector/a","value":"b"},{"op":"test","path":"/spec/type","value":"NodePort"}`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := running(t)
			c.must(patch.MergePatch, "Rollout/web/status", `{"status":{"abort":true,"message":"x"}}`)
			c.must(patch.Create, object.AnalysisRun+"/run", `{"spec": {}, "status": {"message": "1 < 2"}}`)
			before := c.World
			err := c.write(patch.JSONPatch, test.ref, "["+test.operations+"]", "ours")
			if test.passes && err != nil || !test.passes && (!apierrors.IsInvalid(err) || errors.Is(err, kube.ErrDenied)) {
				t.Errorf("got %v; should pass: %t", err, test.passes)
			}
			if !slices.Equal(c.World, before) {
				t.Error("a new version was stored")
			}
		})
	}
}

func TestPatchWithoutVersionIsUnconditional(t *testing.T) {
	c := running(t)
	c.must(patch.MergePatch, "VirtualService/web", `{"metadata":{"annotations":{"a":"b"}}}`)
	c.must(patch.JSONPatch, "VirtualService/web", `[{"op":"test","path":"/spec/http/0/route/1/weight","value":0},{"op":"add","path":"/spec/http/0/route/1/weight","value":5}]`)
	c.expect("VirtualService/web", "{.metadata.annotations.a}{.spec.http[0].route[1].weight}", "b 5")
}
