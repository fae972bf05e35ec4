package explore_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/explore"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

func ExampleSearch() {
	docs, err := manifest.Read("web.yaml", strings.NewReader(fixture.App{Router: fixture.Subsets, Replicas: 2, Steps: []string{"setWeight: 50"}}.YAML()))
	if err != nil {
		panic(err)
	}
	s, err := scenario.Default(docs)
	if err != nil {
		panic(err)
	}
	report, err := explore.Search(context.Background(), s, explore.Options{Faults: 1, Passing: true})
	fmt.Println(report.Complete, report.Violation, err)
	// Output: true <nil> <nil>
}
