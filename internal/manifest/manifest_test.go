package manifest

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
)

const clean = `apiVersion: v1
kind: Service
metadata:
  name: stable
spec: {port: 80, note: "é/😀"}
---
apiVersion: v1
kind: Service
metadata:
  name: canary
spec: {port: 80, note: "é/😀"}
`

func service(name string) string {
	return `{"apiVersion": "v1", "kind": "Service",` + "\n\t" + serviceBody(name)
}

func serviceBody(name string) string {
	return `"metadata": {"name": "` + name + `"}, "spec": {"port": 80, "note": "\u00e9\/\ud83d\ude00"}}`
}

func objects(t *testing.T, text string) []map[string]any {
	t.Helper()
	documents, err := Read("f", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	var all []map[string]any
	for _, d := range documents {
		all = append(all, d.Object.Object)
	}
	return all
}

func TestFilesAsPeopleHaveThem(t *testing.T) {
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	var want []map[string]any
	for _, name := range []string{"stable", "canary"} {
		want = append(want, map[string]any{
			"apiVersion": "v1", "kind": "Service",
			"metadata": map[string]any{"name": name},
			"spec":     map[string]any{"port": int64(80), "note": "é/😀"},
		})
	}
	for name, text := range map[string]string{
		"clean":        clean,
		"CRLF":         crlf,
		"BOM":          "\ufeff" + clean,
		"joined BOMs":  "\ufeff" + strings.Replace(clean, "---\n", "---\n\ufeff", 1),
		"PowerShell":   utf16,
		"Helm output":  "---\n# Source: {{ .Values.a }}\n---\n" + strings.Replace(clean, "---", "---\n\n--- # next", 1) + "---\n",
		"Windows-1252": "# Gr\xf6\xdfe\n" + clean,
		"CR alone":     strings.ReplaceAll(clean, "\n", "\r"),
		"end markers":  "%YAML 1.1\n---\n" + strings.Replace(clean, "---", "...\n--- !!map", 1) + "...\n",
		"whole float":  strings.ReplaceAll(clean, "80", "80.0"),
		"JSON List":    `{"kind": "List", "items": [` + service("stable") + "," + service("canary") + "]}",
		"JSON stream":  service("stable") + "\n" + service("canary"),
		"JSON array":   "[" + service("stable") + "," + service("canary") + "]",
		"ServiceList":  `{"apiVersion": "v1", "kind": "ServiceList", "items": [{` + serviceBody("stable") + ",{" + serviceBody("canary") + "]}",
		"anchors": `kind: List
items:
- &base {apiVersion: v1, kind: Service, metadata: {name: stable}, spec: {port: 80, note: é/😀}}
- <<: *base
  metadata: {name: canary}
`,
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, objects(t, text)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestOtherProgramsTemplatesAreText(t *testing.T) {
	text := `{kind: AnalysisTemplate, a: "{{ args.name }}", b: '{{- with secret "db" -}}{{ .Data.user }}{{- end }}'}
---
{kind: ConfigMap, data: {template: "{{ .Values.global.hub }}"}}`
	if got := objects(t, text); len(got) != 2 {
		t.Errorf("got %d objects, want 2", len(got))
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	laughs := "kind: A\na0: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"kind: A\n---\n---\nspec: {}":               "f: document 3: kind: missing",
		"kind: List\nitems: [{kind: A}, {}]":        "f: document 1: items[1].kind: missing",
		"kind: A\n---\nkind: B\n  b: 1":             "f: document 2: not valid YAML: line 4",
		"kind: A\nspec: {l: [{a: 1, a: 2}]}":        "f: document 1: spec.l[0].a: duplicate key",
		"kind: A\nspec:\n\ta: 1":                    "line 3 has a tab",
		"kind:\u00a0A\nspec: {}":                    "line 1 has a no-break space",
		"```yaml\nkind: A\n```":                     "line 1 has a Markdown fence",
		"kind: A\nkind: B":                          `put "---" between two objects`,
		`{"kind": "A", "spec": {"a": 1, "a": 2}}`:   "spec.a: duplicate key",
		`{"kind": "A"} {"kind"`:                     "f: document 2: not valid JSON",
		"NAME READY\nweb 1/1":                       "kind: missing",
		"kind: A\nn: .inf":                          "JSON cannot hold",
		"kind: A\nreplicas: {{ .Values.replicas }}": "line 2 has an unrendered Helm template",
		"{{- if .Values.on }}\nkind: A\n{{- end }}": "unrendered Helm template",
		laughs: "excessive aliasing",
		"kind: A\na: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 40) + "]": "with its anchors expanded",
	} {
		if _, err := Read("f", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Read(%.60q) = %v, want an error with %q", text, err, want)
		}
	}
}

func TestReaderLetsPassWhatDoesNotMatter(t *testing.T) {
	const twice, once = `{"kind": "Other", "a": 1, "a": 2}`, `{"kind": "Ours"}`
	for text, want := range map[string]string{
		"Pulled: chart\n---\nplain text\n---\n- {op: add}\n- {op: add}\n---\nkind: Ours": "skip 1, skip 2, skip 3, Ours",
		"a: 1\na: 2\n---\nkind: Ours":                                  "skip 1, Ours",
		"kind: List\nitems: [" + twice + "," + once + "]":              "Other, Ours",
		`{"kind": "List", "items": [` + twice + "," + once + "]}":      "Other, Ours",
		"[" + once + "," + twice + "]":                                 "Ours, Other",
		"kind: List\nitems: [" + twice + ", {kind: Ours, b: 1, b: 2}]": "items[1].b: duplicate key",
		"[" + twice + `, {"kind": "Ours", "b": 1, "b": 2}]`:            "[1].b: duplicate key",
		"kind: Ours\nkind: Other":                                      "kind: duplicate key",
		"kind: List\nitems: [" + once + "]\nitems: []":                 "items: duplicate key",
		"{apiVersion: v1, Kind: Service, metadata: {name: a}}":         "kind: missing",
	} {
		var got []string
		documents, err := Reader{
			Skip: func(d Document) error {
				got = append(got, fmt.Sprint("skip ", d.Index))
				return nil
			},
			Ignores: func(d Document) bool { return d.Object.GetKind() != "Ours" },
		}.Load([]string{"-"}, strings.NewReader(text))
		for _, d := range documents {
			got = append(got, d.Object.GetKind())
		}
		if strings.Join(got, ", ") != want && (err == nil || !strings.Contains(err.Error(), ": "+want)) {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	if _, err := Read("f", endless{}); err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") {
		t.Errorf("got %v, want the size limit", err)
	}
}

func TestTooManyValuesAreRefused(t *testing.T) {
	if _, err := Read("f", strings.NewReader("a: ["+strings.Repeat("1,", maxYAMLValues)+"]")); err == nil || !strings.Contains(err.Error(), "limit of 2000000 lines and values") {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a.yaml": "---\n---\nkind: A", "b.JSON": `{"kind": "B"}`, "README.md": "# no", "._a.yaml": "\x00"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	documents, err := Load([]string{dir, "-"}, strings.NewReader("kind: C"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range documents {
		got = append(got, filepath.Base(d.String())+": "+d.Object.GetKind())
	}
	if diff := cmp.Diff([]string{"a.yaml: document 2: A", "b.JSON: document 1: B", "stdin: document 1: C"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, path := range []string{t.TempDir(), filepath.Join(dir, "absent.yaml")} {
		if _, err := Load([]string{path}, nil); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("Load(%q) = %v, want an error that names it", path, err)
		}
	}
}

// FuzzRead checks that whatever is accepted can be copied and sent as JSON.
func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add(service("a"))
	f.Add("kind: A\na: &a {1: 2020-01-01, ~: !!binary /w==}\nb: {<<: *a, c: !!timestamp 2020-01-01}")
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := Read("f", strings.NewReader(text))
		for _, d := range documents {
			if err := json.NewEncoder(io.Discard).Encode(d.Object.DeepCopy().Object); err != nil {
				t.Error(err)
			}
		}
	})
}
