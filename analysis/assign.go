package analysis

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/names"
	"github.com/trafficshift/trafficshift/patch"
)

// InstanceID returns the [v1alpha1.InstanceIDLabel] of the runs that a
// controller with some instance id, or with none, has kept for itself.
func InstanceID(controllerID string) string {
	return names.Cut(strings.TrimSuffix("trafficshift-analysis-"+controllerID, "-"), validation.LabelValueMaxLength)
}

// Assign returns a Rollout's or an Experiment's changes, with an instance id on
// the AnalysisRuns that they create. Upstream's controller sees only the runs
// with its own id, so such a run has one writer from its first moment.
func Assign(changes patch.Changes, instanceID string) patch.Changes {
	changes.Writes = slices.Clone(changes.Writes)
	for i, w := range changes.Writes {
		if w.Verb != patch.Create || w.Target != kinds.AnalysisRun.Named(w.Target.Namespace, w.Target.Name) {
			continue
		}
		var run v1alpha1.AnalysisRun
		if json.Unmarshal(w.Body, &run) == nil {
			run.Labels = edit.With(run.Labels, v1alpha1.InstanceIDLabel, instanceID)
			changes.Writes[i].Body = edit.JSON(&run)
		}
	}
	return changes
}
