package trafficshift_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
)

const module = "github.com/trafficshift/trafficshift/"

// layers are the planning packages, but for helpers. One may import only later ones.
var layers = [][]string{
	{"rollout"}, {"rollout/internal/release"},
	{"rollout/internal/accept", "rollout/internal/writes", "rollout/internal/status", "rollout/internal/canary", "rollout/internal/bluegreen"},
	{"rollout/internal/strategy", "rollout/internal/handback", "rollout/internal/recovery"}, {"rollout/internal/progress"},
	{"rollout/internal/validate"}, {"rollout/internal/runs"}, {"rollout/internal/snapshot"}, {"rollout/internal/routing"},
	{"rollout/internal/record", "rollout/internal/owner"}, {"internal/conditions"},
	{"experiment", "analysis"}, {"internal/steps", "gate"}, {"istio", "alb", "gateway", "nginx"}, {"router"}, {"subsets"}, {"traffic"}, {"patch", "api/v1alpha1"},
}

// pure is every outside package that planning may import. None of them does
// I/O for it; what in them reads a clock or prints is in impure.
var pure = strings.Fields(`
	bytes cmp context encoding/binary encoding/json errors fmt hash/crc32 hash/fnv iter maps math reflect regexp slices sort
	strconv strings time istio.io/api/networking/v1alpha3 k8s.io/api/apps/v1 k8s.io/api/core/v1 k8s.io/api/networking/v1
	k8s.io/api/policy/v1 k8s.io/apimachinery/pkg/api/equality k8s.io/apimachinery/pkg/api/errors
	k8s.io/apimachinery/pkg/api/resource k8s.io/apimachinery/pkg/apis/meta/v1 k8s.io/apimachinery/pkg/apis/meta/v1/unstructured
	k8s.io/apimachinery/pkg/labels k8s.io/apimachinery/pkg/runtime k8s.io/apimachinery/pkg/runtime/schema
	k8s.io/apimachinery/pkg/types k8s.io/apimachinery/pkg/util/intstr k8s.io/apimachinery/pkg/util/validation k8s.io/utils/ptr
	encoding/base64 net/url github.com/expr-lang/expr github.com/expr-lang/expr/ast github.com/expr-lang/expr/file
	github.com/expr-lang/expr/parser github.com/expr-lang/expr/vm`)

var impure = strings.Fields(`
	time.Now time.Since time.Until time.Sleep time.After time.AfterFunc time.Tick time.NewTimer time.NewTicker time.LoadLocation
	metav1.Now metav1.NowMicro context.WithTimeout context.WithDeadline fmt.Print fmt.Printf fmt.Println fmt.Scan fmt.Scanf fmt.Scanln`)

// impurities returns what a file does that planning must not.
func impurities(file *ast.File) (found []string) {
	for _, path := range importsOf(file) {
		if !strings.HasPrefix(path, module) && !slices.Contains(pure, path) {
			found = append(found, "imports "+path)
		}
	}
	for _, declaration := range file.Decls {
		if general, ok := declaration.(*ast.GenDecl); ok && general.Tok == token.VAR {
			for _, spec := range general.Specs {
				if value := spec.(*ast.ValueSpec); !isConstant(value) {
					found = append(found, "has the global "+value.Names[0].Name)
				}
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if _, ok := node.(*ast.GoStmt); ok {
			found = append(found, "starts a goroutine")
		} else if name := qualifiedName(node); slices.Contains(impure, name) {
			found = append(found, "uses "+name)
		}
		return true
	})
	return found
}

// isConstant accepts the variables that Go has no constants for.
func isConstant(value *ast.ValueSpec) bool {
	if len(value.Values) != 1 {
		return false
	}
	call, ok := value.Values[0].(*ast.CallExpr)
	return ok && slices.Contains([]string{"errors.New", "regexp.MustCompile"}, qualifiedName(call.Fun))
}

func qualifiedName(node ast.Node) string {
	if selector, ok := node.(*ast.SelectorExpr); ok {
		if pkg, ok := selector.X.(*ast.Ident); ok {
			return pkg.Name + "." + selector.Sel.Name
		}
	}
	return ""
}

func importsOf(file *ast.File) (paths []string) {
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, path)
	}
	return paths
}

func sourcesIn(t *testing.T, folder string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no files in %s: %v", folder, err)
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
}

// reachable returns the files of some packages, and of all that they import
// from this module, by folder.
func reachable(t *testing.T, folders ...string) map[string][]*ast.File {
	t.Helper()
	packages := map[string][]*ast.File{}
	for ; len(folders) > 0; folders = folders[1:] {
		folder := folders[0]
		if packages[folder] != nil {
			continue
		}
		for _, name := range sourcesIn(t, folder) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			packages[folder] = append(packages[folder], file)
			for _, path := range importsOf(file) {
				if local, ok := strings.CutPrefix(path, module); ok {
					folders = append(folders, local)
				}
			}
		}
	}
	return packages
}

func TestPlanningIsPure(t *testing.T) {
	for folder, files := range reachable(t, slices.Concat(layers...)...) {
		for _, file := range files {
			for _, impurity := range impurities(file) {
				t.Errorf("%s %s", folder, impurity)
			}
		}
	}
}

func TestImpurityIsNoticed(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p; import "os"; var n int; func f() { go g(time.Now()) }`, 0)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"imports os", "has the global n", "starts a goroutine", "uses time.Now"}, impurities(file)); diff != "" {
		t.Error(diff)
	}
}

func TestImportsPointDown(t *testing.T) {
	for i, layer := range layers {
		for _, folder := range layer {
			banned := slices.Concat(layers[:i+1]...)
			// A controller with a CRD of its own must not need Argo's types.
			if slices.Contains([]string{"router", "subsets", "traffic"}, folder) {
				banned = append(banned, "api/v1alpha1")
			}
			for imported := range reachable(t, folder) {
				if imported != folder && slices.Contains(banned, imported) {
					t.Errorf("%s imports %s", folder, imported)
				}
			}
		}
	}
}

func TestNothingAboveThePlannerIsImportedByIt(t *testing.T) {
	for imported := range reachable(t, slices.Concat(layers...)...) {
		if group := strings.Split(imported, "/"); group[0] == "sim" || group[0] == "internal" && !slices.Contains([]string{"conditions", "owned", "routing", "kube", "steps"}, group[1]) {
			t.Errorf("planning imports %s", imported)
		}
	}
}

func TestOnlyAnalysisLinksExpr(t *testing.T) {
	for folder, files := range reachable(t, "rollout", "experiment") {
		for _, file := range files {
			if slices.ContainsFunc(importsOf(file), func(path string) bool { return strings.HasPrefix(path, "github.com/expr-lang/") }) {
				t.Errorf("%s imports expr", folder)
			}
		}
	}
}

var vendor = regexp.MustCompile(`(?i:istio|VirtualService|DestinationRule|nginx|gateway ?API|HTTPRoute)|ALB|\balb\b|AWS`)

func TestOnlyRoutersNameAVendor(t *testing.T) {
	allowed := []string{"istio/", "alb/", "gateway/", "nginx/", "subsets/", "internal/routing/", "rollout/registry.go", "api/v1alpha1/"}
	for folder := range reachable(t, slices.Concat(layers...)...) {
		for _, name := range sourcesIn(t, folder) {
			source, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			if word := vendor.Find(source); word != nil && !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
				t.Errorf("%s names %s", name, word)
			}
		}
	}
}

func TestTheExampleRouterImportsOnlyPublicPackages(t *testing.T) {
	for _, file := range reachable(t, "nginx")["nginx"] {
		for _, path := range importsOf(file) {
			if strings.HasPrefix(path, module+"internal/") {
				t.Errorf("nginx imports %s", path)
			}
		}
	}
}

func TestTheJudgeSharesNoDecisionWithThePlanner(t *testing.T) {
	for imported := range reachable(t, "sim/internal/judge") {
		if slices.Contains(slices.Concat(layers[:len(layers)-1]...), imported) {
			t.Errorf("the judge imports %s", imported)
		}
	}
}
