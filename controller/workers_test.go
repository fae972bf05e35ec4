package controller

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

func TestASlowPlanGivesUpItsWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, start := newWorkers(1), time.Now()
		releaseSlow, _, err := w.take(t.Context())
		check(t, err)
		release, waited, err := w.take(t.Context())
		check(t, err)
		if !waited || time.Since(start) != slowPlan {
			t.Errorf("got a worker after %s, waited %t; want a wait of %s", time.Since(start), waited, slowPlan)
		}
		releaseSlow()
		if len(w.working) != 1 {
			t.Error("the slow plan has freed another's worker")
		}
		release()
		if len(w.working)+len(w.admitted) > 0 {
			t.Error("a worker is still taken")
		}
	})
}

func TestSlowPlansLeaveRoomForAborts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorkers(2)
		for range w.goroutines() - abortReserve {
			release, _, err := w.take(t.Context())
			check(t, err)
			defer release()
		}
		if _, _, err := w.take(t.Context()); !errors.Is(err, errBusy) {
			t.Errorf("got %v, want errBusy", err)
		}
	})
}

func TestAnInterruptEndsTheWaitForAWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, web := newWorkers(1), patch.Ref{Name: "web"}
		release, _, err := w.take(t.Context())
		check(t, err)
		defer release()
		ctx, done := w.interruptible(t.Context(), web)
		defer done()
		w.interrupt(web)
		if _, _, err := w.take(ctx); !errors.Is(err, context.Canceled) || len(w.admitted) != 1 {
			t.Errorf("got %v with %d admitted, want a cancellation with 1", err, len(w.admitted))
		}
	})
}
