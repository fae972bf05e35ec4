package analysis

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
)

const (
	retryAfterError = 10 * time.Second
	// leastInterval is the precision of the times in a status.
	leastInterval  = time.Second
	stoppedMessage = "stopped before it had a result"
)

// history is one metric's part of a status.
type history struct{ *v1alpha1.MetricResult }

func (h history) last() *v1alpha1.Measurement {
	if len(h.Measurements) == 0 {
		return nil
	}
	return &h.Measurements[len(h.Measurements)-1]
}

func (h history) inFlight() bool { return h.last() != nil && !h.last().Phase.Finished() }

func (h history) stopped() bool {
	return h.last() != nil && h.last().Phase == v1alpha1.AnalysisInconclusive && h.last().Message == stoppedMessage
}

// lastNumber returns the number of the last measurement, or 0.
func (h history) lastNumber() int32 {
	if h.inFlight() || h.stopped() {
		return h.Count + h.Error + 1
	}
	return h.Count + h.Error
}

// nextAt returns when a metric with nothing in flight is measured next.
func (h history) nextAt(m *metric, runStarted time.Time) time.Time {
	last := h.last()
	if last == nil {
		return runStarted.Add(m.initialDelay)
	}
	finished := cmp.Or(last.FinishedAt, &metav1.Time{Time: runStarted})
	if last.Phase == v1alpha1.AnalysisError {
		return finished.Add(retryAfterError)
	}
	return finished.Add(max(m.interval, leastInterval))
}

func (h history) start(now *metav1.Time) {
	h.Measurements = append(h.Measurements, v1alpha1.Measurement{Phase: v1alpha1.AnalysisRunning, StartedAt: now})
}

// record counts a result, if it is that of the measurement in flight.
func (h history) record(result Result, now *metav1.Time) {
	if !h.inFlight() || result.ID != (ID{h.Name, h.lastNumber()}) {
		return
	}
	last := h.last()
	if len(result.Metadata) > 0 {
		last.Metadata = edit.Merged(last.Metadata, result.Metadata)
	}
	if !result.Phase.Finished() {
		return
	}
	last.Phase, last.Value, last.Message, last.FinishedAt = result.Phase, result.Value, result.Message, now
	switch result.Phase {
	case v1alpha1.AnalysisSuccessful:
		h.Count, h.Successful, h.ConsecutiveError, h.ConsecutiveSuccess = h.Count+1, h.Successful+1, 0, h.ConsecutiveSuccess+1
	case v1alpha1.AnalysisFailed:
		h.Count, h.Failed, h.ConsecutiveError, h.ConsecutiveSuccess = h.Count+1, h.Failed+1, 0, 0
	case v1alpha1.AnalysisInconclusive:
		h.Count, h.Inconclusive, h.ConsecutiveError, h.ConsecutiveSuccess = h.Count+1, h.Inconclusive+1, 0, 0
	default:
		h.Error, h.ConsecutiveError, h.ConsecutiveSuccess = h.Error+1, h.ConsecutiveError+1, 0
	}
}

// stop ends the measurement in flight. It adds to no counter, since a Rollout
// takes a count for evidence.
func (h history) stop(now *metav1.Time) {
	if last := h.last(); h.inFlight() {
		last.Phase, last.Message, last.FinishedAt = v1alpha1.AnalysisInconclusive, stoppedMessage, now
	}
}

// trim keeps the newest measurements that fit both limits, and at least one.
func (h history) trim(count, bytes int) {
	for i := len(h.Measurements) - 1; i >= 0; i-- {
		bytes -= len(edit.JSON(&h.Measurements[i]))
		if kept := len(h.Measurements) - 1 - i; kept >= count || kept > 0 && bytes < 0 {
			h.Measurements = h.Measurements[i+1:]
			return
		}
	}
}
