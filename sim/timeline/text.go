package timeline

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/internal/printable"
	"github.com/trafficshift/trafficshift/sim"
)

const (
	barWidth  = 20
	cellWidth = 9
	unserved  = "·"
)

func glyph(version int) string {
	glyphs := []string{"░", "█", "▒", "▄", "▓", "▀", "▚", "▌"}
	return glyphs[version%len(glyphs)]
}

// Text writes one line for each thing that happened: when, how the traffic is
// divided just after it, and what it was. Times and figures are shown when they change.
// Status writes that change no phase and raise no event are left out.
func Text(w io.Writer, result *sim.Result) error {
	var out strings.Builder
	tracks := tracksOf(result)
	writeHeader(&out, result.About, tracks)
	last := sim.Entry{At: -1}
	for _, entry := range result.Entries {
		for _, line := range describe(tracks, last, entry) {
			var at string
			if entry.At != last.At {
				at = seconds(entry.At)
			}
			fmt.Fprintf(&out, "%6s  ", at)
			for _, t := range tracks {
				now := t.after(entry)
				out.WriteString(bar(now) + figures(t.after(last), now) + "  ")
			}
			out.WriteString(printable.Line(line) + "\n")
			last = entry
		}
	}
	writeVerdict(&out, result, tracks)
	_, err := io.WriteString(w, out.String())
	return err
}

func writeHeader(out *strings.Builder, about string, tracks []track) {
	if about != "" {
		fmt.Fprintf(out, "%s\n\n", printable.Line(strings.TrimSpace(about)))
	}
	columns := "  time  "
	for _, t := range tracks {
		out.WriteString("Rollout " + printable.Line(t.rollout.Name) + ":")
		columns += fmt.Sprintf("%-*s", barWidth, "traffic")
		for i, name := range t.versions {
			fmt.Fprintf(out, "  %s %s", glyph(i), printable.Line(name))
			columns += fmt.Sprintf("%*s", cellWidth, glyph(i)+" pods")
		}
		out.WriteString("  " + unserved + " not served\n")
		columns += "  "
	}
	fmt.Fprintf(out, "\n%swhat happens\n", columns)
}

// bar divides its width by the shares. The smallest share still gets a cell.
func bar(snapshot sim.Snapshot) string {
	type part struct {
		glyph string
		share float64
	}
	var parts []part
	for i, version := range snapshot.Versions {
		if version.Share > 0 {
			parts = append(parts, part{glyph(i), version.Share})
		}
	}
	if snapshot.Unserved > 0 {
		parts = append(parts, part{unserved, snapshot.Unserved})
	}
	var cells string
	filled, sum := 0, 0.0
	for i, p := range parts {
		sum += p.share
		end := max(filled+1, int(math.Round(sum*barWidth/100)))
		end = max(filled, min(end, barWidth-(len(parts)-1-i)))
		cells += strings.Repeat(p.glyph, end-filled)
		filled = end
	}
	return fmt.Sprintf("%-*s", barWidth, cells)
}

func figures(before, now sim.Snapshot) string {
	var cells strings.Builder
	for i, version := range now.Versions {
		var cell string
		if version != before.Versions[i] {
			cell = fmt.Sprintf("%s%% %2d", strconv.FormatFloat(version.Share, 'g', 3, 64), version.Ready)
		}
		fmt.Fprintf(&cells, " %*s", cellWidth-1, cell)
	}
	return cells.String()
}

func writeVerdict(out *strings.Builder, result *sim.Result, tracks []track) {
	out.WriteString("\n")
	for _, v := range result.Violations {
		fmt.Fprintf(out, "%s\n", printable.Line(Violation(v)))
	}
	verdict := "PASS:"
	if !result.Passed() {
		verdict = "FAIL:"
	}
	if result.Tried != "" {
		verdict += " tried " + result.Tried + ";"
	}
	for _, t := range tracks {
		if phase := t.after(result.Entries[len(result.Entries)-1]).Phase; phase != "" {
			verdict += fmt.Sprintf(" Rollout %s is %s;", printable.Line(t.rollout.Name), phase)
		}
	}
	writes := "writes"
	if result.Writes == 1 {
		writes = "write"
	}
	clock := "virtual"
	if result.RealTime {
		clock = "real"
	}
	fmt.Fprintf(out, "%s %d %s in %s of %s time\n", verdict, result.Writes, writes, seconds(result.Duration), clock)
}

// Violation says in one sentence which rule was broken, when and by what.
func Violation(v sim.Violation) string {
	rule := v.Rule
	if v.Guarantee != "" {
		rule += " (" + v.Guarantee + ")"
	}
	text := fmt.Sprintf("%s at %s: %s", rule, seconds(v.At), v.Detail)
	if v.Write != "" {
		text += "; the write was " + v.Write
	}
	return text
}
