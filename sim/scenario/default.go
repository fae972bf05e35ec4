package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

const aboutUpdate = "Deploy, change the image, and promote until the update ends."

// Default returns the scenario for plain manifests: deploy them, give every
// Rollout a new image, and see the update through.
func Default(docs []manifest.Document) (*Scenario, error) { return DefaultWith(docs, Plugged{}) }

// DefaultWith is [Default] with what a test brings along.
func DefaultWith(docs []manifest.Document, plugged Plugged) (*Scenario, error) {
	s := &Scenario{Plugged: plugged, Settings: Settings{About: aboutUpdate, PassOtherGates: true, AnyInstance: true}}
	for _, doc := range docs {
		// A dump also has what controllers made, and they will make it again.
		if !object.Held(doc.Object.GroupVersionKind()) || madeByController(doc.Object) {
			continue
		}
		if err := s.add(doc, object.Marshal(doc.Object.Object)); err != nil {
			return nil, fmt.Errorf("%s: %w", doc, err)
		}
	}
	if err := s.validateRollouts(); err != nil {
		return nil, err
	}
	script, err := s.ScriptFor(WhatIf{})
	if err != nil {
		return nil, err
	}
	s.Script = script
	return s, nil
}

func madeByController(o metav1.Object) bool {
	owner := metav1.GetControllerOf(o)
	return owner != nil && object.TypeOf(owner.Kind) != nil
}

// Deploy returns the steps that apply the manifests. A workload that is there to
// be adopted is up before any Rollout arrives.
func (s *Scenario) Deploy() []Step {
	if !slices.ContainsFunc(s.Manifests, func(m Manifest) bool { return m.Key.Kind == object.Deployment || m.Key.Kind == object.ReplicaSet }) {
		return []Step{{Apply: All}}
	}
	var first, then Selection
	for _, m := range s.Manifests {
		if object.IsRollout(m.Key.Kind) {
			then = append(then, s.RefTo(m.Key))
		} else {
			first = append(first, s.RefTo(m.Key))
		}
	}
	return []Step{{Apply: first}, {Finish: true}, {Apply: then}}
}

// Written returns the objects as the manifests have them.
func (s *Scenario) Written() (object.World, error) {
	var w object.World
	for _, m := range s.Manifests {
		if !m.Held {
			continue
		}
		if want := s.OwnKind.RolloutKind(); object.IsRollout(m.Key.Kind) && m.Key.Kind != want {
			return nil, fmt.Errorf("%s: the controller runs the kind %s, and not %s; remove it", m.Source, want, m.Key)
		}
		o, err := s.OwnKind.Decode(m.Key, m.JSON, nil)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", m.Source, m.Key, err)
		}
		s.Proxy.Claim(o)
		w = w.With(o)
	}
	return w, nil
}

// Updates returns the steps that give each Rollout its next image.
func (s *Scenario) Updates() ([]Step, error) {
	updates, err := s.updates()
	var steps []Step
	for _, u := range updates {
		steps = append(steps, u.step(Step{SetImage: u.image}))
	}
	return steps, err
}

// update is one Rollout as it is written, and the image that it is to get.
type update struct {
	dataplane.App
	image string

	scenario *Scenario
	index    int
	written  object.World
}

func (s *Scenario) updates() ([]update, error) {
	w, err := s.Written()
	if err != nil {
		return nil, err
	}
	var updates []update
	inUse := map[string]bool{}
	for i, key := range s.Rollouts() {
		if app := dataplane.AppOf(w, w.Get(key)); app.Image() != "" {
			updates, inUse[app.Image()] = append(updates, update{app, app.Image(), s, i, w}), true
		}
	}
	// What goes wrong with a new image must not affect another Rollout's old one.
	for i := range updates {
		for inUse[updates[i].image] {
			updates[i].image = NextImage(updates[i].image)
		}
	}
	return updates, nil
}

// step returns a step, made to be about this Rollout.
func (u update) step(step Step) Step { return u.scenario.StepFor(u.index, step) }

var numberedTag = regexp.MustCompile(`^(.*:v?|.*-next)(\d{1,9})$`)

// NextImage makes up the image that follows another: web:v2 after web:v1, and
// web:blue-next1 after web:blue.
func NextImage(image string) string {
	m := numberedTag.FindStringSubmatch(image)
	if m == nil {
		return image + "-next1"
	}
	n, _ := strconv.Atoi(m[2]) // the pattern admits only digits
	return m[1] + strconv.Itoa(n+1)
}
