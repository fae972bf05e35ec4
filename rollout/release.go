package rollout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/subsets"
)

// Owners returns the Rollouts that have marked a Service, DestinationRule,
// VirtualService or Ingress. Only an object that has some needs [Release].
func Owners(object metav1.Object) (owners []patch.Ref) {
	for _, key := range marks.Owners(object) {
		if namespace, name, _ := strings.Cut(key, "/"); marks.IsRollout(name) {
			owners = append(owners, kinds.Rollout.Named(namespace, name))
		}
	}
	return owners
}

// Release returns the changes that free an object from a Rollout which is gone
// or no longer names it: its lanes are unpinned, and the routes and
// destinations that it added are removed. An arm's subset stays, unpinned, as a
// route may still name it. Without this, a deleted Rollout would leave lanes
// that select no pod.
//
// It reads the [Owners] through reader, and frees the object from one of them
// at a time.
func Release(ctx context.Context, reader patch.Reader, object metav1.Object) (patch.Changes, error) {
	kind, object, err := store.Normalize(object)
	if err != nil || kind == "" {
		return patch.Changes{}, err
	}
	for _, owner := range Owners(object) {
		var objects store.Store
		query := []patch.Query{{Ref: owner}}
		if err := objects.Fill(ctx, reader, func() []patch.Query { return objects.Unanswered(query) }); err != nil {
			return patch.Changes{}, fmt.Errorf("release %s: %w", kind.Ref(object), err)
		}
		guard := patch.Guard{Object: owner}
		ro := store.Get[*v1alpha1.Rollout](&objects, kinds.Rollout, owner.Namespace, owner.Name)
		if ro != nil {
			guard = kinds.Rollout.Guard(ro)
		}
		if writes := release(kind, object, owner, ro); len(writes) > 0 {
			return patch.Changes{Guards: []patch.Guard{guard}, Writes: writes}, nil
		}
	}
	return patch.Changes{}, nil
}

func release(kind kinds.Kind, object metav1.Object, owner patch.Ref, ro *v1alpha1.Rollout) []patch.Write {
	alive := ro != nil && ro.DeletionTimestamp == nil
	// What such a Rollout names is not known, or is another controller's business.
	if alive && (ro.SpecError != nil || len(refusals(ro)) > 0) {
		return nil
	}
	named := alive && slices.Contains(routingRefs(ro), kind.Ref(object))
	var keep []string
	switch {
	case named && kind == kinds.DestinationRule:
		rule := ro.Spec.Strategy.Canary.TrafficRouting.Istio.DestinationRule
		keep = []string{rule.StableSubsetName, rule.CanarySubsetName}
	case named:
		return nil
	}
	switch object := object.(type) {
	case *corev1.Service:
		return subsets.ReleaseService(object, owner, v1alpha1.HashLabel)
	case *networkingv1.Ingress:
		return alb.Release(object, owner)
	}
	switch kind {
	case kinds.DestinationRule:
		return subsets.ReleaseSubsets(object, owner, v1alpha1.HashLabel, keep...)
	case kinds.VirtualService:
		return istio.Release(object, owner)
	}
	return nil
}
