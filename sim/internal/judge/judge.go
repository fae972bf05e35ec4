// Package judge checks a controller against the guarantees. It reads only the
// objects, follows requests to pods, and shares no decision with the planner.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Rule is one way of breaking a guarantee.
type Rule struct{ Name, Guarantee string }

// The rules. sim/README.md says what breaks each.
var (
	StableUnready = Rule{"stable-unready", "G1"}
	Blackhole     = Rule{"blackhole", "G2"}
	Overload      = Rule{"overload", "G2"}
	Exposure      = Rule{"exposure", "G3"}
	Surge         = Rule{"surge", "G3"}
	Foreign       = Rule{"foreign", "G4"}
	Stuck         = Rule{"stuck", "G5"}
	Restless      = Rule{"restless", "G5"}
	Silent        = Rule{"silent", "G5"}
	Rejected      = Rule{"rejected", "G5"}
	AbortHeld     = Rule{"abort-held", "G6"}
	Skipped       = Rule{"skipped", "G7"}
	Standing      = Rule{"standing", "G8"}
)

// Finding is a broken rule.
type Finding struct {
	Rule
	Detail string
}

// Judge follows one run. A copy of the struct is independent, provided that
// Limit and Keep are replaced and never changed.
type Judge struct {
	// Limit is the percentage above which no write may lift an image.
	Limit map[string]float64
	Keep  []Kept
	// FrozenUntil is when the proxies' control plane passes on what is written before.
	FrozenUntil time.Time
	// EndpointsFirst says that it passes on a Service's pods before any later route.
	EndpointsFirst bool

	timing   Timing
	subjects []subject
	stale    []StalePart
	unseen   unseen
	newPods  []newPods
	// flapped are the ReplicaSets that have lost their last ready pod since the controller was last idle.
	flapped []object.Key
}

// subject is a Rollout under judgement.
type subject struct {
	// latest is the last version that existed or, before any, the manifest.
	latest *object.Object
	strategies
	size
	// demand is the replica count that traffic is measured against. Traffic
	// does not grow because spec.replicas did, so it follows a rise only once
	// that many pods are ready.
	demand int
	history
	// heldSince is when an abort that has not landed was last kept waiting with
	// good reason, and overdue means that it has been reported.
	heldSince time.Time
	overdue   bool
	// stableSince is when stable got its first ready pod in an abort, rounded up as that pod's times have to be.
	stableSince time.Time
	// unrecordedAt is when the status last had no record.
	unrecordedAt time.Time
}

// New returns a judge for the Rollouts with these manifests.
func New(rollouts []*object.Object, timing Timing) Judge {
	j := Judge{timing: timing}
	for _, o := range rollouts {
		app := dataplane.AppOf(nil, o)
		j.subjects = append(j.subjects, subject{latest: o, strategies: strategies{asked: app.Strategy, inForce: app.Strategy, valid: o}, demand: app.Replicas(), history: history{plugins: timing.Plugins}})
	}
	return j
}

// App returns the i-th Rollout, the live one or else the last that was, under
// the strategy in force.
func (j *Judge) App(w object.World, i int) dataplane.App { return j.subjects[i].app(w) }

func (s *subject) app(w object.World) dataplane.App {
	app := dataplane.AppOf(w, s.latest)
	app.Size = max(1, s.running)
	return s.apply(w, app)
}

// edit returns a subject that no copy of the judge shares.
func (j *Judge) edit(i int) *subject {
	j.subjects = slices.Clone(j.subjects)
	return &j.subjects[i]
}

// AppendMemory appends what the judge remembers of the i-th Rollout, in a form
// that is equal where its verdicts will be.
func (j *Judge) AppendMemory(text []byte, w object.World, i int, now time.Time) []byte {
	s := &j.subjects[i]
	var held time.Duration
	if !s.heldSince.IsZero() {
		held = now.Sub(s.heldSince)
	}
	text = fmt.Append(text, s.demand, s.stable, s.fallback, s.stoodIn, s.served, s.first, s.wereStable, s.revision, s.passed, s.approval, s.full, s.aborted, s.abortRecorded, held)
	text = s.appendMemory(fmt.Append(text, s.size, s.forgettable, s.doubted, j.flapped))
	for _, old := range j.Stale(now) {
		text = fmt.Append(text, j.isForgotten(old, s), now.Sub(j.unseen.at) < debounce && slices.Contains(j.unseen.keys, old.ID.Key))
	}
	for _, r := range s.runs {
		if r.revision == s.revision {
			text = fmt.Append(text, ";", r.step, r.evidence, r.spoilt, r.until.After(now), s.current(r, j.App(w, i)))
		}
	}
	return text
}

// event is any change to the objects.
type event struct {
	before, after object.World
	now           time.Time
	byController  bool
	// planOf is the Rollout whose plan a write of the controller is part of, if any.
	planOf object.Key
}

// Rests must be told when the controller of the i-th Rollout has seen everything and has
// nothing to write.
func (j *Judge) Rests(w object.World, i int) {
	s := j.edit(i)
	j.flapped, j.unseen = nil, unseen{}
	s.confirmRefusal()
	app := s.app(w)
	s.demand = s.risenDemand(w, app)
	s.spoilRuns(w, app)
	s.noteFirst(w, app)
}

// Observe must be told of every change that is not a write to be judged.
func (j *Judge) Observe(before, after object.World, now time.Time) {
	j.observe(event{before: before, after: after, now: now})
}

// observe returns the evidence that a status which the controller wrote lacks.
func (j *Judge) observe(c event) (lack string) {
	j.remember(c)
	j.subjects = slices.Clone(j.subjects)
	for i := range j.subjects {
		lack = cmp.Or(j.subjects[i].observe(c), lack)
	}
	return lack
}

func (s *subject) observe(c event) (lack string) {
	previous, live := s.latest, c.after.Get(s.latest.Key)
	s.latest = cmp.Or(live, previous)
	if object.As[v1alpha1.Rollout](previous).Status.CurrentPodHash == "" {
		s.unrecordedAt = c.now
	}
	s.followStrategy(c, previous)
	s.followSize(c, previous)
	app := s.app(c.after)
	// An abort does not wait for the controller to see an edit, such as of the size.
	isUnseen := s.aborted && app.Rollout.Status.ObservedGeneration != fmt.Sprint(app.Rollout.Generation)
	if s.demand = min(s.demand, app.Replicas()); c.byController && !isUnseen {
		s.demand = s.risenDemand(c.after, app)
	}
	switch was := object.As[v1alpha1.Rollout](previous); {
	case s.latest == previous:
	case c.byController:
		lack = s.followController(&was.Status, app, c.now)
	default:
		s.followUser(was, app, c.now)
	}
	if !c.byController {
		s.forgetUnknowable(c.after, app, live != nil)
	}
	s.followStandIn(c, app)
	s.followRuns(c, app)
	s.timeAbort(c, app)
	return lack
}

// Write is one write of the controller.
type Write struct {
	Before, After object.World
	Target        object.Key
	// For is the Rollout whose plan it is part of. It is zero for other plans.
	For object.Key
	Now time.Time
	// Unseen are the Ingresses that are too new for the controller's cache.
	Unseen []object.Key
}

// trial is a write, seen from one Rollout.
type trial struct {
	Write
	*Judge
	subject
	// was and app are the Rollout before and after the write.
	was, app dataplane.App
	// stableBefore was the stable revision, whether or not the status had it.
	stableBefore string
	// current are the flows at a proxy that is up to date.
	current []flow
	// rescued names those of them that the write rescues.
	rescued map[string]bool
}

// Judge checks a write, and returns at most one finding for each rule.
func (j *Judge) Judge(w Write) []Finding {
	previous := j.subjects
	lack := j.observe(event{w.Before, w.After, w.Now, true, w.For})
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
		t := &trial{w, j, s, previous[i].app(w.Before), j.App(w.After, i), previous[i].stable, nil, nil}
		apps = append(apps, s.everNamed(w.After, t.app)...)
		note(StableUnready, t.stableUnready())
		note(Skipped, lack)
		note(Silent, t.passedUnanswered())
		note(Foreign, previous[i].madeUpReplicas(w))
		note(Foreign, t.changedFinalizers())
		note(Surge, t.surge())
		note(Exposure, t.tooManyPods())
		if t.hasNoHeir() {
			continue
		}
		for c := range t.changes() {
			note(Blackhole, c.tell(t.blackhole(c)))
			note(Overload, c.tell(t.overload(c)))
			note(Exposure, c.tell(t.exposure(c)))
			note(Foreign, c.tell(t.rewritten(c)))
		}
		note(Blackhole, t.aheadOfEndpoints())
	}
	note(Foreign, changedKept(w, j.Keep))
	note(Foreign, changedForeign(w, apps))
	note(Foreign, reachesOutside(w))
	note(Rejected, stopsLoadBalancer(w))
	return findings
}

// rounding absorbs floating-point error in percentages.
const rounding = 1e-6
