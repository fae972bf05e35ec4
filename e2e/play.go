package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/trafficshift/trafficshift/e2e/internal/istio"
	"github.com/trafficshift/trafficshift/e2e/internal/kubelet"
	"github.com/trafficshift/trafficshift/e2e/internal/play"
	"github.com/trafficshift/trafficshift/e2e/internal/script"
	"github.com/trafficshift/trafficshift/e2e/internal/traefik"
	"github.com/trafficshift/trafficshift/internal/printable"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/sim/timeline"
)

type playTask struct {
	Path string
	// Settle is 0 for the scenario's own.
	Settle time.Duration
}

type playOutcome struct {
	play.Totals
	Text   string
	Faults []string
	// OnlyLost says that lost requests are all that is wrong.
	OnlyLost bool
}

// expectation is what a run must do to pass.
type expectation struct {
	mustLose bool
	mayLose  time.Duration
}

func (e expectation) isMetBy(o *playOutcome) bool {
	if e.mustLose {
		return o.Lost > 0
	}
	return len(o.Faults) == 0 || o.OnlyLost && o.Outage < e.mayLose
}

// playRun is one playing of one file.
type playRun struct {
	name    string
	task    playTask
	traefik bool
	outcome playOutcome
	err     error
}

func playCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use: "play FILE...", Short: "Play scenarios, or whole updates of plain manifests, each in a cluster of its own", Args: cobra.MinimumNArgs(1),
	}
	settle := cmd.Flags().Duration("settle", 0, "the operator's settle time (default: the scenario's, or 2s)")
	busy := cmd.Flags().Bool("busy", false, "keep the mesh's endpoints changing, so that istiod holds its pushes")
	times := cmd.Flags().Int("times", 1, "how often to play each file")
	parallel := cmd.Flags().Int("parallel", 2, "how many runs go side by side")
	mustLose := cmd.Flags().Bool("must-lose", false, "pass only if each run loses requests")
	mayLose := cmd.Flags().Duration("may-lose", 0, "pass a run that loses requests for no longer than this")
	place := placeFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *times < 1 || *parallel < 1 || *settle < 0 {
			return errors.New("--times and --parallel must be at least 1, and --settle must not be negative")
		}
		runs, err := planRuns(paths, *settle, *times, o.timeout)
		if err != nil {
			return err
		}
		var group errgroup.Group
		group.SetLimit(*parallel)
		for _, r := range runs {
			group.Go(func() error {
				r.outcome, r.err = runJob[playOutcome](cmd.Context(), o, r.name, job{Busy: *busy, Istiod: *place, Traefik: r.traefik, Play: &r.task})
				fmt.Fprintf(cmd.ErrOrStderr(), "%s has ended\n", printable.Line(r.name))
				return nil
			})
		}
		_ = group.Wait() // Each run keeps its own error.
		return summarize(cmd.OutOrStdout(), runs, expectation{*mustLose, *mayLose}, o.Out)
	}
	return cmd
}

// planRuns refuses a file that cannot be played before any cluster is started.
func planRuns(paths []string, settle time.Duration, times int, timeout time.Duration) ([]*playRun, error) {
	var runs []*playRun
	counts := map[string]int{}
	for _, path := range paths {
		task := playTask{path, settle}
		s, err := task.prepare()
		if err != nil {
			return nil, err
		}
		if s.Duration > timeout {
			return nil, fmt.Errorf("%s: it would take %s of real time; shorten its pauses, or raise --timeout", path, s.Duration)
		}
		for range times {
			counts[nameOf(path)]++
			runs = append(runs, &playRun{name: fmt.Sprintf("%s.%d", nameOf(path), counts[nameOf(path)]), task: task, traefik: usesTraefik(s)})
		}
	}
	return runs, nil
}

func (t playTask) prepare() (*script.Script, error) {
	s, err := readScenario(t.Path)
	if err != nil {
		return nil, err
	}
	if t.Settle > 0 {
		script.SetSettle(s, t.Settle)
	}
	if err := istio.BindToMesh(s.Manifests); err != nil {
		return nil, err
	}
	prepared, err := script.Prepare(s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Path, err)
	}
	if usesTraefik(prepared) && slices.ContainsFunc(s.Script, func(step scenario.Step) bool { return step.Freeze > 0 }) {
		return nil, fmt.Errorf("%s: only istiod can be frozen, as Traefik is also the proxy", t.Path)
	}
	for _, request := range prepared.Requests {
		if !usesTraefik(prepared) {
			err = istio.Check(prepared.Manifests, request)
		} else if !traefik.Takes(prepared.Manifests, request) {
			err = fmt.Errorf("%s: this run has Traefik, which takes requests only by way of an HTTPRoute or an Ingress", request.Router)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Path, err)
		}
	}
	return prepared, nil
}

// usesTraefik goes by the first Rollout's router, as a run has one proxy.
func usesTraefik(s *script.Script) bool { return traefik.Takes(s.Manifests, s.Requests[0]) }

func (t playTask) run(ctx context.Context, at site) (*playOutcome, error) {
	s, err := t.prepare()
	if err != nil {
		return nil, err
	}
	protocol, proxy := kubelet.GRPC, play.Proxy(at.mesh)
	if usesTraefik(s) {
		protocol = kubelet.HTTP
		if proxy, err = traefik.Start(ctx, at.cluster, s.Manifests); err != nil {
			return nil, err
		}
	}
	k := kubelet.New(at.cluster, protocol, s.Manifests.All(object.Service), s.Scenario.Settings)
	at.keep("kubelet", k.Run)
	report, err := play.Run(ctx, s, at.cluster, k, proxy)
	if err != nil {
		return nil, err
	}
	var text, picture bytes.Buffer
	if err := errors.Join(report.Text(&text), timeline.SVG(&picture, report.Timeline)); err != nil {
		return nil, err
	}
	outcome := &playOutcome{Totals: report.Totals, Text: text.String(), OnlyLost: report.Totals.Lost > 0}
	for _, v := range report.Timeline.Violations {
		outcome.Faults = append(outcome.Faults, timeline.Violation(v))
		outcome.OnlyLost = outcome.OnlyLost && v.Rule == "lost"
	}
	return outcome, errors.Join(
		os.WriteFile(filepath.Join(at.cluster.Out, "report.txt"), text.Bytes(), 0o666),
		os.WriteFile(filepath.Join(at.cluster.Out, "traffic.svg"), picture.Bytes(), 0o666))
}

// summarize prints a line for each run and, if there is only one, its report.
func summarize(out io.Writer, runs []*playRun, expected expectation, folder string) error {
	if len(runs) == 1 {
		fmt.Fprintln(out, runs[0].outcome.Text)
	}
	var broken, verdict error
	var faults bytes.Buffer
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "run\tsent\tlost\toutage\twaited\tearly\tslowest second\trests\tpoints off\tvalidated\tresult")
	for _, r := range runs {
		if r.err != nil {
			broken = errors.Join(broken, r.err)
			continue
		}
		t, result := r.outcome.Totals, "pass"
		if !expected.isMetBy(&r.outcome) {
			result, verdict = "FAIL", errFailed
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%d\t%d\t%d\t%.1f\t%d\t%s\n", printable.Line(r.name), t.Sent, t.Lost, t.Outage, t.Waited, t.Early, t.LeastRate, t.Rests, t.Distance, t.Validated, result)
		for _, fault := range r.outcome.Faults {
			fmt.Fprintln(&faults, printable.Line(r.name+": "+fault))
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s\nThe reports, pictures and logs are in %s\n", &faults, folder)
	return cmp.Or(broken, verdict)
}
