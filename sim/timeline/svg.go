package timeline

import (
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/trafficshift/trafficshift/internal/printable"
	"github.com/trafficshift/trafficshift/sim"
)

// The picture's measures, in pixels.
const (
	width       = 860
	left        = 56
	right       = width - 24
	panelHeight = 120
	lineHeight  = 18
	charWidth   = 7
)

const maxNotes = 12

// colour is from the Okabe-Ito palette, which colour-blind readers can tell apart.
func colour(version int) string {
	colours := []string{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"}
	return colours[version%len(colours)]
}

// SVG draws each Rollout's traffic and ready pods per version over time.
func SVG(w io.Writer, result *sim.Result) error {
	tracks := tracksOf(result)
	p := picture{y: 8, end: endOf(result, tracks)}
	for _, line := range wrap(result.About) {
		p.y += lineHeight
		p.text(left, p.y, `font-weight="600"`, line)
	}
	for _, t := range tracks {
		moments := momentsOf(result, t)
		p.legend(t)
		p.traffic(t, moments)
		p.pods(t, moments)
	}
	p.notes(result)
	p.y += lineHeight
	for _, v := range result.Violations {
		for _, line := range wrap(Violation(v)) {
			p.text(left, p.y, `fill="#b00020"`, line)
			p.y += lineHeight
		}
	}
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" role="img" font-family="sans-serif" font-size="12" fill="#222">
<title>Traffic and ready pods per version over time</title>
<rect width="100%%" height="100%%" fill="#fff"/>
%s</svg>
`, width, p.y, p.body.String())
	return err
}

// moment is the traffic and pods from one time until the next moment's.
type moment struct {
	at       time.Duration
	versions []sim.Version
}

func momentsOf(result *sim.Result, t track) []moment {
	moments := []moment{{versions: make([]sim.Version, len(t.versions))}}
	for _, entry := range result.Entries {
		last, now := &moments[len(moments)-1], moment{entry.At, t.after(entry).Versions}
		if last.at == now.at {
			*last = now
		} else if !slices.Equal(last.versions, now.versions) {
			moments = append(moments, now)
		}
	}
	return moments
}

// endOf leaves out most of the quiet time that follows the last change.
func endOf(result *sim.Result, tracks []track) time.Duration {
	end := time.Second
	for _, t := range tracks {
		moments := momentsOf(result, t)
		end = max(end, moments[len(moments)-1].at)
	}
	for _, v := range result.Violations {
		end = max(end, v.At)
	}
	return end + end/6
}

// picture is drawn from the top down.
type picture struct {
	body strings.Builder
	// y is the bottom of what has been drawn.
	y   float64
	end time.Duration
}

func (p *picture) x(at time.Duration) float64 {
	return left + (right-left)*at.Seconds()/p.end.Seconds()
}

func (p *picture) text(x, y float64, attributes, text string) {
	fmt.Fprintf(&p.body, `<text x="%.1f" y="%.1f" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(printable.Line(text)))
}

func (p *picture) legend(t track) {
	p.y += lineHeight + 8
	x := float64(left)
	for i, name := range t.versions {
		size := float64(36 + charWidth*utf8.RuneCountInString(printable.Line(name)))
		if x > left && x+size > right {
			x, p.y = left, p.y+lineHeight
		}
		fmt.Fprintf(&p.body, `<rect x="%.1f" y="%.1f" width="12" height="12" fill="%s"/>`+"\n", x, p.y-10, colour(i))
		p.text(x+18, p.y, `class="version"`, name)
		x += size
	}
}

func (p *picture) traffic(t track, moments []moment) {
	p.panel("Traffic of Rollout "+t.rollout.Name, 100, 50, "%")
	p.stack(moments, 100, func(v sim.Version) float64 { return v.Share })
}

func (p *picture) pods(t track, moments []moment) {
	most := 1
	for _, m := range moments {
		total := 0
		for _, version := range m.versions {
			total += version.Ready
		}
		most = max(most, total)
	}
	step := tickStep(float64(most), 4)
	top := math.Ceil(float64(most)/step) * step
	p.panel("Ready pods of Rollout "+t.rollout.Name, top, step, "")
	p.stack(moments, top, func(v sim.Version) float64 { return float64(v.Ready) })
}

// notes numbers the times at which pods or routes were written, and says what
// was done at each. A long story is left to the text timeline.
func (p *picture) notes(result *sim.Result) {
	var times []time.Duration
	reasons := map[time.Duration][]string{}
	for _, entry := range result.Entries {
		if entry.Kind == sim.EntryWrite && entry.Write.Target.Kind != "Rollout" && entry.At <= p.end {
			if reasons[entry.At] == nil {
				times = append(times, entry.At)
			}
			reasons[entry.At] = append(reasons[entry.At], entry.Text)
		}
	}
	if len(times) == 0 || len(times) > maxNotes {
		return
	}
	p.y += lineHeight
	x := 0.0
	for i, at := range times {
		x = max(p.x(at), x+lineHeight)
		p.number(x, i+1)
	}
	p.y += 10
	for i, at := range times {
		p.y += 2
		for j, line := range wrap(seconds(at) + ": " + strings.Join(reasons[at], "; ")) {
			if p.y += lineHeight; j == 0 {
				p.number(left-lineHeight, i+1)
			}
			p.text(left, p.y, `class="note"`, line)
		}
	}
}

func (p *picture) number(x float64, n int) {
	fmt.Fprintf(&p.body, `<circle cx="%.1f" cy="%.1f" r="8"/>`+"\n", x, p.y-4)
	p.text(x, p.y, `text-anchor="middle" font-size="10" fill="#fff"`, strconv.Itoa(n))
}

// panel draws a title and axes, and leaves y at the time axis.
func (p *picture) panel(title string, top, step float64, unit string) {
	p.y += lineHeight + 8
	p.text(left, p.y, `font-weight="600"`, title)
	p.y += 10 + panelHeight
	for value := 0.0; value <= top; value += step {
		y := p.y - panelHeight*value/top
		fmt.Fprintf(&p.body, `<path d="M%d %.1fH%d" stroke="#ccc"/>`+"\n", left, y, right)
		p.text(left-8, y+4, `text-anchor="end"`, fmt.Sprintf("%g%s", value, unit))
	}
	tick := time.Duration(tickStep(p.end.Seconds(), 12)) * time.Second
	for at := time.Duration(0); at <= p.end; at += tick {
		fmt.Fprintf(&p.body, `<path d="M%.1f %.1fv4" stroke="#888"/>`+"\n", p.x(at), p.y)
		p.text(p.x(at), p.y+16, `text-anchor="middle"`, seconds(at))
	}
}

// stack fills a panel with one band per version. Each band reaches down to the
// axis and is then covered by the one below it, which leaves no seams.
func (p *picture) stack(moments []moment, top float64, value func(sim.Version) float64) {
	for i := range slices.Backward(moments[0].versions) {
		fmt.Fprintf(&p.body, `<path fill="%s" d="M%d %.1f`, colour(i), left, p.y)
		for _, m := range moments {
			sum := 0.0
			for _, version := range m.versions[:i+1] {
				sum += value(version)
			}
			fmt.Fprintf(&p.body, "H%.1fV%.1f", p.x(m.at), p.y-panelHeight*sum/top)
		}
		fmt.Fprintf(&p.body, `H%dV%.1fz"/>`+"\n", right, p.y)
	}
	p.y += lineHeight
}

// tickStep returns the least of 1, 2, 5, 10, 20 and so on that divides span
// into at most n parts.
func tickStep(span, n float64) float64 {
	for scale := 1.0; ; scale *= 10 {
		for _, step := range []float64{scale, 2 * scale, 5 * scale} {
			if span <= step*n {
				return step
			}
		}
	}
}

func wrap(text string) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < (right-left)/charWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
