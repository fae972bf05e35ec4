package rollout

import (
	"github.com/trafficshift/trafficshift/rollout/internal/handback"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// HandBackWaits says why upstream's controller cannot take the Rollout over
// yet, and what would end that, in a sentence for each cause. A Rollout that
// [Next] refuses outright has none. It fails only if the state is incomplete.
func HandBackWaits(state *State) ([]string, error) {
	if err := state.check(); err != nil {
		return nil, err
	}
	source := state.source("")
	chosen, refusal := strategyOf(source)
	if refusal != nil {
		return nil, nil
	}
	return handback.Waits(snapshot.Take(source, chosen)), nil
}
