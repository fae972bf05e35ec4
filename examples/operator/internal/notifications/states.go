package notifications

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/argoproj/notifications-engine/pkg/api"
	"github.com/argoproj/notifications-engine/pkg/controller"
	"github.com/argoproj/notifications-engine/pkg/services"
	"github.com/argoproj/notifications-engine/pkg/triggers"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/metadata/metadatainformer"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

const (
	// resync is how often the conditions of a Rollout at rest are tried, as they may ask the time.
	resync       = 15 * time.Minute
	stateWorkers = 8
)

func hasCondition(entries []triggers.Condition) bool {
	return slices.ContainsFunc(entries, func(entry triggers.Condition) bool { return entry.When != "" })
}

// followStates sends when the condition of a trigger turns true, until ctx ends. That takes
// another watch, and so starts only once some trigger has a condition. It watches metadata,
// which no Rollout can make undecodable, and reads the Rollouts that subscribe to such a trigger.
func (n *Notifier) followStates(ctx context.Context) {
	_, _ = n.configs.engineOf(n.options.Namespace) // It logs its error, and the next Event tries again.
	select {
	case <-n.configs.hasConditions:
	case <-ctx.Done():
		return
	}
	ours := "!" + v1alpha1.InstanceIDLabel
	if id := n.options.InstanceID; id != "" {
		ours = v1alpha1.InstanceIDLabel + "=" + id
	}
	namespaces := n.options.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	rollouts := resourceOf(v1alpha1.APIVersion, "Rollout")
	read := func(ro metav1.Object) (*unstructured.Unstructured, error) {
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		return n.client.Resource(rollouts).Namespace(ro.GetNamespace()).Get(ctx, ro.GetName(), metav1.GetOptions{})
	}
	for _, namespace := range namespaces {
		informer := metadatainformer.NewFilteredMetadataInformer(n.metadata, rollouts, namespace, resync, nil, func(o *metav1.ListOptions) { o.LabelSelector = ours }).Informer()
		_ = informer.SetTransform(cache.TransformStripManagedFields()) // It fails only once the informer runs.
		engine := controller.NewControllerWithNamespaceSupport(n.client.Resource(rollouts), informer, n.configs,
			controller.WithSkipProcessing(func(ro metav1.Object) (bool, string) { return hasTooMany(ro), "too many subscriptions" }),
			controller.WithAlterDestinations(onlyConditional), controller.WithToUnstructured(read), controller.WithEventCallback(n.reportStates))
		go informer.RunWithContext(ctx)
		go engine.Run(stateWorkers, ctx.Done())
	}
	<-ctx.Done()
}

func onlyConditional(_ metav1.Object, all services.Destinations, config api.Config) services.Destinations {
	maps.DeleteFunc(all, func(trigger string, _ []services.Destination) bool { return !hasCondition(config.Triggers[trigger]) })
	return all
}

func (n *Notifier) reportStates(outcome controller.NotificationEventSequence) {
	if ro := outcome.Resource; ro != nil && len(outcome.Errors) > 0 && hasSubscriptions(ro) {
		n.warn(ro, "a notification with a condition could not be sent; the operator's log says why")
	}
}
