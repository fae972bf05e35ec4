package explore

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/sim/dataplane"
	"github.com/trafficshift/trafficshift/internal/sim/object"
	"github.com/trafficshift/trafficshift/internal/sim/scenario"
)

// editedLabel is the label that a user adds to pod templates and to selectors.
const editedLabel = "example.com/release"

func (x *search) routers(app dataplane.App) []object.Key {
	return app.Routers(dataplane.RoutingOf(x.written))
}

// lanes returns the manifests that define a Rollout's lanes.
func (x *search) lanes(app dataplane.App) (keys []object.Key) {
	for _, part := range dataplane.RoutingOf(x.written) {
		if app.IsLane(part.Lane) && !slices.Contains(keys, part.ID.Key) {
			keys = append(keys, part.ID.Key)
		}
	}
	return keys
}

// services returns the Services that are a Rollout's lanes, or their host.
func (x *search) services(app dataplane.App) (keys []object.Key) {
	for _, part := range dataplane.RoutingOf(x.written) {
		key := app.Key.Sibling(object.Service, part.Lane.Service)
		if app.IsLane(part.Lane) && x.written.Get(key) != nil && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (x *search) selection(key object.Key) scenario.Selection {
	return scenario.Selection{x.scenario.RefTo(key)}
}

// deletions take away a ReplicaSet, a Service, a router or a Rollout's status.
// What a user wrote is put back when the run can go no further.
func (x *search) deletions(n *node) []fault {
	var faults []fault
	w := n.run.World()
	for i, key := range x.scenario.Rollouts() {
		app := n.run.App(i)
		status := &app.Rollout.Status
		for _, rs := range w.In(object.ReplicaSet, key.Namespace) {
			if hash := rs.Meta.Labels[v1alpha1.HashLabel]; app.Owns(rs) && (hash == status.StableRS || hash == status.CurrentPodHash) {
				faults = append(faults, fault{step: scenario.Step{Delete: x.selection(rs.Key)}})
			}
		}
		for _, gone := range slices.Concat(x.services(app), x.routers(app)) {
			if w.Get(gone) != nil {
				faults = append(faults, fault{step: scenario.Step{Delete: x.selection(gone)}, also: &scenario.Step{PutBack: x.selection(gone)}})
			}
		}
		if status.CurrentPodHash != "" && w.Get(key) != nil {
			faults = append(faults, fault{step: x.merge(key, "status", "null")})
		}
	}
	return faults
}

func (x *search) merge(key object.Key, field, value string) scenario.Step {
	return scenario.Step{Patch: &scenario.Patch{Object: x.scenario.RefTo(key), Merge: map[string]json.RawMessage{field: []byte(value)}}}
}

// edits change the steps, the pods' labels, or the labels that stable's traffic
// is selected by.
func (x *search) edits(n *node) []fault {
	var faults []fault
	w, labels := n.run.World(), fmt.Sprintf(`{%q:"two"}`, editedLabel)
	for i, key := range x.scenario.Rollouts() {
		app := n.run.App(i)
		if w.Get(key) == nil || !n.updated {
			continue
		}
		if app.BlueGreen != nil {
			if ptr.Deref(app.BlueGreen.AutoPromotionEnabled, true) {
				faults = append(faults, fault{step: x.merge(key, "spec", `{"strategy":{"blueGreen":{"autoPromotionEnabled":false}}}`)})
			}
		} else if unedited := bytes.Equal(object.Marshal(app.Canary.Steps), object.Marshal(dataplane.AppOf(x.written, x.written.Get(key)).Canary.Steps)); unedited {
			faults = append(faults, fault{step: x.merge(key, "spec", fmt.Sprintf(`{"strategy":{"canary":{"steps":%s}}}`, object.Marshal(editedSteps(app))))})
		}
		if app.Workload != nil && app.Workload.Kind != object.PodTemplate && app.Template.Labels[editedLabel] == "" {
			faults = append(faults, fault{step: x.merge(app.Workload.Key, "spec", `{"template":{"metadata":{"labels":`+labels+`}}}`)})
		}
		if services := x.services(app); len(services) > 0 {
			// The first stands in where no Service is named as stable.
			stable := services[max(0, slices.Index(services, key.Sibling(object.Service, app.Canary.StableService)))]
			if live := w.Get(stable); live != nil && dataplane.PartsOf(live)[0].Selector[editedLabel] == "" {
				faults = append(faults, fault{step: x.merge(stable, "spec", `{"selector":`+labels+`}`), also: &scenario.Step{PutBack: x.selection(stable)}})
			}
		}
	}
	return faults
}

// editedSteps makes the experiment in hand longer, or else puts a pause first.
func editedSteps(app dataplane.App) []v1alpha1.Step {
	steps := slices.Clone(app.Canary.Steps)
	if at := app.Step(); at < len(steps) && steps[at].Experiment != nil {
		length, _ := time.ParseDuration(steps[at].Experiment.Duration) // none is 0
		steps[at] = *steps[at].DeepCopy()
		steps[at].Experiment.Duration = (length + 2*time.Second).String()
		return steps
	}
	return slices.Insert(steps, 0, v1alpha1.Step{Pause: &v1alpha1.Pause{}})
}
