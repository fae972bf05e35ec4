package script

import (
	"maps"
	"time"

	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// finish spells out a finish step: an await for each rest on the way, and each
// step of a user's that the simulator took, after an await for its cue.
func (r *rehearsal) finish() error {
	var images []string
	for {
		if err := r.do(waitFor(0)); err != nil {
			return err
		}
		for image := range r.stateOf(r.run.World()).pods {
			images = append(images, image)
		}
		if err := r.awaitRest(images); err != nil {
			return err
		}
		cues := r.awaitStatuses()
		help, moved, err := r.run.Proceed()
		if err != nil {
			return err
		}
		if helped := help != nil && help.Wait == nil; helped || !moved {
			for _, cue := range cues {
				r.add(cue)
			}
			if !moved {
				return r.do(waitFor(0)) // for the simulator's verdict on the outcome
			}
			r.add(*help)
			r.measured = nil
		}
	}
}

// awaitRest adds an await for the present state, if that is a new rest. It also
// waits for the pods of images seen earlier to go.
func (r *rehearsal) awaitRest(images []string) error {
	rest, err := r.newRest()
	if rest == nil || err != nil {
		return err
	}
	request := r.requests[0]
	legs := dataplane.ViewOf(r.run.World()).Send(&request).Legs
	condition := scenario.Condition{Request: scenario.Request{Via: r.scenario.RefTo(request.Router), Request: request}, Share: map[string]float64{}, Pods: map[string]float64{}}
	for _, image := range images {
		condition.Pods[image], condition.Share[image] = 0, legs.Share(dataplane.OfImage(image))
	}
	maps.Copy(condition.Pods, rest.pods)
	r.add(r.await(0, condition))
	return r.measure()
}

// awaitStatuses returns an await for each Rollout's present phase and step.
func (r *rehearsal) awaitStatuses() []scenario.Step {
	var steps []scenario.Step
	for i, key := range r.scenario.Rollouts() {
		if status := r.run.App(i).Rollout.Status; r.run.World().Get(key) != nil && status.Phase != "" {
			steps = append(steps, r.await(i, scenario.Condition{Phase: string(status.Phase), Step: status.CurrentStepIndex}))
		}
	}
	return steps
}

func (r *rehearsal) await(rollout int, condition scenario.Condition) scenario.Step {
	within := (r.run.Elapsed() - r.lastStep + sim.DefaultWithin).Round(time.Second)
	return r.scenario.StepFor(rollout, scenario.Step{Await: &scenario.Await{Condition: condition, Within: scenario.Duration(within)}})
}
