package analysis

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/names"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/patch"
)

// Series is the names of the attempts at one AnalysisRun or Experiment: the
// base, and then the base with the separator and 1, 2 and so on.
//
// The owner's status names an attempt before it is created, so that a result
// is never missed.
type Series struct {
	Base, Separator string
}

// Has reports whether a name is one of the series.
func (s Series) Has(name string) bool {
	attempt, err := strconv.Atoi(name[strings.LastIndex(name, s.Separator)+1:])
	return name == s.name(0) || err == nil && name == s.name(attempt)
}

// Next returns the first name that is usable.
func (s Series) Next(usable func(name string) bool) string {
	attempt := 0
	for !usable(s.name(attempt)) {
		attempt++
	}
	return s.name(attempt)
}

// name shortens the base where an attempt's name would be too long.
func (s Series) name(attempt int) string {
	if attempt == 0 {
		return names.Fit(s.Base)
	}
	suffix := s.Separator + strconv.Itoa(attempt)
	return names.Cut(s.Base, names.Longest-len(suffix)) + suffix
}

// Runs is the AnalysisRuns of one owner.
type Runs struct {
	Objects   *store.Store
	OwnerKind kinds.Kind
	Owner     metav1.Object
	// Measurer is nil if another controller measures them.
	Measurer *Measurer
}

// All returns the runs, oldest first.
func (r Runs) All() []*v1alpha1.AnalysisRun {
	return store.Owned[*v1alpha1.AnalysisRun](r.Objects, kinds.AnalysisRun, r.OwnerKind, r.Owner)
}

// Get returns a run, or nil. taken says that the name is another owner's.
func (r Runs) Get(name string) (run *v1alpha1.AnalysisRun, taken bool) {
	run = store.Get[*v1alpha1.AnalysisRun](r.Objects, kinds.AnalysisRun, r.Owner.GetNamespace(), name)
	if run != nil && !r.OwnerKind.Controls(r.Owner, run) {
		return nil, true
	}
	return run, false
}

// Start returns the name for a new attempt. A run that still goes on is taken up,
// if it passes a test.
func (r Runs) Start(base string, takesUp func(*v1alpha1.AnalysisRun) bool) string {
	return Series{base, "."}.Next(func(name string) bool {
		run, taken := r.Get(name)
		return !taken && (run == nil || Unfinished(run) && run.DecodeError() == nil && takesUp(run))
	})
}

// DigestAnnotation identifies the part of a Rollout's spec that a run or an
// Experiment was made from.
const DigestAnnotation = "trafficshift/spec-digest"

// Digest returns the value of [DigestAnnotation].
func Digest[T v1alpha1.Analysis | v1alpha1.ExperimentStep](spec *T) string {
	return podtemplate.HashBytes(edit.JSON(spec))
}

// IsFrom reports whether an object was made from the spec with this digest, as
// far as it says.
func IsFrom(object metav1.Object, digest string) bool {
	return cmp.Or(object.GetAnnotations()[DigestAnnotation], digest) == digest
}

// Unfinished reports whether a run still has to be told to stop.
func Unfinished(run *v1alpha1.AnalysisRun) bool {
	return !run.Status.Phase.Finished() && !run.Spec.Terminate && run.DeletionTimestamp == nil
}

// Phase returns the phase and message of a run, which may not exist yet. A run
// that does not decode is in error: waiting on it could hide a failure.
func Phase(run *v1alpha1.AnalysisRun) (v1alpha1.AnalysisPhase, string) {
	if run == nil {
		return v1alpha1.AnalysisPending, ""
	}
	if bad := run.DecodeError(); bad != nil {
		return v1alpha1.AnalysisError, bad.String() + "; retry for a new run, and correct what wrote that field"
	}
	if run.Status.Phase == v1alpha1.AnalysisSuccessful && !run.Spec.Terminate {
		if result := neverSucceeded(run); result != nil {
			return v1alpha1.AnalysisInconclusive, fmt.Sprintf("no measurement of %.80q was successful", result.Name)
		}
	}
	return cmp.Or(run.Status.Phase, v1alpha1.AnalysisPending), run.Status.Message
}

// Create returns the write that creates a run.
func (r Runs) Create(name string, metadata v1alpha1.Metadata, spec v1alpha1.AnalysisRunSpec, reason string) patch.Write {
	run := &v1alpha1.AnalysisRun{TypeMeta: kinds.AnalysisRun.TypeMeta(), Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: r.Owner.GetNamespace(), Name: name, Annotations: metadata.Annotations,
		Labels:          edit.With(metadata.Labels, v1alpha1.InstanceIDLabel, r.Owner.GetLabels()[v1alpha1.InstanceIDLabel]),
		OwnerReferences: []metav1.OwnerReference{r.OwnerKind.Controller(r.Owner)},
	}}
	return edit.Create(kinds.AnalysisRun, run, reason, edit.Normal(patch.ReasonAnalysisRunCreated, "Created AnalysisRun "+name))
}

// Terminate returns the write that stops a run.
func Terminate(run *v1alpha1.AnalysisRun) patch.Write {
	var p edit.Patch
	p.Set("/spec/terminate", true)
	return p.Write(kinds.AnalysisRun, run, "stop AnalysisRun "+run.Name+": nothing depends on it any more")
}
