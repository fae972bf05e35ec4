package sim_test

import (
	"fmt"
	"strings"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

func ExamplePlay() {
	docs, err := manifest.Read("web.yaml", strings.NewReader(fixture.App{Router: fixture.Subsets, Replicas: 2, Steps: []string{"setWeight: 50"}}.YAML()))
	if err != nil {
		panic(err)
	}
	s, err := scenario.Default(docs)
	if err != nil {
		panic(err)
	}
	result, err := sim.Play(s)
	fmt.Println(result.Passed(), err)
	// Output: true <nil>
}
