package arms

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func templateOf(spec v1alpha1.ExperimentAnalysis) []v1alpha1.AnalysisTemplateRef {
	return []v1alpha1.AnalysisTemplateRef{{TemplateName: spec.TemplateName, ClusterScope: &spec.ClusterScope}}
}

var variable = regexp.MustCompile(`\{\{\s*((?:templates|experiment)\.[^\s{}]*)\s*\}\}`)

// buildRun builds an analysis, with the arms' real names and hashes.
func (e *Experiment) buildRun(spec v1alpha1.ExperimentAnalysis, availableAt time.Time) (v1alpha1.AnalysisRunSpec, *traffic.Problem) {
	values := map[string]string{"experiment.availableAt": availableAt.UTC().Format(time.RFC3339)}
	if length, timed := e.length(); timed {
		values["experiment.finishedAt"] = availableAt.Add(length).UTC().Format(time.RFC3339)
	}
	for _, arm := range e.Arms {
		values["templates."+arm.Name+".podTemplateHash"], values["templates."+arm.Name+".replicaset.name"] = arm.Hash, arm.SetName
	}
	args, unknown := slices.Clone(spec.Args), ""
	for i, arg := range args {
		if arg.Value == nil {
			continue
		}
		args[i].Value = new(variable.ReplaceAllStringFunc(*arg.Value, func(use string) string {
			value, known := values[variable.FindStringSubmatch(use)[1]]
			if !known {
				unknown = use
			}
			return value
		}))
	}
	if unknown != "" {
		return v1alpha1.AnalysisRunSpec{}, &traffic.Problem{
			Field: ".args", Detail: fmt.Sprintf("%q has no value", unknown),
			Fix: "use templates.ARM.podTemplateHash, templates.ARM.replicaset.name, experiment.availableAt or, with a duration, experiment.finishedAt",
		}
	}
	return analysis.Build(e.objects, analysis.Request{
		Namespace: e.Namespace, Templates: templateOf(spec), Args: args, DryRun: e.Spec.DryRun, Retention: e.Spec.MeasurementRetention, Measurer: e.runs.Measurer,
	})
}

func (e *Experiment) length() (length time.Duration, timed bool) {
	length, err := time.ParseDuration(e.Spec.Duration)
	return length, err == nil
}

// followRuns returns the state of the analyses, starting them if asked to. With
// anew, it forgets those that had no verdict, unless they have failed.
func (e *Experiment) followRuns(start, anew bool, now time.Time) (statuses []v1alpha1.ExperimentAnalysisRun) {
	for _, spec := range e.Spec.Analyses {
		status := v1alpha1.ExperimentAnalysisRun{Name: spec.Name}
		if i := slices.IndexFunc(e.Status.AnalysisRuns, func(run v1alpha1.ExperimentAnalysisRun) bool { return run.Name == spec.Name }); i >= 0 {
			status = e.Status.AnalysisRuns[i]
		}
		run, taken := e.runs.Get(status.AnalysisRun)
		if phase, _ := analysis.Phase(run); anew && !status.Phase.Finished() && (phase == v1alpha1.AnalysisSuccessful || !phase.Finished()) {
			continue
		}
		stoppedEarly := run != nil && run.Status.Phase == v1alpha1.AnalysisSuccessful && analysis.Unproven(run, now) != ""
		if start && (status.AnalysisRun == "" || taken || stoppedEarly || e.runs.Attention(run, now).Replace) {
			status = v1alpha1.ExperimentAnalysisRun{Name: spec.Name, AnalysisRun: e.runs.Start(e.Name+"-"+spec.Name, func(*v1alpha1.AnalysisRun) bool { return false })}
		}
		if run, _ := e.runs.Get(status.AnalysisRun); run != nil || !status.Phase.Finished() {
			status.Phase, status.Message = analysis.Phase(run)
		}
		if status.AnalysisRun != "" {
			statuses = append(statuses, status)
		}
	}
	return statuses
}

// writeRuns creates the runs that a status names, and stops those that it has dropped. At the end it stops all.
func (e *Experiment) writeRuns(status *v1alpha1.ExperimentStatus) (writes []patch.Write) {
	for _, run := range e.runs.All() {
		isIt := func(named v1alpha1.ExperimentAnalysisRun) bool { return named.AnalysisRun == run.Name }
		named, wasNamed := slices.ContainsFunc(status.AnalysisRuns, isIt), slices.ContainsFunc(e.Status.AnalysisRuns, isIt)
		// A run that is newer than all those named may be named by a status that the cache lacks.
		replaced := slices.ContainsFunc(status.AnalysisRuns, func(named v1alpha1.ExperimentAnalysisRun) bool {
			other, _ := e.runs.Get(named.AnalysisRun)
			return other != nil && !other.CreationTimestamp.Before(&run.CreationTimestamp)
		})
		if analysis.Unfinished(run) && (status.Phase.Finished() || !named && (wasNamed || replaced)) {
			writes = append(writes, analysis.Terminate(run))
		}
	}
	if status.Phase.Finished() {
		return writes
	}
	for _, named := range status.AnalysisRuns {
		i := slices.IndexFunc(e.Spec.Analyses, func(spec v1alpha1.ExperimentAnalysis) bool { return spec.Name == named.Name })
		if run, _ := e.runs.Get(named.AnalysisRun); run != nil || named.Phase.Finished() || e.Problem != nil || status.AvailableAt == nil {
			continue
		}
		if spec, problem := e.buildRun(e.Spec.Analyses[i], status.AvailableAt.Time); problem == nil {
			writes = append(writes, e.runs.Create(named.AnalysisRun, e.Spec.AnalysisRunMetadata, spec, "start analysis "+named.Name+": all arms are available"))
		}
	}
	return writes
}
