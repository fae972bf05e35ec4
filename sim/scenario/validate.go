package scenario

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// minChurn keeps annotations from using up a run's moves.
const minChurn = Duration(100 * time.Millisecond)

// validate finds the mistakes that show without playing.
func (s *Scenario) validate() error {
	if err := cmp.Or(s.validateRollouts(), s.validateSettles(), s.validateSigns()); err != nil {
		return err
	}
	for i, step := range s.Script {
		if err := cmp.Or(s.validateShape(step), s.validateStep(step)); err != nil {
			return fmt.Errorf("step %d (%s): %w", i+1, step, err)
		}
	}
	return nil
}

func (s *Scenario) validateRollouts() error {
	switch n := len(s.Rollouts()); {
	case n == 0:
		return errors.New("there is no Rollout among the manifests; add one")
	case n > maxRollouts:
		return fmt.Errorf("found %d Rollouts; a simulation takes at most %d", n, maxRollouts)
	}
	return nil
}

func (s *Scenario) validateSigns() error {
	if s.Signs == nil {
		return nil
	}
	if err := oneOf(string(s.Signs.Say), string(SayArrived), string(SayQueued), string(SayNothing)); err != nil {
		return fmt.Errorf("signs.say: %w", err)
	}
	return nil
}

func (s *Scenario) validateShape(step Step) error {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(object.Marshal(step), &keys); err != nil {
		return err
	}
	delete(keys, "rollout")
	delete(keys, "cascade")
	aboutOne := step.SetImage != "" || step.Scale != nil || step.Do != "" || step.Await != nil || step.Hold != nil || step.When != nil
	switch {
	case len(keys) != 1:
		return fmt.Errorf("it does %d things; a step does exactly one", len(keys))
	case step.Cascade != "" && step.Delete == nil:
		return errors.New("cascade belongs beside delete")
	case s.Subject(step) < 0:
		return fmt.Errorf("there is no Rollout %q among the manifests", step.Rollout)
	case aboutOne && step.Rollout == "" && len(s.Rollouts()) > 1:
		return errors.New("there are several Rollouts; add rollout: NAME to the step")
	}
	return nil
}

func (s *Scenario) validateStep(step Step) error {
	switch {
	case step.Apply != nil || step.Replace != nil || step.PutBack != nil:
		return each(s.Select(slices.Concat(step.Apply, step.Replace, step.PutBack)), s.needManifest)
	case step.Delete != nil:
		cascade := oneOf(string(cmp.Or(step.Cascade, Background)), string(Background), string(Foreground), string(Orphan))
		return cmp.Or(cascade, each(s.Select(step.Delete), s.needObject))
	case step.Patch != nil && (step.Patch.Merge == nil) == (step.Patch.JSON == nil):
		return errors.New("give either merge or json")
	case step.Patch != nil:
		return s.needObject(s.Resolve(step.Patch.Object))
	case step.Do != "":
		return oneOf(step.Do, Promote, PromoteFull, Abort, Retry, Pause, Resume, Restart)
	case step.Analysis != "":
		return oneOf(step.Analysis, "Successful", "Failed", "Inconclusive", "Error")
	case step.Cut < 0 || step.Run < 0 || step.Scale != nil && *step.Scale < 0:
		return errors.New("the number is negative")
	case step.Churn != nil:
		return each(slices.Sorted(maps.Keys(step.Churn)), func(resource string) error {
			if step.Churn[resource] < minChurn {
				return fmt.Errorf("%s: found %s; give at least %s", resource, time.Duration(step.Churn[resource]), time.Duration(minChurn))
			}
			return needResource(resource)
		})
	case step.Keep != nil:
		return each(step.Keep, func(k Kept) error { return cmp.Or(needHeld(s.Resolve(k.Object)), needPath(k.Path.String())) })
	case step.When != nil:
		return s.validateWhen(step.When)
	case step.Await != nil:
		return s.validateCondition(step.Await.Condition)
	case step.Hold != nil && step.Hold.For == 0:
		return errors.New("say for how long, as in for: 3s")
	case step.Hold != nil:
		return s.validateCondition(step.Hold.Condition)
	}
	return each(slices.Concat(slices.Sorted(maps.Keys(step.Lag)), slices.Sorted(maps.Keys(step.Stall)), slices.Sorted(maps.Keys(step.Refuse)), step.Deny), needResource)
}

func (s *Scenario) validateWhen(when *When) error {
	if n := len(when.Then); n == 0 || n > maxSteps {
		return fmt.Errorf("then: found %d steps; give 1 to %d", n, maxSteps)
	}
	return cmp.Or(s.validateCondition(when.Condition), each(when.Then, func(step Step) error {
		if !step.IsRequest() && step.Analysis == "" && step.Images == nil {
			return fmt.Errorf("then: found %s; give what a user does, or images", step)
		}
		return cmp.Or(s.validateShape(step), s.validateStep(step))
	}))
}

func (s *Scenario) validateCondition(c Condition) error {
	if c.Phase == "" && c.Step == nil && c.Serves == "" && !c.Analyzing && len(c.Share)+len(c.Mirror)+len(c.Pods)+len(c.Policy)+len(c.Field) == 0 {
		return errors.New("the condition is empty; give phase, step, serves, analyzing, share, mirror, pods, policy or field")
	}
	via := s.Resolve(cmp.Or(c.Request.Via, "Service/any"))
	return cmp.Or(
		oneOf(cmp.Or(c.Phase, "Healthy"), "Healthy", "Paused", "Progressing", "Degraded"),
		oneOf(cmp.Or(c.Request.Protocol, dataplane.HTTP), dataplane.HTTP, dataplane.TCP, dataplane.TLS),
		needHeld(via), oneOf(via.Kind, append(slices.Clip(object.RouterKinds), object.Service)...),
		each(c.Policy, Policy.validate),
		each(c.Field, func(f Field) error { return cmp.Or(needHeld(s.Resolve(f.Object)), f.validate()) }),
	)
}

func (e Expectation) validate() error {
	if e.Equals == nil && !e.Absent && e.Matches == "" {
		return errors.New("give equals, matches or absent: true")
	}
	_, err := regexp.Compile(e.Matches)
	return cmp.Or(err, needPath(e.Path.String()))
}

func each[T any](items []T, check func(T) error) error {
	for _, item := range items {
		if err := check(item); err != nil {
			return err
		}
	}
	return nil
}

func oneOf(value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return fmt.Errorf("found %q; use one of %s", value, strings.Join(allowed, ", "))
	}
	return nil
}

func (s *Scenario) needManifest(key object.Key) error {
	if s.Manifest(key) == nil {
		return fmt.Errorf("there is no manifest %q", key)
	}
	return nil
}

func (s *Scenario) needObject(key object.Key) error {
	if s.Manifest(key) != nil {
		return nil
	}
	return needHeld(key)
}

func needHeld(key object.Key) error {
	if object.TypeOf(key.Kind) == nil || key.Name == "" {
		return fmt.Errorf("%q is not Kind/name of a simulated kind, such as Service/web", key)
	}
	return nil
}

func needPath(path string) error {
	if path == "" {
		return errors.New("give a path")
	}
	return nil
}

func needResource(name string) error {
	if plural, _, _ := strings.Cut(name, "/"); object.TypeOfPlural(plural) == nil {
		return fmt.Errorf("%q is not a simulated resource, such as replicasets", name)
	}
	return nil
}
