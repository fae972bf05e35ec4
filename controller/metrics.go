package controller

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

// subjectMetrics is a prometheus.Collector of what the last plans saw. So only
// the leader reports, and only on its own Rollouts, Experiments and runs.
type subjectMetrics struct {
	mu       sync.Mutex
	subjects map[patch.Ref]*observed
}

type observed struct {
	object     metav1.Object
	reconciles reconciles

	// The rest is for Rollouts.
	wait   traffic.WaitReason
	events map[eventClass]int
	// abortSeen is when an abort was first seen, for as long as the canary has traffic.
	abortSeen time.Time
	// lastAbort is 0 until an abort has taken the traffic off.
	lastAbort time.Duration
}

type eventClass struct{ eventType, reason string }

func newSubjectMetrics() *subjectMetrics {
	return &subjectMetrics{subjects: map[patch.Ref]*observed{}}
}

func (m *subjectMetrics) observe(subject patch.Ref, object metav1.Object, p *plan, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	o := m.subjects[subject]
	if o == nil || o.object.GetUID() != object.GetUID() {
		o = &observed{events: map[eventClass]int{}}
		m.subjects[subject] = o
	}
	o.object, o.wait = object, ""
	ro, isRollout := object.(*v1alpha1.Rollout)
	if !isRollout {
		return
	}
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

func (m *subjectMetrics) count(subject patch.Ref, took time.Duration, failed bool, events []patch.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if o := m.subjects[subject]; o != nil {
		o.reconciles.add(took, failed)
		for _, event := range events {
			o.events[eventClass{event.Type, event.Reason}]++
		}
	}
}

func (m *subjectMetrics) forget(subject patch.Ref) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.subjects, subject)
}

// Describe describes nothing, which lets one process register several instances.
func (m *subjectMetrics) Describe(chan<- *prometheus.Desc) {}

// Collect holds no lock while it sends, as every plan needs that lock.
func (m *subjectMetrics) Collect(to chan<- prometheus.Metric) {
	m.mu.Lock()
	all := slices.Collect(maps.Values(m.subjects))
	m.mu.Unlock()
	for _, live := range all {
		m.mu.Lock()
		o := *live
		o.events = maps.Clone(o.events)
		m.mu.Unlock()
		for _, metric := range o.metrics() {
			to <- metric
		}
	}
}

func (o *observed) metrics() []prometheus.Metric {
	s := series{of: o.object}
	switch object := o.object.(type) {
	case *v1alpha1.Rollout:
		s.addRollout(object, o)
		s.addReconciles(rolloutReconciles, &o.reconciles)
	case *v1alpha1.AnalysisRun:
		s.addRun(object)
		s.addReconciles(runReconciles, &o.reconciles)
	case *v1alpha1.Experiment:
		s.addExperiment(object)
		s.addReconciles(experimentReconciles, &o.reconciles)
	}
	return s.all
}

// series gathers the metrics of one object.
type series struct {
	of  metav1.Object
	all []prometheus.Metric
}

func (s *series) add(desc *prometheus.Desc, valueType prometheus.ValueType, value float64, labels ...string) {
	s.all = append(s.all, prometheus.MustNewConstMetric(desc, valueType, value, append([]string{s.of.GetNamespace(), s.of.GetName()}, labels...)...))
}

func (s *series) gauge(desc *prometheus.Desc, value int32, labels ...string) {
	s.add(desc, prometheus.GaugeValue, float64(value), labels...)
}

// oneOf adds a 1 for the current phase and a 0 for the others, as the last label.
func (s *series) oneOf(desc *prometheus.Desc, phases []string, current string, labels ...string) {
	for _, phase := range phases {
		if phase == current {
			s.gauge(desc, 1, append(labels, phase)...)
		} else {
			s.gauge(desc, 0, append(labels, phase)...)
		}
	}
}

func (s *series) addRollout(ro *v1alpha1.Rollout, o *observed) {
	status, strategy, phase := &ro.Status, strategyLabel(ro), phaseLabel(ro)
	s.gauge(infoMetric, 1, strategy, routerLabel(ro), phase)
	s.oneOf(phaseMetric, phaseLabels, phase, strategy)
	s.gauge(desiredMetric, ptr.Deref(ro.Spec.Replicas, max(status.HPAReplicas, 1)))
	s.gauge(updatedMetric, status.UpdatedReplicas)
	s.gauge(availableMetric, status.AvailableReplicas)
	s.gauge(unavailableMetric, max(status.Replicas-status.AvailableReplicas, 0))
	if weights := status.Canary.Weights; weights != nil {
		s.gauge(weightMetric, weights.Canary.Weight)
	}
	if o.wait != "" {
		s.gauge(waitMetric, 1, string(o.wait))
	}
	if o.lastAbort > 0 {
		s.add(abortMetric, prometheus.GaugeValue, o.lastAbort.Seconds())
	}
	for class, count := range o.events {
		s.add(eventsMetric, prometheus.CounterValue, float64(count), class.eventType, class.reason)
	}
}
