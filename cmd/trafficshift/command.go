package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/internal/printable"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// jsonFormat numbers the JSON output. Within a format, fields are only added.
const jsonFormat = 1

// report is a command's result.
type report interface {
	writeText(out *bytes.Buffer) error
	asJSON() any
	// verdict is nil, errFinding or errUnfinished.
	verdict() error
}

// withFiles completes a command that turns the files of -f into a report.
func withFiles(cmd *cobra.Command, produce func([]manifest.Document) (report, error)) *cobra.Command {
	files := cmd.Flags().StringArrayP("filename", "f", nil, "a `file`, a folder, or - for standard input; may be repeated")
	namespace := cmd.Flags().StringP("namespace", "n", "", "the `namespace` of objects that name none (default: the first Rollout's)")
	output := cmd.Flags().StringP("output", "o", "text", "the `format`: text or json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 0:
			return fmt.Errorf("unexpected argument %q; put -f before each file", args[0])
		case len(*files) == 0:
			return errors.New("no input; name a file, a folder or - with -f")
		case *output != "text" && *output != "json":
			return fmt.Errorf("unknown output format %q; use text or json", *output)
		case *namespace != "" && len(validation.IsDNS1123Label(*namespace)) > 0:
			return fmt.Errorf("--namespace: found %q; use up to 63 lower-case letters, digits and inner hyphens", *namespace)
		}
		documents, err := load(*files, cmd.InOrStdin(), cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if *namespace != "" {
			if scenario.Is(documents) {
				return errors.New("--namespace is for plain manifests; in a scenario, write it in")
			}
			documents = inNamespace(documents, *namespace)
		}
		r, err := produce(documents)
		if err != nil {
			return err
		}
		return show(cmd.OutOrStdout(), r, *output)
	}
	return cmd
}

// load lets pass what charts and folders hold beside the objects that matter,
// and names each document that is no Kubernetes object.
func load(paths []string, stdin io.Reader, stderr io.Writer) ([]manifest.Document, error) {
	skip := func(d manifest.Document) error {
		// Without its script, a scenario would be played as plain manifests, and pass.
		if steps, _ := d.Object.Object["script"].([]any); len(steps) > 0 && jsontree.Object(steps[0]) != nil {
			return fmt.Errorf(`kind: found %q beside a script; write "Scenario"`, d.Object.GetKind())
		}
		_, err := fmt.Fprintln(stderr, "trafficshift:", printable.Line(d.String()+": skipped, as it is no Kubernetes object: it lacks a kind or an apiVersion"))
		return err
	}
	ignores := func(d manifest.Document) bool { return inventory.Ignores(d) && !scenario.Is([]manifest.Document{d}) }
	documents, err := manifest.Reader{Skip: skip, Ignores: ignores}.Load(paths, stdin)
	var objects []manifest.Document
	for _, d := range documents {
		if d.Object.GetAPIVersion() != "" || !ignores(d) {
			objects = append(objects, d)
		} else if err := skip(d); err != nil {
			return nil, fmt.Errorf("%s: %w", d, err)
		}
	}
	return objects, err
}

func show(w io.Writer, r report, output string) error {
	var out bytes.Buffer
	var err error
	if output == "json" {
		err = writeJSON(&out, r)
	} else {
		err = r.writeText(&out)
	}
	if err == nil {
		_, err = out.WriteTo(w)
	}
	return cmp.Or(err, r.verdict())
}

// writeJSON also escapes the control characters that JSON allows, since a
// terminal would obey them.
func writeJSON(out *bytes.Buffer, r report) error {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r.asJSON()); err != nil {
		return err
	}
	for _, c := range plain.String() {
		if c == '\n' || unicode.IsGraphic(c) {
			out.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
	return nil
}

// line writes one line of text, whatever its arguments hold.
func line(out *bytes.Buffer, format string, args ...any) {
	out.WriteString(printable.Line(fmt.Sprintf(format, args...)) + "\n")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
