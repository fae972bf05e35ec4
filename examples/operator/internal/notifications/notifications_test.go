package notifications

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestTriggersAreNamedAfterReasons(t *testing.T) {
	for reason, want := range map[string]string{
		"ScalingReplicaSet": "on-scaling-replica-set", "PatchingALBIngress": "on-patching-alb-ingress",
		"Updated VirtualService": "on-updated-virtual-service", "ReconcileFailed": "on-reconciliation-error",
	} {
		if got := triggerOf(reason); got != want {
			t.Errorf("%s: got %s, want %s", reason, got, want)
		}
	}
}

func TestSubscriptionsAreBounded(t *testing.T) {
	square := func(n int) string {
		list := "[" + strings.Repeat("a,", n-1) + "a]"
		return "[{trigger: " + list + ", destinations: [{service: s, recipients: " + list + "}]}]"
	}
	for _, test := range []struct {
		key, text string
		want      bool
	}{
		{"subscriptions", square(31), false},
		{"subscriptions", square(32), true},
		{"subscribe.slack", "a;b", false},
		{"subscribe.slack", strings.Repeat("a;", 1000), true},
	} {
		if got := hasTooMany(&metav1.ObjectMeta{Annotations: map[string]string{"notifications.argoproj.io/" + test.key: test.text}}); got != test.want {
			t.Errorf("%s of %d bytes: got %t", test.key, len(test.text), got)
		}
	}
}

func TestAQueueHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q queues[string]
		var order []int
		release := make(chan struct{})
		defer close(release)
		q.add("slow", func() { <-release })
		synctest.Wait()
		for i := range maxQueued + 1 {
			if added := q.add("slow", func() {}); added != (i < maxQueued) {
				t.Errorf("job %d: added = %t", i, added)
			}
		}
		for i := range 3 {
			q.add("quick", func() { order = append(order, i) })
		}
		synctest.Wait()
		if !slices.Equal(order, []int{0, 1, 2}) {
			t.Errorf("got %v", order)
		}
	})
}
