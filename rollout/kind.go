package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/router"
)

// Kind describes a custom resource of your own in a Rollout's terms. Its objects then
// get all that a Rollout gets, and need none of Argo's CRDs unless they have analyses
// or experiments. The resource must be namespaced, and have the status subresource.
type Kind struct {
	schema.GroupVersionKind
	// Spec returns what an object asks for. [SpecOf] makes one for a Go type. An
	// error is reported as InvalidSpec, and plans go on with the last valid spec.
	Spec func(object metav1.Object) (v1alpha1.RolloutSpec, error)
	// StatusPath is the JSON pointer to a [v1alpha1.RolloutStatus] in the object, such as
	// "/status/rollout". It defaults to "/status". Only plans and commands may write there,
	// and the CRD must prune none of it.
	StatusPath string
	// SpecPath is the JSON pointer to what has the fields paused and restartAt, such as
	// "/spec". Without it, [Pause], [Resume] and [Restart] fail.
	SpecPath string
}

// SpecOf returns a [Kind.Spec] for objects that are a *T, or have the same JSON.
func SpecOf[T any](spec func(*T) v1alpha1.RolloutSpec) func(metav1.Object) (v1alpha1.RolloutSpec, error) {
	return func(object metav1.Object) (v1alpha1.RolloutSpec, error) {
		typed, ok := any(object).(*T)
		if !ok {
			typed = new(T)
			if err := store.Convert(object, typed); err != nil {
				return v1alpha1.RolloutSpec{}, err
			}
		}
		return spec(typed), nil
	}
}

// For returns the Rollout that stands for an object, for [Gather] and the commands.
// Their writes go to the object. The Rollout itself is never stored.
func (k *Kind) For(object metav1.Object) (*v1alpha1.Rollout, error) {
	var tree map[string]any
	if err := cmp.Or(k.Check(), store.Convert(object, &tree)); err != nil {
		return nil, err
	}
	// A typed client leaves the kind out.
	switch found := (&unstructured.Unstructured{Object: tree}).GroupVersionKind().GroupKind(); {
	case tree == nil:
		return nil, errors.New("an object is nil")
	case !found.Empty() && found != k.GroupKind():
		return nil, fmt.Errorf("%s is of the kind %s, and not %s", object.GetName(), found, k.GroupKind())
	}
	if ro, ok := object.(*v1alpha1.Rollout); ok && ro.Paths != nil {
		return ro, nil
	}
	paths := &v1alpha1.Paths{Spec: k.SpecPath, Status: cmp.Or(k.StatusPath, "/status")}
	status, _, _ := unstructured.NestedFieldNoCopy(tree, edit.Path(paths.Status).Keys()...) // a missing one is empty
	ro := &v1alpha1.Rollout{}
	if err := ro.UnmarshalJSON(edit.JSON(map[string]any{"metadata": tree["metadata"], "status": status})); err != nil {
		return nil, fmt.Errorf("%s: %w", k.kind().Ref(object), err)
	}
	ro.TypeMeta, ro.Paths = k.kind().TypeMeta(), paths
	var err error
	if ro.Spec, err = k.Spec(object); err != nil {
		ro.Spec, ro.SpecError = v1alpha1.RolloutSpec{}, &v1alpha1.FieldError{Field: "spec", Detail: err.Error()}
	}
	return ro, nil
}

// Check returns what is wrong with the description, or nil.
func (k *Kind) Check() error {
	isUnder := func(path, root string) bool {
		return path == "" || strings.HasPrefix(path+"/", root+"/") && !strings.Contains(path+"/", "//")
	}
	switch {
	case k.Group == "" || k.Version == "" || k.Kind == "":
		return fmt.Errorf("Kind.GroupVersionKind is %q; give all three parts", k.GroupVersionKind)
	case k.Spec == nil:
		return errors.New("Kind.Spec is nil; make one with SpecOf")
	case !isUnder(k.StatusPath, "/status"):
		return fmt.Errorf("Kind.StatusPath is %q; use /status, or a path below it such as /status/rollout", k.StatusPath)
	case !isUnder(k.SpecPath, "/spec"):
		return fmt.Errorf("Kind.SpecPath is %q; use /spec, or a path below it", k.SpecPath)
	}
	return nil
}

// PlanFor is [PlanFor] for an object of this kind. Only the namespace and the name of
// object are read.
func (k *Kind) PlanFor(ctx context.Context, cluster patch.Cluster, object patch.Ref, options Options, routers ...router.Provider) (Plan, error) {
	return planFor(ctx, describingReader{cluster, k}, cluster.Now, k.kind().Named(object.Namespace, object.Name), options, routers)
}

// Owners is [Owners] for the objects of this kind.
func (k *Kind) Owners(object metav1.Object, routers ...router.Provider) []patch.Ref {
	return routing.Owners(object, k.kind(), withBuiltInRouters(routers))
}

// ReleaseInstance is [ReleaseInstance] for the objects of this kind.
func (k *Kind) ReleaseInstance(ctx context.Context, reader patch.Reader, object metav1.Object, instanceID string, routers ...router.Provider) (patch.Changes, error) {
	return releaseFrom(ctx, k.kind(), describingReader{reader, k}, object, instanceID, routers)
}

func (k *Kind) kind() kinds.Kind { return kinds.Kind(k.GroupVersion().String() + "/" + k.Kind) }

// describingReader answers with Rollouts in place of the objects of a kind.
type describingReader struct {
	patch.Reader
	kind *Kind
}

func (r describingReader) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	objects, err := r.Reader.Read(ctx, q)
	if err != nil || kinds.GroupKindOf(q.APIVersion, q.Kind) != r.kind.GroupKind() {
		return objects, err
	}
	described := make([]metav1.Object, len(objects))
	for i, object := range objects {
		if described[i], err = r.kind.For(object); err != nil {
			return nil, err
		}
	}
	return described, nil
}
