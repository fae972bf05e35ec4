// Package arms plans an Experiment, for package experiment if it stands alone
// and for package rollout if it is a step. Either has package traffic decide
// when the arms' pods may come and go.
package arms

import (
	"cmp"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/kube/names"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

const (
	experimentAnnotation = "experiment.argoproj.io/name"
	templateAnnotation   = "experiment.argoproj.io/template-name"

	// RolesAnnotation maps a step's weighted arms to the roles that they copy.
	RolesAnnotation = "trafficshift/arms"
	// StepAnnotation holds the index of the step that an Experiment is.
	StepAnnotation = "trafficshift/step"
)

// Experiment is an Experiment and its objects as they were read.
type Experiment struct {
	*v1alpha1.Experiment
	Arms []Arm
	// Problem keeps anything new from starting.
	Problem *traffic.Problem
	// Ambiguous says that an arm shares its hash, as one of upstream's can. No
	// lane could select it alone, so the Experiment can only be wound down.
	Ambiguous bool

	objects *store.Store
	runs    analysis.Runs
	sets    []*appsv1.ReplicaSet
}

// Arm is one template and its objects.
type Arm struct {
	*v1alpha1.ExperimentTemplate
	// SetName is the name of the ReplicaSet, which is nil until it exists.
	SetName, Hash string
	ReplicaSet    *appsv1.ReplicaSet
	// ServiceName is empty if the arm is to have no Service. ServiceTaken says
	// that another's Service has that name.
	ServiceName  string
	OwnService   *corev1.Service
	ServiceTaken bool
	// Like is the role that the arm's lanes copy, if it is a Rollout's and has any.
	Like traffic.Role
	// ServiceIsLane leaves the Service to package subsets.
	ServiceIsLane bool
}

// Pods returns how many pods the arm runs.
func (a *Arm) Pods() int32 { return ptr.Deref(a.Replicas, 1) }

// Available reports whether all the arm's pods are ready.
func (a *Arm) Available() bool {
	return a.ReplicaSet != nil && replicasets.Available(a.ReplicaSet) >= a.Pods()
}

func (a *Arm) isDown() bool {
	return a.Pods() > 0 && (a.ReplicaSet == nil || a.ReplicaSet.Status.ReadyReplicas == 0)
}

// HasPods reports whether any arm asks for pods.
func (e *Experiment) HasPods() bool {
	return slices.ContainsFunc(e.sets, func(rs *appsv1.ReplicaSet) bool { return replicasets.Replicas(rs) > 0 })
}

// Unfinished reports whether an Experiment is to run.
func Unfinished(ex *v1alpha1.Experiment) bool {
	return !ex.Status.Phase.Finished() && !ex.Spec.Terminate && ex.DeletionTimestamp == nil
}

// Needs returns the queries that Observe depends on.
func Needs(objects *store.Store, ex *v1alpha1.Experiment) []patch.Query {
	queries := []patch.Query{store.OwnedBy(kinds.ReplicaSet, ex)}
	for i := range ex.Spec.Templates {
		template := &ex.Spec.Templates[i]
		if name := serviceName(ex, template); name != "" {
			queries = append(queries, store.Named(kinds.Service, ex.Namespace, name))
		}
		if Unfinished(ex) {
			queries = append(queries, store.Named(kinds.ReplicaSet, ex.Namespace, names.Fit(ex.Name+"-"+template.Name)))
		}
	}
	if len(ex.Spec.Analyses) > 0 {
		queries = append(queries, store.OwnedBy(kinds.AnalysisRun, ex))
	}
	if Unfinished(ex) {
		for _, spec := range ex.Spec.Analyses {
			queries = append(queries, analysis.Needs(objects, ex.Namespace, templateOf(spec))...)
		}
		for _, run := range ex.Status.AnalysisRuns {
			queries = append(queries, store.Attempt(objects, kinds.AnalysisRun, kinds.Experiment, ex, run.AnalysisRun))
		}
	}
	return queries
}

// Observe finds an Experiment's objects.
func Observe(objects *store.Store, ex *v1alpha1.Experiment, measurer *analysis.Measurer) *Experiment {
	e := &Experiment{
		Experiment: ex, objects: objects,
		runs: analysis.Runs{Objects: objects, OwnerKind: kinds.Experiment, Owner: ex, Measurer: measurer},
		sets: store.Owned[*appsv1.ReplicaSet](objects, kinds.ReplicaSet, kinds.Experiment, ex),
	}
	for i, rs := range e.sets {
		e.sets[i] = replicasets.Labelled(rs)
	}
	for i := range ex.Spec.Templates[:min(len(ex.Spec.Templates), limits.Items)] {
		e.Arms = append(e.Arms, e.observeArm(&ex.Spec.Templates[i]))
	}
	if Unfinished(ex) {
		if e.Problem = e.Validate(); e.Problem != nil {
			e.Problem.Object = kinds.Experiment.Ref(ex)
		}
	}
	return e
}

// CheckHashes sets Ambiguous, given the hashes that other pods have.
func (e *Experiment) CheckHashes(taken func(hash string) bool) {
	seen := map[string]bool{}
	for _, rs := range e.sets {
		hash := rs.Labels[v1alpha1.HashLabel]
		e.Ambiguous = e.Ambiguous || seen[hash] || taken(hash)
		seen[hash] = true
	}
}

// AssignLanes says which arms a router sends to, and whether by Services.
func (e *Experiment) AssignLanes(byServices bool) {
	roles := marks.Decode[map[string]traffic.Role](e.Annotations, RolesAnnotation)
	for i := range e.Arms {
		arm := &e.Arms[i]
		arm.Like = roles[arm.Name]
		// Upstream has no annotation, and always routes to an arm's Service.
		arm.ServiceIsLane = arm.Like != "" && byServices || e.Annotations[RolesAnnotation] == "" && arm.OwnService != nil
	}
}

// idOf returns the Hash under which package traffic knows an arm's ReplicaSet.
func (e *Experiment) idOf(rs *appsv1.ReplicaSet) string {
	if e.Ambiguous {
		return "(" + rs.Name + ")"
	}
	return rs.Labels[v1alpha1.HashLabel]
}

func (e *Experiment) observeArm(template *v1alpha1.ExperimentTemplate) Arm {
	arm := Arm{ExperimentTemplate: template, SetName: names.Fit(e.Name + "-" + template.Name), ServiceName: serviceName(e.Experiment, template)}
	for _, rs := range e.sets {
		if rs.Annotations[templateAnnotation] == template.Name || rs.Name == arm.SetName {
			arm.ReplicaSet, arm.SetName, arm.Hash = rs, rs.Name, rs.Labels[v1alpha1.HashLabel]
		}
	}
	if arm.Hash == "" {
		// No revision's hash has an x, and like arms differ by their names.
		arm.Hash = "x" + podtemplate.HashBytes(append(podtemplate.Encode(&template.Template), arm.SetName...))
	}
	if service := store.Get[*corev1.Service](e.objects, kinds.Service, e.Namespace, arm.ServiceName); service != nil {
		if arm.ServiceTaken = !kinds.Experiment.Controls(e, service); !arm.ServiceTaken {
			arm.OwnService = service
		}
	}
	return arm
}

func serviceName(ex *v1alpha1.Experiment, template *v1alpha1.ExperimentTemplate) string {
	if template.Service == nil {
		return ""
	}
	return cmp.Or(template.Service.Name, ShortName(ex.Name+"-"+template.Name))
}

// ShortName returns name if a Service or a subset can have it. If not, it
// returns one that they can, which ends in a hash of name to stay unique.
func ShortName(name string) string {
	if len(validation.IsDNS1035Label(name)) == 0 {
		return name
	}
	hash := podtemplate.HashBytes([]byte(name))
	label := strings.ReplaceAll(name, ".", "-")
	if label == "" || label[0] < 'a' {
		label = "x" + label
	}
	return label[:min(len(label), validation.DNS1035LabelMaxLength-1-len(hash))] + "-" + hash
}

// AddTo adds the arms to a picture and a want: as wanted with these weights if
// the Experiment is running, and else as retiring.
func (e *Experiment) AddTo(picture *traffic.Picture, want *traffic.Want, running bool, weights map[string]int32) {
	wanted := map[string]bool{}
	for i := range e.Arms {
		if arm := &e.Arms[i]; running && !e.Ambiguous && (e.Problem == nil || arm.ReplicaSet != nil) {
			target := traffic.Target{Hash: arm.Hash, Weight: weights[arm.Name], Pods: arm.Pods(), MinReady: arm.Pods()}
			if e.Problem != nil {
				target.Pods = replicasets.Replicas(arm.ReplicaSet)
			}
			want.Arms = append(want.Arms, traffic.Arm{Target: target, Role: arm.Role()})
			wanted[arm.Hash] = true
		}
	}
	delay := time.Duration(ptr.Deref(e.Spec.ScaleDownDelaySeconds, 30)) * time.Second
	for _, rs := range e.sets {
		revision := replicasets.Revision(rs, "arm "+cmp.Or(rs.Annotations[templateAnnotation], rs.Name), traffic.Experimental)
		revision.Hash = e.idOf(rs)
		if revision.Replicas > 0 && !wanted[revision.Hash] {
			want.Retiring = append(want.Retiring, traffic.Retiring{Hash: revision.Hash, Delay: delay})
		}
		if revision.Replicas > 0 || wanted[revision.Hash] {
			picture.Revisions = append(picture.Revisions, revision)
		}
	}
}

// Role returns the role of the arm's lanes.
func (a *Arm) Role() traffic.Role { return traffic.Role("arm/" + a.SetName) }

// Guards returns the objects that moves of the arms' pods depend on.
func (e *Experiment) Guards() []patch.Guard {
	if e.Gone() {
		return nil
	}
	guards := []patch.Guard{kinds.Experiment.Guard(e)}
	for _, rs := range e.sets {
		guards = append(guards, kinds.ReplicaSet.Guard(rs))
	}
	return guards
}

// Gone reports whether the Experiment has ended and left no pod or Service.
func (e *Experiment) Gone() bool {
	for _, rs := range e.sets {
		if replicasets.Replicas(rs) > 0 {
			return false
		}
	}
	for i := range e.Arms {
		if e.Arms[i].OwnService != nil {
			return false
		}
	}
	return e.Status.Phase.Finished()
}

// Available reports whether all the arms' pods are ready.
func (e *Experiment) Available() bool {
	return !slices.ContainsFunc(e.Arms, func(arm Arm) bool { return !arm.Available() })
}

// Reported reports whether an Experiment that has ended needs no more writes.
func (e *Experiment) Reported() bool { return len(e.Plan(Situation{}, time.Time{}).Writes) == 0 }
