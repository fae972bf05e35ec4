package istio_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	seam "github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

func stickyConfig(object metav1.Object, others ...metav1.Object) istio.Config {
	c := config(istio.VirtualService{Object: object})
	c.StickyBy, c.Others = seam.Identifier{Header: "x-user"}, others
	return c
}

func applied(data []byte, writes []patch.Write) []byte {
	for _, write := range writes {
		data = must(must(jsonpatch.DecodePatch(write.Body)).Apply(data))
	}
	return data
}

// outline returns a line for each HTTP route: its name and its destinations.
func outline(t *testing.T, data []byte) (lines []string) {
	t.Helper()
	var vs typed
	if err := json.Unmarshal(data, &vs); err != nil {
		t.Fatal(err)
	}
	for _, route := range vs.Spec.GetHttp() {
		line := route.GetName()
		for _, d := range route.GetRoute() {
			line += fmt.Sprintf(" %s=%d", d.GetDestination().GetHost(), d.GetWeight())
		}
		lines = append(lines, line)
	}
	return lines
}

func TestBucketsComeAndGoWithTheWeights(t *testing.T) {
	const no = traffic.Unnamed
	wanted := append([]traffic.ManagedRoute{{Name: "testers", Matches: []traffic.Match{{Headers: map[string]traffic.StringMatch{"x-user": {Prefix: "qa"}}}}}},
		mirrorOf(traffic.Match{Path: traffic.StringMatch{Prefix: "/api"}})...)
	for form := range 2 {
		data := document("prod", `{hosts: [web], http: [{name: main, route: [
			{destination: {host: legacy}, weight: 20}, {destination: {host: stable}, weight: 80}, {destination: {host: canary}}]}]}`)
		routerOf := func() *istio.VirtualServices {
			c := stickyConfig(forms(t, data)[form])
			c.Arms = []istio.ArmDestination{{ID: traffic.LaneID{Service: "arm"}, LikeRole: traffic.Canary}}
			return read(t, c)
		}
		shift := func(split traffic.Split, weights []int64, want ...string) {
			t.Helper()
			router := routerOf()
			split.Weights = make([][]int64, len(router.Routing().Routes))
			split.Weights[len(split.Weights)-1] = weights
			writes := router.Write(split)
			data = applied(data, writes)
			if diff := cmp.Diff(want, outline(t, data)); diff != "" || len(writes) != 1 {
				t.Fatalf("%v takes %d writes, and gives (-want +got):\n%s", weights, len(writes), diff)
			}
			if missing, surplus := routerOf().CompareManaged(split.Managed); missing || surplus || routerOf().Routing().NeedsUpkeep {
				t.Errorf("%v: what was written is not recognised", weights)
			}
		}
		shift(traffic.Split{}, []int64{50, 20, 10},
			"web.prod.sticky legacy=20 canary=80", "web.prod.sticky legacy=20 arm=80", "web.prod.sticky legacy=20 stable=80", "main legacy=20 stable=50 canary=20 arm=10")
		if routes := routerOf().Routing().Routes; len(routes) != 1 {
			t.Errorf("the rule sees %+v, and not one route", routes)
		}
		if diff := cmp.Diff([]string{"main legacy=20 stable=60 canary=20"}, outline(t, applied(data, istio.Release(forms(t, data)[form], stickyConfig(nil).Owner)))); diff != "" {
			t.Errorf("a release leaves (-want +got):\n%s", diff)
		}
		shift(traffic.Split{SetManaged: true, Managed: wanted}, []int64{40, 40, no},
			"testers canary=100", "shadow legacy=20 canary=80", "shadow legacy=20 stable=80", "shadow legacy=20 stable=40 canary=40",
			"web.prod.sticky legacy=20 canary=80", "web.prod.sticky legacy=20 stable=80", "main legacy=20 stable=40 canary=40")
		shift(traffic.Split{SetManaged: true, Retreat: true}, []int64{80, 0, no}, "main legacy=20 stable=80 canary=0")
		if strings.Contains(string(data), "sticky") {
			t.Errorf("a mark is left in %s", data)
		}
	}
}

func TestALeavingRouteKeepsItsBucketsAndGetsNoHeaderRoute(t *testing.T) {
	const split = `route: [{destination: {host: stable}, weight: 75}, {destination: {host: canary}, weight: 25}]`
	data := document("prod", `{hosts: [web], http: [{name: office, match: [{uri: {prefix: /office}}], `+split+`}, {name: main, `+split+`}]}`)
	c := stickyConfig(forms(t, data)[0])
	c.VirtualServices[0].Routes, c.VirtualServices[0].Leaving = []string{"main"}, []string{"main", "office"}
	router := read(t, c)
	if routes := router.Routing().Routes; len(routes) != 2 || !routes[0].Leaving || routes[1].Leaving {
		t.Fatalf("the routes are %+v, and only the first is leaving", routes)
	}
	testers := traffic.ManagedRoute{Name: "testers", Matches: []traffic.Match{{Headers: map[string]traffic.StringMatch{"x-tester": {Exact: "on"}}}}}
	got := outline(t, applied(data, router.Write(traffic.Split{Weights: make([][]int64, 2), SetManaged: true, Managed: []traffic.ManagedRoute{testers}})))
	want := []string{
		"web.prod.sticky canary=100", "web.prod.sticky stable=100", "office stable=75 canary=25",
		"testers canary=100", "web.prod.sticky canary=100", "web.prod.sticky stable=100", "main stable=75 canary=25",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRoutesThatCannotHaveBuckets(t *testing.T) {
	const split = `route: [{destination: {host: stable}, weight: 75}, {destination: {host: canary}, weight: 25}]`
	testingUser := func(test string) string {
		return `{hosts: [web], http: [{match: [{headers: {X-User: ` + test + `}}], ` + split + `}]}`
	}
	for _, test := range []struct {
		spec    string
		other   string
		buckets int
		refusal string
	}{
		{spec: testingUser(`{}`), buckets: 2},
		{spec: testingUser(`{exact: u99}`), buckets: 1},
		{spec: testingUser(`{prefix: u}`), refusal: "both test X-User"},
		{spec: `{hosts: [web], tcp: [{` + split + `}]}`, refusal: "no HTTP route is steered"},
		{spec: `{http: [{` + split + `}]}`, other: `{hosts: [web], http: [{match: [{headers: {x-user: {prefix: u}}}], delegate: {name: web}}]}`, refusal: "before it delegates"},
		{spec: `{hosts: [web], gateways: [edge], http: [{` + split + `}]}`, other: `{hosts: [web], gateways: [edge], http: [{match: [{uri: {prefix: /pay}}]}]}`, refusal: "could take the requests"},
	} {
		data := document("prod", test.spec)
		router := read(t, stickyConfig(forms(t, data)[0], other("prod", "other", test.other)))
		refusal := ""
		for _, problem := range router.CheckUpdate(seam.Update{}, nil) {
			refusal += problem.Error()
		}
		if !strings.Contains(refusal, test.refusal) || (refusal == "") != (test.refusal == "") || router.Routing().NeedsUpkeep != (test.buckets > 0) {
			t.Errorf("%s: got %q and upkeep %v, want %q", test.spec, refusal, router.Routing().NeedsUpkeep, test.refusal)
		}
		routes := outline(t, applied(data, router.Write(traffic.Split{Weights: [][]int64{{70, 30}}})))
		if got := strings.Count(fmt.Sprint(routes), "sticky"); got != test.buckets {
			t.Errorf("%s: got %q, want %d buckets", test.spec, routes, test.buckets)
		}
	}
}
