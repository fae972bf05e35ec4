package main

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/cmd/trafficshift/internal/lint"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/sim/timeline"
)

func simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate -f FILE",
		Short: "Play a scenario, or a whole update of plain manifests, in virtual time",
		Long: `Play a scenario in a simulated cluster, in virtual time, and judge every write.

Plain manifests are deployed, given a new image, and promoted to the end. These
flags try what may go wrong on the way: --ready-after, --never-ready,
--fail-analysis, --abort and --sync.`,
		Example: `  helm template shop ./chart | trafficshift simulate -f - --svg shop.svg
  trafficshift simulate -f shop.yaml --never-ready
  trafficshift simulate -f shop.yaml --ready-after 2m --sync --abort --at 4`,
	}
	flags := addPlayFlags(cmd)
	svg := cmd.Flags().String("svg", "", "also draw traffic and ready pods over time into this `file`")
	return withFiles(cmd, func(documents []manifest.Document) (report, error) {
		if err := flags.validate(scenario.Is(documents)); err != nil {
			return nil, err
		}
		s, findings, err := preparePlay(cmd.Context(), documents)
		if err != nil {
			return nil, err
		}
		var p played
		switch {
		case scenario.Is(documents):
			p, err = flags.playScenario(s)
		case s != nil:
			p, err = flags.playManifests(s)
		}
		if err == nil && s != nil && *svg != "" {
			var picture bytes.Buffer
			err = errors.Join(timeline.SVG(&picture, p.whole()), save(*svg, picture.Bytes()))
		}
		return &simulateReport{p, findings}, err
	})
}

func save(path string, content []byte) error {
	return os.WriteFile(path, content, 0o666) //nolint:gosec // The user's umask decides.
}

type simulateReport struct {
	// played has no runs if every Rollout is invalid.
	played   played
	findings []lint.Finding
}

type simulateJSON struct {
	Format     int            `json:"format"`
	Passed     bool           `json:"passed"`
	About      string         `json:"about,omitempty"`
	Seconds    float64        `json:"seconds"`
	Writes     int            `json:"writes"`
	Findings   []lint.Finding `json:"findings"`
	Violations []violation    `json:"violations"`
	Timeline   []entry        `json:"timeline"`
}

type violation struct {
	Seconds   float64 `json:"seconds"`
	Rule      string  `json:"rule"`
	Guarantee string  `json:"guarantee"`
	Write     string  `json:"write,omitempty"`
	Detail    string  `json:"detail"`
}

type entry struct {
	Seconds  float64       `json:"seconds"`
	Kind     sim.EntryKind `json:"kind"`
	Text     string        `json:"text"`
	Write    *patch.Write  `json:"write,omitempty"`
	Rollouts []snapshot    `json:"rollouts"`
}

type snapshot struct {
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	Phase     string    `json:"phase,omitempty"`
	Active    string    `json:"active,omitempty"`
	Preview   string    `json:"preview,omitempty"`
	Unserved  float64   `json:"unserved"`
	Versions  []version `json:"versions"`
}

type version struct {
	Name  string  `json:"name"`
	Image string  `json:"image"`
	Ready int     `json:"ready"`
	Share float64 `json:"share"`
}

func (r *simulateReport) asJSON() any {
	result := r.played.whole()
	return simulateJSON{
		Format:     jsonFormat,
		Passed:     r.verdict() == nil,
		About:      result.About,
		Seconds:    result.Duration.Seconds(),
		Writes:     result.Writes,
		Findings:   r.findings,
		Violations: convert(result.Violations, newViolation),
		Timeline:   convert(result.Entries, newEntry),
	}
}

func newViolation(v sim.Violation) violation {
	return violation{v.At.Seconds(), v.Rule, v.Guarantee, v.Write, v.Detail}
}

func newEntry(e sim.Entry) entry {
	return entry{e.At.Seconds(), e.Kind, e.Text, e.Write, convert(e.Rollouts, func(s sim.Snapshot) snapshot {
		return snapshot{s.Rollout.Namespace, s.Rollout.Name, s.Phase, s.Active, s.Preview, s.Unserved, convert(s.Versions, func(v sim.Version) version {
			return version{v.Name, v.Image, v.Ready, v.Share}
		})}
	})}
}

// convert never returns nil, so that an empty list is [] in JSON.
func convert[From, To any](items []From, f func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

func (r *simulateReport) verdict() error {
	return findingIf(!r.played.passed() || slices.ContainsFunc(r.findings, isInvalid))
}

func (r *simulateReport) writeText(out *bytes.Buffer) error {
	if len(r.played.runs) == 0 {
		writeFindings(out, r.findings)
		line(out, "FAIL: an invalid Rollout does not run, so nothing was played")
		return nil
	}
	err := r.played.writeText(out)
	if len(r.findings) > 0 {
		line(out, "")
		writeFindings(out, r.findings)
	}
	if slices.ContainsFunc(r.findings, isInvalid) {
		line(out, "FAIL: an invalid Rollout does not run, so only the others were played")
	}
	return err
}
