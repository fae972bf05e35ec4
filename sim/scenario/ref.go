package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/sim/object"
)

// Manifest returns nil if the scenario has none for the key.
func (s *Scenario) Manifest(key object.Key) *Manifest {
	if i := slices.IndexFunc(s.Manifests, func(m Manifest) bool { return m.Key == key }); i >= 0 {
		return &s.Manifests[i]
	}
	return nil
}

// Rollouts returns the Rollouts among the manifests.
func (s *Scenario) Rollouts() []object.Key {
	var keys []object.Key
	for _, m := range s.Manifests {
		if m.Held && object.IsRollout(m.Key.Kind) {
			keys = append(keys, m.Key)
		}
	}
	return keys
}

// Subject returns the index, in [Scenario.Rollouts], of the one that a step is
// about. It is -1 if there is no such Rollout.
func (s *Scenario) Subject(step Step) int {
	if step.Rollout == "" {
		return 0
	}
	return slices.Index(s.Rollouts(), s.Resolve(Ref(s.Rollouts()[0].Kind+"/"+step.Rollout)))
}

// StepFor returns the step, made to be about the i-th Rollout.
func (s *Scenario) StepFor(i int, step Step) Step {
	if rollouts := s.Rollouts(); len(rollouts) > 1 {
		step.Rollout = s.NameOf(rollouts[i])
	}
	return step
}

// NameOf returns what [Step.Rollout] calls a Rollout.
func (s *Scenario) NameOf(rollout object.Key) string {
	return strings.TrimPrefix(string(s.RefTo(rollout)), rollout.Kind+"/")
}

// Resolve names an object. Without a namespace, a reference means the first
// manifest of that kind and name, or else an object beside the first Rollout.
func (s *Scenario) Resolve(ref Ref) object.Key {
	kind, name, _ := strings.Cut(string(ref), "/")
	if namespace, name, ok := strings.Cut(name, "/"); ok {
		return object.Key{Kind: kind, Namespace: namespace, Name: name}
	}
	for _, m := range s.Manifests {
		if m.Key.Kind == kind && m.Key.Name == name {
			return m.Key
		}
	}
	return s.Rollouts()[0].Sibling(kind, name)
}

// RefTo returns the shortest reference that resolves to a key.
func (s *Scenario) RefTo(key object.Key) Ref {
	if ref := Ref(key.String()); s.Resolve(ref) == key {
		return ref
	}
	return Ref(fmt.Sprintf("%s/%s/%s", key.Kind, key.Namespace, key.Name))
}

// Select resolves a selection. In [All], Rollouts come after what they refer to.
func (s *Scenario) Select(selection Selection) []object.Key {
	var keys []object.Key
	if !selection.isAll() {
		for _, ref := range selection {
			keys = append(keys, s.Resolve(ref))
		}
		return keys
	}
	for _, m := range s.Manifests {
		if !object.IsRollout(m.Key.Kind) {
			keys = append(keys, m.Key)
		}
	}
	return append(keys, s.Rollouts()...)
}
