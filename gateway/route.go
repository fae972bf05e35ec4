package gateway

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
)

// route is one HTTPRoute, GRPCRoute, TCPRoute or TLSRoute.
type route struct {
	kind        kinds.Kind
	object      *unstructured.Unstructured
	rules       []any
	annotations map[string]string
	// added is our own among the additions.
	additions marks.Additions
	added     marks.Addition

	// field is where the Rollout chooses the route, for problems.
	field           string
	hasHeaderRoutes bool
	// leaving says that the Rollout no longer chooses it.
	leaving bool

	steered []steeredRule
	// managed has the indexes of our own rules, in order.
	managed []int
}

// steeredRule has a rule's index in its object, and in [traffic.Routing.Routes].
type steeredRule struct{ index, route int }

// newRoute returns nil if there is no object.
func newRoute(kind kinds.Kind, object metav1.Object, owner patch.Ref) *route {
	rt := &route{kind: kind, object: jsontree.Unstructured(object)}
	if rt.object == nil {
		return nil
	}
	rt.rules, rt.annotations = jsontree.List(rt.spec()["rules"]), rt.object.GetAnnotations()
	if rt.additions = marks.Decode[marks.Additions](rt.annotations, marks.Added); rt.additions != nil {
		rt.added = rt.additions[marks.Key(owner)]
	}
	return rt
}

func (rt *route) spec() jsontree.Tree { return jsontree.Object(rt.object.Object["spec"]) }

func (rt *route) rule(index int) jsontree.Tree { return jsontree.Object(rt.rules[index]) }

// served returns the kind in the version that the route was read in.
func (rt *route) served() kinds.Kind {
	if version := cmp.Or(rt.object.GetAPIVersion(), rt.kind.APIVersion()); version != rt.kind.APIVersion() {
		return kinds.Kind(version + "/" + rt.kind.Name())
	}
	return rt.kind
}

func (rt *route) String() string { return rt.kind.Ref(rt.object).String() }

func rulePath(index int) edit.Path { return edit.Path("/spec/rules").Index(index) }

func backendsOf(rule jsontree.Tree) []any { return jsontree.List(rule["backendRefs"]) }

// serviceOf returns the name of a backend that is a Service of a namespace, or "".
func (rt *route) serviceOf(backend jsontree.Tree, namespace string) string {
	// Linkerd's routes spell out the core group.
	if cmp.Or(jsontree.Text(backend["group"]), "core") != "core" || cmp.Or(jsontree.Text(backend["kind"]), "Service") != "Service" ||
		cmp.Or(jsontree.Text(backend["namespace"]), rt.object.GetNamespace()) != namespace {
		return ""
	}
	return jsontree.Text(backend["name"])
}

// weightOf has the server's default. Unlike in a VirtualService, a lone backend
// at 0 gets nothing.
func weightOf(backend jsontree.Tree) int64 {
	if backend["weight"] == nil {
		return 1
	}
	return jsontree.Number(backend["weight"])
}

// mirrorOf returns the settings of a filter that mirrors, or nil.
func mirrorOf(filter any) jsontree.Tree {
	return jsontree.Object(jsontree.Object(filter)["requestMirror"])
}

func (rt *route) steers(index int) bool {
	return slices.ContainsFunc(rt.steered, func(rule steeredRule) bool { return rule.index == index })
}
