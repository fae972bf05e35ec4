package router_test

import (
	"encoding/json"
	"fmt"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// A provider reads its part of trafficRouting into a type of its own. The module
// examples/router has a whole one.
func ExampleDecode() {
	type config struct {
		Name string `json:"name"`
	}
	spec := router.Spec{Owner: patch.Ref{Kind: "Rollout", Namespace: "prod", Name: "shop"}, Field: "spec.strategy.canary.trafficRouting.plugins[example.com/split]"}
	for _, text := range []string{`{"name": "shop"}`, `{"name": 7}`} {
		spec.Config = json.RawMessage(text)
		fmt.Println(router.Decode[config](spec))
	}
	// Output:
	// &{shop} []
	// <nil> [Rollout prod/shop: spec.strategy.canary.trafficRouting.plugins[example.com/split].name: found 7 where text in quotes belongs; correct the field]
}
