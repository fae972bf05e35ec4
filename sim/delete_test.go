package sim_test

import "testing"

func TestCascades(t *testing.T) {
	const (
		hold    = "patch: {object: Rollout/web, merge: {metadata: {finalizers: [example.com/hold]}}}"
		letGo   = "patch: {object: Rollout/web, merge: {metadata: {finalizers: null}}}"
		stays   = "await: {field: [{object: Rollout/web, path: .metadata.deletionTimestamp, matches: '2030'}]}"
		gone    = "await: {field: [{object: Rollout/web, path: .metadata.name, absent: true}]}"
		hasPods = "hold: {pods: {web:v1: 2}, for: 5s}"
		noPods  = "hold: {pods: {web:v1: 0}, for: 5s}"
	)
	for name, steps := range map[string][]string{
		"background":      {"{delete: [Rollout/web], cascade: background}", gone, noPods},
		"orphan":          {"{delete: [Rollout/web], cascade: orphan}", gone, hasPods},
		"held":            {hold, "delete: [Rollout/web]", stays, hasPods, letGo, gone, noPods},
		"held orphan":     {hold, "{delete: [Rollout/web], cascade: orphan}", stays, letGo, gone, hasPods},
		"held foreground": {hold, "{delete: [Rollout/web], cascade: foreground}", stays, noPods, letGo, gone},
	} {
		t.Run(name, func(t *testing.T) { mustPass(t, parse(t, script(steps...))) })
	}
}
