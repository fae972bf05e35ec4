package controller

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// hashSource says of a revision's pods what their hash says.
type hashSource struct{ polls chan int }

func (hashSource) Covers(change traffic.Change) bool { return change.Kind == traffic.OfPods }

func (s hashSource) Signs(_ context.Context, changes []traffic.Change) (signs []traffic.Sign) {
	s.polls <- len(changes)
	for _, change := range changes {
		if change.Hash != "" {
			signs = append(signs, traffic.Sign{Change: change.ID, Arrival: traffic.Arrival(change.Hash)})
		}
	}
	return signs
}

func TestOnePollServesAllRolloutsAndNoneIsMadeAtRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, woken := hashSource{make(chan int, 100)}, make(chan patch.Ref, 100)
		pollers, web, shop := newSignPollers([]SignSource{source}), patch.Ref{Name: "web"}, patch.Ref{Name: "shop"}
		expect := func(subject patch.Ref, hash, want traffic.Arrival) {
			t.Helper()
			signs := pollers.await(subject, []traffic.Change{{ID: "same", Kind: traffic.OfPods, Hash: string(hash)}, {ID: "uncovered"}})
			if !slices.Equal(signs, []traffic.Sign{{Change: "same", Arrival: want}}) {
				t.Errorf("%s has the signs %v, want %q", subject.Name, signs, want)
			}
		}
		expect(web, traffic.Arrived, traffic.Pending)
		if len(pollers[0].open()) > 0 {
			t.Error("a change is asked about that no status may have stored")
		}
		expect(web, traffic.Arrived, traffic.Pending)
		expect(shop, "", traffic.Pending)
		expect(shop, "", traffic.Pending)
		pollers.start(t.Context(), func(subject patch.Ref) { woken <- subject })
		time.Sleep(time.Second)
		if first, second := <-source.polls, <-source.polls; first != 2 || second != 1 || len(woken) != 2 {
			t.Errorf("the polls had %d and %d changes, and woke %d Rollouts; want 2, 1 and 2", first, second, len(woken))
		}
		expect(web, traffic.Arrived, traffic.Arrived)
		expect(shop, "", "")

		pollers.await(shop, nil)
		before := len(source.polls)
		if time.Sleep(time.Hour); len(source.polls) != before {
			t.Errorf("%d polls were made at rest", len(source.polls)-before)
		}
	})
}
