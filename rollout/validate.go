package rollout

import (
	"github.com/trafficshift/trafficshift/rollout/internal/accept"
	"github.com/trafficshift/trafficshift/traffic"
)

// Validate returns the mistakes that [Next] would report as InvalidSpec.
// Correcting them may bring others to light. It fails only if the state is
// incomplete.
func Validate(state *State) ([]traffic.Problem, error) { return Options{}.Validate(state) }

// Validate is [Validate] for a controller that has Plugins or a Measurer.
func (o Options) Validate(state *State) ([]traffic.Problem, error) {
	if err := state.check(); err != nil {
		return nil, err
	}
	return accept.Asked(state.source(o), strategyOf).Problems, nil
}

// Warnings returns the fields that the Rollout has and that bind nothing. [Next]
// reports them as events. It fails only if the state is incomplete.
func Warnings(state *State) ([]traffic.Problem, error) {
	if err := state.check(); err != nil {
		return nil, err
	}
	asked := accept.Asked(state.source(Options{}), strategyOf)
	if asked.Facts == nil {
		return nil, nil
	}
	return asked.Strategy.Ineffective(asked.Facts), nil
}
