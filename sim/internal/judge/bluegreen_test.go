package judge_test

import (
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
)

func TestWhatASwitchNeeds(t *testing.T) {
	spec := func(fields string) write {
		return merge("Rollout/web", `{"spec":{"strategy":{"blueGreen":{`+fields+`}}}}`)
	}
	const check = `{"templates":[{"templateName":"check"}]}`
	var (
		manual, timed = spec(`"autoPromotionEnabled":false`), spec(`"autoPromotionSeconds":600`)
		pre, post     = spec(`"prePromotionAnalysis":` + check), spec(`"postPromotionAnalysis":` + check)
		preRun        = start("AnalysisRun/run", "v2", `"rollout-type":"PrePromotion"`, `{"metrics":[]}`)
		postRun       = start("AnalysisRun/run", "v2", `"rollout-type":"PostPromotion"`, `{"metrics":[]}`)
		pause         = status(`{"pauseConditions":[{"reason":"BlueGreenPause","startTime":"2001-09-09T01:46:40Z"}]}`)
		promote       = status(`{"pauseConditions":null}`)
		approve       = status(`{"blueGreen":{"scaleUpPreviewCheckPoint":true}}`)
		aborted       = status(`{"abort":true,"abortedAt":"2001-09-09T01:46:40Z"}`)
		retry         = status(`{"abort":false,"abortedAt":null}`)
		switchOver    = pin("web", "v2")
	)
	for name, acts := range map[string][]act{
		"no gate":                {controller(switchOver), controller(makeStable)},
		"too few pods":           {user(scale("v2", 3)), controller(switchOver, judge.Overload)},
		"no approval":            {user(manual), controller(switchOver, judge.Exposure)},
		"a forged approval":      {user(manual), controller(pause), controller(approve, judge.Skipped)},
		"a promote":              {user(manual), controller(pause), user(promote), controller(approve), controller(switchOver)},
		"a promote, then abort":  {user(manual), controller(pause), user(promote), controller(aborted), user(retry), controller(approve, judge.Skipped)},
		"a pause cut short":      {user(timed), controller(pause), controller(approve, judge.Skipped)},
		"a pause that is over":   {user(timed), controller(pause), user(sleep(10 * time.Minute)), controller(approve)},
		"no analysis before":     {user(pre), controller(approve, judge.Skipped)},
		"an analysis before":     {user(pre), controller(preRun), user(succeed), controller(approve)},
		"no analysis after":      {user(post), controller(switchOver), controller(makeStable, judge.Skipped)},
		"an analysis after":      {user(post), controller(switchOver), controller(postRun), user(succeed), controller(makeStable)},
		"a preview with no pods": {user(scale("v2", 0)), controller(pin("web-preview", "v2"), judge.Blackhole)},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, fixture.BlueGreen)
			b.prepare(scale("v2", 4), pin("web", "v1"), pin("web-preview", "v1"))
			for _, act := range acts {
				act(b)
			}
		})
	}
}
