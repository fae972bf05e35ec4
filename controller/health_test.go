package controller

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

func TestThePulseStopsWithTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, queued := newPulse(&Options{}), make(chan patch.Ref, 10)
		expect := func(when string, healthy bool) {
			t.Helper()
			_ = p.check()
			time.Sleep(stalled + time.Second)
			if err := p.check(); (err == nil) != healthy {
				t.Errorf("%s: got %v", when, err)
			}
		}
		expect("on a standby", true)
		p.start(func(subject patch.Ref) { queued <- subject })
		expect("with no reconcile", false)
		p.reconciled(<-queued)
		p.start(p.reconciled)
		expect("with reconciles", true)
	})
}
