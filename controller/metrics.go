package controller

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, append([]string{"namespace", "name"}, labels...), nil)
}

// The metrics that start with rollout_ have upstream's names, for its dashboards.
var (
	infoMetric        = describe("rollout_info", "Information about a Rollout.", "strategy", "traffic_router", "phase")
	phaseMetric       = describe("rollout_phase", "1 for the phase that a Rollout is in, and 0 for the others.", "strategy", "phase")
	desiredMetric     = describe("rollout_info_replicas_desired", "The pods that a Rollout asks for.")
	updatedMetric     = describe("rollout_info_replicas_updated", "The pods of a Rollout's current revision.")
	availableMetric   = describe("rollout_info_replicas_available", "A Rollout's available pods.")
	unavailableMetric = describe("rollout_info_replicas_unavailable", "A Rollout's pods that are not available.")
	eventsMetric      = describe("rollout_events_total", "The Events recorded for a Rollout.", "type", "reason")
	weightMetric      = describe("trafficshift_rollout_canary_weight", "The weight that the routers were last seen to give the canary.")
	waitMetric        = describe("trafficshift_rollout_waiting", "1 while a Rollout waits, with the most telling reason.", "reason")
	abortMetric       = describe("trafficshift_rollout_abort_seconds", "How long the last abort took until the canary had no traffic.")
)

// rolloutMetrics is a prometheus.Collector of what the last plans saw. So only
// the leader reports, and only on its own Rollouts.
type rolloutMetrics struct {
	mu       sync.Mutex
	rollouts map[patch.Ref]*observedRollout
}

type observedRollout struct {
	rollout *v1alpha1.Rollout
	wait    traffic.WaitReason
	events  map[eventClass]int
	// abortSeen is when an abort was first seen, for as long as the canary has traffic.
	abortSeen time.Time
	// lastAbort is 0 until an abort has taken the traffic off.
	lastAbort time.Duration
}

type eventClass struct{ eventType, reason string }

func newRolloutMetrics() *rolloutMetrics {
	return &rolloutMetrics{rollouts: map[patch.Ref]*observedRollout{}}
}

func (m *rolloutMetrics) observe(subject patch.Ref, ro *v1alpha1.Rollout, p *plan, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	o := m.rollouts[subject]
	if o == nil || o.rollout.UID != ro.UID {
		o = &observedRollout{events: map[eventClass]int{}}
		m.rollouts[subject] = o
	}
	o.rollout, o.wait = ro, ""
	if len(p.Waits) > 0 {
		o.wait = p.Waits[0].Reason
	}
	switch {
	case !ro.Status.Abort && !p.retreats():
		o.abortSeen = time.Time{}
	case canaryHasTraffic(ro):
		o.abortSeen = cmp.Or(o.abortSeen, now)
	case !o.abortSeen.IsZero():
		o.lastAbort, o.abortSeen = now.Sub(o.abortSeen), time.Time{}
	}
}

// canaryHasTraffic goes by the status. Without a router, every pod has traffic.
func canaryHasTraffic(ro *v1alpha1.Rollout) bool {
	if weights := ro.Status.Canary.Weights; weights != nil {
		return weights.Canary.Weight > 0
	}
	return ro.Status.UpdatedReplicas > 0
}

func (m *rolloutMetrics) count(subject patch.Ref, events []patch.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if o := m.rollouts[subject]; o != nil {
		for _, event := range events {
			o.events[eventClass{event.Type, event.Reason}]++
		}
	}
}

func (m *rolloutMetrics) forget(subject patch.Ref) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.rollouts, subject)
}

// Describe describes nothing, which lets one process register several instances.
func (m *rolloutMetrics) Describe(chan<- *prometheus.Desc) {}

// Collect holds no lock while it sends, as every plan needs that lock.
func (m *rolloutMetrics) Collect(to chan<- prometheus.Metric) {
	m.mu.Lock()
	all := slices.Collect(maps.Values(m.rollouts))
	m.mu.Unlock()
	for _, o := range all {
		m.mu.Lock()
		metrics := o.metrics()
		m.mu.Unlock()
		for _, metric := range metrics {
			to <- metric
		}
	}
}

func (o *observedRollout) metrics() (all []prometheus.Metric) {
	ro, status := o.rollout, &o.rollout.Status
	add := func(desc *prometheus.Desc, valueType prometheus.ValueType, value float64, labels ...string) {
		all = append(all, prometheus.MustNewConstMetric(desc, valueType, value, append([]string{ro.Namespace, ro.Name}, labels...)...))
	}
	gauge := func(desc *prometheus.Desc, value int32, labels ...string) {
		add(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	strategy, phase := strategyLabel(ro), phaseLabel(ro)
	gauge(infoMetric, 1, strategy, routerLabel(ro), phase)
	for _, other := range phaseLabels {
		if other == phase {
			gauge(phaseMetric, 1, strategy, other)
		} else {
			gauge(phaseMetric, 0, strategy, other)
		}
	}
	gauge(desiredMetric, ptr.Deref(ro.Spec.Replicas, max(status.HPAReplicas, 1)))
	gauge(updatedMetric, status.UpdatedReplicas)
	gauge(availableMetric, status.AvailableReplicas)
	gauge(unavailableMetric, max(status.Replicas-status.AvailableReplicas, 0))
	if weights := status.Canary.Weights; weights != nil {
		gauge(weightMetric, weights.Canary.Weight)
	}
	if o.wait != "" {
		gauge(waitMetric, 1, string(o.wait))
	}
	if o.lastAbort > 0 {
		add(abortMetric, prometheus.GaugeValue, o.lastAbort.Seconds())
	}
	for class, count := range o.events {
		add(eventsMetric, prometheus.CounterValue, float64(count), class.eventType, class.reason)
	}
	return all
}
