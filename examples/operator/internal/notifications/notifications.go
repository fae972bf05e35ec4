// Package notifications sends Argo Rollouts' notifications, from its ConfigMap, its
// Secret and the annotations of Rollouts.
package notifications

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/argoproj/notifications-engine/pkg/subscriptions"
	"github.com/go-logr/logr"
	"github.com/sirupsen/logrus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes/scheme"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

// reasonFailed is that of the Warning on a Rollout whose notification was not sent.
const reasonFailed = "NotificationFailed"

// Options are the settings of [Add].
type Options struct {
	// Namespace has the ConfigMap and the Secret that apply to all Rollouts.
	Namespace string
	// SelfService also sends by those of a Rollout's own namespace.
	SelfService bool
	// Namespaces, InstanceID and FieldManager are the controller's.
	Namespaces               []string
	InstanceID, FieldManager string
}

// Notifier sends notifications. Its Notify is for controller.Options.
type Notifier struct {
	options  Options
	client   dynamic.Interface
	metadata metadata.Interface
	configs  *configs
	recorder record.EventRecorder
	log      logr.Logger
	// events has a queue for each namespace, and sends one for each of its services. So
	// a slow receiver holds up no other, and a busy tenant no other.
	events queues[string]
	sends  queues[route]
}

// route is the way from a namespace's Rollouts to a service of one configuration.
type route struct{ namespace, config, service string }

// Add returns a Notifier that runs with the manager. It makes no request.
func Add(mgr manager.Manager, options Options) (*Notifier, error) {
	logrus.SetLevel(logrus.WarnLevel) // The engine tells of every look at a Rollout.
	core, err := coreclient.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	client, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	headers, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	broadcaster := record.NewBroadcaster()
	broadcaster.StartRecordingToSink(&coreclient.EventSinkImpl{Interface: core.Events("")})
	n := &Notifier{
		options: options, client: client, metadata: headers, log: mgr.GetLogger().WithName("notifications"),
		recorder: broadcaster.NewRecorder(scheme.Scheme, corev1.EventSource{Component: options.FieldManager}),
	}
	n.configs = newConfigs(core, options, n.variables, n.log)
	return n, mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
		defer broadcaster.Shutdown()
		n.followStates(ctx)
		n.events.drain()
		n.sends.drain()
		return nil
	}))
}

// Notify sends what an Event triggers. It never blocks.
func (n *Notifier) Notify(object metav1.Object, event patch.Event) {
	if ro, ok := object.(*v1alpha1.Rollout); ok && !n.events.add(ro.Namespace, func() { n.dispatch(ro, event) }) {
		n.log.Error(errFull, "dropped an Event", "namespace", ro.Namespace, "name", ro.Name, "reason", event.Reason)
	}
}

// word leaves out acronyms, which are what lies between two words.
var word = regexp.MustCompile(`[A-Z][a-z]+`)

// triggerOf returns on-rollout-step-completed for RolloutStepCompleted.
func triggerOf(reason string) string {
	if reason == patch.ReasonReconcileFailed {
		reason = "ReconciliationError" // as upstream calls it
	}
	words := strings.Fields(word.ReplaceAllString(reason, " $0 "))
	return "on-" + strings.ToLower(strings.Join(words, "-"))
}

// dispatch queues an Event's notifications. At the start of an update it also warns of
// the subscriptions that nothing will serve.
func (n *Notifier) dispatch(ro *v1alpha1.Rollout, event patch.Event) {
	// One tenant's settings must not end the process.
	defer func() {
		if cause := recover(); cause != nil {
			n.log.Error(fmt.Errorf("the engine panicked: %v", cause), "dropped an Event", "namespace", ro.Namespace, "name", ro.Name)
		}
	}()
	if hasTooMany(ro) {
		n.warn(ro, fmt.Sprintf("the Rollout has more than %d subscriptions, so nothing is sent; remove some", maxSubscriptions))
		return
	}
	trigger := triggerOf(event.Reason)
	engines, err := n.configs.GetAPIsFromNamespace(ro.Namespace)
	for _, engine := range engines {
		config := engine.GetConfig()
		all := config.GetGlobalDestinations(ro.Labels)
		all.Merge(subscriptions.NewAnnotations(ro.Annotations).GetDestinations(config.DefaultTriggers, config.ServiceDefaultTriggers))
		for _, to := range all.Dedup()[trigger] {
			if serves(engine, trigger, to) && !n.sends.add(route{ro.Namespace, config.Namespace, to.Service}, func() { n.send(engine, ro, event, to) }) {
				n.report(ro, event, to.Service, errFull)
			}
		}
	}
	if event.Reason != patch.ReasonUpdated || !hasSubscriptions(ro) {
		return
	}
	configMap := "ConfigMap " + n.options.Namespace + "/" + configMapName
	switch unserved := unserved(ro, slices.Collect(maps.Values(engines))); {
	case err != nil:
		n.warn(ro, "the settings of notifications cannot be read; the operator's log says why")
	case len(engines) == 0:
		n.warn(ro, "the Rollout subscribes to notifications, but there is no "+configMap+"; create it, or set the operator's --notifications-namespace")
	case len(unserved) > 0:
		n.warn(ro, fmt.Sprintf("the Rollout subscribes to %.500s, but %s lacks the trigger or the service; add that, or correct the annotation", strings.Join(unserved, ", "), configMap))
	}
}

func (n *Notifier) warn(ro metav1.Object, message string) {
	object := &corev1.ObjectReference{APIVersion: v1alpha1.APIVersion, Kind: "Rollout", Namespace: ro.GetNamespace(), Name: ro.GetName(), UID: ro.GetUID()}
	n.recorder.Event(object, corev1.EventTypeWarning, reasonFailed, message)
}
