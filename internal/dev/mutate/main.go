// Mutate shows that the tests can fail. It removes each safeguard in turn, in
// an overlay that leaves the checkout as it is, and expects a test to go red.
//
// Run it from the module's root: go run ./internal/dev/mutate [NAME-PART]...
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

func main() {
	// A test that is red already would seem to catch everything.
	if output, err := exec.Command("go", "test", "-skip", slowTests, "./...").CombinedOutput(); err != nil {
		fmt.Printf("the tests fail with every safeguard in place: %v\n%s", err, output)
		os.Exit(1)
	}
	failed := false
	for _, s := range safeguards {
		if len(os.Args) > 1 && !slices.ContainsFunc(os.Args[1:], func(part string) bool { return strings.Contains(s.name, part) }) {
			continue
		}
		start := time.Now()
		test, err := remove(s)
		if err != nil {
			failed, test = true, "NOT CAUGHT: "+err.Error()
		}
		fmt.Printf("%-68s %3.0fs %s\n", s.name, time.Since(start).Seconds(), test)
	}
	if failed {
		os.Exit(1)
	}
}

// slowTests do not count: what only a search finds must be kept as a trace.
const slowTests = "Search|FindsFaults|GuaranteesHold"

var failedTest = regexp.MustCompile(`--- FAIL: (\S+)`)

// remove returns the first test that fails without a safeguard.
func remove(s safeguard) (test string, err error) {
	dir, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	overlay, err := writeOverlay(dir, s)
	if err != nil {
		return "", err
	}
	// The quickest to say go first.
	for _, tests := range [][]string{{"./" + filepath.Dir(s.file)}, {"./rollout"}, {"./internal/sim", "-run", "Traces|Scenarios"}, {"-skip", slowTests, "./..."}} {
		output, err := exec.Command("go", append([]string{"test", "-overlay", overlay, "-failfast", "-vet=off"}, tests...)...).CombinedOutput()
		if match := failedTest.FindSubmatch(output); match != nil {
			return string(match[1]), nil
		}
		if err != nil {
			return "", fmt.Errorf("no test ran: %w\n%s", err, output)
		}
	}
	return "", errors.New("every test passes")
}

func writeOverlay(dir string, s safeguard) (path string, err error) {
	source, err := os.ReadFile(s.file)
	if err != nil {
		return "", err
	}
	if n := strings.Count(string(source), s.code); n != 1 {
		return "", fmt.Errorf("%s has %q %d times; bring the list up to date", s.file, s.code, n)
	}
	mutant, path := filepath.Join(dir, "mutant.go"), filepath.Join(dir, "overlay.json")
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {s.file: mutant}})
	return path, errors.Join(err,
		os.WriteFile(mutant, []byte(strings.Replace(string(source), s.code, s.without, 1)), 0o600),
		os.WriteFile(path, overlay, 0o600))
}
