package scenario

import (
	"maps"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// keys is a set of objects, which need not exist.
type keys map[object.Key]bool

// Split divides the manifests into scenarios, without scripts, whose Rollouts
// cannot affect those of the others. Each also has what belongs to no Rollout, and
// the others' routers that serve its hosts.
func (s *Scenario) Split() ([]*Scenario, error) {
	w, err := s.Written()
	if err != nil {
		return nil, err
	}
	routing := dataplane.RoutingOf(w)
	var groups []keys
	claimed := keys{}
	for _, key := range s.Rollouts() {
		reach := reachOf(w, routing, dataplane.AppOf(w, w.Get(key)))
		for neighbour := range neighbours(routing, reach) {
			// Without the Rollout that marked it, a router would be released.
			if len(rollout.Owners(w.Get(neighbour).Value(), s.Providers...)) > 0 {
				reach[neighbour] = true
			}
		}
		groups = join(groups, reach)
		maps.Copy(claimed, reach)
	}
	parts := make([]*Scenario, len(groups))
	for i, group := range groups {
		beside := neighbours(routing, group)
		parts[i] = &Scenario{Settings: s.Settings, Plugged: s.Plugged}
		for _, m := range s.Manifests {
			if group[m.Key] || beside[m.Key] || !claimed[m.Key] {
				parts[i].Manifests = append(parts[i].Manifests, m)
			}
		}
	}
	return parts, nil
}

// join adds a set to disjoint groups, and unites those that it overlaps in the first of them.
func join(groups []keys, added keys) (joined []keys) {
	united := -1
	for _, group := range groups {
		switch {
		case !group.overlaps(added):
			joined = append(joined, group)
		case united < 0:
			united, joined = len(joined), append(joined, group)
		default:
			maps.Copy(joined[united], group)
		}
	}
	if united < 0 {
		return append(joined, added)
	}
	maps.Copy(joined[united], added)
	return joined
}

func (k keys) overlaps(other keys) bool {
	for key := range other {
		if k[key] {
			return true
		}
	}
	return false
}

// reachOf returns what an update of a Rollout changes, or makes a difference to.
func reachOf(w object.World, routing dataplane.Routing, app dataplane.App) keys {
	reach := keys{app.Key: true}
	if app.Workload != nil {
		reach[app.Workload.Key] = true
	}
	for _, key := range app.Routers(routing) {
		reach[key] = true
	}
	for _, step := range app.Canary.Steps {
		if step.Experiment == nil {
			continue
		}
		for _, arm := range step.Experiment.Templates {
			if arm.Service != nil && arm.Service.Name != "" {
				reach[app.Key.Sibling(object.Service, arm.Service.Name)] = true
			}
		}
	}
	for _, quota := range w.In(object.ResourceQuota, app.Key.Namespace) {
		reach[quota.Key] = true
	}
	for _, o := range w.In(object.PodDisruptionBudget, app.Key.Namespace) {
		if selector, err := metav1.LabelSelectorAsSelector(object.As[policyv1.PodDisruptionBudget](o).Spec.Selector); err == nil && selector.Matches(labels.Set(app.Template.Labels)) {
			reach[o.Key] = true
		}
	}
	for _, part := range routing {
		if app.IsLane(part.Lane) || part.ID.Kind == object.Service && part.ID.Namespace == app.Key.Namespace && maySelect(part.Selector, app.Template.Labels) {
			reach[part.ID.Key] = true
		}
	}
	leadsHere := func(d dataplane.Destination) bool {
		return reach[object.Key{Kind: object.Service, Namespace: d.Namespace, Name: d.Service}]
	}
	routesHere := func(r *dataplane.Route) bool {
		return slices.ContainsFunc(r.Destinations, leadsHere) || slices.ContainsFunc(r.Mirrors, leadsHere)
	}
	for _, part := range routing {
		if leadsHere(dataplane.Destination{Lane: part.Lane}) || part.Router != nil && slices.ContainsFunc(part.Router.Routes, routesHere) {
			reach[part.ID.Key] = true
		}
	}
	return reach
}

// maySelect reports whether a selector can come to match a template's pods, which
// gain labels for their hash and their role.
func maySelect(selector, template map[string]string) (may bool) {
	for name, want := range selector {
		got, has := template[name]
		if has && got != want {
			return false
		}
		may = may || has
	}
	return may
}

// neighbours returns the routers that compete for requests with those of a group.
func neighbours(routing dataplane.Routing, group keys) keys {
	found := keys{}
	for _, ours := range routing {
		if ours.Router == nil || !group[ours.ID.Key] {
			continue
		}
		for _, theirs := range routing {
			if theirs.ID.Kind == ours.ID.Kind && ours.Router.SharesHost(theirs.Router) {
				found[theirs.ID.Key] = true
			}
		}
	}
	return found
}
