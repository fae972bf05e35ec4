// Package judge checks a controller against the guarantees. It reads only the
// objects, follows requests to pods, and shares no decision with the planner.
package judge

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/internal/sim/dataplane"
	"github.com/trafficshift/trafficshift/internal/sim/object"
)

// Rule is one way of breaking a guarantee.
type Rule struct{ Name, Guarantee string }

// The rules. docs/scenarios.md says what breaks each.
var (
	StableUnready = Rule{"stable-unready", "G1"}
	Blackhole     = Rule{"blackhole", "G2"}
	Overload      = Rule{"overload", "G2"}
	Exposure      = Rule{"exposure", "G3"}
	Skipped       = Rule{"skipped", "G3"}
	Foreign       = Rule{"foreign", "G4"}
	Stuck         = Rule{"stuck", "G5"}
	Restless      = Rule{"restless", "G5"}
	Silent        = Rule{"silent", "G5"}
	Rejected      = Rule{"rejected", "G5"}
)

// Finding is a broken rule.
type Finding struct {
	Rule
	Detail string
}

// Judge follows one run. A copy of the struct is independent, provided that
// Limit and Keep are replaced and never changed.
type Judge struct {
	// ProxyLag is how long a proxy may hold on to a part of an old routing.
	ProxyLag time.Duration
	// Limit is the percentage above which no write may lift an image.
	Limit map[string]float64
	Keep  []Kept

	subjects []subject
	stale    []StalePart
}

// subject is a Rollout under judgement.
type subject struct {
	// written is the manifest, and latest the last version that existed.
	written, latest *object.Object
	// demand is the replica count that traffic is measured against. Traffic
	// does not grow because spec.replicas did, so it follows a rise only once
	// that many pods are ready.
	demand int
}

// New returns a judge for the Rollouts with these manifests.
func New(rollouts []*object.Object, proxyLag time.Duration) Judge {
	j := Judge{ProxyLag: proxyLag}
	for _, o := range rollouts {
		j.subjects = append(j.subjects, subject{o, o, dataplane.AppOf(nil, o).Replicas()})
	}
	return j
}

// App returns the i-th Rollout: the live one, or else the last that was.
func (j *Judge) App(w object.World, i int) dataplane.App {
	return dataplane.AppOf(w, j.subjects[i].latest)
}

// Demand returns the replica count that the i-th Rollout's traffic needs.
func (j *Judge) Demand(i int) int { return j.subjects[i].demand }

// Observe must be told of every change that is not a write to be judged.
func (j *Judge) Observe(before, after object.World, now time.Time) {
	j.remember(before, after, now)
	for i, s := range j.subjects {
		if live := after.Get(s.latest.Key); live != nil {
			s.latest = live
		}
		app := dataplane.AppOf(after, s.latest)
		if n := app.Replicas(); n < s.demand || n > s.demand && dataplane.Count(dataplane.Serving(after), func(p *dataplane.Pod) bool { return app.Has(p) || app.Tries(p) }) >= n {
			s.demand = n
		}
		if s != j.subjects[i] {
			j.subjects = slices.Clone(j.subjects)
			j.subjects[i] = s
		}
	}
}

// Write is one write of the controller.
type Write struct {
	Before, After object.World
	Target        object.Key
	// For is the Rollout whose plan it is part of. It is zero for other plans.
	For object.Key
	Now time.Time
}

// trial is a write, seen from one Rollout.
type trial struct {
	Write
	*Judge
	subject
	// was and app are the Rollout before and after the write.
	was, app dataplane.App
	// live is false for a Rollout that does not exist.
	live bool
	// current are the flows at a proxy that is up to date.
	current []flow
}

// Judge checks G1 to G4, and returns at most one finding for each rule.
func (j *Judge) Judge(w Write) []Finding {
	previous := j.subjects
	j.Observe(w.Before, w.After, w.Now)
	var findings []Finding
	note := func(rule Rule, detail string) {
		if detail != "" && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == rule }) {
			findings = append(findings, Finding{rule, detail})
		}
	}
	var apps []dataplane.App
	for i, s := range j.subjects {
		if w.For.Name != "" && w.For != s.latest.Key {
			continue
		}
		t := &trial{w, j, s, dataplane.AppOf(w.Before, previous[i].latest), j.App(w.After, i), w.After.Get(s.latest.Key) != nil, nil}
		apps = append(apps, t.app, dataplane.AppOf(w.After, s.written))
		note(StableUnready, t.stableUnready())
		note(Skipped, t.skipped())
		note(Exposure, t.tooManyPods())
		for c := range t.changes() {
			note(Blackhole, c.tell(t.blackhole(c)))
			note(Overload, c.tell(t.overload(c)))
			note(Exposure, c.tell(t.exposure(c)))
		}
	}
	note(Foreign, changedKept(w, j.Keep))
	note(Foreign, changedForeign(w, apps))
	return findings
}

// rounding absorbs floating-point error in percentages.
const rounding = 1e-6
