package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/istio"
	"github.com/trafficshift/trafficshift/e2e/internal/sandbox"
	"github.com/trafficshift/trafficshift/e2e/internal/traefik"
)

// job is what one sandbox does, in a cluster of its own. One task is set.
type job struct {
	Folders cluster.Folders
	// Busy keeps the mesh's endpoints changing.
	Busy bool
	// Istiod, if set, is where istiod is asked for signs.
	Istiod istio.Place
	// Traefik leaves the proxy to the task. Otherwise istiod is started.
	Traefik bool

	Play     *playTask
	Validate *validateTask
	Delay    *delayTask
	Analysis *analysisTask
}

// runJob does a job in a new sandbox, with its logs in a folder of that name.
func runJob[Outcome any](ctx context.Context, o *options, name string, j job) (outcome Outcome, err error) {
	j.Folders = o.Folders
	j.Folders.Out = filepath.Join(o.Out, name)
	if err := os.MkdirAll(j.Folders.Out, 0o777); err != nil {
		return outcome, err
	}
	scratch, err := os.MkdirTemp("", "trafficshift-sandbox-")
	if err != nil {
		return outcome, err
	}
	defer os.RemoveAll(scratch)
	input, err := json.Marshal(j)
	if err != nil {
		return outcome, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, o.timeout, fmt.Errorf("it took longer than --timeout %s", o.timeout))
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := sandbox.Command(ctx, scratch)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
	if err := cmd.Start(); err != nil && ctx.Err() == nil {
		return outcome, fmt.Errorf("make user, network and PID namespaces, which the kernel must allow: %w", err)
	}
	if err := cmd.Wait(); ctx.Err() != nil {
		return outcome, fmt.Errorf("%s: %w", name, context.Cause(ctx))
	} else if err != nil {
		return outcome, fmt.Errorf("%s: %s (%w); the logs are in %s", name, strings.TrimSpace(strings.TrimPrefix(stderr.String(), "e2e: ")), err, j.Folders.Out)
	}
	return outcome, json.Unmarshal(stdout.Bytes(), &outcome)
}

// site is what runs in every sandbox.
type site struct {
	cluster *cluster.Cluster
	mesh    *istio.Mesh
	ctx     context.Context
	fail    context.CancelCauseFunc
}

// keep runs something that must last as long as the job.
func (s site) keep(name string, run func(context.Context) error) {
	go func() { s.fail(fmt.Errorf("%s: %w", name, run(s.ctx))) }()
}

// work is the other side of [runJob].
func work(in io.Reader, out io.Writer) error {
	var j job
	if err := sandbox.SetUp(); err != nil {
		return err
	}
	if err := json.NewDecoder(in).Decode(&j); err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	s := site{ctx: ctx, fail: fail}
	var err error
	if j.Traefik {
		s.cluster, err = cluster.Start(ctx, j.Folders, traefik.CRDs)
	} else if s.cluster, err = cluster.Start(ctx, j.Folders, istio.CRDs); err == nil {
		s.mesh, err = istio.Start(ctx, s.cluster, j.Busy, j.Istiod)
	}
	if err != nil {
		return err
	}
	if j.Busy {
		s.keep("change endpoints", s.cluster.ChurnEndpoints)
	}
	reply := func(outcome any, err error) error {
		if err := cmp.Or(context.Cause(ctx), err); err != nil {
			return err
		}
		return json.NewEncoder(out).Encode(outcome)
	}
	switch {
	case j.Play != nil:
		return reply(j.Play.run(ctx, s))
	case j.Analysis != nil:
		return reply(j.Analysis.run(ctx, s))
	case j.Validate != nil:
		return reply(j.Validate.run(ctx, s))
	}
	return reply(j.Delay.run(ctx, s))
}
