package main

import (
	"context"
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/patch"
)

// recorder sends core Events. Those of events.k8s.io would merge two that
// differ only in their message, such as the scaling of two ReplicaSets.
type recorder struct {
	sink record.EventRecorder
}

func newRecorder(ctx context.Context, mgr manager.Manager, api *apiClient) (recorder, error) {
	client, err := coreclient.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return recorder{}, err
	}
	// By default an object gets 25 Events and then one every five minutes,
	// which a single update would use up.
	broadcaster := record.NewBroadcaster(record.WithContext(ctx), record.WithCorrelatorOptions(record.CorrelatorOptions{BurstSize: 200, QPS: 0.1}))
	broadcaster.StartRecordingToSink(eventSink{&coreclient.EventSinkImpl{Interface: client.Events("")}, api})
	return recorder{broadcaster.NewRecorder(mgr.GetScheme(), corev1.EventSource{Component: api.fieldManager})}, nil
}

// eventSink creates an Event without decoding the answer, which only repeats it.
type eventSink struct {
	record.EventSink
	api *apiClient
}

func (s eventSink) Create(event *corev1.Event) (*corev1.Event, error) {
	body, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	target := patch.Ref{APIVersion: "v1", Kind: "Event", Namespace: event.Namespace, Name: event.Name}
	return event, s.api.write(context.Background(), patch.Write{Verb: patch.Create, Target: target, Body: body})
}

// record sends a plan's events and then, if the plan failed, the failure.
func (r recorder) record(ref patch.Ref, uid types.UID, events []patch.Event, failure error) {
	object := &corev1.ObjectReference{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: uid}
	for _, event := range events {
		r.sink.Event(object, event.Type, event.Reason, event.Message)
	}
	if failure != nil && !errors.Is(failure, context.Canceled) {
		r.sink.Event(object, corev1.EventTypeWarning, "ReconcileFailed", failure.Error())
	}
}
