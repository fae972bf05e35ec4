package sim

import (
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// Result is a scenario that has been played.
type Result struct {
	About string
	// Tried, if set, names for the verdict what was made to go wrong.
	Tried string
	// Entries are in the order in which they happened.
	Entries    []Entry
	Violations []Violation
	// Writes counts the controller's requests, failed ones included.
	Writes int
	// Duration is the time that passed, which is virtual unless RealTime is set.
	Duration time.Duration
	RealTime bool
}

// Passed reports whether no rule was broken.
func (r *Result) Passed() bool { return len(r.Violations) == 0 }

// Violation is one broken rule.
type Violation struct {
	At time.Duration
	// Rule is one of those listed in sim/README.md, such as "blackhole".
	Rule string
	// Guarantee is "G1" to "G8", or empty for a rule that stands for none.
	Guarantee string
	// Write is the target and reason of the write at fault, if there is one.
	Write  string
	Detail string
}

// Entry is one line of a timeline.
type Entry struct {
	At   time.Duration
	Kind EntryKind
	// Text is a step as typed, a write's reason, or a message.
	Text string
	// Write is set for EntryWrite and EntryRefused.
	Write *patch.Write
	// Rollouts shows each of the scenario's Rollouts just after the entry.
	Rollouts []Snapshot
}

// EntryKind says what an Entry records.
type EntryKind string

// The values of EntryKind.
const (
	// EntryStep is the start of a step of the script.
	EntryStep EntryKind = "step"
	// EntryWrite is a write of the controller.
	EntryWrite EntryKind = "write"
	// EntryRefused is a write that failed. Text is the error, and Write is nil
	// if a guard or a cut kept it from being sent.
	EntryRefused EntryKind = "refused"
	// EntryWait is something that the controller has begun to wait for.
	EntryWait EntryKind = "wait"
	// EntryPods is a change in the ready pods.
	EntryPods EntryKind = "pods"
	// EntryViolation follows the entry that broke a rule.
	EntryViolation EntryKind = "violation"
)

// Snapshot is a Rollout as its users see it.
type Snapshot struct {
	Rollout patch.Ref
	// Phase is empty while the Rollout has none.
	Phase string
	// Versions are those with ready pods, by name.
	Versions []Version
	// Unserved is the percentage of requests that reach no pod.
	Unserved float64
	// Active and Preview name the versions that a blue-green Rollout's Services
	// reach, or say "no pods". They are empty where there is no such Service.
	Active, Preview string
}

// Version is the ready pods of one image under one owner.
type Version struct {
	// Name is the image and, unless the Rollout runs the pods, who does:
	// "web:v1", "web:v1 (Deployment)", "web:v1 (baseline)".
	Name  string
	Image string
	Ready int
	// Share is the percentage of the default request that reaches the pods.
	Share float64
}
