package sim

import (
	"cmp"
	"slices"

	"github.com/trafficshift/trafficshift/sim/object"
)

// Merge puts side by side the runs of the parts of [scenario.Scenario.Split]. Each
// entry then shows all the rollouts, in their order.
func Merge(parts []*Result, rollouts []object.Key) *Result {
	if len(parts) == 1 {
		return parts[0]
	}
	merged, shown := &Result{}, make([]Snapshot, len(rollouts))
	show := func(entry Entry) {
		shown = slices.Clone(shown)
		for _, s := range entry.Rollouts {
			shown[slices.Index(rollouts, object.KeyOf(s.Rollout))] = s
		}
	}
	for _, part := range parts {
		merged.Entries = append(merged.Entries, part.Entries...)
		merged.Violations = append(merged.Violations, part.Violations...)
		merged.Writes, merged.Duration = merged.Writes+part.Writes, max(merged.Duration, part.Duration)
		show(part.Entries[0])
	}
	slices.SortStableFunc(merged.Entries, func(a, b Entry) int { return cmp.Compare(a.At, b.At) })
	slices.SortStableFunc(merged.Violations, func(a, b Violation) int { return cmp.Compare(a.At, b.At) })
	for i, entry := range merged.Entries {
		show(entry)
		merged.Entries[i].Rollouts = shown
	}
	return merged
}
