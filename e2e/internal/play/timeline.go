package play

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/e2e/internal/script"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// The lines that only a real run has.
const (
	entrySent sim.EntryKind = "sent"
	entryRest sim.EntryKind = "rest"
)

// timelineOf puts a run into the simulator's form, for its text and its picture.
func timelineOf(s *script.Script, r *record, faults []fault) *sim.Result {
	result := &sim.Result{About: s.Scenario.About, Writes: len(r.writes), Duration: r.end.Sub(r.start), RealTime: true}
	add := func(at time.Time, entry sim.Entry) {
		entry.At = at.Sub(r.start)
		result.Entries = append(result.Entries, entry)
	}
	for _, step := range r.steps {
		add(step.at, sim.Entry{Kind: sim.EntryStep, Text: step.text})
	}
	for _, w := range r.writes {
		if w.Target.Kind != object.Rollout {
			add(w.at, sim.Entry{Kind: sim.EntryWrite, Text: w.Reason, Write: &w.Write})
		}
	}
	for _, rest := range r.rests {
		add(rest.at, sim.Entry{Kind: entryRest, Text: rest.String()})
	}
	for _, rest := range r.usersRests {
		add(rest.at, sim.Entry{Kind: entryRest, Text: rest.String()})
	}
	for _, f := range faults {
		add(f.at, sim.Entry{Kind: sim.EntryViolation, Text: f.rule + ": " + f.text})
		result.Violations = append(result.Violations, sim.Violation{At: f.at.Sub(r.start), Rule: f.rule, Detail: f.text})
	}
	for _, at := range readinessChanges(r) {
		add(at, sim.Entry{Kind: sim.EntryPods})
	}
	periods := make([][]load.Period, len(r.samples))
	for i, samples := range r.samples {
		periods[i] = samples.Periods()
		for _, p := range periods[i] {
			add(p.From, sim.Entry{Kind: entrySent, Text: fmt.Sprintf("%d of %s in the next %s: %s", len(p.Samples), &s.Requests[i], p.Until.Sub(p.From), p.Samples.Shares())})
		}
	}
	slices.SortStableFunc(result.Entries, func(a, b sim.Entry) int { return cmp.Compare(a.At, b.At) })
	for i := range result.Entries {
		entry := &result.Entries[i]
		at := r.start.Add(entry.At)
		w := r.moments[lastBy(at, len(r.moments), func(i int) time.Time { return r.moments[i].At })].World
		for j, key := range s.Scenario.Rollouts() {
			period := periods[j][lastBy(at, len(periods[j]), func(i int) time.Time { return periods[j][i].From })]
			entry.Rollouts = append(entry.Rollouts, withShares(sim.SnapshotOf(appOf(w, s.Manifests, key), dataplane.ViewOf(w)), period.Samples.Shares()))
		}
		entry.At = entry.At.Round(100 * time.Millisecond)
	}
	return result
}

// lastBy returns the index of the last of n times that is not after t, or 0.
func lastBy(t time.Time, n int, timeOf func(int) time.Time) int {
	return max(0, sort.Search(n, func(i int) bool { return timeOf(i).After(t) })-1)
}

// readinessChanges returns when the ready pods changed. Of changes that come
// within a tenth of a second of each other, it gives the last.
func readinessChanges(r *record) []time.Time {
	var times []time.Time
	var before map[string]int
	for _, m := range r.moments {
		ready := map[string]int{}
		for _, pod := range dataplane.Serving(m.World) {
			ready[sim.VersionName(pod)]++
		}
		if maps.Equal(ready, before) {
			continue
		}
		if n := len(times); n > 0 && m.At.Sub(times[n-1]) < 100*time.Millisecond {
			times = times[:n-1]
		}
		times, before = append(times, m.At), ready
	}
	return times
}

// withShares replaces the shares that the model computes with measured ones.
func withShares(snapshot sim.Snapshot, measured load.Shares) sim.Snapshot {
	snapshot.Unserved = measured[load.Unanswered]
	for i := range snapshot.Versions {
		snapshot.Versions[i].Share = measured[snapshot.Versions[i].Name]
	}
	for _, name := range slices.Sorted(maps.Keys(measured)) {
		if name != load.Unanswered && !slices.ContainsFunc(snapshot.Versions, func(v sim.Version) bool { return v.Name == name }) {
			snapshot.Versions = append(snapshot.Versions, sim.Version{Name: name, Share: measured[name]})
		}
	}
	return snapshot
}
