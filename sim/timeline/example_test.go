package timeline_test

import (
	"fmt"
	"time"

	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/timeline"
)

func ExampleViolation() {
	fmt.Println(timeline.Violation(sim.Violation{At: 3 * time.Second, Rule: "blackhole", Guarantee: "G2", Detail: "subset canary has no ready pod"}))
	// Output: blackhole (G2) at 3s: subset canary has no ready pod
}
