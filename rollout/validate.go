package rollout

import (
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/validate"
	"github.com/trafficshift/trafficshift/traffic"
)

// Validate returns the mistakes that [Next] would report as InvalidSpec.
// Correcting them may bring others to light. It fails only if the state is
// incomplete.
func Validate(state *State) ([]traffic.Problem, error) {
	if err := state.check(); err != nil {
		return nil, err
	}
	source := state.source("")
	chosen, refusal := strategyOf(source)
	if refusal != nil {
		return []traffic.Problem{*refusal}, nil
	}
	return validate.Check(snapshot.Take(source, chosen), chosen).Problems, nil
}

// Warnings returns the fields that the Rollout has and that bind nothing. [Next]
// reports them as events. It fails only if the state is incomplete.
func Warnings(state *State) ([]traffic.Problem, error) {
	if err := state.check(); err != nil {
		return nil, err
	}
	source := state.source("")
	chosen, refusal := strategyOf(source)
	if refusal != nil {
		return nil, nil
	}
	return chosen.Ineffective(snapshot.Take(source, chosen)), nil
}
