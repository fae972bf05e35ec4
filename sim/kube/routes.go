package kube

import (
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/sim/object"
)

// reportRoutes is the controller of each parent that a Gateway API route's status names.
// Unless it is frozen, it repeats its conditions for the route's current generation.
func (c *Cluster) reportRoutes() (err error) {
	if !c.reached(c.FrozenUntil) {
		return nil
	}
	for _, kind := range object.GatewayKinds {
		for _, o := range c.World.All(kind) {
			if o.Tree()["status"] != nil {
				err = errors.Join(err, c.reportRoute(o))
			}
		}
	}
	return err
}

func (c *Cluster) reportRoute(o *object.Object) error {
	var route unstructured.Unstructured
	if err := route.UnmarshalJSON(o.JSON()); err != nil {
		return err
	}
	behind := false
	for _, parent := range objectsIn(route.Object, "status", "parents") {
		for _, condition := range objectsIn(parent, "conditions") {
			behind = behind || condition["observedGeneration"] != o.Meta.Generation
			condition["observedGeneration"] = o.Meta.Generation
		}
	}
	if !behind {
		return nil
	}
	next, err := object.Decode(o.Key, object.Marshal(route.Object), nil)
	if err == nil {
		next.Meta, next.Managers = new(*o.Meta), o.Managers
		c.store(next)
	}
	return err
}

func objectsIn(tree map[string]any, path ...string) (objects []map[string]any) {
	found, _, _ := unstructured.NestedFieldNoCopy(tree, path...)
	list, _ := found.([]any)
	for _, item := range list {
		if o, ok := item.(map[string]any); ok {
			objects = append(objects, o)
		}
	}
	return objects
}
