package rollout

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	networking "istio.io/api/networking/v1alpha3"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
)

// cache answers queries from a list, and ignores Query.Controller.
type cache []metav1.Object

func (c cache) Read(_ context.Context, q patch.Query) ([]metav1.Object, error) {
	return slices.DeleteFunc(slices.Clone(c), func(object metav1.Object) bool {
		kind, _, _ := store.Normalize(object)
		return kind.Kind != q.Kind || q.Name != "" && q.Name != object.GetName()
	}), nil
}

func TestNotFetchedDiffersFromAbsent(t *testing.T) {
	state := must(NewState(newRollout(1, `{stableService: stable}`)))
	if _, err := Next(state, epoch, Options{}); err == nil {
		t.Fatal("Next plans on an incomplete state")
	}
	var asked []string
	for queries := Needs(state); len(queries) > 0; queries = Needs(state) {
		asked = append(asked, queries[0].Kind+"/"+queries[0].Name+" "+string(queries[0].Controller))
		if err := state.Answer(queries[0]); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{"ReplicaSet/ web-uid", "AnalysisRun/ web-uid", "Experiment/ web-uid", "Service/stable ", "ReplicaSet/web-687775888b ", "ReplicaSet/ "}
	if diff := cmp.Diff(want, asked); diff != "" {
		t.Error(diff)
	}
	if problems := must(Validate(state)); len(problems) != 1 || problems[0].Detail != "Service prod/stable does not exist" {
		t.Errorf("got %v", problems)
	}
}

// These have the names of other modules' types, and no TypeMeta.
type (
	Rollout struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              json.RawMessage `json:"spec"`
		Status            json.RawMessage `json:"status"`
	}
	VirtualService struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              networking.VirtualService `json:"spec"`
	}
	DestinationRule struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              json.RawMessage `json:"spec"`
	}
)

func as[T any](object any) *T { return decode[T](string(must(json.Marshal(object)))) }

func TestEveryFormOfTheObjectsGivesTheSamePlan(t *testing.T) {
	ro, objects := pausedAt20(t, size{2, 2, 1}, true)
	ro.Status.Abort, objects[0] = true, newVirtualService(2, 80, 20)
	now := epoch.Add(time.Hour)
	want := must(Next(stateOf(ro, objects...), now, Options{}))
	if len(want.Changes.Writes) != 3 {
		t.Fatalf("got %+v", want)
	}

	others := cache{as[VirtualService](objects[0]), as[DestinationRule](objects[1]), as[unstructured.Unstructured](hosts[0])}
	for _, rs := range slices.Backward(objects[2:]) {
		others = append(others, as[unstructured.Unstructured](rs))
	}
	others = append(others, decode[unstructured.Unstructured](`{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web}, spec: {ports: 1}}`))
	got := must(Next(must(Gather(t.Context(), others, as[Rollout](ro))), now, Options{}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUnusableObjectsAreErrors(t *testing.T) {
	state := must(NewState(newRollout(1, "{}")))
	_, notARollout := NewState(newService("web", "{}"))
	_, empty := Next(&State{}, epoch, Options{})
	for want, err := range map[string]error{
		"is nil":                      state.Add((*corev1.Service)(nil)),
		"Service web: spec.ports: fo": state.Add(decode[unstructured.Unstructured](`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: 1}}`)),
		"is not a Rollout":            notARollout,
		"make it with Gather":         empty,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

type brokenCache struct{ error }

func (c brokenCache) Read(context.Context, patch.Query) ([]metav1.Object, error) { return nil, c.error }

func TestAFailedReadIsNotAnAbsence(t *testing.T) {
	broken := brokenCache{errors.New("no answer")}
	if _, err := Gather(t.Context(), broken, newRollout(1, "{}")); !errors.Is(err, broken.error) {
		t.Errorf("Gather: got %v", err)
	}
	if changes, err := ReleaseInstance(t.Context(), broken, newRule("a", "a"), ""); !errors.Is(err, broken.error) || changes.Writes != nil {
		t.Errorf("Release: got %v and %v", changes, err)
	}
}

// gatewayless fails for Gateways alone.
type gatewayless struct {
	cache
	error
}

func (c gatewayless) Read(ctx context.Context, q patch.Query) ([]metav1.Object, error) {
	if q.Kind == "Gateway" {
		return nil, c.error
	}
	return c.cache.Read(ctx, q)
}

func TestAnOptionalKindStopsNoAbort(t *testing.T) {
	ro := newRollout(1, "{stableService: a, canaryService: b, trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: web}}}}")
	objects := cache{decode[unstructured.Unstructured](
		"{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {namespace: prod, name: web}, spec: {parentRefs: [{name: edge}]}}")}
	forbidden, broken := apierrors.NewForbidden(schema.GroupResource{}, "edge", errors.New("no role")), errors.New("no answer")
	for _, test := range []struct {
		failure, want error
		abort         bool
	}{{failure: forbidden}, {failure: broken, want: broken}, {failure: broken, abort: true}} {
		ro.Status.Abort = test.abort
		if _, err := Gather(t.Context(), gatewayless{objects, test.failure}, ro); !errors.Is(err, test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
