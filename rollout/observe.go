package rollout

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// observed is what the objects say. It does not change once observe returns.
type observed struct {
	*v1alpha1.Rollout
	objects *store.Store
	options Options

	canary   *v1alpha1.CanaryStrategy
	replicas int32
	// template and selector are the Rollout's own, or its workload's.
	template *corev1.PodTemplateSpec
	selector *metav1.LabelSelector
	workload *workload

	revisions
	experiments []*arms.Experiment
	routing     routing

	stepHash string
	// stepsChanged says that the status is about other steps.
	stepsChanged bool
	// stepsUnusable says that the Rollout is invalid, and so that its steps do
	// not tell what the update in hand wants.
	stepsUnusable bool
	problems      []traffic.Problem
}

func observe(state *State, options Options) *observed {
	if refused := refusals(state.rollout); len(refused) > 0 {
		return &observed{Rollout: state.rollout, problems: refused}
	}
	o := observeRevisions(state)
	o.options = options
	o.problems = o.validateSpec()
	specInvalid := o.invalid()
	for _, ex := range o.ownedExperiments() {
		e := arms.Observe(o.objects, ex)
		e.CheckHashes(func(hash string) bool { return o.byHash(hash) != nil })
		o.experiments = append(o.experiments, e)
	}
	o.markLaneServices()
	o.routing = o.readRouting(o.stableSide())
	o.problems = append(o.problems, o.routing.problems...)
	if !o.invalid() {
		o.problems = append(o.validateAgainstRouters(), o.validateAnalyses()...)
	}

	o.stepHash = hashSteps(o.canary.Steps)
	o.stepsChanged = o.Status.CurrentStepHash != o.stepHash && o.Status.CurrentStepHash != hashStepsV18(o.canary.Steps)
	o.stepsUnusable = specInvalid || o.invalid() && o.stepsChanged
	if o.invalid() {
		// Nothing new starts, but the update in hand can be aborted and scaled.
		if o.current = cmp.Or(o.byHash(o.Status.CurrentPodHash), o.byHash(o.Status.StableRS)); o.current != nil {
			o.hash = o.current.hash
		}
	} else {
		o.identifyCurrent()
	}
	o.numberCurrent()
	o.readPods()
	return o
}

// observeRevisions reads as much as it takes to know the ReplicaSets.
func observeRevisions(state *State) *observed {
	ro := state.rollout
	o := &observed{
		Rollout: ro, objects: &state.objects, canary: ro.Spec.Strategy.Canary,
		replicas: ptr.Deref(ro.Spec.Replicas, 1), template: &ro.Spec.Template, selector: ro.Spec.Selector,
	}
	if o.workload = o.readWorkload(); o.workload != nil {
		o.template = o.workload.template
		if o.selector == nil {
			o.selector = o.workload.selector
		}
	}
	o.sets = o.readReplicaSets()
	return o
}

func (o *observed) invalid() bool { return len(o.problems) > 0 }

func (o *observed) ref() patch.Ref { return kinds.Rollout.Ref(o.Rollout) }

func (o *observed) routed() bool { return o.canary.TrafficRouting != nil }

func (o *observed) istio() *v1alpha1.IstioRouting {
	if !o.routed() {
		return nil
	}
	return o.canary.TrafficRouting.Istio
}

func (o *observed) alb() *v1alpha1.ALBRouting {
	if !o.routed() {
		return nil
	}
	return o.canary.TrafficRouting.ALB
}

func (o *observed) ownedExperiments() []*v1alpha1.Experiment {
	return store.Owned[*v1alpha1.Experiment](o.objects, kinds.Experiment, kinds.Rollout, o.Rollout)
}

// problem returns a problem with a field of the Rollout.
func (o *observed) problem(field, detail, fix string) traffic.Problem {
	return traffic.Problem{Object: o.ref(), Field: field, Detail: detail, Fix: fix}
}
