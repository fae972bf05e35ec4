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
)

// skippedTests do not count. What only a search finds must be kept as a trace,
// and code that is not optimized allocates more.
const skippedTests = "Search|FindsFaults|GuaranteesHold|FaultyRouter|Allocations"

var (
	// failedTest finds the first test that failed and, if there is one, its subtest.
	failedTest    = regexp.MustCompile(`--- FAIL: (\S+).*(?:\n\s+--- FAIL: (\S+))?`)
	failedPackage = regexp.MustCompile(`(?m)^FAIL\s+\S+?/trafficshift(\S*)\s`)
)

// remove returns a test that passes with a safeguard and fails without. It
// tries likely first, if that is set.
func remove(s safeguard, likely catcher) (caught catcher, err error) {
	dir, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return caught, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	overlay, err := writeOverlay(dir, s)
	if err != nil {
		return caught, err
	}
	// The quickest to say go first.
	candidates := [][]string{{"./" + filepath.Dir(s.file)}, {"./rollout"}, {"./sim", "-run", "Traces|Scenarios"}, {"./..."}}
	if slices.Contains(ofRule, s) {
		candidates = [][]string{{"./traffic/internal/exhaustive"}}
	}
	if likely != (catcher{}) {
		candidates = append([][]string{likely.arguments()}, candidates...)
	}
	for _, tests := range candidates {
		output, err := goTest(append(tests, "-overlay", overlay)...)
		if test, folder := failedTest.FindStringSubmatch(output), failedPackage.FindStringSubmatch(output); test != nil && folder != nil {
			caught = catcher{"." + folder[1], max(test[1], test[2])}
			// A test that is red already would seem to catch everything.
			if output, err := goTest(caught.arguments()...); err != nil {
				return caught, fmt.Errorf("%s fails with the safeguard in place:\n%s", caught.test, output)
			}
			return caught, nil
		}
		if err != nil {
			return caught, fmt.Errorf("no test ran: %w\n%s", err, output)
		}
	}
	return caught, errors.New("every test passes")
}

func (c catcher) arguments() []string {
	return []string{c.folder, "-run", "^" + strings.ReplaceAll(regexp.QuoteMeta(c.test), "/", "$/^") + "$"}
}

// goTest builds this module without optimizing, which is most of the time.
func goTest(arguments ...string) (string, error) {
	arguments = append([]string{"test", "-failfast", "-vet=off", "-skip", skippedTests, "-gcflags=./...=-N -l"}, arguments...)
	output, err := exec.Command("go", arguments...).CombinedOutput()
	return string(output), err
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
