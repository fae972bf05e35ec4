package controller

import (
	"slices"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/patch"
)

// eventsOf reads Events that are written as "TYPE REASON MESSAGE".
func eventsOf(lines []string) (events []patch.Event) {
	for _, line := range lines {
		words := strings.SplitN(line, " ", 3)
		events = append(events, patch.Event{Type: words[0], Reason: words[1], Message: words[2]})
	}
	return events
}

func TestRoutineEventsJoinTheirNeighbours(t *testing.T) {
	for name, test := range map[string]struct{ events, want []string }{
		"a new revision": {
			[]string{"Normal RolloutUpdated a", "Normal NewReplicaSetCreated b", "Normal ScalingReplicaSet c"},
			[]string{"Normal RolloutUpdated a; b; c"},
		},
		"a step and its pods": {
			[]string{"Normal RolloutStepCompleted a", "Normal ScalingReplicaSet b"},
			[]string{"Normal RolloutStepCompleted a; b"},
		},
		"a step before a pause": {
			[]string{"Normal RolloutStepCompleted a", "Normal RolloutPaused b"},
			[]string{"Normal RolloutPaused a; b"},
		},
		"no other reason is lost": {
			[]string{"Normal RolloutUpdated a", "Normal RolloutStepCompleted b", "Normal RolloutPaused c"},
			[]string{"Normal RolloutUpdated a; b", "Normal RolloutPaused c"},
		},
		"a warning stands alone": {
			[]string{"Normal ScalingReplicaSet a", "Warning RolloutAborted b", "Normal ScalingReplicaSet c"},
			[]string{"Normal ScalingReplicaSet a", "Warning RolloutAborted b", "Normal ScalingReplicaSet c"},
		},
	} {
		events := eventsOf(test.events)
		if got := joinRoutine(events); !slices.Equal(got, eventsOf(test.want)) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if !slices.Equal(events, eventsOf(test.events)) {
			t.Errorf("%s: the events that the metrics count became %q", name, events)
		}
	}
}
