package play

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/e2e/internal/script"
	"github.com/trafficshift/trafficshift/sim/object"
)

// restRequests tell a share of 50% from one that is 3.6 points off.
const restRequests = 4000

// rest is one request's shares at a time when nothing changed.
type rest struct {
	at                  time.Time
	request             string
	simulated, measured load.Shares
	requests            int
}

func (r rest) agrees() bool { return r.simulated.Explains(r.measured, r.requests) }

func (r rest) String() string {
	return fmt.Sprintf("%d of %s: measured %s; simulated %s", r.requests, r.request, r.measured, r.simulated)
}

// measure gives the proxy a settle time since the last change, which is what the
// planner relies on, and then measures each request's shares.
func (p *player) measure(ctx context.Context, simulated []load.Shares) error {
	settle, _ := p.Scenario.Settles()
	end := time.Now().Add(settle + grace)
	err := wait.PollUntilContextCancel(ctx, 50*time.Millisecond, false, func(context.Context) (bool, error) {
		for _, m := range slices.Backward(p.cluster.History.Moments()) {
			switch {
			case time.Since(m.At) >= settle:
				return true, nil
			case m.Changed.Kind == object.Rollout: // A status moves no request.
			case time.Now().After(end):
				return false, stuckError(fmt.Sprintf("the simulator is at rest, but %s still changes", m.Changed))
			default:
				return false, nil
			}
		}
		return true, nil
	})
	if err != nil {
		return err
	}
	for i, stream := range p.streams {
		samples := stream.Burst(ctx, restRequests, script.MeasureLimit/time.Duration(len(p.streams)))
		p.record.rests = append(p.record.rests, rest{time.Now(), p.Requests[i].String(), simulated[i], samples.Shares(), len(samples)})
	}
	p.measureUsers(ctx, simulated[0])
	return nil
}
