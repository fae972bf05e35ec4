package kube_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/internal/jsonpath"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
)

type cluster struct {
	kube.Cluster
	t *testing.T
}

// start holds a Deployment of four pods that have just been created.
func start(t *testing.T, app fixture.App) *cluster {
	t.Helper()
	app.Replicas, app.Adopt = 4, "never"
	c := &cluster{kube.Cluster{Now: time.Unix(1e9, 0)}, t}
	for _, doc := range fixture.Documents(t, app.YAML()) {
		c.must(patch.Create, doc.Object.GetKind()+"/"+doc.Object.GetName(), string(object.Marshal(doc.Object)))
	}
	c.after(0)
	return c
}

// target reads "Kind/name" or "Kind/name/subresource".
func target(ref string) (key object.Key, subresource string) {
	parts := strings.Split(ref+"/", "/")
	if parts[0] == object.Namespace {
		return object.Key{Kind: parts[0], Name: parts[1]}, ""
	}
	return object.Key{Kind: parts[0], Namespace: "default", Name: parts[1]}, parts[2]
}

func (c *cluster) write(verb patch.Verb, ref, body, manager string) error {
	key, subresource := target(ref)
	return c.Write(patch.Write{Verb: verb, Target: key.Ref(), Subresource: subresource, Body: []byte(body)}, manager)
}

func (c *cluster) must(verb patch.Verb, ref, body string) {
	c.t.Helper()
	if err := c.write(verb, ref, body, "git"); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) after(seconds int) {
	c.t.Helper()
	c.Now = c.Now.Add(time.Duration(seconds) * time.Second)
	if _, err := c.Sync(); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) field(ref, path string) string {
	c.t.Helper()
	parsed, err := jsonpath.Parse(path)
	if err != nil {
		c.t.Fatal(err)
	}
	key, _ := target(ref)
	return jsonpath.Text(parsed.Find(c.World.Get(key).Tree())...)
}

func (c *cluster) expect(ref, path, want string) {
	c.t.Helper()
	if got := c.field(ref, path); got != want {
		c.t.Errorf("%s %s is %q, want %q", ref, path, got, want)
	}
}

func (c *cluster) expectReady(want int) {
	c.t.Helper()
	if got := len(dataplane.Serving(c.World)); got != want {
		c.t.Errorf("%d pods serve, want %d", got, want)
	}
}

// expectDenied checks a refusal that is the user's doing.
func (c *cluster) expectDenied(err error, code int32, words string) {
	c.t.Helper()
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !errors.Is(err, kube.ErrDenied) || status.ErrStatus.Code != code || !strings.Contains(err.Error(), words) {
		c.t.Errorf("got %v, want a denial with code %d and %q", err, code, words)
	}
}

// running holds a Deployment of four ready pods.
func running(t *testing.T) *cluster {
	t.Helper()
	c := start(t, fixture.App{Router: fixture.Subsets})
	c.after(1)
	return c
}

// first names the first object of a kind.
func (c *cluster) first(kind string) string { return c.World.All(kind)[0].String() }

func (c *cluster) expectCount(kind string, want int) {
	c.t.Helper()
	if got := len(c.World.All(kind)); got != want {
		c.t.Errorf("there are %d of kind %s, want %d", got, kind, want)
	}
}

func TestRefusals(t *testing.T) {
	const stale = `{"op":"replace","path":"/metadata/resourceVersion","value":"999"}`
	for _, test := range []struct {
		name      string
		verb      patch.Verb
		ref, body string
		want      metav1.StatusReason
	}{
		{"stale version", patch.JSONPatch, "Rollout/web/status", "[" + stale + "]", metav1.StatusReasonConflict},
		{"stale version and missing path", patch.JSONPatch, "Service/web", "[" + stale + `,{"op":"remove","path":"/spec/x"}]`, metav1.StatusReasonInvalid},
		{"missing parent", patch.JSONPatch, "Rollout/web/status", `[{"op":"add","path":"/status/phase","value":"Healthy"}]`, metav1.StatusReasonInvalid},
		{"too many operations", patch.JSONPatch, "Service/web", "[" + strings.Repeat(stale+",", 10000) + stale + "]", metav1.StatusReasonInvalid},
		{"condition with no time", patch.MergePatch, "Rollout/web/status", `{"status":{"conditions":[{"type":"A"}]}}`, metav1.StatusReasonInvalid},
		{"gone", patch.MergePatch, "Service/other", "{}", metav1.StatusReasonNotFound},
		{"no status subresource", patch.MergePatch, "VirtualService/web/status", "{}", metav1.StatusReasonNotFound},
		{"taken name", patch.Create, "Service/web", "{}", metav1.StatusReasonAlreadyExists},
		{"long Service name", patch.Create, "Service/" + strings.Repeat("a", 64), `{"spec":{"ports":[{"port":80}]}}`, metav1.StatusReasonInvalid},
		{"wrong UID", patch.Delete, "Service/web", `{"preconditions":{"uid":"other"}}`, metav1.StatusReasonConflict},
		{"changed selector", patch.MergePatch, "Deployment/web", `{"spec":{"selector":{"matchLabels":{"a":"b"}},"template":{"metadata":{"labels":{"a":"b"}}}}}`, metav1.StatusReasonInvalid},
		{"weights of 0", patch.JSONPatch, "VirtualService/web", `[{"op":"add","path":"/spec/http/0/route/0/weight","value":0}]`, metav1.StatusReasonInvalid},
		{"negative weight", patch.JSONPatch, "VirtualService/web", `[{"op":"add","path":"/spec/http/0/route/1/weight","value":-1}]`, metav1.StatusReasonInvalid},
		{"no host", patch.JSONPatch, "VirtualService/web", `[{"op":"remove","path":"/spec/http/0/route/1/destination/host"}]`, metav1.StatusReasonInvalid},
		{"repeated subset", patch.JSONPatch, "DestinationRule/web", `[{"op":"copy","from":"/spec/subsets/0","path":"/spec/subsets/-"}]`, metav1.StatusReasonInvalid},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := start(t, fixture.App{Router: fixture.Subsets}).write(test.verb, test.ref, test.body, "test")
			if got := apierrors.ReasonForError(err); got != test.want || errors.Is(err, kube.ErrDenied) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestVersionsAndGenerations(t *testing.T) {
	const annotate = `{"metadata":{"annotations":{"a":"b"}}}`
	for _, test := range []struct {
		ref, body, generation string
		changes               bool
	}{
		{"Rollout/web", `{"spec":{"replicas":4}}`, "1", false},
		{"Rollout/web", `{"status":{"abort":true}}`, "1", false},
		{"Rollout/web/status", `{"spec":{"paused":true},"status":{"abort":true}}`, "1", true},
		{"Rollout/web", `{"spec":{"paused":true}}`, "2", true},
		{"Rollout/web", annotate, "1", true},
		{"Deployment/web", annotate, "2", true},
		{"Service/web", `{"spec":{"selector":{"a":"b"}}}`, "", true},
	} {
		c := start(t, fixture.App{Router: fixture.Subsets})
		version := c.field(test.ref, ".metadata.resourceVersion")
		c.must(patch.MergePatch, test.ref, test.body)
		c.expect(test.ref, ".metadata.generation", test.generation)
		if changed := c.field(test.ref, ".metadata.resourceVersion") != version; changed != test.changes {
			t.Errorf("%s %s: the version changed: %t", test.ref, test.body, changed)
		}
	}
}

func TestDefaults(t *testing.T) {
	c := start(t, fixture.App{Router: fixture.NoRouter})
	c.must(patch.MergePatch, "Rollout/web", `{"spec":{"template":{"spec":{"containers":[{"ports":[{"containerPort":80}]}]}}}}`)
	c.expect("Rollout/web", ".spec.template.spec", `{"containers":[{"ports":[{"containerPort":80,"protocol":"TCP"}]}]}`)
	c.expect("Deployment/web", "{..dnsPolicy}{..imagePullPolicy}{..protocol}", "ClusterFirst IfNotPresent TCP")
}

func TestManagedFields(t *testing.T) {
	c := start(t, fixture.App{Router: fixture.Subsets})
	if err := c.write(patch.JSONPatch, "VirtualService/web", `[{"op":"add","path":"/spec/http/0/route/1/weight","value":1}]`, "ours"); err != nil {
		t.Fatal(err)
	}
	c.expect("VirtualService/web", ".metadata.managedFields[*]['manager','fieldsV1']", `git ours {"f:spec":{"f:hosts":{}}} {"f:spec":{"f:http":{}}}`)
}

func TestDeployment(t *testing.T) {
	c := start(t, fixture.App{Router: fixture.NoRouter})
	c.expectReady(0)
	c.after(1)
	c.must(patch.JSONPatch, "Deployment/web", `[{"op":"add","path":"/spec/template/spec/containers/0/image","value":"web:v2"}]`)
	c.expect("Deployment/web", "{.metadata.generation}{.status.observedGeneration}", "2 1")
	for c.after(0); !c.Due().IsZero(); c.after(1) {
		if pods, ready := len(c.World.All(object.Pod)), len(dataplane.Serving(c.World)); pods > 5 || ready < 3 {
			t.Fatalf("%d pods, %d ready: outside maxSurge or maxUnavailable", pods, ready)
		}
	}
	c.expect("Deployment/web", ".status['replicas','updatedReplicas','availableReplicas']", "4 4 4")

	c.must(patch.Delete, "Deployment/web", "{}")
	c.after(0)
	if left := len(c.World.All(object.Pod)) + len(c.World.All(object.ReplicaSet)); left > 0 {
		t.Errorf("%d objects outlived their owner", left)
	}
}

func TestMinReadySeconds(t *testing.T) {
	c := start(t, fixture.App{Router: fixture.NoRouter})
	set := c.World.All(object.ReplicaSet)[0].String()
	c.must(patch.MergePatch, set, `{"spec":{"minReadySeconds":5}}`)
	c.after(1)
	c.expect(set, ".status['readyReplicas','availableReplicas']", "4")
	c.after(5)
	c.expect(set, ".status['readyReplicas','availableReplicas']", "4 4")
}

func TestGates(t *testing.T) {
	for _, gates := range []fixture.Gates{fixture.WrittenGates, fixture.InjectedGates} {
		t.Run(string(gates), func(t *testing.T) {
			c := start(t, fixture.App{Router: fixture.ALB, PingPong: true, Gates: gates})
			selectApp := func(app string) {
				c.must(patch.MergePatch, "Service/web-pong", fmt.Sprintf(`{"spec":{"selector":{"app":%q}}}`, app))
				c.after(0)
			}
			selectApp("other")
			c.after(10)
			c.expectReady(0)
			selectApp("web")
			c.expectReady(0)
			c.after(1)
			c.expectReady(4)
			selectApp("other")
			c.expectReady(4)
		})
	}
}

func TestPodLimit(t *testing.T) {
	c := start(t, fixture.App{Router: fixture.NoRouter})
	c.must(patch.MergePatch, "Deployment/web", `{"spec":{"replicas":2000000000}}`)
	if _, err := c.Sync(); !errors.Is(err, kube.ErrTooManyPods) {
		t.Errorf("got %v", err)
	}
}
