package writes

import (
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/runs"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// stepLabel holds the index of the step that an AnalysisRun is.
const stepLabel = "step-index"

// updateRuns creates the current AnalysisRuns, and stops all others.
func updateRuns(facts *snapshot.Snapshot, at *progress.Progress, report *v1alpha1.RolloutStatus) (writes []patch.Write) {
	current := at.CurrentRuns()
	for _, run := range facts.Runs().All() {
		if analysis.Unfinished(run) && !slices.Contains(current, run.Name) {
			writes = append(writes, analysis.Terminate(run))
		}
	}
	create := func(named *v1alpha1.CurrentAnalysisRun, spec *v1alpha1.Analysis, labels map[string]string) {
		if named == nil || named.Status.Finished() || facts.Objects.Object(kinds.AnalysisRun, facts.Rollout.Namespace, named.Name) != nil {
			return
		}
		built, problem := runs.Analysis(facts, spec, false, at.Arguments(facts, report))
		if problem != nil {
			return // validation reports it
		}
		own := ptr.Deref(spec.AnalysisRunMetadata, v1alpha1.Metadata{})
		metadata := v1alpha1.Metadata{
			Labels: edit.With(edit.Merged(facts.Selector.MatchLabels, own.Labels, labels), v1alpha1.HashLabel, at.Hash),
			Annotations: edit.Merged(own.Annotations, map[string]string{
				v1alpha1.RevisionAnnotation: strconv.FormatInt(at.Number, 10), analysis.DigestAnnotation: analysis.Digest(spec),
			}),
		}
		writes = append(writes, facts.Runs().Create(named.Name, metadata, built, "start AnalysisRun "+named.Name+": the update has come to it"))
	}
	if spec := at.BackgroundAnalysis(facts); spec != nil {
		create(at.Steps.BackgroundRun, spec, map[string]string{"rollout-type": "Background"})
	}
	if spec := at.StepAnalysis(facts); spec != nil {
		labels := map[string]string{"rollout-type": "Step", stepLabel: strconv.Itoa(at.Steps.Index)}
		if gate := facts.Outline.Gate(at.Steps.Index); gate != nil {
			labels = map[string]string{"rollout-type": gate.RunType}
		}
		create(at.Steps.StepRun, spec, labels)
	}
	return writes
}
