package explore

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// editedLabel is the label that a user adds to pod templates and to selectors.
const editedLabel = "example.com/release"

func (g *group) routers(app dataplane.App) []object.Key {
	return app.Routers(dataplane.RoutingOf(g.written))
}

// lanes returns the manifests that define a Rollout's lanes.
func (g *group) lanes(app dataplane.App) (keys []object.Key) {
	for _, part := range dataplane.RoutingOf(g.written) {
		if app.IsLane(part.Lane) && !slices.Contains(keys, part.ID.Key) {
			keys = append(keys, part.ID.Key)
		}
	}
	return keys
}

// services returns the Services that are a Rollout's lanes, or their host. A host
// that is named with another namespace is none, as the controller cannot see it.
func (g *group) services(app dataplane.App) (keys []object.Key) {
	for _, part := range dataplane.RoutingOf(g.written) {
		key := app.Key.Sibling(object.Service, part.Lane.Service)
		if app.IsLane(part.Lane) && part.Lane.Namespace == key.Namespace && g.written.Get(key) != nil && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (g *group) selection(key object.Key) scenario.Selection {
	return scenario.Selection{g.scenario.RefTo(key)}
}

// deletions take away a ReplicaSet, a Service, a router or a Rollout's status.
// What a user wrote is put back when the run can go no further.
func (g *group) deletions(n *node) []fault {
	var faults []fault
	w := n.run.World()
	for i, key := range g.scenario.Rollouts() {
		app := n.run.App(i)
		status := &app.Rollout.Status
		for _, rs := range w.In(object.ReplicaSet, key.Namespace) {
			if hash := rs.Meta.Labels[v1alpha1.HashLabel]; app.Owns(rs) && (hash == status.StableRS || hash == status.CurrentPodHash) {
				faults = append(faults, fault{step: scenario.Step{Delete: g.selection(rs.Key)}})
			}
		}
		for _, gone := range slices.Concat(g.services(app), g.routers(app)) {
			if w.Get(gone) != nil {
				faults = append(faults, fault{step: scenario.Step{Delete: g.selection(gone)}, also: &scenario.Step{PutBack: g.selection(gone)}})
			}
		}
		if status.CurrentPodHash != "" && w.Get(key) != nil {
			faults = append(faults, fault{step: g.merge(key, "status", "null")})
		}
	}
	return faults
}

func (g *group) merge(key object.Key, field, value string) scenario.Step {
	return scenario.Step{Patch: &scenario.Patch{Object: g.scenario.RefTo(key), Merge: map[string]json.RawMessage{field: []byte(value)}}}
}

// edits change the steps, the pods' labels, or the labels that stable's traffic
// is selected by.
func (g *group) edits(n *node) []fault {
	var faults []fault
	w, labels := n.run.World(), fmt.Sprintf(`{%q:"two"}`, editedLabel)
	for i, key := range g.scenario.Rollouts() {
		app := n.run.App(i)
		// An edit of the gates or the steps is for the strategy that the spec has.
		if live := n.liveRollout(key); live == nil || !n.updated || dataplane.StrategyOf(live).Steering != app.Steering {
			continue
		}
		// Nothing says how to edit an object of another kind.
		if app.Rollout.Paths == nil {
			faults = append(faults, g.specEdits(app, labels)...)
		}
		if services := g.services(app); len(services) > 0 {
			// The first stands in where no Service is named as stable.
			stable := services[max(0, slices.Index(services, key.Sibling(object.Service, app.Canary.StableService)))]
			if live := w.Get(stable); live != nil && dataplane.PartsOf(live)[0].Selector[editedLabel] == "" {
				faults = append(faults, fault{step: g.merge(stable, "spec", `{"selector":`+labels+`}`), also: &scenario.Step{PutBack: g.selection(stable)}})
			}
		}
	}
	return faults
}

func (g *group) specEdits(app dataplane.App, labels string) (faults []fault) {
	key := app.Key
	if app.BlueGreen != nil {
		if ptr.Deref(app.BlueGreen.AutoPromotionEnabled, true) {
			faults = append(faults, fault{step: g.merge(key, "spec", `{"strategy":{"blueGreen":{"autoPromotionEnabled":false}}}`)})
		}
	} else if unedited := bytes.Equal(object.Marshal(app.Canary.Steps), object.Marshal(dataplane.AppOf(g.written, g.written.Get(key)).Canary.Steps)); unedited {
		faults = append(faults, fault{step: g.merge(key, "spec", fmt.Sprintf(`{"strategy":{"canary":{"steps":%s}}}`, object.Marshal(editedSteps(app))))})
	}
	if app.Workload != nil && app.Workload.Kind != object.PodTemplate && app.Template.Labels[editedLabel] == "" {
		faults = append(faults, fault{step: g.merge(app.Workload.Key, "spec", `{"template":{"metadata":{"labels":`+labels+`}}}`)})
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
