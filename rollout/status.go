package rollout

import (
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// count fills in the parts of the status that the position does not affect.
func (p *position) count() {
	status := &p.next
	status.Replicas, status.ReadyReplicas, status.AvailableReplicas, status.UpdatedReplicas = 0, 0, 0, 0
	for i := range p.sets {
		counts := &p.sets[i].Status
		status.Replicas += counts.Replicas
		status.ReadyReplicas += counts.ReadyReplicas
		status.AvailableReplicas += counts.AvailableReplicas
	}
	status.HPAReplicas = status.Replicas
	if p.current != nil {
		status.UpdatedReplicas = p.current.Status.Replicas
	}
	if p.selector != nil && !p.invalid() {
		status.Selector = podtemplate.SelectorString(p.selector)
	}
	p.acknowledge(status)
	p.finishRestart()
}

// acknowledge says which generations a status is about.
func (o *observed) acknowledge(status *v1alpha1.RolloutStatus) {
	status.ObservedGeneration, status.WorkloadObservedGeneration = strconv.FormatInt(o.Generation, 10), ""
	if o.workload != nil {
		status.WorkloadObservedGeneration = strconv.FormatInt(o.workload.object.GetGeneration(), 10)
	} else if o.Spec.WorkloadRef != nil {
		// Argo CD shows no phase while this differs from the annotation.
		status.WorkloadObservedGeneration = o.Annotations[workloadGenerationAnnotation]
	}
}

// report returns the status but for its conditions, phase and message.
func (p *position) report() v1alpha1.RolloutStatus {
	status := p.next
	switch {
	case len(p.canary.Steps) == 0 && !p.invalid():
		status.CurrentStepIndex = nil
	case status.CurrentStepIndex == nil && !p.invalid(), int(ptr.Deref(status.CurrentStepIndex, 0)) != p.index:
		status.CurrentStepIndex = new(int32(p.index))
	}
	if !p.picture.Partial {
		status.Canary.Weights = p.weights()
	}
	return status
}

func (p *position) weights() *v1alpha1.TrafficWeights {
	lanes := p.picture.Weights(steps.TotalWeight(p.canary))
	if lanes == nil {
		return nil
	}
	weights := &v1alpha1.TrafficWeights{}
	for _, lane := range lanes {
		switch d := (v1alpha1.WeightDestination{Weight: lane.Weight, ServiceName: lane.ID.Service, PodTemplateHash: lane.Hash}); {
		case lane.Role == traffic.Stable:
			weights.Stable = d
		case lane.Role == traffic.Canary:
			weights.Canary = d
		case lane.Weight > 0:
			weights.Additional = append(weights.Additional, d)
		}
	}
	return weights
}
