package alb

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/traffic"
)

// A header route is a copy of each path that has the steered action, just
// before it, with annotations of its own. It keeps the path and
// its type because the controller orders paths by those. There is no mirroring.

func headerRoutes(routes []traffic.ManagedRoute) []traffic.ManagedRoute {
	return slices.DeleteFunc(slices.Clone(routes), func(route traffic.ManagedRoute) bool { return route.Mirror })
}

// writable returns the header routes that AWS would take. One that it would not
// is reported by Check, and would stop the load balancer if it were written.
func (r *Ingresses) writable(wanted []traffic.ManagedRoute) (routes []traffic.ManagedRoute) {
	for _, route := range headerRoutes(wanted) {
		if r.checkRoute(route, "") == nil && r.checkCount(len(routes)+1, "") == nil {
			routes = append(routes, route)
		}
	}
	return routes
}

// headerValues groups a route's values by header, as that is first spelt. Values
// of one header are alternatives, but different headers must all match.
func headerValues(route traffic.ManagedRoute) map[string][]string {
	values, spelling := map[string][]string{}, map[string]string{}
	for _, match := range route.Matches {
		for _, name := range slices.Sorted(maps.Keys(match.Headers)) {
			first := cmp.Or(spelling[strings.ToLower(name)], name)
			values[first], spelling[strings.ToLower(name)] = append(values[first], match.Headers[name].Exact), first
		}
	}
	return values
}

// annotationsFor returns the annotations of some header routes.
func (r *Ingresses) annotationsFor(in ingress, routes []traffic.ManagedRoute) map[string]string {
	type headerConfig struct {
		Name   string   `json:"httpHeaderName"`
		Values []string `json:"values"`
	}
	type headerCondition struct {
		Field  string       `json:"field"`
		Config headerConfig `json:"httpHeaderConfig"`
	}
	annotations := map[string]string{}
	for _, route := range routes {
		steered, _ := parseAction(in.Annotations[r.actionKey(r.config.Action)])
		a, _ := parseAction("")
		a.setWeight(r.config.Canary, r.portFor(steered, r.config.Canary), 100)
		a.setStickiness(r.config.StickySeconds)
		var conditions []json.RawMessage
		if json.Unmarshal([]byte(in.Annotations[r.conditionsKey(r.config.Action)]), &conditions) != nil {
			conditions = nil // the steered paths have none to pass on
		}
		values := headerValues(route)
		for _, name := range slices.Sorted(maps.Keys(values)) {
			conditions = append(conditions, edit.JSON(headerCondition{"http-header", headerConfig{name, values[name]}}))
		}
		annotations[r.actionKey(route.Name)], annotations[r.conditionsKey(route.Name)] = a.String(), string(edit.JSON(conditions))
		if transforms := in.Annotations[r.transformsKey(r.config.Action)]; transforms != "" {
			annotations[r.transformsKey(route.Name)] = transforms
		}
	}
	return annotations
}

func (in ingress) isManaged(path networkingv1.HTTPIngressPath) bool {
	return slices.Contains(in.managed, actionOf(path.Backend.Service))
}

// pathsFor returns a rule's paths with exactly these header routes.
func (r *Ingresses) pathsFor(in ingress, rule networkingv1.IngressRule, routes []traffic.ManagedRoute) (paths []networkingv1.HTTPIngressPath) {
	for _, path := range pathsOf(rule) {
		if actionOf(path.Backend.Service) == r.config.Action {
			for _, route := range routes {
				narrowed := *path.DeepCopy()
				narrowed.Backend.Service.Name = route.Name
				paths = append(paths, narrowed)
			}
		}
		if !in.isManaged(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// CompareManaged implements [traffic.Router].
func (r *Ingresses) CompareManaged(wanted []traffic.ManagedRoute) (missing, surplus bool) {
	wanted = r.writable(wanted)
	for _, in := range r.ingresses {
		want := r.annotationsFor(in, wanted)
		for _, name := range in.managed {
			for _, key := range r.keysOf(name) {
				if have := in.Annotations[key]; !sameValue(have, want[key]) {
					missing, surplus = missing || want[key] != "", surplus || have != ""
				}
			}
		}
		for _, rule := range in.Spec.Rules {
			if have, want := pathsOf(rule), r.pathsFor(in, rule, wanted); len(have) > 0 && !reflect.DeepEqual(have, want) {
				missing, surplus = missing || len(want) >= len(have), surplus || len(want) <= len(have)
			}
		}
	}
	return missing, surplus
}

// sameValue compares two annotations as JSON.
func sameValue(a, b string) bool {
	var x, y any
	return a == b || json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}

func (r *Ingresses) writeManaged(p *edit.Patch, annotations map[string]string, in ingress, wanted []traffic.ManagedRoute) {
	wanted = r.writable(wanted)
	for _, name := range in.managed {
		for _, key := range r.keysOf(name) {
			delete(annotations, key)
		}
	}
	maps.Copy(annotations, r.annotationsFor(in, wanted))
	for i, rule := range in.Spec.Rules {
		if reflect.DeepEqual(pathsOf(rule), r.pathsFor(in, rule, wanted)) {
			continue
		}
		list := edit.Path("/spec/rules").Index(i) + "/http/paths"
		for j, path := range slices.Backward(pathsOf(rule)) {
			if in.isManaged(path) {
				p.Test(list.Index(j)+"/backend/service/name", path.Backend.Service.Name)
				p.Remove(list.Index(j))
			} else if actionOf(path.Backend.Service) == r.config.Action {
				for _, route := range slices.Backward(wanted) {
					p.Copy(list.Index(j), list.Index(j))
					p.Set(list.Index(j)+"/backend/service/name", route.Name)
				}
			}
		}
	}
}
