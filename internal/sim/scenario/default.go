package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/cli/manifest"
	"github.com/trafficshift/trafficshift/internal/sim/dataplane"
	"github.com/trafficshift/trafficshift/internal/sim/object"
)

// Default returns the scenario for plain manifests: deploy them, give every
// Rollout a new image, and see the update through.
func Default(docs []manifest.Document) (*Scenario, error) {
	s := &Scenario{Settings: Settings{About: "Deploy, change the image, and promote until the update ends.", PassOtherGates: true, AnyInstance: true}}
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
	updates, err := s.Updates()
	if err != nil {
		return nil, err
	}
	finish := []Step{{Finish: true}}
	s.Script = slices.Concat(s.Deploy(), finish, updates, finish)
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
		if m.Key.Kind == object.Rollout {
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
		o, err := object.Decode(m.Key, m.JSON, nil)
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
	w, err := s.Written()
	if err != nil {
		return nil, err
	}
	var steps []Step
	for i, key := range s.Rollouts() {
		if image := dataplane.AppOf(w, w.Get(key)).Image(); image != "" {
			steps = append(steps, s.StepFor(i, Step{SetImage: NextImage(image)}))
		}
	}
	return steps, nil
}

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
