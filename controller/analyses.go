package controller

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

// Analyses says which AnalysisRuns a controller measures. A run must have one writer.
type Analyses string

// The values of Analyses.
const (
	// OwnAnalyses, the default, measures the runs that the controller creates.
	// They get an instance id of their own, which hides them from upstream's controller.
	// A run of another's that an update waits for is replaced once nobody measures it.
	OwnAnalyses Analyses = "own"
	// AllAnalyses also measures every run that has the controller's instance id.
	// No other controller with that id may measure analyses.
	AllAnalyses Analyses = "all"
	// NoAnalyses leaves new runs to another controller. Those that this one has
	// kept for itself before are measured to their end, as no other sees them.
	NoAnalyses Analyses = "none"
)

// MarshalText returns the value as it is.
func (a Analyses) MarshalText() ([]byte, error) { return []byte(a), nil }

// UnmarshalText accepts own, all and none.
func (a *Analyses) UnmarshalText(text []byte) error {
	if !slices.Contains([]Analyses{OwnAnalyses, AllAnalyses, NoAnalyses}, Analyses(text)) {
		return fmt.Errorf("the analyses to measure are %q; use own, all or none", text)
	}
	*a = Analyses(text)
	return nil
}

// ownRunsID is the instance id of the runs that the controller creates. That of a
// controller for another kind differs, so that one for Rollouts can run beside it.
func (o *Options) ownRunsID() string {
	if o.Kind != nil {
		return analysis.InstanceID(strings.TrimSuffix(strings.ToLower(o.Kind.Kind)+"."+o.InstanceID, "."))
	}
	return analysis.InstanceID(o.InstanceID)
}

// measuredIDs returns the instance ids of the runs that the controller measures.
func (o *Options) measuredIDs() []string {
	if o.Analyses == AllAnalyses {
		return []string{o.ownRunsID(), o.InstanceID}
	}
	return []string{o.ownRunsID()}
}

func (o *Options) measures(run *v1alpha1.AnalysisRun) bool {
	return o.runsNamespace(run.Namespace) && slices.Contains(o.measuredIDs(), run.Labels[v1alpha1.InstanceIDLabel])
}

// asMeasurer returns nil if new runs are left to another controller.
func (o *Options) asMeasurer(providers map[string]Provider) *rollout.Measurer {
	if o.Analyses == NoAnalyses {
		return nil
	}
	return &rollout.Measurer{
		InstanceIDs: o.measuredIDs(), Providers: slices.Sorted(maps.Keys(providers)), LacksSigV4: o.SigV4 == nil && o.Providers["prometheus"] == nil,
	}
}

// assignRuns keeps the runs that some changes create for this controller, if it is to measure them.
func (o *Options) assignRuns(changes patch.Changes) patch.Changes {
	if o.Analyses == NoAnalyses {
		return changes
	}
	return analysis.Assign(changes, o.ownRunsID())
}

// planAnalysis also starts and stops the run's measurements, and waits for none.
func (r *reconciler) planAnalysis(subject patch.Ref, run *v1alpha1.AnalysisRun) plan {
	if !r.options.measures(run) {
		r.measurer.forget(subject)
		r.metrics.forget(subject)
		return plan{object: run}
	}
	options := analysis.Options{Providers: slices.Collect(maps.Keys(r.measurer.providers))}
	next, err := analysis.Next(run, r.measurer.results(subject, run.UID), time.Now(), options)
	if err != nil {
		// Only an edit can help, so there is no retry. The run's owner reports it too.
		r.measurer.log.Error(err, "cannot measure an analysis")
	}
	r.measurer.follow(subject, run, &next)
	r.metrics.observe(subject, run, nil, time.Now())
	return plan{
		Plan: rollout.Plan{Changes: next.Changes, RequeueAfter: next.RequeueAfter}, object: run,
		failsRun: !run.Status.Phase.Finished() && aborts(next.Phase),
	}
}
