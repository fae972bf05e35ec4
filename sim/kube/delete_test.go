package kube_test

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/object"
)

const (
	holdOn = `{"metadata":{"finalizers":["example.com/hold"]}}`
	letGo  = `{"metadata":{"finalizers":null}}`
)

func TestFinalizers(t *testing.T) {
	c := running(t)
	c.must(patch.MergePatch, "Rollout/web", holdOn)
	c.must(patch.Delete, "Rollout/web", "{}")
	c.must(patch.MergePatch, "Rollout/web", `{"metadata":{"deletionTimestamp":null,"labels":{"a":"b"}}}`)
	c.after(60)
	c.expect("Rollout/web", ".metadata['generation','deletionTimestamp']", "2 2001-09-09T01:46:41Z")
	if err := c.write(patch.JSONPatch, "Rollout/web", `[{"op":"add","path":"/metadata/finalizers/-","value":"example.com/more"}]`, "git"); !apierrors.IsInvalid(err) {
		t.Errorf("a new finalizer gave %v", err)
	}
	c.must(patch.MergePatch, "Rollout/web", letGo)
	c.expectCount(object.Rollout, 0)
}

func TestTerminatingPods(t *testing.T) {
	c := running(t)
	set := c.first(object.ReplicaSet)
	c.must(patch.MergePatch, set, `{"spec":{"template":`+holdOn+`}}`)
	c.must(patch.MergePatch, "Deployment/web", `{"spec":{"replicas":5}}`)
	c.after(0)
	c.after(1)
	c.must(patch.MergePatch, "Deployment/web", `{"spec":{"replicas":0}}`)
	c.after(0)
	c.expectCount(object.Pod, 1)
	c.expect(set, ".status['replicas','readyReplicas','terminatingReplicas']", "0")

	c.CountTerminating = true
	c.must(patch.MergePatch, "Deployment/web", `{"spec":{"replicas":1}}`)
	c.after(0)
	c.expectReady(0)
	c.expect(set, ".status['replicas','terminatingReplicas']", "1 1")
	c.expect("Deployment/web", ".status.terminatingReplicas", "1")

	c.must(patch.MergePatch, c.first(object.Pod), letGo)
	c.after(0)
	c.expect(set, ".status['replicas','terminatingReplicas']", "1 0")
}

func TestOrphaning(t *testing.T) {
	for name, test := range map[string]struct{ edit, options string }{
		"finalizer": {`{"metadata":{"finalizers":["orphan"]}}`, "{}"},
		"policy":    {"{}", `{"propagationPolicy":"Orphan"}`},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t)
			set, pod := c.first(object.ReplicaSet), c.first(object.Pod)
			manifest := string(c.World.All(object.ReplicaSet)[0].Spec())
			for _, ref := range []struct{ owner, dependent string }{{"Deployment/web", set}, {set, pod}} {
				c.must(patch.MergePatch, ref.owner, test.edit)
				c.must(patch.Delete, ref.owner, test.options)
				c.expectReady(4)
				c.after(0)
				c.expect(ref.owner, ".kind", "")
				c.expect(ref.dependent, ".metadata.ownerReferences", "")
				c.expectReady(4)
			}
			c.must(patch.Create, "ReplicaSet/heir", `{"spec":`+manifest+`}`)
			c.after(0)
			c.expect(pod, ".metadata.ownerReferences[*].name", "heir")
			c.expectCount(object.Pod, 4)
		})
	}
}

func TestBackgroundOverrulesTheOrphanFinalizer(t *testing.T) {
	c := running(t)
	c.must(patch.MergePatch, "Deployment/web", `{"metadata":{"finalizers":["orphan"]}}`)
	c.must(patch.Delete, "Deployment/web", `{"propagationPolicy":"Background"}`)
	c.after(0)
	c.expectCount(object.Pod, 0)
}

func TestForegroundWaitsForDependents(t *testing.T) {
	c := running(t)
	set, pod := c.first(object.ReplicaSet), c.first(object.Pod)
	c.must(patch.MergePatch, pod, holdOn)
	c.must(patch.Delete, set, `{"propagationPolicy":"Foreground"}`)
	c.expectReady(0)
	c.after(0)
	c.expectCount(object.Pod, 1)
	c.expect(set, ".metadata.finalizers[*]", "foregroundDeletion")
	c.must(patch.Delete, "Deployment/web", "{}")
	c.must(patch.MergePatch, pod, letGo)
	c.after(0)
	c.expectCount(object.ReplicaSet, 0)
}
