package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

type newInformerFunc = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// withDirectRolloutWatch only saves time. Every status write comes back as a
// whole Rollout, and client-go would scan its JSON ten times to learn what is
// known here: that it is a Rollout.
func withDirectRolloutWatch(client rest.Interface) newInformerFunc {
	return func(source toolscache.ListerWatcher, object runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		if _, ok := object.(*v1alpha1.Rollout); ok {
			source = &toolscache.ListWatch{
				ListWithContextFunc: toolscache.ToListerWithContext(source).ListWithContext,
				WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
					return watchRollouts(ctx, client, options)
				},
			}
		}
		return toolscache.NewSharedIndexInformer(source, object, resync, indexers)
	}
}

func watchRollouts(ctx context.Context, client rest.Interface, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	stream, err := client.Get().AbsPath("/apis", v1alpha1.APIVersion, "rollouts").
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Stream(ctx)
	if err != nil {
		return nil, err
	}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcher(rolloutDecoder{stream, bufio.NewReaderSize(stream, 64<<10)}, reporter), nil
}

// rolloutDecoder is a watch.Decoder. The server sends one event in each line.
type rolloutDecoder struct {
	stream io.Closer
	lines  *bufio.Reader
}

type watchEvent[T any] struct {
	Type   watch.EventType `json:"type"`
	Object T               `json:"object"`
}

func (d rolloutDecoder) Decode() (watch.EventType, runtime.Object, error) {
	line, err := d.lines.ReadBytes('\n')
	if err != nil {
		return "", nil, err
	}
	// Without its UnmarshalJSON, a sound Rollout is scanned half as often.
	type plain v1alpha1.Rollout
	var event watchEvent[plain]
	switch err := json.Unmarshal(line, &event); {
	case event.Type == watch.Error:
		var failure watchEvent[metav1.Status]
		return event.Type, &failure.Object, json.Unmarshal(line, &failure)
	case err != nil:
		var unsound watchEvent[v1alpha1.Rollout]
		err = json.Unmarshal(line, &unsound)
		return unsound.Type, &unsound.Object, err
	}
	return event.Type, (*v1alpha1.Rollout)(&event.Object), nil
}

func (d rolloutDecoder) Close() { _ = d.stream.Close() }
