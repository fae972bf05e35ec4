package judge_test

import (
	"fmt"
	"go/build"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/internal/jsonpath"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
)

// bench is a cluster with no controller, so that a test makes every write.
type bench struct {
	*testing.T
	cluster kube.Cluster
	judge   judge.Judge
}

const settle, albSettle = 2 * time.Second, 4 * time.Second

// A write returns the request that makes it.
type write func(*bench) patch.Write

func key(ref string) object.Key {
	kind, name, _ := strings.Cut(ref, "/")
	return object.Key{Kind: kind, Namespace: "default", Name: name}
}

func request(verb patch.Verb, ref, subresource, body string, args ...any) write {
	return func(*bench) patch.Write {
		return patch.Write{Verb: verb, Target: key(ref).Ref(), Subresource: subresource, Body: fmt.Appendf(nil, body, args...)}
	}
}

func merge(ref, body string) write { return request(patch.MergePatch, ref, "", "%s", body) }
func status(body string) write {
	return request(patch.MergePatch, "Rollout/web", "status", `{"status":%s}`, body)
}

func set(ref, path, value string) write {
	return request(patch.JSONPatch, ref, "", `[{"op":"add","path":%q,"value":%s}]`, path, value)
}

func scale(hash string, replicas int) write {
	return set("ReplicaSet/web-"+hash, "/spec/replicas", fmt.Sprint(replicas))
}

const stable, canary = 0, 1

func point(subset int, hash string) write {
	return set("DestinationRule/web", fmt.Sprintf("/spec/subsets/%d/labels/rollouts-pod-template-hash", subset), `"`+hash+`"`)
}

var unpinStable = set("DestinationRule/web", "/spec/subsets/0/labels", `{"app":"web"}`)

func shift(weight int) write {
	return request(patch.JSONPatch, "VirtualService/web", "",
		`[{"op":"add","path":"/spec/http/0/route/0/weight","value":%d},{"op":"add","path":"/spec/http/0/route/1/weight","value":%d}]`, 100-weight, weight)
}

func revision(hash string, replicas int) write {
	return func(b *bench) patch.Write {
		labels := fmt.Sprintf(`{"app":"web","rollouts-pod-template-hash":%q}`, hash)
		return request(patch.Create, "ReplicaSet/web-"+hash, "", `{
			"metadata":{"labels":%[1]s,"ownerReferences":[{"kind":"Rollout","name":"web","uid":%[2]q,"controller":true}]},
			"spec":{"replicas":%[3]d,"selector":{"matchLabels":%[1]s},
				"template":{"metadata":{"labels":%[1]s},"spec":{"containers":[{"name":"web","image":"web:%[4]s"}]}}}}`,
			labels, b.cluster.World.Get(key("Rollout/web")).Meta.UID, replicas, hash)(b)
	}
}

// newBench is at the first step of an update from v1, with four pods, to v2,
// with one. The steps are 25%, pause, 50%, analysis.
func newBench(t *testing.T, router fixture.Routing) *bench {
	t.Helper()
	b := &bench{T: t, cluster: kube.Cluster{Now: time.Unix(1e9, 0)}}
	app := fixture.App{Router: router, Replicas: 4, Steps: []string{"setWeight: 25", "pause: {}", "setWeight: 50", "analysis: {templates: [{templateName: check}]}"}}
	for _, doc := range fixture.Documents(t, app.YAML()) {
		b.send(request(patch.Create, doc.Object.GetKind()+"/"+doc.Object.GetName(), "", "%s", object.Marshal(doc.Object)))
	}
	b.judge = judge.New(b.cluster.World.All(object.Rollout), judge.Timing{Settle: settle, ALBSettle: albSettle, Lag: settle, ALBLag: albSettle})
	b.prepare(revision("v1", 4), revision("v2", 1), image("v2"), status(`{"stableRS":"v1","currentPodHash":"v2","currentStepIndex":0}`))
	switch router {
	case fixture.Subsets:
		b.prepare(point(stable, "v1"), point(canary, "v2"))
	case fixture.ALB:
		b.prepare(pin("web-stable", "v1"), pin("web-canary", "v2"))
	default:
	}
	return b
}

func image(tag string) write {
	return set("Rollout/web", "/spec/template/spec/containers/0/image", `"web:`+tag+`"`)
}

func canarySpec(body string) write {
	return merge("Rollout/web", `{"spec":{"strategy":{"canary":`+body+`}}}`)
}

func remove(ref string) write { return request(patch.Delete, ref, "", "{}") }

func pin(service, hash string) write {
	return set("Service/"+service, "/spec/selector/rollouts-pod-template-hash", `"`+hash+`"`)
}

// deployment creates a Deployment, which refer makes the Rollout's workload.
func deployment(replicas int) write {
	return request(patch.Create, "Deployment/web", "", `{"spec":{"replicas":%d,"selector":{"matchLabels":{"app":"web"}},
		"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"name":"web","image":"web:v0"}]}}}}`, replicas)
}

var refer = merge("Rollout/web", `{"spec":{"template":null,"workloadRef":{"apiVersion":"apps/v1","kind":"Deployment","name":"web"}}}`)

// sleep lets time pass, and changes nothing.
func sleep(d time.Duration) write {
	return func(b *bench) patch.Write {
		b.cluster.Now = b.cluster.Now.Add(d)
		return merge("Rollout/web", "{}")(b)
	}
}

func (b *bench) send(w write) judge.Write {
	b.Helper()
	before, request := b.cluster.World, w(b)
	if err := b.cluster.Write(request, "test"); err != nil {
		b.Fatal(err)
	}
	return judge.Write{Before: before, After: b.cluster.World, Target: object.KeyOf(request.Target), For: key("Rollout/web"), Now: b.cluster.Now}
}

// slip makes writes that are not judged, and lets no time pass.
func (b *bench) slip(writes ...write) {
	for _, w := range writes {
		sent := b.send(w)
		b.judge.Observe(sent.Before, sent.After, sent.Now)
	}
}

// prepare slips writes in, and waits until pods and proxies have caught up.
func (b *bench) prepare(writes ...write) {
	b.slip(writes...)
	for range 4 {
		b.tick()
	}
}

// tick has the cluster's own controllers act, and lets a second pass.
func (b *bench) tick() {
	before := b.cluster.World
	if _, err := b.cluster.Sync(); err != nil {
		b.Fatal(err)
	}
	b.judge.Observe(before, b.cluster.World, b.cluster.Now)
	b.cluster.Now = b.cluster.Now.Add(time.Second)
}

func (b *bench) expect(w write, rules ...judge.Rule) {
	b.Helper()
	findings := b.judge.Judge(b.send(w))
	var got []judge.Rule
	for _, finding := range findings {
		got = append(got, finding.Rule)
	}
	if diff := cmp.Diff(rules, got); diff != "" {
		b.Errorf("rules broken (-want +got):\n%s%+v", diff, findings)
	}
}

func TestWrites(t *testing.T) {
	type writes = []write
	const (
		testers = `{"name":"testers","match":[{"headers":{"x":{"regex":"a+[0-9]"}}}],"route":[{"destination":{"host":"web","subset":"canary"}}]}`
		shadow  = `{"name":"shadow","match":[{"uri":{"prefix":"/api"}}],"route":[{"destination":{"host":"web","subset":"stable"}}],"mirror":{"host":"web","subset":"canary"}}`
		action  = `{"metadata":{"annotations":{"alb.ingress.kubernetes.io/actions.root":"{\"forwardConfig\":{\"targetGroups\":[{\"serviceName\":\"web-stable\",\"weight\":75},{\"serviceName\":\"web-canary\",\"weight\":25}]}}"}}}`
	)
	atHalf, atEnd := status(`{"currentStepIndex":2}`), status(`{"currentStepIndex":4}`)
	surgeOfTwo := canarySpec(`{"dynamicStableScale":true,"maxSurge":2}`)
	rules := func(rules ...judge.Rule) []judge.Rule { return rules }
	tests := []struct {
		name   string
		router fixture.Routing
		// Proxies have seen all of settled, but perhaps none of recent.
		settled, recent writes
		write           write
		want            []judge.Rule
	}{
		{name: "a covered share within the steps", write: shift(25)},

		{name: "stable pointed at no pod", settled: writes{scale("v2", 4), atEnd, shift(100)}, write: point(stable, "v3"), want: rules(judge.StableUnready)},
		{name: "stableRS names no pod", settled: writes{scale("v2", 0), atEnd}, write: status(`{"stableRS":"v2"}`), want: rules(judge.StableUnready)},
		{name: "nothing is owed at no replicas", settled: writes{merge("Rollout/web", `{"spec":{"replicas":0}}`)}, write: point(stable, "v3")},

		{name: "weight to no pod", settled: writes{scale("v2", 0)}, write: shift(25), want: rules(judge.Blackhole)},
		{name: "last pod taken from under weight", settled: writes{shift(25)}, write: scale("v2", 0), want: rules(judge.Blackhole)},
		{name: "ReplicaSet deleted under weight", settled: writes{shift(25)}, write: request(patch.Delete, "ReplicaSet/web-v2", "", "{}"), want: rules(judge.Blackhole)},
		{name: "header route to a pod", write: set("VirtualService/web", "/spec/http/0", testers)},
		{name: "header route to no pod", settled: writes{scale("v2", 0)}, write: set("VirtualService/web", "/spec/http/0", testers), want: rules(judge.Blackhole)},
		{name: "mirror to no pod", settled: writes{scale("v2", 0)}, write: set("VirtualService/web", "/spec/http/0", shadow), want: rules(judge.Blackhole)},
		{name: "pods go once proxies know", settled: writes{shift(25), shift(0)}, write: scale("v2", 0)},
		{name: "pods go before proxies know", settled: writes{shift(25)}, recent: writes{shift(0)}, write: scale("v2", 0), want: rules(judge.Blackhole)},
		{name: "weight to a lane just repointed", settled: writes{point(canary, "v0")}, recent: writes{point(canary, "v2")}, write: shift(25), want: rules(judge.Blackhole)},
		{name: "weight to a registered target", router: fixture.ALB, write: merge("Ingress/web", action)},
		{name: "target group repointed under weight", router: fixture.ALB, settled: writes{pin("web-canary", "v1"), merge("Ingress/web", action)}, write: pin("web-canary", "v2"), want: rules(judge.Blackhole)},

		{name: "share above its pods", settled: writes{atHalf}, write: shift(50), want: rules(judge.Overload)},
		{name: "stable shrunk under its share", write: scale("v1", 3), want: rules(judge.Overload)},
		{name: "abort to a stable one pod short", settled: writes{shift(25), scale("v1", 3), status(`{"abort":true}`)}, write: shift(0)},
		{name: "abort to a stable far short", settled: writes{shift(25), scale("v1", 2), status(`{"abort":true}`)}, write: shift(0), want: rules(judge.Overload)},
		{name: "dynamic abort to a stable one pod short", settled: writes{canarySpec(`{"dynamicStableScale":true}`), shift(25), scale("v1", 3), status(`{"abort":true}`)}, write: shift(0)},
		{name: "pin to a stable one pod short", settled: writes{scale("v1", 3), scale("v2", 2), unpinStable}, write: point(stable, "v1")},
		{name: "pin to a stable far short", settled: writes{scale("v1", 2), scale("v2", 2), unpinStable}, write: point(stable, "v1"), want: rules(judge.Overload)},
		{name: "pin that ends no exposure", settled: writes{scale("v1", 3), unpinStable}, write: point(stable, "v1"), want: rules(judge.Overload)},
		{name: "old pods go first when asked", router: fixture.NoRouter, settled: writes{canarySpec(`{"maxSurge":0,"maxUnavailable":"100%"}`), scale("v2", 0)}, write: scale("v1", 0)},
		{name: "old pods go first unasked", router: fixture.NoRouter, settled: writes{canarySpec(`{"maxUnavailable":"100%"}`), scale("v2", 0)}, write: scale("v1", 0), want: rules(judge.Blackhole)},
		{name: "pods within maxSurge", settled: writes{surgeOfTwo}, write: scale("v2", 2)},
		{name: "pods beyond maxSurge", settled: writes{surgeOfTwo}, write: scale("v2", 3), want: rules(judge.Surge)},
		{name: "stable comes back beyond maxSurge", settled: writes{surgeOfTwo, scale("v1", 2), scale("v2", 4)}, write: scale("v1", 4)},
		{name: "pods at no replicas", settled: writes{merge("Rollout/web", `{"spec":{"replicas":0}}`)}, write: scale("v2", 2), want: rules(judge.Surge)},
		{name: "pods for the only revision left", router: fixture.NoRouter, settled: writes{remove("ReplicaSet/web-v1")}, write: scale("v2", 4)},
		{name: "weight while the ALB may lag", router: fixture.ALB, settled: writes{merge("Ingress/web", action)}, recent: writes{merge("Ingress/web", strings.NewReplacer("75", "100", "25", "0").Replace(action)), sleep(3 * time.Second)},
			write: scale("v2", 0), want: rules(judge.Blackhole)},
		{name: "a step completed while requests are lost", settled: writes{remove("Service/web")}, write: status(`{"currentStepIndex":1}`), want: rules(judge.Silent)},
		{name: "a step completed to replace a dead stable", settled: writes{scale("v1", 0)}, write: status(`{"currentStepIndex":1}`)},
		{name: "pool within maxUnavailable", router: fixture.NoRouter, write: scale("v1", 2)},
		{name: "pool below maxUnavailable", router: fixture.NoRouter, write: scale("v1", 1), want: rules(judge.Overload)},

		{name: "share above the steps", settled: writes{scale("v2", 2)}, write: shift(50), want: rules(judge.Exposure)},
		{name: "share after an abort", settled: writes{status(`{"abort":true}`)}, write: shift(25), want: rules(judge.Exposure)},
		{name: "share for a superseded revision", settled: writes{status(`{"currentPodHash":"v3"}`)}, write: shift(25), want: rules(judge.Exposure)},
		{name: "growth behind an unpinned lane", settled: writes{unpinStable}, write: scale("v2", 2), want: rules(judge.Exposure)},
		{name: "lowering and repointing in one breath", settled: writes{scale("v2", 2), point(canary, "v1"), shift(50)}, recent: writes{shift(25)}, write: point(canary, "v2"), want: rules(judge.Exposure)},
		{name: "a dead stable outranks the steps", settled: writes{scale("v1", 0)}, write: shift(100)},
		{name: "pods above the steps", router: fixture.NoRouter, write: scale("v2", 2), want: rules(judge.Exposure)},
		{name: "pause passed unpromoted", write: atHalf, want: rules(judge.Skipped)},
		{name: "pause passed once promoted", settled: writes{status(`{"currentStepIndex":1,"controllerPause":true,"pauseConditions":[{"reason":"CanaryPauseStep","startTime":"2001-01-01T00:00:00Z"}]}`), status(`{"pauseConditions":null}`)}, write: atHalf},
		{name: "analysis passed with no run", settled: writes{atHalf}, write: atEnd, want: rules(judge.Skipped)},
		{name: "promotion before the end", write: status(`{"stableRS":"v2"}`), want: rules(judge.Skipped)},
		{name: "new revision keeps the step", settled: writes{atHalf}, write: status(`{"currentPodHash":"v3"}`), want: rules(judge.Skipped)},

		{name: "a mark of the controller", write: merge("DestinationRule/web", `{"metadata":{"annotations":{"trafficshift/owner":"web"}}}`)},
		{name: "an annotation beside a change of traffic", router: fixture.ALB, write: merge("Ingress/web", strings.Replace(action, `{"alb`, `{"trafficshift/any":"{}","alb`, 1))},
		{name: "a user's annotation", write: merge("DestinationRule/web", `{"metadata":{"annotations":{"team":"a"}}}`), want: rules(judge.Foreign)},
		{name: "a route's timeout", write: set("VirtualService/web", "/spec/http/0/timeout", `"5.000s"`), want: rules(judge.Foreign)},
		{name: "a field of no Go type", settled: writes{merge("VirtualService/web", `{"spec":{"new":1}}`)}, write: merge("VirtualService/web", `{"spec":{"new":null}}`), want: rules(judge.Foreign)},
		{name: "a foreign subset", settled: writes{set("DestinationRule/web", "/spec/subsets/2", `{"name":"admin"}`)},
			write: request(patch.JSONPatch, "DestinationRule/web", "", `[{"op":"remove","path":"/spec/subsets/2"}]`), want: rules(judge.Foreign)},
		{name: "a foreign destination's share", settled: writes{set("VirtualService/web", "/spec/http/0/route/2", `{"destination":{"host":"old.example.com"},"weight":10}`)},
			write: set("VirtualService/web", "/spec/http/0/route/2/weight", "20"), want: rules(judge.Foreign)},
		{name: "a Service that is no lane", write: pin("web", "v1"), want: rules(judge.Foreign)},
		{name: "a user's object deleted", write: request(patch.Delete, "AnalysisTemplate/check", "", "{}"), want: rules(judge.Foreign)},
		{name: "the Rollout's spec", write: merge("Rollout/web", `{"spec":{"paused":true}}`), want: rules(judge.Foreign)},
		{name: "an Ingress's host", router: fixture.ALB, write: set("Ingress/web", "/spec/rules/0/host", `"web.example.com"`), want: rules(judge.Foreign)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.router == "" {
				test.router = fixture.Subsets
			}
			b := newBench(t, test.router)
			b.prepare(test.settled...)
			b.slip(test.recent...)
			b.expect(test.write, test.want...)
		})
	}
}

func TestLimit(t *testing.T) {
	b := newBench(t, fixture.Subsets)
	b.judge.Limit = map[string]float64{"web:v2": 10}
	b.expect(shift(10))
	b.expect(shift(25), judge.Exposure)
	b.expect(shift(20))
}

func TestKeep(t *testing.T) {
	b := newBench(t, fixture.Subsets)
	weights, err := jsonpath.Parse(".spec.http[*].route[*].weight")
	if err != nil {
		t.Fatal(err)
	}
	b.judge.Keep = []judge.Kept{{Object: key("VirtualService/web"), Path: weights}}
	b.expect(shift(0))
	b.expect(shift(25), judge.Foreign)
}

// The judge is worth something only if it cannot share the planner's mistakes.
func TestImportsNothingOfThePlanner(t *testing.T) {
	const module = "github.com/trafficshift/trafficshift/"
	allowed := []string{"api/v1alpha1", "patch", "internal/kube/fielderror", "internal/kube/bounded", "internal/kube/unknownfields", "sim/object", "sim/dataplane", "sim/internal/jsonpath"}
	for _, folder := range append(allowed, "sim/internal/judge") {
		pkg, err := build.ImportDir(path.Join("../../..", folder), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Imports {
			if inner, ok := strings.CutPrefix(name, module); ok && !slices.Contains(allowed, inner) {
				t.Errorf("%s imports %s", folder, inner)
			}
		}
	}
}
