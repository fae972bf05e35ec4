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

	"github.com/trafficshift/trafficshift/internal/cli/manifest"
	"github.com/trafficshift/trafficshift/internal/cli/printable"
)

// jsonFormat numbers the JSON output. Within a format, fields are only added.
const jsonFormat = 1

// report is a command's result. Its exported fields are its JSON output.
type report interface {
	writeText(out *bytes.Buffer) error
	// verdict is nil, errFinding or errUnfinished.
	verdict() error
}

// withFiles completes a command that turns the files of -f into a report.
func withFiles(cmd *cobra.Command, produce func([]manifest.Document) (report, error)) *cobra.Command {
	files := cmd.Flags().StringArrayP("filename", "f", nil, "a `file`, a folder, or - for standard input; may be repeated")
	output := cmd.Flags().StringP("output", "o", "text", "the `format`: text or json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 0:
			return fmt.Errorf("unexpected argument %q; put -f before each file", args[0])
		case len(*files) == 0:
			return errors.New("no input; name a file, a folder or - with -f")
		case *output != "text" && *output != "json":
			return fmt.Errorf("unknown output format %q; use text or json", *output)
		}
		documents, err := manifest.Load(*files, cmd.InOrStdin())
		if err != nil {
			return err
		}
		r, err := produce(documents)
		if err != nil {
			return err
		}
		return show(cmd.OutOrStdout(), r, *output)
	}
	return cmd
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
	if err := encoder.Encode(r); err != nil {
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
