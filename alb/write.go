package alb

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Write implements [traffic.Router].
func (r *Ingresses) Write(split traffic.Split) (writes []patch.Write) {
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
		writes = append(writes, p.WriteFor(split.Retreat, kinds.Ingress, in, split.Reason, events...))
	}
	return writes
}

// edit returns a split's changes to an Ingress's paths, and its annotations.
func (r *Ingresses) edit(in ingress, split traffic.Split) (p edit.Patch, annotations map[string]string) {
	annotations = edit.Merged(in.Annotations)
	key, weights := r.actionKey(r.config.Action), split.Weights[in.route]
	a, _ := parseAction(annotations[key]) // Read has refused a broken one
	live := &action{groups: slices.Clone(a.groups)}
	for k, weight := range weights {
		service := r.routing.Lanes[k].Service
		a.setWeight(service, r.portFor(live, service), weight)
	}
	if a.setStickiness(r.stickySeconds(in)) || weights != nil {
		annotations[key] = a.String()
	}
	if split.SetManaged {
		r.writeManaged(&p, annotations, in, split.Managed)
	}
	return p, annotations
}
