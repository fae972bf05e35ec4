package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/cmd/trafficshift/internal/lint"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/explore"
)

// defaultBudget takes some seconds for an ordinary Rollout.
const defaultBudget = 20_000

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check -f FILE",
		Short: "Find mistakes in manifests, then search their update for faults that break a guarantee",
		Long: `Find mistakes in manifests, then search their update for faults that break a guarantee.

It passes only if it has tried the run without faults and, unless --faults is 0,
every single fault.`,
		Example: `  trafficshift check -f manifests/
  trafficshift check -f manifests/ --faults 3 --states 1000000 --trace failure.yaml`,
	}
	var options explore.Options
	flags := cmd.Flags()
	flags.IntVar(&options.Faults, "faults", 2, "search the runs with up to this many faults and user actions")
	flags.IntVar(&options.Budget, "states", defaultBudget, "visit this many states of runs with more than one fault; 0 for all")
	timeout := flags.Duration("timeout", 0, "cut the search short after this long, in place of the default of --states")
	trace := flags.String("trace", "", "save a run that breaks a guarantee in this `file`, for simulate")
	return withFiles(cmd, func(documents []manifest.Document) (report, error) {
		ctx, timed := cmd.Context(), flags.Changed("timeout")
		if options.Faults < 0 || options.Budget < 0 || timed && *timeout <= 0 {
			return nil, errors.New("--faults and --states must be 0 or more, and --timeout more than 0")
		}
		if timed {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, *timeout)
			defer cancel()
		}
		if timed && !flags.Changed("states") {
			options.Budget = 0
		}
		r, err := check(ctx, documents, options, cmd.ErrOrStderr())
		if err == nil && *trace != "" && r.Search != nil && r.Search.Violation != nil {
			err = save(*trace, []byte(r.Search.Trace))
		}
		return r, err
	})
}

func check(ctx context.Context, documents []manifest.Document, options explore.Options, stderr io.Writer) (*checkReport, error) {
	s, findings, err := prepareSearch(context.WithoutCancel(ctx), documents)
	if err != nil {
		return nil, err
	}
	r := &checkReport{Format: jsonFormat, Findings: findings}
	if s == nil {
		return r, nil
	}
	meter := newProgress(stderr)
	defer meter.erase()
	options.Progress = meter.update
	found, err := explore.Search(ctx, s, options)
	if err != nil {
		return nil, err
	}
	r.Search = &search{
		Faults: options.Faults, Searched: found.Faults, Complete: found.Complete, States: found.States,
		StoppedBy: limitOf(found.Stopped), Trace: string(found.Trace),
	}
	if found.Violation != nil {
		r.Search.Violation = new(newViolation(*found.Violation))
	}
	r.Passed = r.verdict() == nil
	return r, nil
}

// limit is what cut a search short.
type limit string

const (
	limitStates  limit = "states"
	limitTimeout limit = "timeout"
	limitSize    limit = "size"
)

func limitOf(stopped error) limit {
	switch {
	case stopped == nil:
		return ""
	case errors.Is(stopped, explore.ErrBudget):
		return limitStates
	case errors.Is(stopped, explore.ErrMemory), errors.Is(stopped, sim.ErrTooLarge):
		return limitSize
	}
	return limitTimeout
}

func (l limit) advice() string {
	if l == limitSize {
		return "use fewer faults, replicas, steps, or Rollouts that share objects"
	}
	return "raise --" + string(l)
}

type checkReport struct {
	Format   int            `json:"format"`
	Passed   bool           `json:"passed"`
	Findings []lint.Finding `json:"findings"`
	// Search is nil if every Rollout has errors.
	Search *search `json:"search,omitempty"`
}

type search struct {
	// Faults were asked for. Every run with up to Searched faults was seen.
	Faults    int        `json:"faults"`
	Searched  int        `json:"searched"`
	Complete  bool       `json:"complete"`
	States    int        `json:"states"`
	StoppedBy limit      `json:"stoppedBy,omitempty"`
	Violation *violation `json:"violation,omitempty"`
	Trace     string     `json:"trace,omitempty"`
}

func (r *checkReport) asJSON() any { return r }

func (r *checkReport) verdict() error {
	switch s := r.Search; {
	case s == nil || s.Violation != nil || r.count(lint.Error) > 0:
		return errFinding
	case s.unfinished():
		return errUnfinished
	}
	return nil
}

// unfinished reports whether a search is too short to pass on.
func (s *search) unfinished() bool { return s.Searched < min(1, s.Faults) }

func (r *checkReport) count(severity lint.Severity) int {
	n := 0
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

func (r *checkReport) writeText(out *bytes.Buffer) error {
	writeFindings(out, r.Findings)
	line(out, "manifests: %s, %s", count(r.count(lint.Error), "error"), count(r.count(lint.Warning), "warning"))
	switch s := r.Search; {
	case s == nil:
		line(out, "search: not run until the errors are corrected")
	case s.Violation != nil:
		s.writeViolation(out)
	case s.Complete:
		line(out, "search: complete: no run with up to %s breaks a guarantee (%s)", count(s.Faults, "fault"), count(s.States, "state"))
	case s.unfinished():
		line(out, "search: unfinished, so the check does not pass: it stopped after %s, among the runs with %s; %s",
			count(s.States, "state"), count(s.Searched+1, "fault"), s.StoppedBy.advice())
	default:
		line(out, "search: no run with up to %s breaks a guarantee, nor do those with %d that were tried (%s); to try them all, %s",
			count(s.Searched, "fault"), s.Searched+1, count(s.States, "state"), s.StoppedBy.advice())
	}
	return nil
}

func (s *search) writeViolation(out *bytes.Buffer) {
	v := s.Violation
	line(out, "search: a run breaks %s (%s): %s", v.Guarantee, v.Rule, v.Detail)
	if v.Write != "" {
		line(out, "the write at fault: %s", v.Write)
	}
	line(out, "Save this run with --trace FILE, and watch it with trafficshift simulate -f FILE:")
	script, _, _ := strings.Cut(s.Trace, "\n---")
	for text := range strings.SplitSeq(script, "\n") {
		line(out, "  %s", text)
	}
}

func writeFindings(out *bytes.Buffer, findings []lint.Finding) {
	for _, f := range findings {
		line(out, "%s: document %d: %s: %s: %s", f.File, f.Document, f.Severity, f.Object, f.Field)
		line(out, "    %s", f.Detail)
		line(out, "    fix: %s", f.Fix)
	}
}
