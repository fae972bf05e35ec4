package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/internal/cli/lint"
	"github.com/trafficshift/trafficshift/internal/cli/manifest"
	"github.com/trafficshift/trafficshift/internal/sim/explore"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check -f FILE",
		Short: "Find mistakes in manifests, then search their update for faults that break a guarantee",
		Example: `  trafficshift check -f manifests/
  trafficshift check -f manifests/ --faults 3 --timeout 10m --trace failure.yaml`,
	}
	faults := cmd.Flags().Int("faults", 2, "search the runs with up to this many faults and user actions")
	timeout := cmd.Flags().Duration("timeout", 8*time.Second, "cut the search short after this long")
	trace := cmd.Flags().String("trace", "", "save a run that breaks a guarantee in this `file`, for simulate")
	return withFiles(cmd, func(documents []manifest.Document) (report, error) {
		if *faults < 0 || *timeout <= 0 {
			return nil, errors.New("--faults must be 0 or more, and --timeout more than 0")
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
		defer cancel()
		r, err := check(ctx, documents, *faults, cmd.ErrOrStderr())
		if err == nil && *trace != "" && r.Search != nil && r.Search.Violation != nil {
			err = save(*trace, []byte(r.Search.Trace))
		}
		return r, err
	})
}

func check(ctx context.Context, documents []manifest.Document, faults int, stderr io.Writer) (*checkReport, error) {
	s, findings, err := prepareSearch(ctx, documents)
	if err != nil {
		return nil, err
	}
	r := &checkReport{Format: jsonFormat, Findings: findings}
	if s == nil {
		return r, nil
	}
	meter := newProgress(stderr)
	defer meter.erase()
	found, err := explore.Search(ctx, s, explore.Options{Faults: faults, Progress: meter.update})
	if err != nil {
		return nil, err
	}
	r.Passed = found.Violation == nil && r.count(lint.Error) == 0
	r.Search = &search{Faults: faults, Searched: found.Faults, Complete: found.Complete, States: found.States, Trace: string(found.Trace)}
	if found.Violation != nil {
		r.Search.Violation = new(newViolation(*found.Violation))
	}
	return r, nil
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
	Violation *violation `json:"violation,omitempty"`
	Trace     string     `json:"trace,omitempty"`
}

func (r *checkReport) fine() bool { return r.Passed }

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
	case s.Searched < 0:
		line(out, "search: cut short after %s, before the run without faults was covered; raise --timeout", count(s.States, "state"))
	default:
		line(out, "search: cut short after %s: no run with up to %s breaks a guarantee, but not all with %d were tried; raise --timeout",
			count(s.States, "state"), count(s.Searched, "fault"), s.Searched+1)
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
