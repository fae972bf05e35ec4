package dataplane_test

import (
	"fmt"
	"strings"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// With no pods, a request is followed to its lane and goes unanswered.
func ExampleView_Send() {
	docs, err := manifest.Read("web.yaml", strings.NewReader(fixture.App{Router: fixture.Subsets, Replicas: 2, Steps: []string{"setWeight: 50"}}.YAML()))
	if err != nil {
		panic(err)
	}
	s, err := scenario.Default(docs)
	if err != nil {
		panic(err)
	}
	world, err := s.Written()
	if err != nil {
		panic(err)
	}
	legs := dataplane.ViewOf(world).Send(&dataplane.Request{Router: s.Resolve("VirtualService/web")}).Legs
	fmt.Println(legs[0].Lane, legs.Unserved())
	// Output: subset stable of web 100
}
