package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trafficshift/trafficshift/internal/dev/golden"
)

const (
	example = "testdata/examples/canary.yaml"
	someDay = "--now=2026-01-02T15:04:05Z"
)

// TestMain moves to the top of the repository, where the documented commands run.
func TestMain(m *testing.M) {
	if err := os.Chdir("../.."); err != nil {
		panic(err)
	}
	m.Run()
}

// execute runs the command, demands an exit code, and returns what it printed.
func execute(t *testing.T, want int, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	got := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	if got != want || (stderr.Len() > 0) != (want == exitUnusable) {
		t.Errorf("%v exits with %d, want %d:\n%s%s", args, got, want, &stdout, &stderr)
	}
	return stdout.String() + stderr.String()
}

// edited returns a file with each old text replaced by the new one after it.
func edited(t *testing.T, path string, oldNew ...string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := string(content)
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			t.Fatalf("%s has no %q", path, oldNew[i])
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	return paths
}

// checkOutput compares a command's text and JSON with base.txt and base.json.
func checkOutput(t *testing.T, base string, want int, stdin string, args ...string) {
	t.Helper()
	golden.Check(t, base+".txt", []byte(execute(t, want, stdin, args...)))
	golden.Check(t, base+".json", []byte(execute(t, want, stdin, append(args, "-o", "json")...)))
}

func TestUnusableInput(t *testing.T) {
	var transcript strings.Builder
	for _, c := range []struct{ args, stdin string }{
		{"deploy", ""},
		{"plan", ""},
		{"plan " + example, ""},
		{"plan --later", ""},
		{"plan -o yaml -f " + example, ""},
		{"plan --now noon -f " + example, ""},
		{"check --faults -1 -f " + example, ""},
		{"check -f -", "# nothing\n"},
		{"check -f -", "{apiVersion: rollouts.kruise.io/v1beta1, kind: Rollout}"},
		{"check -f -", edited(t, example, "replicas: 5", "replicas: {{ .Values.replicas }}")},
		{"check -f -", edited(t, example, "apiVersion: v1\n", "")},
		{"simulate -f -", edited(t, example, "replicas: 5", "replicas: five")},
		{"plan -f -", edited(t, example, "  name: shop", "  name: shop\n  creationTimestamp: 2026-01-02 15:04")},
		{"plan -f -", edited(t, example, "weight: 100", `weight: "100"`)},
		{"plan -f -", edited(t, example, "    - name: primary", "      name: primary")},
		{"simulate -f -", edited(t, example, "port: 80", "port: http")},
		{"simulate -f -", edited(t, example, "metadata:\n  name: shop", "metadata: {}")},
		{"simulate -f -", edited(t, "testdata/scenarios/abort.yaml", "- apply: all", "- aply: all")},
		{"plan -f " + example + " -f -", edited(t, example, "replicas: 5", "replicas: 6")},
	} {
		fmt.Fprintf(&transcript, "$ trafficshift %s\n%s\n", c.args, execute(t, exitUnusable, c.stdin, strings.Fields(c.args)...))
	}
	golden.Check(t, "testdata/cli/unusable.txt", []byte(transcript.String()))
}

func TestUntidyFilesGiveTheSameResult(t *testing.T) {
	untidy := edited(t, example, ", weight: 0", "", "---\n", "---\n# Source: shop/templates/off.yaml\n---\n") +
		"---\n{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: shop}}\n" +
		"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}}\n"
	untidy = "\ufeff" + strings.ReplaceAll(untidy, "\n", "\r\n")
	for _, args := range [][]string{{"plan", someDay}, {"simulate"}, {"check", "--faults=0", "--timeout=1h"}} {
		want := execute(t, exitFine, "", append(args, "-f", example)...)
		if diff := cmp.Diff(want, execute(t, exitFine, untidy, append(args, "-f", "-")...)); diff != "" {
			t.Errorf("%s (-clean +untidy):\n%s", args[0], diff)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = `\e[2J\u009b\r</text><script>\"&`
	raw := "\x1b\u009b\r"
	picture := filepath.Join(t.TempDir(), "out.svg")
	image := edited(t, example, "image: shop:v1", `image: "shop`+hostile+`:v1"`)
	field := edited(t, example, "replicas: 5", `"`+hostile+`": 5`, "routes: [primary]", `routes: ["`+hostile+`"]`)
	for _, output := range []string{"text", "json"} {
		for _, printed := range []string{
			execute(t, exitFine, image, "simulate", "-f", "-", "-o", output, "--svg", picture),
			execute(t, exitFinding, field, "check", "-f", "-", "-o", output),
			execute(t, exitFinding, field, "plan", "-f", "-", "-o", output),
		} {
			if strings.ContainsAny(printed, raw) || !strings.Contains(printed, "<script>") || output == "json" && !json.Valid([]byte(printed)) {
				t.Errorf("the %s output is not plain text:\n%q", output, printed)
			}
		}
	}
	if printed := execute(t, exitUnusable, `{"`+hostile+`": .nan}`, "plan", "-f", "-"); strings.ContainsAny(printed, raw) {
		t.Errorf("the error is not plain text: %q", printed)
	}
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(edited(t, picture)), &svg); err != nil || !strings.Contains(strings.Join(svg.Texts, "\n"), `</text><script>"&`) {
		t.Errorf("the picture's texts are %q (%v), want the image among them", svg.Texts, err)
	}
}
