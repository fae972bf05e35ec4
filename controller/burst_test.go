package controller

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// queuedAfter lets some time pass, and returns the names that were queued in it.
func queuedAfter(queue chan string, d time.Duration) (names []string) {
	time.Sleep(d)
	for synctest.Wait(); len(queue) > 0; {
		names = append(names, <-queue)
	}
	slices.Sort(names)
	return names
}

func newLoggedBursts(isReconciling func(patch.Ref) bool) (*bursts, chan string) {
	queue := make(chan string, 10)
	return newBursts(func(subjects ...patch.Ref) {
		for _, subject := range subjects {
			queue <- subject.Name
		}
	}, isReconciling), queue
}

func neverReconciling(patch.Ref) bool { return false }

func TestABurstOfChangesQueuesEachSubjectOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, queue := newLoggedBursts(neverReconciling)
		for _, step := range []struct {
			changed string
			wait    time.Duration
			want    []string
		}{
			{"a", burst / 4, nil},
			{"b", burst / 2, nil},
			{"a", 0, nil},
			{"late", burst / 4, []string{"a", "b"}},
			{"late", burst, []string{"late"}},
			{"after a rest", time.Hour, []string{"after a rest"}},
			{"a", burst, []string{"a"}},
		} {
			b.add(patch.Ref{Name: step.changed})
			if got := queuedAfter(queue, step.wait); !slices.Equal(got, step.want) {
				t.Errorf("%s after a change of %s: queued %q, want %q", step.wait, step.changed, got, step.want)
			}
		}
	})
}

func TestOnlyAChangeThatNoPlanHasSeenQueuesItsSubject(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reconciling atomic.Bool
		reconciling.Store(true)
		b, queue := newLoggedBursts(func(patch.Ref) bool { return reconciling.Load() })
		seen, unseen := patch.Ref{Name: "seen"}, patch.Ref{Name: "unseen"}
		b.add(seen)
		b.planning(unseen)
		b.add(unseen)
		if got := queuedAfter(queue, time.Minute); got != nil {
			t.Errorf("queued %q while they were being reconciled", got)
		}
		b.planning(seen)
		reconciling.Store(false)
		if got := queuedAfter(queue, burst); !slices.Equal(got, []string{"unseen"}) {
			t.Errorf("queued %q, want only the unseen one", got)
		}
	})
}
