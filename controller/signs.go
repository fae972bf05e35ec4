package controller

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/traffic"
)

// SignSource tells whether changes have reached the proxies. Package istiod has one.
type SignSource interface {
	// Covers reports whether the source is to be asked about a change. That counts as
	// [traffic.Pending] until it has answered. It must not block, and may be called concurrently.
	Covers(change traffic.Change) bool
	// Signs is given the changes of all Rollouts, again and again while there are any. Those
	// that get no sign are left to the settle time. It may block, and owes its own deadline.
	Signs(ctx context.Context, changes []traffic.Change) []traffic.Sign
}

// The pause between two polls grows while nothing is new.
const firstPollPause, longestPollPause = 50 * time.Millisecond, time.Second

// signPoller asks one source outside the reconciles, and holds its last answers. Nothing
// in it needs to survive a crash.
type signPoller struct {
	source SignSource
	// news ends a pause.
	news chan struct{}

	mu sync.Mutex
	// awaited has each subject's changes, by the ID that its plans give them.
	awaited map[patch.Ref]map[string]*awaitedChange
}

type awaitedChange struct {
	// change is as it was first seen, with an ID that no other subject's has.
	change traffic.Change
	sign   traffic.Sign
	// stored says that a second plan has had it. While a status is refused, each plan sees a new one.
	stored bool
}

// signPollers are those of all the sources.
type signPollers []*signPoller

func newSignPollers(sources []SignSource) (pollers signPollers) {
	for _, source := range sources {
		pollers = append(pollers, &signPoller{source: source, news: make(chan struct{}, 1), awaited: map[patch.Ref]map[string]*awaitedChange{}})
	}
	return pollers
}

// start polls until the leadership ends.
func (pollers signPollers) start(leading context.Context, wake func(subject patch.Ref)) {
	for _, p := range pollers {
		go p.run(leading, wake)
	}
}

// plan plans a Rollout, and does so again if there are signs of what it awaits.
func (pollers signPollers) plan(subject patch.Ref, state *rollout.State, options rollout.Options) (rollout.Plan, error) {
	now := time.Now()
	plan, err := rollout.Next(state, now, options)
	if options.Signs = pollers.await(subject, plan.Awaited); len(options.Signs) == 0 {
		return plan, err
	}
	plan, err = rollout.Next(state, now, options)
	// Only a plan finds that the settle time has ended a change, and so the polls.
	plan.RequeueAfter = earlier(plan.RequeueAfter, 2*longestPollPause)
	return plan, err
}

// await replaces what a subject waits for, and returns the signs so far.
func (pollers signPollers) await(subject patch.Ref, changes []traffic.Change) (signs []traffic.Sign) {
	for _, p := range pollers {
		signs = append(signs, p.await(subject, changes)...)
	}
	return signs
}

func (p *signPoller) await(subject patch.Ref, changes []traffic.Change) (signs []traffic.Sign) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.awaited[subject]
	delete(p.awaited, subject)
	for _, change := range changes {
		if !p.source.Covers(change) {
			continue
		}
		id, awaited := change.ID, before[change.ID]
		if awaited == nil {
			change.ID = subject.String() + " " + id
			awaited = &awaitedChange{change: change, sign: traffic.Sign{Change: id, Arrival: traffic.Pending}}
		} else if !awaited.stored {
			awaited.stored = true
			select {
			case p.news <- struct{}{}:
			default:
			}
		}
		if p.awaited[subject] == nil {
			p.awaited[subject] = map[string]*awaitedChange{}
		}
		p.awaited[subject][id], signs = awaited, append(signs, awaited.sign)
	}
	return signs
}

func (p *signPoller) run(ctx context.Context, wake func(subject patch.Ref)) {
	for pause := firstPollPause; ; pause = min(pause+pause/3, longestPollPause) {
		var due <-chan time.Time
		if changes := p.open(); len(changes) > 0 {
			began := time.Now()
			signs := p.source.Signs(ctx, changes)
			if ctx.Err() != nil {
				return
			}
			for _, subject := range p.note(changes, signs) {
				wake(subject)
			}
			// A source that is slow to answer is not kept busy.
			due = time.After(min(max(pause, time.Since(began)), longestPollPause))
		}
		select {
		case <-ctx.Done():
			return
		case <-due:
		case <-p.news:
			pause = firstPollPause
		}
	}
}

// open returns the changes that have not arrived.
func (p *signPoller) open() (changes []traffic.Change) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, all := range p.awaited {
		for _, awaited := range all {
			if awaited.stored && awaited.sign.Arrival != traffic.Arrived {
				changes = append(changes, awaited.change)
			}
		}
	}
	return changes
}

// note takes in the answers about some changes, and returns the subjects that have news.
func (p *signPoller) note(asked []traffic.Change, signs []traffic.Sign) []patch.Ref {
	answers := map[string]traffic.Sign{}
	for _, change := range asked {
		answers[change.ID] = traffic.Sign{}
	}
	for _, sign := range signs {
		answers[sign.Change] = sign
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	subjects := map[patch.Ref]bool{}
	for subject, all := range p.awaited {
		for id, awaited := range all {
			if sign, answered := answers[awaited.change.ID]; answered {
				if sign.Change = id; sign != awaited.sign {
					awaited.sign, subjects[subject] = sign, true
				}
			}
		}
	}
	return slices.Collect(maps.Keys(subjects))
}
