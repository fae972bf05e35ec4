package controller

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// This file has upstream's metrics of AnalysisRuns, Experiments and reconciles.

var (
	runInfoMetric         = describe("analysis_run_info", "Information about an AnalysisRun.", "phase")
	runPhaseMetric        = describe("analysis_run_phase", "1 for the phase that an AnalysisRun is in, and 0 for the others.", "phase")
	metricTypeMetric      = describe("analysis_run_metric_type", "The provider of an AnalysisRun's metric.", "metric", "type")
	metricPhaseMetric     = describe("analysis_run_metric_phase", "1 for the phase that a metric is in, and 0 for the others.", "metric", "type", "dry_run", "phase")
	experimentInfoMetric  = describe("experiment_info", "Information about an Experiment.", "phase")
	experimentPhaseMetric = describe("experiment_phase", "1 for the phase that an Experiment is in, and 0 for the others.", "phase")

	rolloutReconciles    = describeReconciles("rollout", "a Rollout")
	runReconciles        = describeReconciles("analysis_run", "an AnalysisRun")
	experimentReconciles = describeReconciles("experiment", "an Experiment")
)

var analysisPhases = []string{"Pending", "Running", "Successful", "Inconclusive", "Failed", "Error"}

func (s *series) addRun(run *v1alpha1.AnalysisRun) {
	s.gauge(runInfoMetric, 1, analysisPhaseLabel(run.Status.Phase))
	s.oneOf(runPhaseMetric, analysisPhases, analysisPhaseLabel(run.Status.Phase))
	seen := map[string]bool{}
	for _, raw := range run.Spec.Metrics {
		var metric struct {
			Name     string
			Provider map[string]json.RawMessage
		}
		// A series that is there twice would fail the whole page.
		if json.Unmarshal(raw.Raw, &metric) != nil || len(metric.Provider) != 1 || seen[metric.Name] {
			continue
		}
		seen[metric.Name] = true
		var result v1alpha1.MetricResult
		if i := slices.IndexFunc(run.Status.MetricResults, func(r v1alpha1.MetricResult) bool { return r.Name == metric.Name }); i >= 0 {
			result = run.Status.MetricResults[i]
		}
		provider := providerLabel(slices.Collect(maps.Keys(metric.Provider))[0])
		s.gauge(metricTypeMetric, 1, metric.Name, provider)
		s.oneOf(metricPhaseMetric, analysisPhases, analysisPhaseLabel(result.Phase), metric.Name, provider, strconv.FormatBool(result.DryRun))
		if len(seen) == maxMetricsOfRun {
			return
		}
	}
}

// maxMetricsOfRun keeps one run from filling the page.
const maxMetricsOfRun = 100

func (s *series) addExperiment(ex *v1alpha1.Experiment) {
	s.gauge(experimentInfoMetric, 1, analysisPhaseLabel(ex.Status.Phase))
	s.oneOf(experimentPhaseMetric, analysisPhases, analysisPhaseLabel(ex.Status.Phase))
}

type reconcileMetrics struct{ times, errors *prometheus.Desc }

func describeReconciles(prefix, subject string) reconcileMetrics {
	return reconcileMetrics{
		describe(prefix+"_reconcile", "The seconds that the reconciles of "+subject+" took."),
		describe(prefix+"_reconcile_error", "The reconciles of "+subject+" that failed."),
	}
}

var reconcileBuckets = [...]float64{0.01, 0.15, 0.25, 0.5, 1}

// reconciles is the histogram of one subject.
type reconciles struct {
	count, errors uint64
	seconds       float64
	within        [len(reconcileBuckets)]uint64
}

func (r *reconciles) add(took time.Duration, failed bool) {
	r.count, r.seconds = r.count+1, r.seconds+took.Seconds()
	if failed {
		r.errors++
	}
	for i, bound := range reconcileBuckets {
		if took.Seconds() <= bound {
			r.within[i]++
		}
	}
}

func (s *series) addReconciles(metrics reconcileMetrics, r *reconciles) {
	buckets := map[float64]uint64{}
	for i, bound := range reconcileBuckets {
		buckets[bound] = r.within[i]
	}
	s.all = append(s.all, prometheus.MustNewConstHistogram(metrics.times, r.count, r.seconds, buckets, s.of.GetNamespace(), s.of.GetName()))
	s.add(metrics.errors, prometheus.CounterValue, float64(r.errors))
}
