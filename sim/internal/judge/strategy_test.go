package judge_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
)

// report is a status for the present generation.
func report(fields string) write {
	return func(b *bench) patch.Write {
		return status(fmt.Sprintf(`{"observedGeneration":"%d",%s}`, b.cluster.World.Get(key("Rollout/web")).Meta.Generation, fields))(b)
	}
}

func condition(kind string) string {
	return `"conditions":[{"type":"` + kind + `","status":"True","message":"{}","lastUpdateTime":"2001-01-01T00:00:00Z","lastTransitionTime":"2001-01-01T00:00:00Z"}]`
}

func istio(body string) write { return canarySpec(`{"trafficRouting":{"istio":` + body + `}}`) }

var (
	valid, invalid = report(condition("trafficshift/Record")), report(condition("InvalidSpec"))
	toBlueGreen    = merge("Rollout/web", `{"spec":{"strategy":{"canary":null,"blueGreen":{"activeService":"web"}}}}`)
	ofCanary       = status(`{"currentStepHash":"a"}`)
	halfAtOnce     = canarySpec(`{"steps":[{"setWeight":50}]}`)
)

func abortIsHeld(want string) act {
	return func(b *bench) {
		b.Helper()
		expectDetail(b.T, b.judge.Elapse(b.cluster.World, b.cluster.Now.Add(time.Minute), judge.Delay{}), want)
	}
}

func TestAnEditHidesNothing(t *testing.T) {
	stories := map[string][]act{}
	for name, edit := range map[string]write{
		"VirtualService":  istio(`{"virtualService":{"name":"wbe"}}`),
		"route":           istio(`{"virtualService":{"routes":["primry"]}}`),
		"DestinationRule": istio(`{"destinationRule":{"name":"wbe"}}`),
		"subset":          istio(`{"destinationRule":{"canarySubsetName":"cnary"}}`),
		"Service":         canarySpec(`{"stableService":"wbe"}`),
		"total":           canarySpec(`{"trafficRouting":{"maxTrafficWeight":0}}`),
		"refused router":  canarySpec(`{"trafficRouting":{"istio":null,"traefik":{}}}`),
		"no router":       canarySpec(`{"trafficRouting":null}`),
		"blue-green":      toBlueGreen,
	} {
		// Not even a controller that takes the edit for valid gets away with it.
		for seen, written := range map[string]write{"unreported": sleep(0), "refused": invalid, "accepted": valid} {
			if name == "total" && seen == "accepted" {
				continue
			}
			edited := func(acts ...act) []act {
				return append([]act{user(ofCanary, shift(25), scale("v2", 2), edit), controller(written)}, acts...)
			}
			name := name + " " + seen
			stories[name+" raised"] = edited(controller(shift(50), judge.Exposure))
			stories[name+" unpinned"] = edited(controller(unpinStable, judge.Exposure))
			stories[name+" held"] = edited(now(abort), abortIsHeld("still gets 25%"))
			stories[name+" aborted"] = edited(now(abort), controller(shift(0)), abortIsHeld(""))
		}
	}
	play(t, stories)
}

func TestWhichStepsCount(t *testing.T) {
	grown, typo := user(scale("v2", 2)), istio(`{"virtualService":{"name":"wbe"}}`)
	play(t, map[string][]act{
		"a valid edit, before it is reported": {grown, user(halfAtOnce), controller(shift(50))},
		"an edit beside a typo":               {grown, user(halfAtOnce, typo), controller(shift(50), judge.Exposure)},
		"an edit that the status refuses":     {grown, user(halfAtOnce), controller(invalid), controller(shift(50), judge.Exposure)},
		"the last valid edit":                 {grown, user(halfAtOnce), controller(valid), user(typo), controller(shift(50))},
		"a corrected typo":                    {grown, user(halfAtOnce, typo), controller(invalid), user(istio(`{"virtualService":{"name":"web"}}`)), controller(shift(50))},
		"a typo and a lost status":            {user(shift(25), typo, loseStatus), now(abort), abortIsHeld("still gets 25%")},
		"a push beside a typo":                {user(shift(25), typo, image("v3")), now(abort), abortIsHeld("still gets 25%")},
	})
}

func TestANewKindOfStrategyWaits(t *testing.T) {
	inForce := func(blueGreen bool) act {
		return func(b *bench) {
			b.Helper()
			if got := b.judge.App(b.cluster.World, 0).BlueGreen != nil; got != blueGreen {
				b.Errorf("blue-green is in force: %t", got)
			}
		}
	}
	play(t, map[string][]act{
		"until the status is of that kind": {user(ofCanary, toBlueGreen), controller(valid), inForce(false), controller(status(`{"currentStepHash":null}`)), inForce(true)},
		"though the update has ended":      {user(ofCanary, toBlueGreen, makeStable, sleep(0)), inForce(false)},
		"unless the status is lost":        {user(toBlueGreen, loseStatus), controller(report(`"currentPodHash":"v2","stableRS":"v1"`)), inForce(true)},
	})
}

func TestARouteThatLeavesTheSpec(t *testing.T) {
	second := func(weight int) string {
		return fmt.Sprintf(`[{"destination":{"host":"web","subset":"stable"},"weight":%d},{"destination":{"host":"web","subset":"canary"},"weight":%d}]`, 100-weight, weight)
	}
	shiftSecond := func(weight int) write { return set("VirtualService/web", "/spec/http/0/route", second(weight)) }
	dropped := func(acts ...act) []act {
		return append([]act{
			user(set("VirtualService/web", "/spec/http/0", `{"name":"api","match":[{"uri":{"prefix":"/api"}}],"route":`+second(25)+`}`), scale("v2", 2)),
			user(istio(`{"virtualService":{"routes":["api","primary"]}}`)), controller(valid),
			user(istio(`{"virtualService":{"routes":["primary"]}}`)), controller(valid),
		}, acts...)
	}
	ended := user(scale("v2", 4), point(stable, "v2"), scale("v1", 0), status(`{"phase":"Healthy","stableRS":"v2"}`))
	unfinished := func(want string) act {
		return func(b *bench) { expectDetail(b.T, b.judge.Unfinished(b.cluster.World, 0, false), want) }
	}
	next := user(revision("v3", 4), point(canary, "v3"), image("v3"), status(`{"currentPodHash":"v3"}`))
	play(t, map[string][]act{
		"is judged":                  dropped(controller(shiftSecond(50), judge.Exposure)),
		"holds an abort":             dropped(now(abort), abortIsHeld(`route "api"`)),
		"must give its share back":   dropped(ended, unfinished("has left the spec, and still sends 25%")),
		"is released":                dropped(ended, controller(shiftSecond(0)), unfinished("")),
		"is then its user's":         dropped(ended, controller(shiftSecond(0)), next, user(shiftSecond(50)), now(abort), abortIsHeld("")),
		"unless it is steered again": dropped(ended, controller(shiftSecond(0)), next, controller(shiftSecond(50), judge.Exposure)),
	})
}

func TestAnArmOfEarlierStepsMayBeRemoved(t *testing.T) {
	withArm := canarySpec(`{"steps":[{"experiment":{"templates":[{"name":"baseline","specRef":"stable","weight":10}]}}]}`)
	named := set("VirtualService/web", "/spec/http/0/route/2", `{"destination":{"host":"web","subset":"web-baseline"}}`)
	unnamed := request(patch.JSONPatch, "VirtualService/web", "", `[{"op":"remove","path":"/spec/http/0/route/2"}]`)
	play(t, map[string][]act{
		"an arm":    {user(withArm, named, halfAtOnce), controller(unnamed)},
		"unpinned":  {user(withArm, set("DestinationRule/web", "/spec/subsets/2", `{"name":"web-baseline"}`), named), controller(unnamed)},
		"any other": {user(named, halfAtOnce), controller(unnamed, judge.Foreign)},
	})
}

func TestAnInvalidRolloutAtRest(t *testing.T) {
	uncorrected := func(want string) act {
		return func(b *bench) {
			if b.judge.Correction(b.cluster.World, 0) == nil {
				b.Error("there is no correction")
			}
			expectDetail(b.T, b.judge.Uncorrected(b.cluster.World, 0, false), want)
		}
	}
	typo := user(istio(`{"virtualService":{"name":"wbe"}}`))
	play(t, map[string][]act{
		"says nothing":       {typo, uncorrected("does not report InvalidSpec")},
		"refuses a new kind": {user(toBlueGreen), controller(invalid), uncorrected("")},
		"says so":            {typo, controller(invalid), uncorrected("")},
		"ignores its size":   {typo, user(replicas("8")), controller(invalid), uncorrected("5 ready pods and not 8")},
	})
}
