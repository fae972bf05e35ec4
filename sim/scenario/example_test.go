package scenario_test

import (
	"fmt"
	"strings"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

func ExampleDefault() {
	docs, err := manifest.Read("web.yaml", strings.NewReader(fixture.App{Router: fixture.Subsets, Replicas: 2, Steps: []string{"setWeight: 50"}}.YAML()))
	if err != nil {
		panic(err)
	}
	s, err := scenario.Default(docs)
	if err != nil {
		panic(err)
	}
	fmt.Println(s.Script)
	// Output: [apply: all finish: true setImage: web:v2 finish: true]
}
