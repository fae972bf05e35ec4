package record

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
)

// Spec is the part of a Rollout that says how it is updated. It has no template,
// which a ReplicaSet keeps, and none of replicas, paused and restartAt.
type Spec struct {
	v1alpha1.RolloutSpec
	Flags
}

// Flags are the Rollout's annotations that bear on an update.
type Flags struct {
	// AdoptsWithSteps has the first revision pass the steps to replace a workload's pods.
	AdoptsWithSteps bool `json:"adoptWithSteps,omitempty"`
	// BareArms has arms inherit nothing from their roles' lanes.
	BareArms bool `json:"bareArms,omitempty"`
	// StickyBy is [v1alpha1.StickyByAnnotation] as it is written.
	StickyBy string `json:"stickyBy,omitempty"`
}

// FlagsOf returns the flags that a Rollout has now.
func FlagsOf(ro *v1alpha1.Rollout) Flags {
	return Flags{
		AdoptsWithSteps: ro.Annotations[v1alpha1.AdoptWithStepsAnnotation] == "true",
		BareArms:        ro.Annotations[v1alpha1.ExperimentInheritAnnotation] == "false",
		StickyBy:        ro.Annotations[v1alpha1.StickyByAnnotation],
	}
}

// EncodeSpec returns [Accepted.Spec] for a Rollout.
func EncodeSpec(ro *v1alpha1.Rollout) string {
	spec := &Spec{ro.Spec, FlagsOf(ro)}
	spec.Template, spec.Replicas, spec.Paused, spec.RestartAt = corev1.PodTemplateSpec{}, nil, false, nil
	return string(edit.JSON(spec))
}

// Apply returns a copy of a Rollout that has the accepted spec, and its flags.
// It returns nil if there is no such spec.
func (a *Accepted) Apply(ro *v1alpha1.Rollout) (*v1alpha1.Rollout, Flags) {
	var spec Spec
	if json.Unmarshal([]byte(a.Spec), &spec) != nil {
		return nil, Flags{}
	}
	spec.Template, spec.Replicas, spec.Paused, spec.RestartAt = ro.Spec.Template, ro.Spec.Replicas, ro.Spec.Paused, ro.Spec.RestartAt
	accepted := *ro
	accepted.Spec = spec.RolloutSpec
	return &accepted, spec.Flags
}

// WithRoutersOf returns a canary strategy with the lanes and routers of another.
func WithRoutersOf(spec, other *v1alpha1.CanaryStrategy) v1alpha1.Strategy {
	canary := *spec
	canary.StableService, canary.CanaryService, canary.PingPong, canary.TrafficRouting = other.StableService, other.CanaryService, other.PingPong, other.TrafficRouting
	return v1alpha1.Strategy{Canary: &canary}
}
