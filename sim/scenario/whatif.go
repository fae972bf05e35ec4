package scenario

import (
	"encoding/json"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// WhatIf is what goes wrong in an update of plain manifests. With the zero
// value nothing does.
type WhatIf struct {
	// ReadyAfter, if set, is how long new pods take to become ready.
	ReadyAfter time.Duration
	// NeverReady keeps the pods of the new image from ever becoming ready.
	NeverReady bool
	// Sync, FailAnalysis and Abort happen at one moment, in this order.
	Sync, FailAnalysis, Abort bool
	At                        Moment
}

// ScriptFor returns the script that deploys the manifests, gives every Rollout a
// new image, and sees the update through. Each Rollout gets the parts of a what-if
// that can happen to it; [Scenario.Describe] says which cannot.
func (s *Scenario) ScriptFor(w WhatIf) ([]Step, error) {
	updates, err := s.updates()
	if err != nil {
		return nil, err
	}
	var setImages, cues []Step
	adopted, updated := map[string]Behaviour{}, map[string]Behaviour{}
	for _, u := range updates {
		setImages = append(setImages, u.step(Step{SetImage: u.image}))
		possible, _ := u.narrow(w)
		if when := u.when(possible); when != nil {
			cues = append(cues, u.step(Step{When: when}))
		}
		switch {
		case possible.NeverReady:
			updated[u.image] = Behaviour{Never: true, ForGood: true}
		case possible.ReadyAfter > 0:
			updated[u.image] = Behaviour{ReadyAfter: new(Duration(w.ReadyAfter))}
			if u.adopts() {
				adopted[u.Image()] = updated[u.image]
			}
		}
	}
	deploy, finish := s.Deploy(), []Step{{Finish: true}}
	// The last step applies the Rollouts. A workload is up by then, and stays ready.
	deploy = slices.Insert(deploy, len(deploy)-1, behave(adopted)...)
	return slices.Concat(deploy, finish, behave(updated), setImages, cues, finish), nil
}

func behave(images map[string]Behaviour) []Step {
	if len(images) == 0 {
		return nil
	}
	return []Step{{Images: images}}
}

// adopts reports whether the Rollout takes over from a workload that has pods.
func (u update) adopts() bool {
	return u.Workload.Kind == object.Deployment || u.Workload.Kind == object.ReplicaSet
}

// when returns what is done to the Rollout in mid-update, or nil.
func (u update) when(w WhatIf) *When {
	var then []Step
	if w.Sync {
		then = u.sync()
	}
	if w.FailAnalysis {
		then = append(then, Step{Analysis: string(v1alpha1.AnalysisFailed), Rollout: u.scenario.NameOf(u.Key)})
	}
	if w.Abort {
		then = append(then, u.step(Step{Do: Abort}))
	}
	if then == nil {
		return nil
	}
	condition, after := u.moment(w)
	return &When{condition, Duration(after), then}
}

// sync returns the steps that put back, as they are written, the objects which
// the controller changes for the Rollout. Git has the new image, so that stays.
func (u update) sync() (steps []Step) {
	routing := dataplane.RoutingOf(u.written)
	keys := u.Routers(routing)
	if rule := u.Istio().DestinationRule; rule != nil {
		keys = append(keys, u.Key.Sibling(object.DestinationRule, rule.Name))
	}
	for _, service := range u.written.In(object.Service, u.Key.Namespace) {
		if u.IsLane(dataplane.Lane{Namespace: service.Namespace, Service: service.Name}) && !slices.Contains(keys, service.Key) {
			keys = append(keys, service.Key)
		}
	}
	var refs Selection
	for _, key := range keys {
		if u.written.Get(key) != nil {
			refs = append(refs, u.scenario.RefTo(key))
		}
	}
	if refs != nil {
		// Applying would leave the keys that the controller has added.
		steps = append(steps, Step{Replace: refs})
	}
	if replicas := u.drainedReplicas(); replicas != nil {
		spec := object.Marshal(map[string]int32{"replicas": *replicas})
		steps = append(steps, Step{Patch: &Patch{Object: u.scenario.RefTo(u.Workload.Key), Merge: map[string]json.RawMessage{"spec": spec}}})
	}
	return steps
}

// drainedReplicas returns the replicas of a Deployment that the Rollout scales
// down, or nil if there is none.
func (u update) drainedReplicas() *int32 {
	d, ref := object.As[appsv1.Deployment](u.Workload), u.Rollout.Spec.WorkloadRef
	if d == nil || ref.ScaleDown != v1alpha1.ScaleDownOnSuccess && ref.ScaleDown != v1alpha1.ScaleDownProgressively {
		return nil
	}
	return d.Spec.Replicas
}
