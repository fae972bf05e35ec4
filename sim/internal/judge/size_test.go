package judge_test

import (
	"testing"

	"github.com/trafficshift/trafficshift/sim/internal/judge"
)

func replicas(n string) write { return merge("Rollout/web", `{"spec":{"replicas":`+n+`}}`) }

func TestUnsetReplicas(t *testing.T) {
	unset, noPods := replicas("null"), user(remove("ReplicaSet/web-v1"), remove("ReplicaSet/web-v2"))
	play(t, map[string][]act{
		"the running size is written back":  {user(unset), controller(replicas("4"))},
		"one is written":                    {user(unset), controller(replicas("1"), judge.Foreign)},
		"the canary is counted in":          {user(unset), controller(replicas("5"), judge.Foreign)},
		"pods are taken":                    {user(unset), controller(scale("v1", 1), judge.Overload), controller(replicas("1"), judge.Foreign)},
		"a size that was never acted on":    {controller(valid), now(replicas("9"), unset), controller(replicas("9"), judge.Foreign)},
		"a size that was acted on":          {user(replicas("9")), controller(valid), user(unset), controller(replicas("9"))},
		"a size that was only reported":     {user(replicas("9")), controller(valid), user(unset), controller(replicas("4"))},
		"nothing runs":                      {noPods, user(unset), controller(replicas("1"))},
		"nothing runs yet":                  {controller(valid), noPods, user(unset), controller(valid), controller(replicas("4"))},
		"only a workload runs":              {noPods, user(deployment(8), refer, unset), controller(replicas("8"))},
		"a workload that has been replaced": {user(deployment(8), refer, unset), controller(replicas("8"), judge.Foreign)},
		"a size that is set":                {controller(replicas("5"), judge.Foreign)},
	})
}
