package judge

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/internal/jsonpath"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Kept is a value that no write may change.
type Kept struct {
	Object object.Key
	Path   jsonpath.Path
}

// changedKept is G4 as a scenario spells it out.
func changedKept(w Write, keep []Kept) string {
	for _, kept := range keep {
		if kept.Object != w.Target {
			continue
		}
		was, is := kept.Path.Find(w.Before.Get(w.Target).Tree()), kept.Path.Find(w.After.Get(w.Target).Tree())
		if !reflect.DeepEqual(was, is) {
			return fmt.Sprintf("%s of %s went from %s to %s", kept.Path, w.Target, show(was...), show(is...))
		}
	}
	return ""
}

func show(values ...any) string {
	if len(values) == 0 || values[0] == nil {
		return "absent"
	}
	return jsonpath.Text(values...)
}

// changedForeign is G4 in general: with the owned fields left out, a user's
// object is the same after a write as before.
func changedForeign(w Write, apps []dataplane.App) string {
	before, after := w.Before.Get(w.Target), w.After.Get(w.Target)
	switch {
	case before == nil || controllersOwn(w.Before, before) || after == nil && object.IsRollout(before.Kind) && before.Terminating():
		return ""
	case after == nil:
		return w.Target.String() + " is not the controller's to delete"
	case before.Proxy != nil:
		return "" // only its router knows which fields are the user's
	case bytes.Equal(before.Spec(), after.Spec()) && maps.Equal(before.Meta.Annotations, after.Meta.Annotations) && maps.Equal(before.Meta.Labels, after.Meta.Labels):
		return ""
	case before.Kind == object.ReplicaSet && before.Owner() == nil && controllersOwn(w.After, after):
		return "" // an adoption
	case before.Kind == object.Ingress && strings.HasSuffix(before.Name, "-canary") &&
		slices.ContainsFunc(apps, func(a dataplane.App) bool {
			return deleted(w.Before, a) && strings.HasPrefix(before.Name, a.Key.Name+"-")
		}):
		return "" // an orphan
	}
	o := ownership{w, apps}
	if path, was, is := firstDifference("", o.usersPart(before), o.usersPart(after)); path != "" {
		return fmt.Sprintf("%s of %s is not the controller's, and went from %s to %s", path, w.Target, show(was), show(is))
	}
	return ""
}

// controllersOwn reports whether a Rollout or an Experiment controls an object,
// directly or through its ReplicaSet.
func controllersOwn(w object.World, o *object.Object) bool {
	if o.Kind == object.Pod && w.OwnerOf(o) != nil {
		o = w.OwnerOf(o)
	}
	owner := o.Owner()
	return owner != nil && (object.IsRollout(owner.Kind) || owner.Kind == object.Experiment)
}

// usersPart returns what of an object belongs to its user.
func (o ownership) usersPart(obj *object.Object) tree {
	spec, _ := runtime.DeepCopyJSONValue(obj.Tree()["spec"]).(tree)
	annotations, labels := tree{}, tree{}
	for name, value := range obj.Meta.Labels {
		labels[name] = value
	}
	for name, value := range obj.Meta.Annotations {
		prefix, _, _ := strings.Cut(name, "/")
		if !slices.Contains([]string{"trafficshift", "rollout.argoproj.io", "rollouts.argoproj.io", "argo-rollouts.argoproj.io"}, prefix) {
			annotations[name] = value
		}
	}
	switch obj.Kind {
	case object.Rollout:
		if object.As[v1alpha1.Rollout](o.Before.Get(obj.Key)).Spec.Replicas == nil {
			delete(spec, "replicas") // madeUpReplicas judges it
		}
	case object.Deployment, object.ReplicaSet:
		if slices.ContainsFunc(o.apps, func(a dataplane.App) bool { return a.Workload != nil && a.Workload.Key == obj.Key }) {
			delete(spec, "replicas")
		}
	case object.Service:
		if o.isLane(dataplane.Lane{Namespace: obj.Namespace, Service: obj.Name}) {
			dropHashes(spec, "selector")
		}
	case object.DestinationRule:
		o.dropSubsets(obj, spec)
	case object.VirtualService:
		o.dropRoutes(obj, spec)
	case object.Ingress:
		o.dropActions(obj, spec, annotations)
	case object.HTTPRoute, object.GRPCRoute, object.TCPRoute, object.TLSRoute:
		o.dropRules(obj, spec, labels)
	}
	return tree{"metadata": tree{"labels": labels, "annotations": annotations}, "spec": spec}
}

type tree = map[string]any

// firstDifference returns an empty path if the values are equal.
func firstDifference(path string, a, b any) (at string, was, is any) {
	if reflect.DeepEqual(a, b) {
		return "", nil, nil
	}
	mapA, _ := a.(tree)
	mapB, _ := b.(tree)
	if mapA != nil && mapB != nil {
		for _, name := range slices.Concat(slices.Sorted(maps.Keys(mapA)), slices.Sorted(maps.Keys(mapB))) {
			if at, was, is := firstDifference(path+"."+name, mapA[name], mapB[name]); at != "" {
				return at, was, is
			}
		}
	}
	listA, _ := a.([]any)
	if listB, _ := b.([]any); len(listA) == len(listB) {
		for i := range listA {
			if at, was, is := firstDifference(fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i]); at != "" {
				return at, was, is
			}
		}
	}
	return path, a, b
}
