package controller

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// recorder sends core Events. Those of events.k8s.io would merge two that
// differ only in their message, such as the scaling of two ReplicaSets.
type recorder struct {
	sink record.EventRecorder
}

// addRecorder returns a recorder that sends for as long as the manager runs.
func addRecorder(mgr manager.Manager, server *apiServer, component string, onEvent func(*corev1.Event)) (recorder, error) {
	// The sink takes no context, so its deadline is the HTTP client's.
	httpClient := *server.http
	httpClient.Timeout = readTimeout
	config := *server.config
	config.ContentType = runtime.ContentTypeProtobuf
	client, err := coreclient.NewForConfigAndClient(&config, &httpClient)
	if err != nil {
		return recorder{}, err
	}
	// By default an object gets 25 Events and then one every five minutes,
	// which a single update would use up. Few Events recur, so few are remembered.
	// And from the tenth with one reason they would be merged, whatever they say.
	const burst = 200
	broadcaster := record.NewBroadcaster(record.WithCorrelatorOptions(record.CorrelatorOptions{BurstSize: burst, QPS: 0.1, MaxEvents: burst, LRUCacheSize: 512}))
	broadcaster.StartRecordingToSink(&coreclient.EventSinkImpl{Interface: client.Events("")})
	if onEvent != nil {
		broadcaster.StartEventWatcher(func(event *corev1.Event) { onEvent(event.DeepCopy()) })
	}
	err = mgr.Add(onEveryReplica(func(ctx context.Context) error {
		<-ctx.Done()
		broadcaster.Shutdown()
		return nil
	}))
	return recorder{broadcaster.NewRecorder(server.scheme, corev1.EventSource{Component: component})}, err
}

func (r recorder) record(ref patch.Ref, uid types.UID, events []patch.Event) {
	object := &corev1.ObjectReference{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: uid}
	for _, event := range events {
		r.sink.Event(object, event.Type, event.Reason, event.Message)
	}
}

// failureEvents tells of a failed reconcile, and again under upstream's reasons for some of its writes.
func failureEvents(err error, writes []failedWrite) []patch.Event {
	events := []patch.Event{edit.Warning(patch.ReasonReconcileFailed, err.Error())}
	for _, w := range writes {
		message := fmt.Sprintf("%s %s: %v", w.Verb, w.Target, w.err)
		switch {
		case w.Verb == patch.Create && w.Target.Kind == "ReplicaSet":
			events = append(events, edit.Warning(patch.ReasonReplicaSetCreateError, message))
		case slices.ContainsFunc(routingKinds, func(kind schema.GroupVersionKind) bool { return kind.GroupKind() == kindOf(w.Target).GroupKind() }):
			events = append(events, edit.Warning(patch.ReasonTrafficRoutingError, message))
		}
	}
	return events
}

// routerEvents returns upstream's Event for a write that has moved traffic, if it has one for that kind.
func routerEvents(w patch.Write, stored metav1.Object) []patch.Event {
	var reason string
	switch kind := w.Target.Kind; {
	case w.Group != traffic.GroupTraffic && !strings.HasPrefix(w.Group, traffic.GroupRetreat):
		return nil
	case kind == "VirtualService":
		reason = "Updated VirtualService"
	case kind == "DestinationRule":
		reason = "UpdatedDestinationRule"
	case kind != "Ingress":
		return nil
	case w.Verb == patch.Create:
		reason = "CreatingCanaryIngress"
	// Only NGINX's canary Ingresses have an owner.
	case metav1.GetControllerOfNoCopy(stored) != nil:
		reason = "PatchingCanaryIngress"
	default:
		reason = "PatchingALBIngress"
	}
	return []patch.Event{edit.Normal(reason, w.Target.Kind+" "+w.Target.Name+": "+w.Reason)}
}
