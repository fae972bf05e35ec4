package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// buildEmbeddingPage builds the program that docs/embedding.md lists.
func buildEmbeddingPage(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/embedding.md")
	check(t, err)
	var program []byte
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllSubmatch(page, -1) {
		program = append(program, block[1]...)
	}
	binary := filepath.Join(t.TempDir(), "canary")
	check(t, os.WriteFile(binary+".go", program, 0o600))
	if output, err := exec.Command("go", "build", "-o", binary, binary+".go").CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return binary
}

func testEmbeddingPage(c *cluster, u user) {
	c.startController(u.t, exec.Command(buildEmbeddingPage(u.t)))
	u.apply("testdata/routes.yaml", "testdata/subsets.yaml")
	u.awaitPhase(1, "Healthy")
	u.updateImage("rollout/web")
	u.awaitPhase(2, "Paused")
	u.await("vs/web", weights, "75 25")
	u.promote()
	u.await("rs", "{.items[*].metadata.name}", "web-"+u.awaitPhase(2, "Healthy"))
}
