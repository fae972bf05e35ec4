package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

func build(t testing.TB, program []byte) *exec.Cmd {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "canary")
	check(t, os.WriteFile(binary+".go", program, 0o600))
	if output, err := exec.Command("go", "build", "-o", binary, binary+".go").CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return exec.Command(binary)
}

// testEmbeddingPage runs the whole program in docs/embedding.md.
func testEmbeddingPage(c *cluster, u user) {
	page, err := os.ReadFile("../../docs/embedding.md")
	check(u.t, err)
	program := regexp.MustCompile("(?s)```go\n(package main.*?)```").FindSubmatch(page)[1]
	if lines := bytes.Count(program, []byte("\n")); lines > 25 {
		u.t.Errorf("the program has %d lines, want at most 25", lines)
	}
	startController(u.t, c.kubeconfig, build(u.t, program))

	u.apply("testdata/routes.yaml", "testdata/analysis.yaml", "testdata/analysed.yaml")
	u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
	u.await("vs/web", weights, "75 25")
	u.merge("run/"+u.await("run", "{.items[*].metadata.name}", `\S+`), `{"status": {"phase": "Failed"}}`)
	u.await("vs/web", weights, "100 0")
	u.await("rollout/web", "{.status.abort} {.status.phase}", "true Degraded")
}

// testOwnLoop runs a program that has its own loop, Reader and Client.
func testOwnLoop(c *cluster, u user) {
	program, err := os.ReadFile("testdata/own-loop.go.txt")
	check(u.t, err)
	startController(u.t, c.kubeconfig, build(u.t, program))

	u.pauseCanary("testdata/routes.yaml", "testdata/subsets.yaml")
	u.await("vs/web", weights, "75 25")
	u.promote()
	u.await("rs", "{.items[*].metadata.name}", "web-"+u.awaitPhase(2, "Healthy"))
}
