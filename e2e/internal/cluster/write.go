package cluster

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Write sends a request, and returns once the history has its effect. So a
// condition that follows is not met by what was there before.
func (c *Cluster) Write(ctx context.Context, manager string, verb patch.Verb, key object.Key, subresource string, body []byte) error {
	before, u := c.History.World().Get(key), &unstructured.Unstructured{}
	// A body that is a whole manifest must be sent to the API version that it names.
	if u.UnmarshalJSON(body) != nil {
		u.Object = map[string]any{"apiVersion": key.Ref().APIVersion, "kind": key.Kind}
	}
	u.SetNamespace(key.Namespace)
	u.SetName(key.Name)
	if err := send(ctx, client.WithFieldOwner(c.Client, manager), verb, u, subresource, body); err != nil {
		return fmt.Errorf("%s %s: %w", verb, key, err)
	}
	return wait.PollUntilContextCancel(ctx, 5*time.Millisecond, true, func(context.Context) (bool, error) {
		seen := c.History.World().Get(key)
		if verb == patch.Delete {
			return seen == nil || before == nil || seen.Terminating() || seen.Meta.UID != before.Meta.UID, nil
		}
		if seen == nil {
			return before != nil, c.History.Err() // The write removed the last finalizer.
		}
		order, err := resourceversion.CompareResourceVersion(seen.Meta.ResourceVersion, u.GetResourceVersion())
		return order >= 0, err
	})
}

func send(ctx context.Context, c client.Client, verb patch.Verb, u *unstructured.Unstructured, subresource string, body []byte) error {
	change := client.RawPatch(types.MergePatchType, body)
	switch verb {
	case patch.Create:
		return c.Create(ctx, u)
	case patch.Delete:
		return c.Delete(ctx, u)
	case kube.Replace:
		return replace(ctx, c, u)
	case patch.JSONPatch:
		change = client.RawPatch(types.JSONPatchType, body)
	}
	if subresource != "" {
		return c.SubResource(subresource).Patch(ctx, u, change)
	}
	return c.Patch(ctx, u, change)
}

func replace(ctx context.Context, c client.Client, u *unstructured.Unstructured) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live := u.DeepCopy()
		if err := c.Get(ctx, client.ObjectKeyFromObject(u), live); err != nil {
			return err
		}
		u.SetResourceVersion(live.GetResourceVersion())
		return c.Update(ctx, u)
	})
}
