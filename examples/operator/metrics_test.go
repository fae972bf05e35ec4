package main

import (
	"fmt"
	"regexp"
)

func testMetrics(c *cluster, u user) {
	address := freeAddress(u.t)
	u.startOperator(c.kubeconfig, "--metrics-bind-address="+address)
	labels := fmt.Sprintf(`name="web",namespace=%q`, u.namespace)
	await := func(formats ...string) {
		u.t.Helper()
		for _, format := range formats {
			awaitPage(u.t, address+"/metrics", "(?m)^"+regexp.QuoteMeta(fmt.Sprintf(format, labels))+"$")
		}
	}

	u.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")
	await(
		`rollout_info{%s,phase="Paused",strategy="canary",traffic_router="Istio"} 1`,
		`rollout_phase{%s,phase="Paused",strategy="canary"} 1`,
		`rollout_phase{%s,phase="Completed",strategy="canary"} 0`,
		`rollout_info_replicas_desired{%s} 2`,
		`rollout_info_replicas_updated{%s} 1`,
		`rollout_info_replicas_available{%s} 3`,
		`rollout_info_replicas_unavailable{%s} 0`,
		`rollout_reconcile_error{%s} 0`,
		`trafficshift_rollout_canary_weight{%s} 25`,
		`trafficshift_rollout_waiting{%s,reason="Paused"} 1`,
	)
	u.abort()
	await(
		`rollout_phase{%s,phase="Abort",strategy="canary"} 1`,
		`rollout_events_total{%s,reason="RolloutAborted",type="Warning"} 1`,
		`trafficshift_rollout_canary_weight{%s} 0`,
	)
	if seconds := metric(u.t, address, "trafficshift_rollout_abort_seconds{"+labels+"}"); seconds <= 0 {
		u.t.Errorf("the abort took %v seconds", seconds)
	}
	if n := metric(u.t, address, "rollout_reconcile_bucket{"+labels+`,le="+Inf"}`); n < 3 {
		u.t.Errorf("the Rollout was reconciled %v times", n)
	}
	awaitPage(u.t, address+"/metrics", `rest_client_requests_total\{code="200".*method="PATCH"`)
}
