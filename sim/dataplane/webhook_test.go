package dataplane_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/sim/dataplane"
)

func TestTheWebhookChecksMatches(t *testing.T) {
	const manifest = `{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web},
  spec: {gateways: [%s], http: [{match: [{headers: {%q: {regex: %s}}}], route: [{destination: {host: a}}]}]}}`
	for _, test := range []struct {
		gateways, header string
		length           int
		valid            bool
	}{
		{"", ":authority", 1024, true},
		{"", "x-a", 1025, false},
		{"", ":host", 1, false},
		{"edge", "@request.auth.claims.a", 1, true},
		{"edge, mesh", "@request.auth.claims.a", 1, false},
	} {
		if err := dataplane.Validate(world(t, "default", fmt.Sprintf(manifest, test.gateways, test.header, strings.Repeat("a", test.length)))[0]); (err == nil) != test.valid {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
