package notifications

import (
	"errors"
	"fmt"
	"time"

	"github.com/argoproj/notifications-engine/pkg/api"
	"github.com/argoproj/notifications-engine/pkg/services"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

// sendTimeout is when a send is left behind. The engine's have no deadline, and cannot be stopped.
const sendTimeout = time.Minute

// These have upstream's names.
var (
	registered   = promauto.With(metrics.Registry)
	eventLabels  = []string{"namespace", "name", "type", "reason"}
	sentMetric   = registered.NewCounterVec(prometheus.CounterOpts{Name: "notification_send_success", Help: "The notifications that were sent."}, eventLabels)
	failedMetric = registered.NewCounterVec(prometheus.CounterOpts{Name: "notification_send_error", Help: "The notifications that could not be sent."}, eventLabels)
	timeMetric   = registered.NewHistogramVec(prometheus.HistogramOpts{
		Name: "notification_send", Help: "The seconds that it took to send notifications.", Buckets: []float64{0.01, 0.15, 0.25, 0.5, 1},
	}, eventLabels[:2])
)

// errNothingToSend says that no condition of a trigger holds.
var errNothingToSend = errors.New("nothing to send")

func (n *Notifier) send(engine api.API, ro *v1alpha1.Rollout, event patch.Event, to services.Destination) {
	began, ended := time.Now(), make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				ended <- fmt.Errorf("the service panicked: %v", cause)
			}
		}()
		ended <- deliver(engine, ro, triggerOf(event.Reason), to)
	}()
	var err error
	select {
	case err = <-ended:
	case <-time.After(sendTimeout):
		err = fmt.Errorf("no answer in %s", sendTimeout)
	}
	if !errors.Is(err, errNothingToSend) {
		timeMetric.WithLabelValues(ro.Namespace, ro.Name).Observe(time.Since(began).Seconds())
		n.report(ro, event, to.Service, err)
	}
}

// deliver sends each entry of a trigger that has no condition, or whose condition holds.
func deliver(engine api.API, ro *v1alpha1.Rollout, trigger string, to services.Destination) error {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(ro)
	if err != nil {
		return err
	}
	object["apiVersion"], object["kind"] = v1alpha1.APIVersion, "Rollout"
	results, err := engine.RunTrigger(trigger, object)
	if err != nil {
		return err
	}
	var outcomes []error
	for i, result := range results {
		if result.Triggered || engine.GetConfig().Triggers[trigger][i].When == "" {
			outcomes = append(outcomes, engine.Send(object, result.Templates, to))
		}
	}
	if outcomes == nil {
		return errNothingToSend
	}
	return errors.Join(outcomes...)
}

func (n *Notifier) report(ro *v1alpha1.Rollout, event patch.Event, service string, err error) {
	if err == nil {
		sentMetric.WithLabelValues(ro.Namespace, ro.Name, event.Type, event.Reason).Inc()
		return
	}
	failedMetric.WithLabelValues(ro.Namespace, ro.Name, event.Type, event.Reason).Inc()
	n.log.Error(err, "cannot send a notification", "namespace", ro.Namespace, "name", ro.Name, "reason", event.Reason, "service", service)
	// The error may quote a URL with a token, which the Rollout's owner is not to see.
	n.warn(ro, fmt.Sprintf("%s could not be sent to %q; the operator's log says why", triggerOf(event.Reason), service))
}
