package judge_test

import (
	"testing"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
)

func TestDeletion(t *testing.T) {
	finalizers := func(list string) write { return merge("Rollout/web", `{"metadata":{"finalizers":[`+list+`]}}`) }
	undeleted := func(want string) act {
		return func(b *bench) { expectDetail(b.T, b.judge.Undeleted(b.cluster.World, 0, false), want) }
	}
	var (
		hold, letGo = finalizers(`"trafficshift/hand-back"`), finalizers("")
		background  = remove("Rollout/web")
		orphan      = request(patch.Delete, "Rollout/web", "", `{"propagationPolicy":"Orphan"}`)
		adopted     = user(deployment(4), refer, merge("Rollout/web", `{"spec":{"workloadRef":{"scaleDown":"onsuccess"}}}`))
		size        = func(n string) write { return set("Deployment/web", "/spec/replicas", n) }
		never       = merge("Rollout/web", `{"spec":{"workloadRef":{"scaleDown":"never"}}}`)
	)
	play(t, map[string][]act{
		"a hand-back": {
			adopted, controller(hold), user(size("1"), background), undeleted("with the finalizer"),
			controller(size("4")), user(), controller(unpinStable), user(), controller(letGo), user(), undeleted(""),
		},
		"letting go before the hand-back":  {adopted, user(hold, background), controller(letGo, judge.Blackhole)},
		"letting go before proxies know":   {adopted, user(hold, background), controller(unpinStable), controller(letGo, judge.Blackhole)},
		"letting go of too few pods":       {adopted, user(hold, size("1"), background, unpinStable), controller(letGo, judge.Overload)},
		"a workload that is to stay small": {adopted, user(hold, never, size("1"), background, unpinStable), controller(letGo)},
		"a workload that is gone":          {adopted, user(hold, background, remove("Deployment/web")), controller(letGo)},
		"lanes that stay pinned":           {adopted, user(background), undeleted("does not reach the pods of Deployment/web")},
		"a finalizer with no workload":     {controller(hold, judge.Foreign)},
		"somebody else's finalizer":        {user(finalizers(`"example.com/hold"`)), controller(letGo, judge.Foreign)},

		"an orphaned canary is exposed":  {user(scale("v2", 2), orphan), controller(unpinStable, judge.Exposure)},
		"an orphaned stable is unpinned": {user(scale("v2", 0), orphan), controller(unpinStable)},
	})
}
