// Package accept is the stage that picks the spec to plan on: the Rollout's own if
// that is valid, and else the last one that was. Later stages see only that spec.
//
// So an invalid edit starts nothing. The update in hand is held at its step, and
// aborts, repairs and autoscaling go on.
package accept

import (
	"slices"
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/recovery"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/rollout/internal/validate"
	"github.com/trafficshift/trafficshift/traffic"
)

// Chooser returns the strategy of a source's Rollout, or why it has none.
type Chooser func(snapshot.Source) (strategy.Strategy, *traffic.Problem)

// Result is a spec to plan on, and what is wrong with the Rollout's own.
type Result struct {
	// Facts is nil if no strategy is known.
	Facts    *snapshot.Snapshot
	Strategy strategy.Strategy
	Problems []traffic.Problem
	// Idle says that there is nothing to look after, so only the problems are reported.
	Idle bool
}

// FirstProblem returns the problem that a status reports, or nil.
func (r *Result) FirstProblem() *traffic.Problem {
	if len(r.Problems) == 0 {
		return nil
	}
	return &r.Problems[0]
}

// Spec returns the spec to plan on. source has the answers to [Needs].
func Spec(source snapshot.Source, choose Chooser) Result {
	a := newAcceptor(source, choose)
	asked := a.asked()
	if len(asked.Problems) == 0 && a.source.Rollout.DeletionTimestamp == nil {
		return asked
	}
	held := a.lastAccepted()
	if held.Problems = asked.Problems; held.Facts == nil {
		held.Facts, held.Idle = asked.Facts, true
	}
	return held
}

// Asked returns the Rollout's own spec, valid or not.
func Asked(source snapshot.Source, choose Chooser) Result {
	a := newAcceptor(source, choose)
	return a.asked()
}

// Named returns the lanes and routers that the record holds on to, and those of a spec
// that a plan may accept before it can store that. They are not known until a plan has
// seen the spec, and has found some spec valid.
func Named(source snapshot.Source, choose Chooser) (config routing.Config, known bool) {
	a, ro := newAcceptor(source, choose), source.Rollout
	if a.source.Recovered || a.source.Record.Guessed || ro.Status.ObservedGeneration != strconv.FormatInt(ro.Generation, 10) {
		return config, false
	}
	if config, known = a.acceptedRouting(); !known || len(config.Problems) > 0 {
		return config, false
	}
	if asked, found := a.routingOf(a.proposal(ro)); found && len(asked.Problems) == 0 && ro.DeletionTimestamp == nil {
		return asked, true
	}
	return config, true
}

// Needs returns the queries that [Spec] depends on and the source has no answer to.
func Needs(source snapshot.Source, choose Chooser) (open []patch.Query) {
	a := newAcceptor(source, choose)
	candidates := []snapshot.Source{a.proposal(a.source.Rollout)}
	if a.source.Record.Spec != candidates[0].Record.Spec {
		if accepted, found := a.accepted(); found {
			candidates = append(candidates, hold(accepted, accepted.Record.Hash))
		}
	}
	for _, candidate := range candidates {
		if chosen, refusal := choose(candidate); refusal == nil {
			open = append(open, slices.DeleteFunc(snapshot.Needs(candidate, chosen), func(q patch.Query) bool { return slices.Contains(open, q) })...)
		}
	}
	return open
}

type acceptor struct {
	// source has the Rollout as it is, and the record as it was left.
	source snapshot.Source
	choose Chooser
}

func newAcceptor(source snapshot.Source, choose Chooser) acceptor {
	ro := source.Rollout
	source.Flags, source.Record = record.FlagsOf(ro), source.Stored.Record
	if source.Recovered = !source.Stored.IsOf(&ro.Status); source.Recovered {
		source.Record = recovery.FromStatus(ro, &source.Stored.Record)
		if ro.Status.CurrentPodHash == "" {
			source.Record.Accepted = recovery.LostSpec(source)
		}
	}
	return acceptor{source, choose}
}

// asked returns the Rollout's own spec, with its problems.
func (a *acceptor) asked() Result {
	asked := a.check(a.proposal(a.source.Rollout))
	if len(asked.Problems) > 0 || a.source.Record.Spec == asked.Facts.Record.Spec {
		return asked
	}
	last := a.lastAccepted().Facts
	if last == nil {
		return asked
	}
	// Traffic also leaves the stable lane while a target group is repointed.
	moving := a.source.Record.Moving || !last.Routing.StableHasAll()
	if moving && !a.source.Record.Moving {
		a.source.Record.Moving = true
		asked = a.check(a.proposal(a.source.Rollout)) // what has left the spec is then steered too
	}
	isOtherKind, isBroken := last.Config.Field != asked.Facts.Config.Field, last.Routing.Picture.Unread != ""
	untimely := func(field, detail, fix string) Result {
		first := "abort that update"
		if last.Record.Abort {
			first = "let the aborted pods go, as they do with stable's template"
		}
		return Result{Problems: []traffic.Problem{a.source.Problem(asked.Facts.Config.Field+field, detail, first+", or "+fix)}}
	}
	isAborted := last.Rollout.Status.Abort && last.Sets.ByHash(last.Record.StableHash) != nil
	switch {
	// With no pods, a refusal could keep the new spec from starting any. A router is kept all the same.
	case !last.Workload.HasPods() && !last.RunsOthers() && (!moving || last.Replicas == 0 || isOtherKind && !isAborted || isBroken && !last.Routing.HasManagedRoute()):
	// A guess that does not fit the objects is no strategy to keep to.
	case isOtherKind && last.Record.Guessed && isBroken && last.Routing.Picture.Lanes != nil && !last.Routing.IsPinned():
	// Without a record, only the objects say whether an update is under way.
	case isOtherKind && (last.Recovered || last.Record.Guessed) && !last.RunsOthers(last.Record.StableHash) && last.Routing.StableHasAll():
	// Neither strategy's gates say what the traffic has earned under the other, and
	// the earlier one's lanes can be unpinned only once they would reach no other revision.
	case isOtherKind && (moving || !last.Record.Guessed && runsSeveral(last)):
		return untimely("", "was set in the middle of an update", "put the earlier strategy back until it has ended")
	// Its lanes cannot be released beside another revision's pods, and only a router keeps the traffic off them.
	case !moving && (asked.Facts.Config.Routed() || isOtherKind || isBroken || !runsSeveral(last)):
	// A router can be steered beside others, but not beside none, or beside other subsets.
	case last.Config.Routed() && (!asked.Facts.Config.Routed() || asked.Facts.Routing.HasOtherSubsets(&last.Routing)):
		if isBroken {
			return untimely(".trafficRouting", "was changed in the middle of an update, and the earlier one has a problem ("+last.Routing.Picture.Unread+")", "correct that")
		}
		kept := *a.source.Rollout
		kept.Spec.Strategy = record.WithRoutersOf(kept.Spec.Strategy.Canary, last.Rollout.Spec.Strategy.Canary)
		if !asked.Facts.Config.Routed() {
			kept.Spec.Strategy.Canary.ScaleDownDelaySeconds = new(int32) // the spec keeps no old pods
		}
		return a.check(a.proposal(&kept))
	}
	return asked
}

// runsSeveral reports whether an arm or a revision has pods beside those that serve as stable.
func runsSeveral(facts *snapshot.Snapshot) bool {
	if r := &facts.Record; r.StableHash == "" && r.StandIn == "" && !facts.Workload.HasPods() {
		return facts.RunsOthers(r.Hash)
	}
	return facts.RunsOthers(facts.Record.StableHash, facts.Record.StandIn)
}

// proposal returns the source in which a Rollout's spec has been accepted. What
// the last one named is then among the former lanes and routers.
func (a *acceptor) proposal(ro *v1alpha1.Rollout) snapshot.Source {
	source := a.source
	source.Rollout, source.Record.Spec, source.Record.Guessed, source.Record.Restored = ro, record.EncodeSpec(ro), false, false
	if last := &a.source.Record; last.Spec == source.Record.Spec {
		return source
	}
	if config, found := a.acceptedRouting(); found {
		source.Record.Former = config.Steered()
		// The other strategy, or one with no router, is accepted only once no traffic is left to steer.
		canary := ro.Spec.Strategy.Canary
		source.Record.Moving = source.Record.Moving && config.Switched == (canary == nil) && (a.source.Record.Guessed || !config.Routed() || canary.TrafficRouting != nil)
		if next, found := a.routingOf(source); found && len(next.FormerServices)+len(next.FormerRouters) == 0 && len(next.Problems) == 0 {
			source.Record.Former = record.Steered{} // it names them all
		}
	}
	return source
}

func (a *acceptor) acceptedRouting() (config routing.Config, found bool) {
	accepted, found := a.accepted()
	if !found {
		return config, false
	}
	return a.routingOf(accepted)
}

func (a *acceptor) routingOf(source snapshot.Source) (config routing.Config, found bool) {
	chosen, refusal := a.choose(source)
	if refusal != nil {
		return config, false
	}
	return source.Configure(chosen.Outline(false).Routing, source.Record.Former), true
}

// accepted returns the source with the spec that the record has, if it has one.
func (a *acceptor) accepted() (source snapshot.Source, found bool) {
	source = a.source
	source.Rollout, source.Flags = source.Record.Apply(source.Rollout)
	return source, source.Rollout != nil
}

// lastAccepted returns the last valid spec, held at the revision in hand. If none
// has been seen, the Rollout's own has to do for its lanes and routers. The result
// has no facts if there is nothing to look after.
func (a *acceptor) lastAccepted() Result {
	var last Result
	if source, found := a.accepted(); found {
		last = a.held(source)
	}
	if last.Facts == nil || last.Facts.Record.Guessed && len(last.Facts.Routing.Problems) > 0 {
		guess := a.source
		guess.Record.Spec, guess.Record.Guessed = record.EncodeSpec(guess.Rollout), true
		if guessed := a.held(guess); guessed.Facts != nil && (last.Facts == nil || last.Facts.Config.Field == guessed.Facts.Config.Field) {
			last = guessed
		}
	}
	if facts := last.Facts; facts != nil && facts.Record.Guessed {
		facts.SpecUnknown = len(validate.Spec(facts, last.Strategy)) > 0 || facts.Record.Hash != "" && last.Strategy.StepHash(facts).Changed
	}
	return last
}

func (a *acceptor) held(source snapshot.Source) Result {
	if source.Record.Guessed && validate.Unreadable(source) != nil {
		return Result{}
	}
	result := a.read(hold(source, source.Record.Hash))
	if result.Facts == nil || result.Facts.InHand != "" {
		return result
	}
	if hash := recovery.InHand(result.Facts); hash != "" {
		return a.take(hold(result.Facts.Source, hash))
	}
	return Result{}
}

// hold returns a source from which no revision, step or restart begins.
func hold(source snapshot.Source, inHand string) snapshot.Source {
	source.InHand = inHand
	return source
}

func (a *acceptor) check(source snapshot.Source) Result {
	if problem := validate.Unreadable(source); problem != nil {
		return Result{Problems: []traffic.Problem{*problem}}
	}
	result := a.read(source)
	if result.Facts != nil {
		result.Problems = validate.Check(result.Facts, result.Strategy)
	}
	return result
}

// read is take, with a whole record.
func (a *acceptor) read(source snapshot.Source) Result {
	result := a.take(source)
	if result.Facts == nil || !source.Recovered {
		return result
	}
	source.Record = recovery.Recover(result.Facts)
	return a.take(source)
}

func (a *acceptor) take(source snapshot.Source) Result {
	chosen, refusal := a.choose(source)
	if refusal != nil {
		return Result{Problems: []traffic.Problem{*refusal}}
	}
	return Result{Facts: snapshot.Take(source, chosen), Strategy: chosen}
}
