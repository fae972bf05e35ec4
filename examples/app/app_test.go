package main

import (
	"context"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

var faults = flag.Int("faults", 1, "the most faults in one run of the search")

// through returns the operator as the kit runs it, with something between it and the cluster.
func through(wrap func(patch.Cluster) patch.Cluster) rollouttest.Options {
	return rollouttest.Options{Controller: &rollouttest.Controller{
		Kind: apps, ImagePath: "/spec/image", ReplicasPath: "/spec/replicas",
		Reconcile: func(ctx context.Context, cluster patch.Cluster, app patch.Ref) (time.Duration, error) {
			return reconcile(ctx, wrap(cluster), app)
		},
	}}
}

func nothing(cluster patch.Cluster) patch.Cluster { return cluster }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func manifests() []byte { return must(os.ReadFile("testdata/web.yaml")) }

func TestNoFaultsBreakAGuarantee(t *testing.T) {
	options := through(nothing)
	options.Faults = *faults
	if result, err := rollouttest.Explore(t.Context(), manifests(), options); err != nil {
		t.Errorf("%v\n%s", err, result.Timeline)
	}
}

func TestWhoGetsWhatShare(t *testing.T) {
	const settled = "wait: 1m"
	for name, c := range map[string]struct {
		steps []string
		want  map[string]float64
	}{
		"a trial":    {nil, map[string]float64{"web:v1": 75, "web:v2": 25}},
		"a promote":  {[]string{"do: promote", settled}, map[string]float64{"web:v2": 100}},
		"an abort":   {[]string{"do: abort", "wait: 0s"}, map[string]float64{"web:v1": 100}},
		"dying pods": {[]string{"images: {web:v2: {never: true}}", "wait: 0s"}, map[string]float64{"web:v1": 100}},
		"a deletion": {[]string{"delete: [App/web]", "await: {field: [{object: DestinationRule/web, path: .metadata.annotations, absent: true}]}"}, map[string]float64{"": 100}},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := must(rollouttest.NewCluster(manifests(), through(nothing)))
			if err := cluster.Play(append([]string{settled, "setImage: web:v2", settled}, c.steps...)...); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, must(cluster.Shares("web"))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// stopsAtAFailure sends no write after one that has failed.
type stopsAtAFailure struct {
	patch.Cluster
	failure error
}

func (c *stopsAtAFailure) Write(ctx context.Context, w patch.Write) error {
	if c.failure == nil {
		c.failure = c.Cluster.Write(ctx, w)
	}
	return c.failure
}

// dropsGuards confirms a guard by the cache that the plan was made from.
type dropsGuards struct{ patch.Cluster }

func (c dropsGuards) ResourceVersion(ctx context.Context, ref patch.Ref) (string, error) {
	found, err := c.Read(ctx, patch.Query{Ref: ref})
	if len(found) == 0 {
		return "", err
	}
	return found[0].GetResourceVersion(), err
}

type storesNoStatus struct{ patch.Cluster }

func (c storesNoStatus) Write(ctx context.Context, w patch.Write) error {
	if w.Subresource == "status" {
		return nil
	}
	return c.Cluster.Write(ctx, w)
}

func TestTheKitCatchesMistakes(t *testing.T) {
	for name, plant := range map[string]func(patch.Cluster) patch.Cluster{
		"stopping at the first failed write": func(c patch.Cluster) patch.Cluster { return &stopsAtAFailure{Cluster: c} },
		"dropping guards":                    func(c patch.Cluster) patch.Cluster { return dropsGuards{c} },
		"not storing the status":             func(c patch.Cluster) patch.Cluster { return storesNoStatus{c} },
	} {
		t.Run(name, func(t *testing.T) {
			options := through(plant)
			options.Faults = 2
			_, err := rollouttest.Explore(t.Context(), manifests(), options)
			if !errors.Is(err, rollouttest.ErrViolation) {
				t.Fatalf("got %v, want a violation", err)
			}
			// The run that shows the mistake must be sound without it.
			violation, trace, _ := strings.Cut(err.Error(), "\n\n")
			if _, err := rollouttest.Simulate(t.Context(), []byte(trace), through(nothing)); err != nil {
				t.Errorf("found %s; and without the mistake, %v", violation, err)
			}
			t.Log(violation)
		})
	}
}

func TestTheOperatorIsShort(t *testing.T) {
	if lines := strings.Count(string(must(os.ReadFile("app.go"))), "\n"); lines > 100 {
		t.Errorf("app.go has %d lines, and the docs promise at most 100", lines)
	}
}
