package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/trafficshift/trafficshift/sim/explore"
)

// progress keeps one line of a terminal up to date, and is silent elsewhere.
type progress struct {
	terminal io.Writer
	next     time.Time
	width    int
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			return &progress{terminal: file}
		}
	}
	return &progress{terminal: io.Discard}
}

func (p *progress) update(now explore.Progress) {
	if time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(100 * time.Millisecond)
	p.width, _ = fmt.Fprintf(p.terminal, "\rsearching runs with %s: %s so far ", count(now.Faults, "fault"), count(now.States, "state"))
}

func (p *progress) erase() {
	fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
}
