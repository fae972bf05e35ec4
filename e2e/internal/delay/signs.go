package delay

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/traffic"
)

// awaitSign asks a source about a write that has just been made, until that would end a wait.
func (ch change) awaitSign(ctx context.Context, c *cluster.Cluster, source controller.SignSource, before *object.Object, version string) (sign traffic.Sign, at time.Time, err error) {
	guard := func(key object.Key) patch.Guard {
		return patch.Guard{Object: key.Ref(), ResourceVersion: c.History.World().Get(key).Meta.ResourceVersion}
	}
	awaited := traffic.Change{ID: time.Now().String(), Kind: traffic.OfLane, Lane: ch.lane, Hash: version}
	if ch.lane == (traffic.LaneID{}) {
		awaited.Kind = traffic.OfRoutes
	}
	err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		if awaited.Object = guard(ch.target); awaited.Object.ResourceVersion == before.Meta.ResourceVersion {
			return false, nil
		}
		awaited.Routes = []patch.Guard{guard(routes)}
		sign = source.Signs(ctx, []traffic.Change{awaited})[0]
		return sign.Arrival == traffic.Arrived || sign.Arrival == traffic.Queued, nil
	})
	if err != nil {
		return sign, at, fmt.Errorf("the last sign was %q %s: %w", sign.Arrival, sign.Missing, err)
	}
	return sign, time.Now(), nil
}

// strays counts the requests that a version did not answer.
func strays(samples load.Samples, version string) int {
	return len(slices.DeleteFunc(slices.Clone(samples), func(s load.Sample) bool { return s.Err == nil && s.Version == version }))
}
