// Package gate lets a Go function decide a step of an update: pass, fail or not yet.
// Give the function a name in rollout.Options.Plugins, and the step that name.
package gate

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

// Func decides the steps `plugin: {name: NAME}` of one name. It is called in each plan
// that finds such a step in hand, until it passes or fails that. It must not block, as an
// abort would wait for it, and must not modify its argument.
type Func func(Call) Verdict

// Call is what a [Func] is asked about.
type Call struct {
	// Rollout is the one that is planned, and Owner the object that it stands for.
	Rollout *v1alpha1.Rollout
	Owner   patch.Ref
	// Revision is the hash of the new pods, and Step the index of the step. Attempt
	// differs after a retry, but starts over if the status is lost: to tell one question
	// from another, compare Started too.
	Revision      string
	Step, Attempt int
	// Config is the step's config, if it has one.
	Config json.RawMessage
	// Started is when the update came to the step, and Now the time of this plan.
	Started, Now time.Time
}

// Verdict is a [Func]'s answer. The zero value means not yet.
type Verdict struct {
	Outcome Outcome
	// Message is for the status, which keeps its first 1,000 bytes.
	Message string
	// RetryAfter is when to ask again if no object changes. It defaults to 30 seconds,
	// and is at least one.
	RetryAfter time.Duration
}

// Outcome is what a [Verdict] does to the update.
type Outcome int

// NotYet holds the update at its step, Pass lets it go on, and Fail aborts it.
const (
	NotYet Outcome = iota
	Pass
	Fail
)

// Backoff returns RetryAfter with its default and its minimum.
func (v Verdict) Backoff() time.Duration {
	return max(time.Second, cmp.Or(v.RetryAfter, 30*time.Second))
}
