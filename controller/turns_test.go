package controller

import (
	"strconv"
	"testing"
	"testing/synctest"
)

func TestANamespaceWaitsOnlyForItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all, asking := newTurns(), make(chan *turn, 1000)
		ask := func(namespace string, n int) int {
			for range n {
				go func() {
					turn := all.begin(t.Context())
					turn.toAsk(namespace)
					asking <- turn
				}()
			}
			synctest.Wait()
			return len(asking)
		}
		if got := ask("busy", 500); got != maxRequestsPerNamespace {
			t.Errorf("%d requests of one namespace go at once", got)
		}
		if got := ask("quiet", 1); got != maxRequestsPerNamespace+1 {
			t.Error("another namespace has to wait")
		}
		for i := range 99 {
			ask(strconv.Itoa(i), 1)
		}
		if len(asking) != maxRequests {
			t.Errorf("%d requests go at once", len(asking))
		}
		for range 600 {
			(<-asking).end()
		}
		if len(all.namespaces)+len(all.requests) > 0 {
			t.Errorf("%d namespaces and %d turns are left", len(all.namespaces), len(all.requests))
		}
	})
}
