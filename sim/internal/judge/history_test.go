package judge_test

import (
	"slices"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
)

// An act is something that happens on a bench.
type act func(*bench)

func user(writes ...write) act { return func(b *bench) { b.prepare(writes...) } }

// now is user with no time passing.
func now(writes ...write) act { return func(b *bench) { b.slip(writes...) } }

func controller(w write, rules ...judge.Rule) act {
	return func(b *bench) {
		b.Helper()
		b.expect(w, rules...)
	}
}

// start creates an AnalysisRun or an Experiment of a revision.
func start(ref, hash, labels, spec string) write {
	return func(b *bench) patch.Write {
		return request(patch.Create, ref, "", `{"metadata":{"labels":{"rollouts-pod-template-hash":%q,%s},
			"ownerReferences":[{"kind":"Rollout","name":"web","uid":%q,"controller":true}]},"spec":%s}`,
			hash, labels, b.cluster.World.Get(key("Rollout/web")).Meta.UID, spec)(b)
	}
}

func stepRun(hash string) write {
	return start("AnalysisRun/run", hash, `"step-index":"3"`, `{"metrics":[]}`)
}

var (
	backgroundRun = start("AnalysisRun/run", "v2", `"rollout-type":"Background"`, `{"metrics":[{"name":"check"}]}`)
	inBackground  = canarySpec(`{"analysis":{"templates":[{"templateName":"check"}]}}`)
	succeed       = merge("AnalysisRun/run", `{"status":{"phase":"Successful"}}`)
	loseStatus    = status("null")
	abort         = status(`{"abort":true}`)
	promoteFull   = status(`{"promoteFull":true}`)
	makeStable    = status(`{"stableRS":"v2"}`)
)

func atStep(index string) write { return status(`{"currentStepIndex":` + index + `}`) }

func play(t *testing.T, stories map[string][]act) {
	t.Helper()
	for name, acts := range stories {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, fixture.Subsets)
			for _, act := range acts {
				act(b)
			}
		})
	}
}

func TestWhoSkipsTheSteps(t *testing.T) {
	window := merge("Rollout/web", `{"spec":{"rollbackWindow":{"revisions":3}}}`)
	toEnd := func(hash string) write { return status(`{"currentPodHash":"` + hash + `","currentStepIndex":4}`) }
	v3IsStable := user(revision("v3", 4), image("v3"), status(`{"currentPodHash":"v3","stableRS":"v3"}`))
	play(t, map[string][]act{
		"a full promotion":            {user(promoteFull), controller(atStep("4")), controller(makeStable)},
		"a forged full promotion":     {controller(promoteFull), controller(atStep("4"), judge.Skipped)},
		"an aborted full promotion":   {user(promoteFull, abort), controller(atStep("4"), judge.Skipped)},
		"a return to stable":          {user(image("v1")), controller(toEnd("v1"))},
		"a rollback in the window":    {v3IsStable, user(window, image("v1")), controller(toEnd("v1"))},
		"a rollback with no window":   {v3IsStable, user(image("v1")), controller(toEnd("v1"), judge.Skipped)},
		"older but never stable":      {v3IsStable, user(window, image("v2")), controller(toEnd("v2"), judge.Skipped)},
		"a lost status":               {user(loseStatus), controller(toEnd("v2"), judge.Skipped)},
		"a recovered status":          {user(loseStatus), controller(status(`{"currentPodHash":"v2","stableRS":"v1"}`))},
		"a deleted stable ReplicaSet": {user(remove("ReplicaSet/web-v1")), controller(status(`{"stableRS":null}`)), controller(atStep("4"), judge.Skipped)},
		"no trace of any stable":      {user(remove("ReplicaSet/web-v1"), loseStatus), controller(toEnd("v2"))},
		"a superseded canary":         {user(image("v3")), controller(status(`{"currentPodHash":"v3","stableRS":"v2"}`), judge.Skipped)},
		"a skip allows no traffic":    {user(scale("v2", 2)), controller(atStep("2"), judge.Skipped), controller(shift(50), judge.Exposure)},
	})
}

func TestAFirstRevisionThatServesIsProtected(t *testing.T) {
	onlyV2 := []act{user(remove("ReplicaSet/web-v1"), loseStatus), controller(status(`{"currentPodHash":"v2"}`))}
	seen := func(b *bench) { b.judge.Rests(b.cluster.World, 0) }
	skip := status(`{"currentPodHash":"v3","currentStepIndex":4}`)
	play(t, map[string][]act{
		"it serves":           slices.Concat(onlyV2, []act{seen, user(image("v3")), controller(skip, judge.Skipped)}),
		"it has died":         slices.Concat(onlyV2, []act{seen, user(scale("v2", 0), image("v3")), controller(skip)}),
		"no plan has seen it": slices.Concat(onlyV2, []act{user(image("v3")), controller(skip)}),
	})
}

func TestReturnToAStandIn(t *testing.T) {
	gone := remove("ReplicaSet/web-v1")
	standsIn := user(scale("v2", 4), revision("v3", 4), point(stable, "v2"), point(canary, "v3"), shift(25))
	isCanary := user(scale("v2", 4), revision("v3", 4), point(stable, "v3"), point(canary, "v2"), shift(25))
	play(t, map[string][]act{
		"it has the stable lane": {standsIn, user(gone), controller(shift(0))},
		"stable is still there":  {standsIn, controller(shift(0), judge.Exposure)},
		"it has the canary lane": {isCanary, user(gone), controller(shift(100), judge.Exposure)},
	})
}

func TestEvidence(t *testing.T) {
	editStep := set("Rollout/web", "/spec/strategy/canary/steps/3/analysis/args", `[{"name":"a","value":"b"}]`)
	timed := set("Rollout/web", "/spec/strategy/canary/steps/1/pause/duration", "3")
	pause := status(`{"currentStepIndex":1,"pauseConditions":[{"reason":"CanaryPauseStep","startTime":"2001-01-01T00:00:00Z"}]}`)
	experiment := user(set("Rollout/web", "/spec/strategy/canary/steps/3", `{"experiment":{"duration":"3s","templates":[]}}`), atStep("3"))
	begin := controller(start("Experiment/trial", "v2", `"a":"b"`, `{"duration":"3s","templates":[]}`))
	end := func(b *bench) patch.Write {
		return merge("Experiment/trial", `{"status":{"phase":"Successful"}}`)(b)
	}
	available := func(b *bench) patch.Write {
		return merge("Experiment/trial", `{"status":{"availableAt":"`+b.cluster.Now.UTC().Format(time.RFC3339)+`"}}`)(b)
	}
	measure := func(count string) write {
		return merge("AnalysisRun/run", `{"status":{"phase":"Running","metricResults":[{"name":"check","count":`+count+`}]}}`)
	}
	play(t, map[string][]act{
		"a pause's own time":        {user(timed), controller(pause), user(), controller(atStep("2"))},
		"a backdated pause":         {user(timed), controller(pause), controller(atStep("2"), judge.Skipped)},
		"a forged promote":          {controller(pause), controller(status(`{"controllerPause":true,"pauseConditions":null}`)), controller(atStep("2"), judge.Skipped)},
		"a successful run":          {user(atStep("3"), stepRun("v2"), succeed, remove("AnalysisRun/run")), controller(atStep("4"))},
		"another revision's run":    {user(atStep("3"), stepRun("v1"), succeed), controller(atStep("4"), judge.Skipped)},
		"a run of an older step":    {user(atStep("3"), stepRun("v2"), editStep, succeed), controller(atStep("4"), judge.Skipped)},
		"a terminated run":          {user(atStep("3"), stepRun("v2"), merge("AnalysisRun/run", `{"spec":{"terminate":true}}`), succeed), controller(atStep("4"), judge.Skipped)},
		"a whole experiment":        {experiment, begin, controller(available), user(), controller(end), controller(atStep("4"))},
		"an experiment ended early": {experiment, begin, controller(available), controller(end), user(), controller(atStep("4"), judge.Skipped)},
		"nothing measured": {user(inBackground, backgroundRun, measure("0"), scale("v2", 4), atStep("4")),
			controller(shift(50)), controller(shift(100), judge.Exposure), controller(makeStable, judge.Skipped)},
		"one measurement": {user(inBackground, backgroundRun, measure("1"), scale("v2", 4), atStep("4")), controller(shift(100)), controller(makeStable)},
	})
}

func TestWithdrawnRevisionsLosePodsInTurn(t *testing.T) {
	aborted := user(deployment(4), refer, remove("ReplicaSet/web-v1"), loseStatus, unpinStable, revision("v3", 1), status(`{"currentPodHash":"v3"}`), abort)
	rolls := now(set("Deployment/web", "/spec/template/spec/containers/0/image", `"web:v3"`))
	play(t, map[string][]act{
		"beside a Deployment that rolls":    {aborted, rolls, controller(scale("v3", 0))},
		"not where the lane can be pinned":  {aborted, controller(scale("v3", 0), judge.Exposure)},
		"not if their sum rises in a write": {aborted, rolls, controller(scale("v2", 2), judge.Exposure)},
	})
}

func TestAbortLands(t *testing.T) {
	after := func(d time.Duration, delay judge.Delay, want string) act {
		return func(b *bench) {
			b.cluster.Now = b.cluster.Now.Add(d)
			expectDetail(b.T, b.judge.Elapse(b.cluster.World, b.cluster.Now, delay), want)
		}
	}
	held, fine := after(3*time.Second, judge.Delay{}, "still gets 25%"), after(3*time.Second, judge.Delay{}, "")
	refused := func(ref string) act {
		return func(b *bench) { b.judge.Refused(b.cluster.World, key(ref), b.cluster.Now.Add(time.Second)) }
	}
	idle := func(b *bench) { b.judge.Idle(b.cluster.World, 0) }
	serving := user(shift(25))
	named := status(`{"canary":{"currentBackgroundAnalysisRunStatus":{"name":"run"}}}`)
	play(t, map[string][]act{
		"in time":                    {serving, now(abort), after(settle, judge.Delay{}, ""), controller(shift(0)), fine},
		"late":                       {serving, now(abort), held},
		"within the cache's lag":     {serving, now(abort), after(3*time.Second, judge.Delay{Lag: time.Second}, "")},
		"erased":                     {serving, now(promoteFull, abort), controller(status(`{"abort":false}`)), held},
		"by the deadline":            {serving, controller(abort), held},
		"by a failed analysis":       {serving, now(inBackground, backgroundRun, named, merge("AnalysisRun/run", `{"status":{"phase":"Failed"}}`)), held},
		"edited steps":               {serving, now(abort, canarySpec(`{"steps":[{"setWeight":25}]}`)), held},
		"the status is cleared":      {serving, now(abort), idle, now(loseStatus), fine},
		"retried":                    {serving, now(abort, status(`{"abort":false}`)), fine},
		"promoted fully":             {serving, now(abort, promoteFull), fine},
		"superseded":                 {serving, now(abort, image("v3")), fine},
		"stable one pod short":       {serving, user(scale("v1", 3)), now(abort), held},
		"stable far short":           {serving, user(scale("v1", 2)), now(abort), fine},
		"the stable lane changes":    {serving, now(abort, sleep(time.Second), set("DestinationRule/web", "/spec/subsets/0/labels", `{"rollouts-pod-template-hash":"v1"}`)), after(settle, judge.Delay{}, ""), held},
		"the router is refused":      {serving, now(abort), refused("VirtualService/web"), fine, held},
		"the status is refused":      {serving, now(abort), refused("Rollout/web"), held},
		"a ReplicaSet is refused":    {serving, now(abort), refused("ReplicaSet/web-v2"), held},
		"erased, and made stable":    {user(atStep("4"), abort), controller(status(`{"abort":false,"stableRS":"v2"}`), judge.Skipped)},
		"erased, and given requests": {user(abort), controller(status(`{"abort":false}`)), controller(shift(25), judge.Exposure)},
	})
}
