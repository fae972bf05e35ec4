package split_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/patch"
)

// cluster is one namespace in memory, in which pods are ready at once. It is a
// patch.Reader and a patch.Client.
type cluster struct {
	objects map[string]*unstructured.Unstructured
	version int
	// log has the reasons of the writes to all but Rollouts.
	log []string
}

func newCluster(t *testing.T, manifests string) *cluster {
	t.Helper()
	c := &cluster{objects: map[string]*unstructured.Unstructured{}}
	for manifest := range strings.SplitSeq(manifests, "---") {
		data, err := yaml.YAMLToJSON([]byte(manifest))
		if err == nil {
			err = c.store(data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func (c *cluster) store(data []byte) error {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(data); err != nil {
		return err
	}
	if object.GetKind() == "ReplicaSet" {
		pods, _, _ := unstructured.NestedInt64(object.Object, "spec", "replicas")
		object.Object["status"] = map[string]any{"replicas": pods, "readyReplicas": pods, "availableReplicas": pods}
	}
	c.version++
	object.SetResourceVersion(strconv.Itoa(c.version))
	c.objects[object.GetKind()+"/"+object.GetName()] = object
	return nil
}

func (c *cluster) Read(_ context.Context, q patch.Query) (found []metav1.Object, _ error) {
	for _, object := range c.objects {
		if object.GetKind() == q.Kind && (q.Name == "" || q.Name == object.GetName()) {
			found = append(found, object)
		}
	}
	return found, nil
}

func (c *cluster) ResourceVersion(_ context.Context, ref patch.Ref) (string, error) {
	if object := c.objects[ref.Kind+"/"+ref.Name]; object != nil {
		return object.GetResourceVersion(), nil
	}
	return "", apierrors.NewNotFound(schema.GroupResource{Resource: ref.Kind}, ref.Name)
}

func (c *cluster) Write(_ context.Context, w patch.Write) error {
	if w.Target.Kind != "Rollout" {
		c.log = append(c.log, w.Reason)
	}
	if w.Verb == patch.Create {
		return c.store(w.Body)
	}
	data, err := c.objects[w.Target.Kind+"/"+w.Target.Name].MarshalJSON()
	if err != nil {
		return err
	}
	switch w.Verb {
	case patch.MergePatch:
		data, err = jsonpatch.MergePatch(data, w.Body)
	case patch.JSONPatch:
		var operations jsonpatch.Patch
		if operations, err = jsonpatch.DecodePatch(w.Body); err == nil {
			data, err = operations.Apply(data)
		}
	default:
		err = fmt.Errorf("this cluster cannot %s", w.Verb)
	}
	if err != nil {
		return err
	}
	return c.store(data)
}
