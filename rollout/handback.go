package rollout

import (
	"github.com/trafficshift/trafficshift/rollout/internal/accept"
	"github.com/trafficshift/trafficshift/rollout/internal/handback"
)

// HandBackWaits says why upstream's controller cannot take the Rollout over
// yet, and what would end that, in a sentence for each cause. A Rollout that
// [Next] refuses outright has none. It fails only if the state is incomplete.
func HandBackWaits(state *State) ([]string, error) {
	if err := state.check(); err != nil {
		return nil, err
	}
	accepted := accept.Spec(state.source(Options{}), strategyOf)
	if accepted.Idle {
		return nil, nil
	}
	return handback.Waits(accepted.Facts, state.rollout), nil
}
