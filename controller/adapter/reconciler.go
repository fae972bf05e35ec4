package adapter

import (
	"cmp"
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/trafficshift/trafficshift/patch"
)

// Reconciler runs a function of the form that package rollouttest tests. Its owner has
// only a namespace and a name.
//
// After an error it comes back at the earlier of requeueAfter and a backoff of up to
// a minute. controller-runtime would drop requeueAfter, and back off for a quarter of an hour.
func Reconciler(cluster patch.Cluster, pass func(context.Context, patch.Cluster, patch.Ref) (requeueAfter time.Duration, err error)) reconcile.Reconciler {
	backoffs := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](5*time.Millisecond, time.Minute)
	return reconcile.Func(func(ctx context.Context, r reconcile.Request) (reconcile.Result, error) {
		after, err := pass(ctx, cluster, patch.Ref{Namespace: r.Namespace, Name: r.Name})
		if err == nil {
			backoffs.Forget(r)
			return reconcile.Result{RequeueAfter: after}, nil
		}
		if !errors.Is(err, patch.ErrStale) {
			log.FromContext(ctx).Error(err, "reconcile failed")
		}
		asked, _ := apierrors.SuggestsClientDelay(err)
		backoff := max(backoffs.When(r), time.Duration(asked)*time.Second)
		return reconcile.Result{RequeueAfter: min(backoff, cmp.Or(after, backoff))}, nil
	})
}
