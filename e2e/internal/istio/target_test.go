package istio

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

var router = object.Key{Kind: object.VirtualService, Namespace: "shop", Name: "routes"}

func manifestsWith(t *testing.T, hosts string) object.World {
	t.Helper()
	var w object.World
	for key, spec := range map[object.Key]string{
		router:                                fmt.Sprintf(`{"hosts":[%s],"http":[{"route":[{"destination":{"host":"web"}}]}]}`, hosts),
		router.Sibling(object.Service, "web"): `{"ports":[{"port":8080}]}`,
	} {
		o, err := object.Decode(key, []byte(`{"spec":`+spec+`}`), nil)
		if err != nil {
			t.Fatal(err)
		}
		w = w.With(o)
	}
	return w
}

func TestTheClientDialsTheFirstHost(t *testing.T) {
	for hosts, want := range map[string]target{
		`"web","other"`:                {"shop", "web.shop.svc.cluster.local", 8080, true},
		`"web.shop.svc.cluster.local"`: {"shop", "web.shop.svc.cluster.local", 8080, true},
		`"web.shop"`:                   {"shop", "web.shop", 80, false},
		`"other"`:                      {"shop", "other.shop.svc.cluster.local", 80, false},
		`"*.shop.test"`:                {"shop", "any.example.shop.test", 80, false},
	} {
		if got, err := targetOf(manifestsWith(t, hosts), dataplane.Request{Router: router}); got != want || err != nil {
			t.Errorf("hosts %s: got %+v and %v, want %+v", hosts, got, err, want)
		}
	}
}

func TestRequestsThatAreNoCallsAreRefused(t *testing.T) {
	for want, request := range map[string]dataplane.Request{
		"a VirtualService or a Service": {Router: router.Sibling(object.Ingress, "web")},
		"matches no method":             {Router: router, Method: "PUT"},
		"has no hosts":                  {Router: router},
	} {
		if err := Check(manifestsWith(t, ""), request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyAGatewaysVirtualServiceIsBoundToTheMesh(t *testing.T) {
	for spec, want := range map[string]string{
		`{"gateways":["edge"]}`: `{"gateways":["edge","mesh"]}`,
		`{"gateways":["mesh"]}`: `{"gateways":["mesh"]}`,
		`{}`:                    `{}`,
	} {
		const form = `{"apiVersion":"networking.istio.io/v1","kind":"VirtualService","spec":%s}`
		manifests := []scenario.Manifest{{Key: router, JSON: fmt.Appendf(nil, form, spec)}}
		if err := BindToMesh(manifests); err != nil || string(manifests[0].JSON) != fmt.Sprintf(form, want) {
			t.Errorf("%s became %s, with %v", spec, manifests[0].JSON, err)
		}
	}
}
