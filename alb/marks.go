package alb

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
)

// upstreamMark maps Rollouts' names to the annotations that they write.
// Upstream's controller resets the actions of each one listed that it cannot
// see, such as one with another instance id. So ours are only in [marks.Added].
const upstreamMark = "rollouts.argoproj.io/managed-alb-annotations"

// UpdateMarks returns the writes that move the owner from upstream's mark to
// ours. They change no action and no path.
func (r *Ingresses) UpdateMarks() (writes []patch.Write) {
	for _, in := range r.ingresses {
		if inUpstreamMark(in.Annotations, r.config.Owner) {
			var p edit.Patch
			p.Map("/metadata/annotations", in.Annotations, r.marked(in, in.Annotations))
			writes = append(writes, p.Write(kinds.Ingress, in, "take "+r.config.Owner.String()+" out of "+upstreamMark))
		}
	}
	return writes
}

// marked returns annotations with the records of what is ours in them.
func (r *Ingresses) marked(in ingress, annotations map[string]string) map[string]string {
	config := r.config
	added := marks.Addition{Stable: marks.Lane{Service: config.Stable}, Canary: marks.Lane{Service: config.Canary}, Prefix: config.Prefix, Action: config.Action}
	a, _ := parseAction(annotations[r.actionKey(config.Action)])
	for _, t := range a.targets() {
		if r.laneOf(t.service) > canary {
			added.Arms = append(added.Arms, marks.Lane{Service: t.service})
		}
	}
	for _, name := range in.managed {
		if annotations[r.actionKey(name)] != "" {
			added.Routes = append(added.Routes, name)
		}
	}
	annotations = marks.WithInstance(marks.WithAddition(annotations, config.Owner, added), config.Owner, config.InstanceID)
	return withoutUpstreamMark(annotations, config.Owner)
}

func inUpstreamMark(annotations map[string]string, owner patch.Ref) bool {
	return slices.Contains(marks.Keys(annotations, upstreamMark), marks.Name(owner))
}

func withoutUpstreamMark(annotations map[string]string, owner patch.Ref) map[string]string {
	if !inUpstreamMark(annotations, owner) {
		return annotations
	}
	return marks.Set[json.RawMessage](annotations, upstreamMark, marks.Name(owner), nil, false)
}

// otherOwner returns who else has one of the owner's actions, by either mark,
// and that action's annotation. It returns "" if nobody has.
func (r *Ingresses) otherOwner(in ingress) (owner, key string) {
	claims := map[string][]string{}
	maps.Copy(claims, marks.Decode[map[string][]string](in.Annotations, upstreamMark))
	for qualified, added := range marks.Decode[marks.Additions](in.Annotations, marks.Added) {
		_, name, _ := strings.Cut(qualified, "/")
		for _, action := range append(added.Routes, added.Action) {
			claims[name] = append(claims[name], added.Prefix+"/actions."+action)
		}
	}
	delete(claims, marks.Name(r.config.Owner))
	for _, owner := range slices.Sorted(maps.Keys(claims)) {
		for _, action := range append([]string{r.config.Action}, r.config.ManagedRoutes...) {
			if key := r.actionKey(action); slices.Contains(claims[owner], key) {
				return owner, key
			}
		}
	}
	return "", ""
}
