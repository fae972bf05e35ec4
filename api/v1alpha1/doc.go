// Package v1alpha1 holds the wire types of the argoproj.io/v1alpha1 API, as
// far as canary and blue-green rollouts need them.
//
// They are partial views for reading. Never pass one to Update: the fields
// that it leaves out would be erased. Change objects with patches.
//
// +groupName=argoproj.io
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object paths=.

// APIVersion is the apiVersion of every kind in this package.
const APIVersion = "argoproj.io/v1alpha1"

// Labels and annotations that users and their tools rely on.
const (
	// HashLabel tells revisions apart, on ReplicaSets, pods and selectors.
	HashLabel = "rollouts-pod-template-hash"
	// InstanceIDLabel assigns an object to one of several controllers.
	InstanceIDLabel = "argo-rollouts.argoproj.io/controller-instance-id"
	// HandBackFinalizer holds up the deletion of a Rollout until the workload that
	// spec.workloadRef names has the traffic. It is set only while that has pods.
	HandBackFinalizer = "trafficshift/hand-back"
	// RevisionAnnotation numbers a Rollout's revisions from 1.
	RevisionAnnotation = "rollout.argoproj.io/revision"
	// AdoptWithStepsAnnotation, set to "true" on a Rollout, runs the steps
	// while traffic leaves the workload that spec.workloadRef names.
	AdoptWithStepsAnnotation = "trafficshift/adopt-with-steps"
	// ExperimentInheritAnnotation, set to "false" on a Rollout, gives
	// experiment arms bare lanes instead of copies of their role's.
	ExperimentInheritAnnotation = "trafficshift/experiment-inherit"
	// StickyByAnnotation, set to "header:NAME" or "cookie:NAME" on a Rollout, keeps
	// the requests that have one value of that on one version.
	StickyByAnnotation = "trafficshift/sticky-by"
)

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "argoproj.io", Version: "v1alpha1"}
	scheme.AddKnownTypes(version,
		&Rollout{}, &RolloutList{},
		&Experiment{}, &ExperimentList{},
		&AnalysisRun{}, &AnalysisRunList{},
		&AnalysisTemplate{}, &AnalysisTemplateList{},
		&ClusterAnalysisTemplate{}, &ClusterAnalysisTemplateList{},
	)
	metav1.AddToGroupVersion(scheme, version)
	return nil
}
