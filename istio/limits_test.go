package istio_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	seam "github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

func other(namespace, name, spec string) metav1.Object {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(fmt.Appendf(nil, "{kind: Other, metadata: {namespace: %s, name: %s}, spec: %s}", namespace, name, spec), object); err != nil {
		panic(err)
	}
	return object
}

func mirrorOf(match traffic.Match) []traffic.ManagedRoute {
	return []traffic.ManagedRoute{{Name: "shadow", Mirror: true, Percent: 100, Matches: []traffic.Match{match}}}
}

// opened returns the paths and rewrites of the copies that a managed route gets,
// or "refused: " and why. Both forms of the object must agree.
func opened(t *testing.T, spec string, routes []traffic.ManagedRoute, others ...metav1.Object) (got string) {
	t.Helper()
	data := document("prod", spec)
	routerFor := func(object metav1.Object) *istio.VirtualServices {
		c := config(istio.VirtualService{Object: object})
		c.Others = append([]metav1.Object{object}, others...)
		return read(t, c)
	}
	for i, object := range forms(t, data) {
		router, after := routerFor(object), data
		for _, write := range router.Write(traffic.Split{Weights: make([][]int64, 1), SetManaged: true, Managed: routes}) {
			after = must(must(jsonpatch.DecodePatch(write.Body)).Apply(data))
		}
		if missing, surplus := routerFor(forms(t, after)[i]).CompareManaged(routes); missing || surplus {
			t.Errorf("%s: what was written is not recognised", spec)
		}
		text := describeCopies(t, after)
		if problems := router.Check(routes, "step"); problems != nil {
			text += "refused: " + problems[0].Detail
		}
		if i > 0 && text != got {
			t.Errorf("%s: the forms give %q and %q", spec, got, text)
		}
		got = text
	}
	return got
}

func describeCopies(t *testing.T, data []byte) string {
	t.Helper()
	var object struct {
		Spec struct {
			HTTP []struct {
				Name  string
				Match []struct {
					URI           map[string]string
					IgnoreURICase bool
				}
				Rewrite struct{ URI, Authority string }
				Mirrors []json.RawMessage
			}
		}
	}
	if err := json.Unmarshal(data, &object); err != nil {
		t.Fatal(err)
	}
	var copies []string
	for _, route := range object.Spec.HTTP {
		if route.Name != "shadow" {
			continue
		}
		words := []string{"copy"}
		for _, match := range route.Match {
			for kind, value := range match.URI {
				words = append(words, kind+"="+value)
			}
			if match.IgnoreURICase {
				words = append(words, "anycase")
			}
		}
		if route.Rewrite.URI != "" {
			words = append(words, "to", route.Rewrite.Authority+route.Rewrite.URI)
		}
		if route.Mirrors != nil {
			words = append(words, "listed")
		}
		copies = append(copies, strings.Join(words, " "))
	}
	return strings.Join(copies, "; ")
}

// expect takes a want that starts with "refused: " for a part of the reason.
func expect(t *testing.T, name, got, want string) {
	t.Helper()
	if part, refused := strings.CutPrefix(want, "refused: "); got != want && (!refused || !strings.HasPrefix(got, "refused: ") || !strings.Contains(got, part)) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func exact(s string) traffic.StringMatch  { return traffic.StringMatch{Exact: s} }
func prefix(s string) traffic.StringMatch { return traffic.StringMatch{Prefix: s} }
func regex(s string) traffic.StringMatch  { return traffic.StringMatch{Regex: s} }

func TestANarrowedPathKeepsItsRewriteAndCase(t *testing.T) {
	for _, c := range []struct {
		route string
		path  traffic.StringMatch
		want  string
	}{
		{`match: [{uri: {prefix: /api/}}], rewrite: {uri: /}`, prefix("/api/orders"), "copy prefix=/api/orders to /orders"},
		{`match: [{uri: {prefix: /api}}], rewrite: {uri: /v2, authority: h}`, exact("/api/a"), "copy exact=/api/a to h/v2/a"},
		{`match: [{uri: {prefix: /api/a}}], rewrite: {uri: /b}`, prefix("/api"), "copy prefix=/api/a to /b"},
		{`rewrite: {uri: /v2/}`, prefix("/a"), "copy prefix=/a to /v2/a"},
		{`match: [{uri: {prefix: ""}}], rewrite: {uri: /v2}`, prefix("/a"), "copy prefix=/a to /v2/a"},
		{`match: [{uri: {exact: /a}}], rewrite: {uri: /b}`, regex("/."), "copy exact=/a to /b"},
		{`match: [{uri: {regex: "/a+"}}], rewrite: {uri: /b}`, exact("/aa"), "copy exact=/aa to /b"},
		{`match: [{uri: {regex: ".*"}}], rewrite: {uri: /b}`, regex("/a+"), "copy regex=/a+ to /b"},
		{`match: [{uri: {regex: ".*"}}], rewrite: {uri: /b}`, prefix("/a"), "refused: rewrite"},
		{`match: [{uri: {regex: ".*"}}], rewrite: {uri: /b}`, prefix("/"), "copy regex=.* to /b"},
		{`rewrite: {uri: /b}`, regex("/a+"), "refused: rewrite"},
		{`match: [{uri: {prefix: /a}}], rewrite: {uri: /b}`, regex(".*"), "copy prefix=/a to /b"},
		{`rewrite: {uriRegexRewrite: {match: a, rewrite: b}}`, regex("/a+"), "copy regex=/a+"},
		{`match: [{uri: {prefix: /a/b}}, {uri: {prefix: /a}}], rewrite: {uri: /x}`, prefix("/a/b/c"), "copy prefix=/a/b/c to /x/c; copy prefix=/a/b/c to /x/b/c"},

		{`match: [{uri: {prefix: /API}, ignoreUriCase: true}]`, prefix("/api/orders"), "copy prefix=/api/orders"},
		{`match: [{uri: {prefix: /API}}]`, prefix("/api/orders"), "refused: none of the requests"},
		{`match: [{uri: {prefix: /API/Orders}, ignoreUriCase: true}]`, prefix("/api"), "copy prefix=/api/Orders"},
		{`match: [{uri: {exact: /API}, ignoreUriCase: true}]`, exact("/api"), "copy exact=/api"},
		{`match: [{uri: {regex: "/a+"}, ignoreUriCase: true}]`, exact("/aa"), "copy exact=/aa"},
		{`match: [{uri: {regex: "/a+"}, ignoreUriCase: true}]`, exact("/AA"), "refused: none of the requests"},
		{`match: [{uri: {prefix: /API}, ignoreUriCase: true}]`, traffic.StringMatch{}, "copy prefix=/API anycase"},
		{`match: [{uri: {prefix: /API/}, ignoreUriCase: true}], rewrite: {uri: /}`, prefix("/api/Orders"), "copy prefix=/api/Orders to /Orders"},
	} {
		expect(t, fmt.Sprint(c.route, c.path), opened(t, `{hosts: [web], http: [{`+c.route+`, route: `+both+`}]}`, mirrorOf(traffic.Match{Path: c.path})), c.want)
	}
}

func TestADelegateIsNarrowedUnderItsRoots(t *testing.T) {
	const to = `delegate: {name: web, namespace: prod}`
	for _, c := range []struct {
		roots, own string
		path       traffic.StringMatch
		want       string
	}{
		{`{match: [{uri: {prefix: /api/}}], rewrite: {uri: /, authority: h}, ` + to + `}`, ``, prefix("/api/a"), "copy prefix=/api/a to h/a"},
		{`{match: [{uri: {prefix: /api/}}], ` + to + `}`, `rewrite: {uri: /own/},`, prefix("/api/a"), "copy prefix=/api/a to /own/a"},
		{`{match: [{uri: {prefix: /api}}], rewrite: {uri: /x}, ` + to + `}`, `match: [{uri: {prefix: /api/v2}}],`, prefix("/api/v2/a"), "copy prefix=/api/v2/a to /x/a"},
		{`{match: [{uri: {prefix: /api/v2}}], ` + to + `}`, ``, prefix("/api"), "copy"},
		{`{match: [{uri: {prefix: /a}}, {uri: {prefix: /b}}], ` + to + `}`, ``, prefix("/a"), "copy prefix=/a"},
		{`{match: [{uri: {prefix: /a}}], rewrite: {uri: /x}, ` + to + `}, {` + to + `}`, ``, prefix("/a/b"), "refused: rewrite them differently"},
		{`{rewrite: {uri: /x}, delegate: {name: web}}`, ``, prefix("/a"), "copy prefix=/a"},
		{`{mirror: {host: audit}, ` + to + `}`, ``, prefix("/a"), "copy prefix=/a listed"},
	} {
		root := other("edge", "root", `{hosts: [shop], http: [`+c.roots+`]}`)
		expect(t, c.roots, opened(t, `{http: [{`+c.own+` route: `+both+`}]}`, mirrorOf(traffic.Match{Path: c.path}), root), c.want)
	}
}

func TestANarrowedCatchAllTakesNoNeighboursRequests(t *testing.T) {
	const (
		ours    = `{hosts: [Shop.example.com], gateways: [edge/gw, mesh], http: [{route: ` + both + `}]}`
		pay     = `http: [{match: [{uri: {prefix: /pay}}]}]`
		refused = "refused: spec.http[0] of VirtualService edge/pay"
	)
	get := traffic.Match{Method: exact("GET")}
	for _, c := range []struct {
		theirs string
		match  traffic.Match
		want   string
	}{
		{`hosts: [shop.example.com], gateways: [gw], ` + pay, get, refused},
		{`hosts: ["*.example.com"], gateways: [./gw], ` + pay, get, refused},
		{`hosts: [a, "*"], gateways: [gw.edge.svc.cluster.local], ` + pay, get, refused},
		{`hosts: [shop.example.com], gateways: [gw], http: [{}]`, get, refused},
		{`hosts: [shop.example.com], gateways: [gw], ` + pay, traffic.Match{Path: prefix("/p")}, refused},
		{`hosts: [shop.example.com], gateways: [gw], http: [{match: [{uri: {prefix: /PAY}, ignoreUriCase: true}]}]`, traffic.Match{Path: exact("/pay")}, refused},
		{`hosts: [shop.example.com], gateways: [gw], ` + pay, traffic.Match{Path: prefix("/orders")}, "copy prefix=/orders"},
		{`hosts: [shop.example.com], gateways: [gw], ` + pay, traffic.Match{}, "copy"},
		{`hosts: [shop.example.com], gateways: [gw], http: [{match: [{method: {exact: PUT}}]}]`, get, "copy"},
		{`hosts: [shop.example.com], gateways: [gw, mesh], http: [{match: [{gateways: [mesh]}]}]`, get, "copy"},
		{`hosts: [shop.example.com], gateways: [prod/gw], ` + pay, get, "copy"},
		{`hosts: [shop.example.com], ` + pay, get, "copy"},
		{`hosts: [pay.example.com], gateways: [gw], ` + pay, get, "copy"},
	} {
		expect(t, fmt.Sprint(c.theirs, c.match), opened(t, ours, mirrorOf(c.match), other("edge", "pay", "{"+c.theirs+"}")), c.want)
	}
	neighbour := other("edge", "pay", `{hosts: [shop.example.com], gateways: [gw], `+pay+`}`)
	expect(t, "no catch-all", opened(t, strings.Replace(ours, "{route:", "{match: [{uri: {prefix: /p}}], route:", 1), mirrorOf(get), neighbour), "copy prefix=/p")
	root := other("edge", "root", `{hosts: [shop.example.com], gateways: [gw], http: [{delegate: {name: web, namespace: prod}}]}`)
	expect(t, "a delegate", opened(t, `{http: [{route: `+both+`}]}`, mirrorOf(get), root, neighbour), refused)
}

func TestWhatTheWebhookRefusesIsNotWritten(t *testing.T) {
	header := func(name string) traffic.Match {
		return traffic.Match{Headers: map[string]traffic.StringMatch{name: exact("a")}}
	}
	for _, c := range []struct {
		gateways string
		match    traffic.Match
		want     string
	}{
		{`[]`, header(":authority"), "copy"},
		{`[]`, header(":host"), "refused: :host"},
		{`[gw]`, header("@request.auth.claims.a.b"), "copy"},
		{`[gw]`, header("@Request.Auth.Claims[a.b][c]"), "copy"},
		{`[gw]`, header("@request.auth.claims"), "refused: no header"},
		{`[gw]`, header("@request.auth.principal"), "refused: no header"},
		{`[gw, mesh]`, header("@request.auth.claims.a"), "refused: gateways alone"},
		{`[]`, header("@request.auth.claims.a"), "refused: gateways alone"},
		{`[]`, traffic.Match{Method: regex(strings.Repeat("é", 512))}, "copy"},
		{`[]`, traffic.Match{Method: regex(strings.Repeat("é", 513))}, "refused: 1026 bytes"},
		{`[]`, traffic.Match{Path: regex(strings.Repeat("a", 1025))}, "refused: 1025 bytes"},
	} {
		expect(t, fmt.Sprint(c.gateways, c.match.Headers), opened(t, `{hosts: [web], gateways: `+c.gateways+`, http: [{route: `+both+`}]}`, mirrorOf(c.match)), c.want)
	}
}

// listed answers every list with those of its objects that are in the namespace.
type listed []metav1.Object

func (listed) Get(patch.Ref) metav1.Object { return nil }

func (all listed) List(ref patch.Ref) (found []metav1.Object) {
	for _, object := range all {
		if object.GetNamespace() == ref.Namespace {
			found = append(found, object)
		}
	}
	return found
}

func verdict(c istio.Config, objects listed) string {
	router, problems := istio.Read(c)
	if problems == nil {
		problems = router.CheckUpdate(seam.Update{}, objects)
	}
	if problems == nil {
		return ""
	}
	return "refused: " + problems[0].Error()
}

func TestRoutesThatIstioWouldMisread(t *testing.T) {
	const away = `route: [{destination: {host: away}}]`
	hosts := func(domain string) string {
		return `{http: [{route: [{destination: {host: stable.prod.svc.cluster.local}, weight: 1}, {destination: {host: canary` + domain + `}}]}]}`
	}
	after := func(earlier, own string) string {
		return `{hosts: [web], gateways: [a, b], http: [{match: [` + earlier + `], ` + away + `}, {match: [` + own + `], route: ` + both + `}]}`
	}
	for _, c := range []struct{ namespace, spec, want string }{
		{"prod", hosts(""), ""},
		{"edge", hosts(".prod.svc.cluster.local"), ""},
		{"edge", hosts(""), "refused: canary.prod.svc.cluster.local"},
		{"prod", hosts(".prod"), "refused: write canary.prod.svc.cluster.local"},
		{"edge", hosts(".prod.svc"), "refused: write canary.prod.svc.cluster.local"},

		{"prod", after(``, `{uri: {prefix: /a}}`), "refused: catch-all spec.http[0]"},
		{"prod", after(`{uri: {prefix: /b}}, {uri: {prefix: /}}`, ``), "refused: catch-all"},
		{"prod", after(`{uri: {regex: ".*"}}`, ``), "refused: catch-all"},
		{"prod", after(`{uri: {prefix: /}, method: {exact: GET}}`, ``), ""},
		{"prod", after(`{uri: {prefix: /a}}`, `{uri: {prefix: /a/b}}`), "refused: spec.http[0] comes first"},
		{"prod", after(`{uri: {regex: "/a.*"}}`, `{uri: {exact: /ab}}`), "refused: spec.http[0] comes first"},
		{"prod", after(`{headers: {a: {}}}`, `{uri: {prefix: /a}}`), ""},
		{"prod", `{http: [{match: [{uri: {prefix: /a}}], delegate: {name: other}}, {match: [{uri: {prefix: /a/b}}], route: ` + both + `}]}`, ""},
		{"prod", after(`{port: 81}`, ``), ""},
		{"prod", after(`{port: 81}`, `{port: 81}`), "refused: catch-all"},
		{"prod", after(`{port: 81}`, `{port: 81}, {port: 82}`), ""},
		{"prod", after(`{gateways: [a]}`, ``), ""},
		{"prod", after(`{gateways: [a, b]}`, ``), "refused: catch-all"},
		{"prod", after(`{sourceLabels: {a: b}}`, ``), ""},
		{"prod", `{http: [{name: shadow, route: ` + both + `}, {route: ` + both + `}]}`, ""},
		{"prod", `{tcp: [{` + away + `}, {match: [{port: 1}], route: ` + both + `}]}`, "refused: catch-all spec.tcp[0]"},
		{"prod", `{tcp: [{match: [{port: 2}], ` + away + `}, {route: ` + both + `}]}`, ""},
	} {
		for _, object := range forms(t, document(c.namespace, c.spec)) {
			expect(t, c.spec, verdict(config(istio.VirtualService{Object: object}), nil), c.want)
		}
	}
}

func TestASteeredRouteBehindAnotherIsFoundAsAnUpdateStarts(t *testing.T) {
	spec := `{http: [{name: a, match: [{uri: {prefix: /a}}], route: ` + both + `}, {name: b, match: [{uri: {prefix: /a/b}}], route: ` + both + `}]}`
	routes := read(t, config(istio.VirtualService{Object: forms(t, document("prod", spec))[0], Routes: []string{"a", "b"}}))
	for _, starts := range []bool{true, false} {
		if problems := routes.CheckUpdate(seam.Update{Starts: starts}, listed{}); (problems != nil) != starts {
			t.Errorf("starts %t: got %v", starts, problems)
		}
	}
}

func TestSubsetsThatAnotherRuleHides(t *testing.T) {
	const full, subsets, refused = "web.prod.svc.cluster.local", `subsets: [{name: canary}]`, `refused: has a subset "canary"`
	own := other("prod", "web", `{host: web, subsets: [{name: stable}, {name: canary}]}`)
	for name, c := range map[string]struct {
		rules listed
		want  string
	}{
		"an older one":       {listed{other("prod", "a", `{host: `+full+`, `+subsets+`}`), own}, refused},
		"a younger one":      {listed{own, other("prod", "z", `{host: web, `+subsets+`}`)}, ""},
		"for some clients":   {listed{own, other("prod", "z", `{host: web, workloadSelector: {matchLabels: {a: b}}, `+subsets+`}`)}, refused},
		"at the gateway":     {listed{own, other("edge", "z", `{host: `+full+`, `+subsets+`}`)}, refused},
		"of another Service": {listed{own, other("edge", "z", `{host: web, `+subsets+`}`)}, ""},
		"with other subsets": {listed{other("prod", "a", `{host: web, subsets: [{name: old}]}`), own}, ""},
	} {
		route := `{http: [{route: [{destination: {host: ` + full + `, subset: stable}, weight: 1}, {destination: {host: ` + full + `, subset: canary}}]}]}`
		config := config(istio.VirtualService{Object: forms(t, document("edge", route))[0]})
		config.Stable, config.Canary, config.DestinationRule = traffic.LaneID{Subset: "stable"}, traffic.LaneID{Subset: "canary"}, own
		expect(t, name, verdict(config, c.rules), c.want)

		config.DestinationRule = other("prod", "web", `{host: web.prod}`)
		expect(t, "an incomplete host", verdict(config, nil), "refused: write "+full)
	}
}
