package main

import (
	"strings"
	"testing"
)

func TestCheckIsRightAboutRealCharts(t *testing.T) {
	const (
		quiet      = "0 errors, 0 warnings"
		query      = `"sum(rate(failures_total[1m]))"`
		onWorkload = "{apiVersion: apps/v1, kind: Deployment, name: shop}\n  minReplicas"
		rpc        = "{name: shop-rpc}\nspec:\n"
		rpcIngress = "service: {name: shop-rpc"
	)
	for _, c := range []struct {
		file  string
		edits []string
		exit  int
		says  string
	}{
		{"gateway-key-outside-plugins", nil, exitFinding, `move it under "plugins", with the key`},
		{"gateway-key-outside-plugins", []string{"gatewayAPI:", "example.com/router:"}, exitFinding, `move it under "plugins"`},
		{"vector-compared-with-a-number", nil, exitFinding, "write result[0]"},
		{"vector-compared-with-a-number", []string{"result < 0.05", "'!isNaN(result)'"}, exitFinding, "write result[0]"},
		{"vector-compared-with-a-number", []string{query, `"up / scalar(count(up))"`}, exitFinding, "write result[0]"},
		{"vector-compared-with-a-number", []string{"result <", "result[0] <"}, exitFine, quiet},
		{"vector-compared-with-a-number", []string{query, `"1e2 * scalar(sum(up{a='(b'})) / time() # a comment"`}, exitFine, quiet},
		{"vector-compared-with-a-number", []string{query, `"scalar(up)"`, "result <", "result[0] <"}, exitFinding, "write result without an index"},
		{"provider-settings-that-always-fail", nil, exitFinding, "4 errors, 0 warnings"},
		{"arguments-of-a-refused-router", nil, exitFinding, "1 error, 0 warnings"},
		{"autoscaler-gives-the-size", nil, exitFine, quiet},
		{"autoscaler-gives-the-size", []string{"minReplicas: 10", "minReplicas: 2"}, exitFine, "with replicas: 2"},
		{"autoscaler-gives-the-size", []string{"argoproj.io/v1alpha1, kind: Rollout", "apps/v1, kind: Deployment"}, exitFine, "nothing scales Rollout shop"},
		{"autoscaler-on-the-deployment", nil, exitFine, "nothing scales Rollout shop"},
		{"autoscaler-on-the-deployment", []string{onWorkload, "{name: shop}\n  minReplicaCount", "HorizontalPodAutoscaler", "ScaledObject"}, exitFine, "ScaledObject default/shop"},
		{"autoscaler-on-the-deployment", []string{onWorkload, "{kind: Rollout, name: shop}\n  minReplicas"}, exitFine, quiet},
		{"blue-green-behind-nginx-without-a-class", nil, exitFine, quiet},
		{"blue-green-behind-nginx-without-a-class", []string{"nginx.ingress.kubernetes.io/proxy-body-size: 8m", ""}, exitFine, quiet},
		{"blue-green-behind-endpoint-groups", nil, exitFine, "selects both revisions"},
		{"second-blue-green-service", nil, exitFine, "Service default/shop-rpc: spec.selector"},
		{"second-blue-green-service", []string{rpcIngress, "service: {name: shop"}, exitFine, "reach the preview"},
		{"second-blue-green-service", []string{rpcIngress, "service: {name: shop", rpc, rpc + "  clusterIP: None\n"}, exitFine, quiet},
		{"analysis-without-preview-pods", nil, exitFine, "has no pod of the new revision to measure"},
		{"namespace-only-in-part", nil, exitFinding, "pass --namespace retail"},
	} {
		printed := execute(t, c.exit, edited(t, "testdata/inputs/"+c.file+".yaml", c.edits...), "check", "-f", "-", "--faults=0")
		if !strings.Contains(printed, c.says) {
			t.Errorf("%s with %q: the report does not say %q:\n%s", c.file, c.edits, c.says, printed)
		}
	}
}

func TestObjectsGoWhereApplyWouldPutThem(t *testing.T) {
	input := edited(t, "testdata/inputs/namespace-only-in-part.yaml")
	for command, says := range map[string]string{"check": "0 errors", "simulate": "PASS", "plan": "Rollout retail/shop"} {
		args := []string{command, "-f", "-", "-n", "retail"}
		if command == "check" {
			args = append(args, "--faults=0")
		}
		if printed := execute(t, exitFine, input, args...); !strings.Contains(printed, says) {
			t.Errorf("%s does not say %q:\n%s", command, says, printed)
		}
	}
}
