package gate

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/e2e/internal/traefik"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

const (
	manager = "e2e"
	// patience is for each wait, on a busy machine.
	patience = 3 * time.Minute
	// inARow is how many answers of one version show that it has all the traffic.
	inARow = 200
)

// Update is what became of one new image.
type Update struct {
	Image string
	// Verdict is the phase of its AnalysisRun, and Values are the error rates measured.
	Verdict v1alpha1.AnalysisPhase
	Values  []string
	// Serving is the version that had all the traffic in the end.
	Serving      string
	Sent, Failed int
	Took         time.Duration
	// Fault is empty if the update ended as it should.
	Fault string
}

type site struct {
	cluster *cluster.Cluster
	stream  *load.Stream
}

// Run deploys a version, then one that fails a tenth of its requests, and then a good one.
func Run(ctx context.Context, c *cluster.Cluster, manifests object.World) ([]Update, error) {
	gateway, err := traefik.Start(ctx, c, manifests)
	if err != nil {
		return nil, err
	}
	if err := startControllers(ctx, c); err != nil {
		return nil, err
	}
	for _, o := range manifests {
		if err := c.Write(ctx, manager, patch.Create, o.Key, "", object.Marshal(o.Tree())); err != nil {
			return nil, err
		}
	}
	send, err := gateway.Connect(ctx, manifests, dataplane.Request{Router: key(object.HTTPRoute, "web")})
	if err != nil {
		return nil, err
	}
	s := site{c, load.Start(ctx, send)}
	defer s.stream.Stop()
	if _, _, err := s.awaitEnd(ctx); err != nil {
		return nil, err
	}

	bad, err := s.update(ctx, "web:v2-flaky")
	if err != nil {
		return nil, err
	}
	if bad.Verdict != v1alpha1.AnalysisFailed || bad.Serving != "web:v1" || bad.Failed == 0 {
		bad.Fault = "want failed requests, a Failed analysis, and web:v1 serving"
	}
	good, err := s.update(ctx, "web:v3")
	if err != nil {
		return nil, err
	}
	if good.Verdict != v1alpha1.AnalysisSuccessful || good.Serving != good.Image || good.Failed > 0 || len(good.Values) == 0 {
		good.Fault = "want no failed request, a Successful analysis with values, and web:v3 serving"
	}
	return []Update{bad, good}, nil
}

func (s site) update(ctx context.Context, image string) (Update, error) {
	u, start := Update{Image: image}, time.Now()
	body := fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": %q}]`, image)
	if err := s.cluster.Write(ctx, manager, patch.JSONPatch, key(object.Rollout, "web"), "", body); err != nil {
		return u, err
	}
	hash, serving, err := s.awaitEnd(ctx)
	if err != nil {
		return u, fmt.Errorf("%s: %w", image, err)
	}
	u.Serving, u.Took = serving, time.Since(start)
	for _, sample := range s.stream.Since(start) {
		if u.Sent++; sample.Err != nil {
			u.Failed++
		}
	}
	for _, o := range s.cluster.History.World().All(object.AnalysisRun) {
		if run := object.As[v1alpha1.AnalysisRun](o); run.Labels[v1alpha1.HashLabel] == hash && len(run.Status.MetricResults) > 0 {
			u.Verdict = run.Status.Phase
			for _, m := range run.Status.MetricResults[0].Measurements {
				if m.Value != "" {
					u.Values = append(u.Values, fmt.Sprintf("%.6s", strings.Trim(m.Value, "[]")))
				}
			}
		}
	}
	return u, nil
}

// awaitEnd waits until the Rollout is Healthy or aborted, and one version answers every request.
func (s site) awaitEnd(ctx context.Context) (hash, serving string, err error) {
	var status v1alpha1.RolloutStatus
	err = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		ro := object.As[v1alpha1.Rollout](s.cluster.History.World().Get(key(object.Rollout, "web")))
		status = ro.Status
		if status.ObservedGeneration != strconv.FormatInt(ro.Generation, 10) || status.Phase != v1alpha1.RolloutHealthy && !status.Abort {
			return false, nil
		}
		shares := s.stream.Burst(ctx, inARow, patience).Shares()
		for version := range shares {
			serving = version
		}
		return len(shares) == 1 && serving != load.Unanswered, nil
	})
	if err != nil {
		err = fmt.Errorf("the Rollout is %s (%s): %w", status.Phase, status.Message, err)
	}
	return status.CurrentPodHash, serving, err
}
