package main

import (
	"fmt"
	"maps"
	"os"
	"strings"
)

// catchersFile has a line for each safeguard: its name, a package and a test,
// with tabs between. It only saves looking: a wrong line costs time.
const catchersFile = "internal/dev/mutate/catchers.tsv"

// catcher is a test that fails without a safeguard.
type catcher struct{ folder, test string }

// catchers are by the safeguard's name.
type catchers map[string]catcher

func readCatchers() (catchers, error) {
	data, err := os.ReadFile(catchersFile)
	all := catchers{}
	for line := range strings.Lines(string(data)) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 {
			all[fields[0]] = catcher{fields[1], fields[2]}
		}
	}
	return all, err
}

func (c catchers) with(newer catchers) catchers {
	c = maps.Clone(c)
	maps.Copy(c, newer)
	return c
}

func (c catchers) write() error {
	var text strings.Builder
	for _, s := range safeguards {
		if caught, ok := c[s.name]; ok {
			fmt.Fprintf(&text, "%s\t%s\t%s\n", s.name, caught.folder, caught.test)
		}
	}
	return os.WriteFile(catchersFile, []byte(text.String()), 0o600)
}
