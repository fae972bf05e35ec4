package judge

import (
	"maps"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// ownership says which fields of routers and lanes the controller may change.
type ownership struct {
	Write
	// apps has each Rollout under every strategy that it has had, since what a
	// Rollout no longer names must be cleaned up.
	apps []dataplane.App
}

func (o ownership) isLane(lane dataplane.Lane) bool {
	return slices.ContainsFunc(o.apps, func(a dataplane.App) bool { return a.IsLane(lane) })
}

// isArm reports whether a lane is an experiment arm's. Its definition may have
// been reverted, and its pods may be gone, so the name has to tell as well.
func (o ownership) isArm(lane dataplane.Lane) bool {
	if o.isLane(lane) {
		return false
	}
	if lane.Subset != "" && o.isArmService(lane) {
		return true
	}
	for _, w := range []object.World{o.Before, o.After} {
		if part := dataplane.RoutingOf(w).Defines(lane); part != nil {
			hash := part.Selector[v1alpha1.HashLabel]
			if hash == "" {
				// A release may unpin it before the routes have dropped it.
				return o.hasArm(func(a dataplane.App, arm v1alpha1.ExperimentStepTemplate) bool {
					return strings.HasPrefix(lane.Subset, a.Key.Name+"-") && strings.HasSuffix(lane.Subset, "-"+arm.Name)
				})
			}
			return !slices.ContainsFunc(w.In(object.ReplicaSet, lane.Namespace), func(rs *object.Object) bool {
				return rs.Meta.Labels[v1alpha1.HashLabel] == hash && rs.Owner() != nil && object.IsRollout(rs.Owner().Kind)
			})
		}
	}
	return o.hasArm(func(_ dataplane.App, arm v1alpha1.ExperimentStepTemplate) bool {
		return strings.Contains(lane.Service+" "+lane.Subset, arm.Name) || arm.Service != nil && arm.Service.Name == lane.Service
	})
}

func (o ownership) hasArm(test func(dataplane.App, v1alpha1.ExperimentStepTemplate) bool) bool {
	return slices.ContainsFunc(o.apps, func(a dataplane.App) bool {
		return slices.ContainsFunc(a.Canary.Steps, func(step v1alpha1.Step) bool {
			return step.Experiment != nil && slices.ContainsFunc(step.Experiment.Templates, func(arm v1alpha1.ExperimentStepTemplate) bool { return test(a, arm) })
		})
	})
}

// isArmService reports whether a lane is a part of an Experiment's Service.
func (o ownership) isArmService(lane dataplane.Lane) bool {
	service := o.Before.Get(object.Key{Kind: object.Service, Namespace: lane.Namespace, Name: lane.Service})
	return service != nil && service.Owner() != nil && service.Owner().Kind == object.Experiment
}

// isManaged reports whether a name is reserved, by managedRoutes or for sticky users.
func (o ownership) isManaged(name string) bool {
	return slices.ContainsFunc(o.apps, func(a dataplane.App) bool {
		return a.IsBucket(name) || a.Routed() && slices.Contains(a.Canary.TrafficRouting.ManagedRoutes, v1alpha1.ManagedRoute{Name: name})
	})
}

func (o ownership) steers(route *dataplane.Route) bool {
	return slices.ContainsFunc(o.apps, func(a dataplane.App) bool { return a.Steers(route) })
}

// keep filters a list of objects in place.
func keep(parent tree, name string, wanted func(i int, item tree) bool) {
	list, _ := parent[name].([]any)
	var kept []any
	for i, item := range list {
		if member, _ := item.(tree); member == nil || wanted(i, member) {
			kept = append(kept, item)
		}
	}
	if parent != nil {
		parent[name] = kept
	}
}

func dropHashes(parent tree, name string) {
	labels, _ := parent[name].(tree)
	if maps.DeleteFunc(labels, func(label string, _ any) bool { return dataplane.IsHashLabel(label) }); len(labels) == 0 {
		delete(parent, name)
	}
}

func (o ownership) dropSubsets(rule *object.Object, spec tree) {
	parts := dataplane.PartsOf(rule)
	keep(spec, "subsets", func(i int, subset tree) bool {
		if o.isLane(parts[i].Lane) {
			dropHashes(subset, "labels")
		}
		return !o.isArm(parts[i].Lane)
	})
}

func (o ownership) dropRoutes(vs *object.Object, spec tree) {
	routes := dataplane.RouterOf(vs).Routes
	for _, protocol := range []string{dataplane.HTTP, dataplane.TCP, dataplane.TLS} {
		first := slices.IndexFunc(routes, func(r *dataplane.Route) bool { return r.Protocol == protocol })
		keep(spec, protocol, func(i int, item tree) bool {
			route := routes[first+i]
			if o.steers(route) {
				keep(item, "route", func(i int, destination tree) bool {
					lane := route.Destinations[i].Lane
					delete(destination, "weight")
					return !o.isArm(lane)
				})
				if share := o.foreignShare(route.Destinations); share > 0 {
					item["share of other destinations"] = share
				}
			}
			return !o.isManaged(route.Name)
		})
	}
}

// foreignShare returns the whole percent that the user's own destinations get.
func (o ownership) foreignShare(destinations []dataplane.Destination) int {
	share := 0.0
	for _, d := range destinations {
		if d.Percent > 0 && !o.isLane(d.Lane) && !o.isArm(d.Lane) {
			share += d.Percent
		}
	}
	return int(share + wholeWeights)
}

func (o ownership) dropActions(ingress *object.Object, spec, annotations tree) {
	for key := range annotations {
		_, setting, _ := strings.Cut(key, "/")
		kind, name, _ := strings.Cut(setting, ".")
		switch {
		case (kind == "actions" || kind == "conditions" || kind == "transforms") && o.isManaged(name):
			delete(annotations, key)
		case kind == "actions" && o.steers(&dataplane.Route{Router: ingress.Key, Name: name}):
			var foreign []any
			for _, target := range dataplane.ReadAction(ingress.Meta.Annotations[key]).ForwardConfig.TargetGroups {
				lane := dataplane.Lane{Namespace: ingress.Namespace, Service: target.ServiceName}
				if target.ServiceName != name && !o.isLane(lane) && !o.isArm(lane) {
					foreign = append(foreign, target.ServiceName+target.TargetGroupARN)
				}
			}
			if annotations[key] = foreign; foreign == nil {
				delete(annotations, key)
			}
		}
	}
	keep(spec, "rules", func(_ int, rule tree) bool {
		http, _ := rule["http"].(tree)
		keep(http, "paths", func(_ int, path tree) bool {
			backend, _ := path["backend"].(tree)
			service, _ := backend["service"].(tree)
			name, _ := service["name"].(string)
			return !o.isManaged(name)
		})
		return true
	})
}
