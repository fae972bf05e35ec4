package alb

import (
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/internal/edit"
	"github.com/trafficshift/trafficshift/internal/kinds"
	"github.com/trafficshift/trafficshift/internal/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Write implements [traffic.Router].
func (r *Router) Write(split traffic.Split) (writes []patch.Write) {
	for _, in := range r.ingresses {
		p, annotations := r.edit(in, split)
		if p.Empty() && edit.SameJSON(annotations, edit.Merged(in.Annotations)) {
			continue
		}
		p.Map("/metadata/annotations", in.Annotations, r.marked(in, annotations))
		var events []patch.Event
		if field := r.actionKey(r.config.Action); split.Repair {
			if split.Weights[in.route] == nil {
				field = "rules"
			}
			events = marks.Drift(kinds.Ingress, in, field, r.config.FieldManager)
		}
		writes = append(writes, p.Write(kinds.Ingress, in, split.Reason, events...))
	}
	return writes
}

// edit returns a split's changes to an Ingress's paths, and its annotations.
func (r *Router) edit(in ingress, split traffic.Split) (p edit.Patch, annotations map[string]string) {
	annotations = edit.Merged(in.Annotations)
	key, weights := r.actionKey(r.config.Action), split.Weights[in.route]
	a, _ := parseAction(annotations[key]) // Read has refused a broken one
	for k, weight := range weights {
		a.setWeight(r.routing.Lanes[k].Service, r.config.Port, weight)
	}
	if a.setStickiness(r.config.StickySeconds) || weights != nil {
		annotations[key] = a.String()
	}
	if split.SetManaged {
		r.writeManaged(&p, annotations, in, split.Managed)
	}
	return p, annotations
}

// marked returns annotations with the records of what is ours in them.
func (r *Router) marked(in ingress, annotations map[string]string) map[string]string {
	config := r.config
	added := marks.Addition{Stable: marks.Lane{Service: config.Stable}, Canary: marks.Lane{Service: config.Canary}, Prefix: config.Prefix, Action: config.Action}
	keys := []string{r.actionKey(config.Action)}
	a, _ := parseAction(annotations[keys[0]])
	for _, t := range a.targets() {
		if r.laneOf(t.service) > canary {
			added.Arms = append(added.Arms, marks.Lane{Service: t.service})
		}
	}
	for _, name := range in.managed {
		if annotations[r.actionKey(name)] != "" {
			added.Routes, keys = append(added.Routes, name), append(keys, r.actionKey(name), r.conditionsKey(name))
		}
	}
	return marks.Set(marks.WithAddition(annotations, config.Owner, added), marks.ALBAnnotations, config.Owner.Name, keys, true)
}

// Release returns the write, if any, that takes the routes, arms and marks of
// owner out of an Ingress. The arms' weight goes to the stable lane. It is for
// when owner is gone: one missing Service stops every change to a load balancer.
func Release(object *networkingv1.Ingress, owner patch.Ref) []patch.Write {
	var p edit.Patch
	annotations := object.Annotations
	if added, marked := marks.Decode[marks.Additions](annotations, marks.Added)[marks.Key(owner)]; marked {
		r := newRouter(Config{
			Owner: owner, Ingresses: []*networkingv1.Ingress{object},
			Action: added.Action, Prefix: added.Prefix, Stable: added.Stable.Service, Canary: added.Canary.Service,
		})
		r.read(r.newIngress(object))
		split := traffic.Split{Weights: make([][]int64, 1), SetManaged: true}
		if weights := slices.Clone(r.routing.Routes[0].Weights); len(added.Arms) > 0 && weights[stable] != traffic.Unnamed {
			for k := canary + 1; k < len(weights); k++ {
				weights[stable], weights[k] = weights[stable]+max(0, weights[k]), traffic.Unnamed
			}
			split.Weights[0] = weights
		}
		p, annotations = r.edit(r.ingresses[0], split)
	}
	annotations = marks.Set[[]string](marks.WithAddition(annotations, owner, marks.Addition{}), marks.ALBAnnotations, owner.Name, nil, false)
	if p.Map("/metadata/annotations", object.Annotations, annotations); p.Empty() {
		return nil
	}
	return []patch.Write{p.Write(kinds.Ingress, object, "remove what "+owner.String()+" had added")}
}
