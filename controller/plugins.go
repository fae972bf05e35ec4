package controller

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/trafficshift/trafficshift/gate"
	"github.com/trafficshift/trafficshift/patch"
)

// Plugin decides the plugin steps of one name. Unlike a [gate.Func] it may block, as
// each call has a goroutine of its own. It owes its own deadline, and should return soon
// after ctx ends. After "not yet" it is called again once the verdict's RetryAfter has passed.
type Plugin func(ctx context.Context, call gate.Call) gate.Verdict

// pluginRunner calls plugins outside the reconciles, and holds their last verdicts.
// Nothing in it needs to survive a crash.
type pluginRunner struct {
	// leading ends with the leadership. It and wake are set before the first reconcile.
	leading context.Context
	wake    func(subject patch.Ref)

	mu    sync.Mutex
	calls map[patch.Ref]*pluginCall
}

// pluginCall is what goes on for the step that one subject is at.
type pluginCall struct {
	step    pluginStep
	cancel  context.CancelFunc
	running bool
	verdict gate.Verdict
	// again is when a "not yet" has run out.
	again time.Time
}

// pluginStep is equal for the calls that one verdict answers.
type pluginStep struct {
	owner                  types.UID
	name, revision, config string
	index, attempt         int
}

// wrap returns plugins that answer from memory, and start a call when one is due.
func (r *pluginRunner) wrap(plugins map[string]Plugin) map[string]gate.Func {
	wrapped := map[string]gate.Func{}
	for name, plugin := range plugins {
		if plugin != nil {
			wrapped[name] = func(call gate.Call) gate.Verdict { return r.answer(name, plugin, call) }
		}
	}
	return wrapped
}

func (r *pluginRunner) answer(name string, plugin Plugin, call gate.Call) gate.Verdict {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := r.calls[call.Owner]
	if step := (pluginStep{call.Rollout.UID, name, call.Revision, string(call.Config), call.Step, call.Attempt}); c == nil || c.step != step {
		c.stop()
		c = &pluginCall{step: step}
		r.calls[call.Owner] = c
	}
	verdict := c.verdict
	switch {
	case c.running || verdict.Outcome != gate.NotYet:
	case call.Now.Before(c.again):
		verdict.RetryAfter = c.again.Sub(call.Now)
	default:
		var ctx context.Context
		ctx, c.cancel = context.WithCancel(r.leading)
		c.running = true
		go r.run(ctx, c, plugin, call)
	}
	return verdict
}

func (r *pluginRunner) run(ctx context.Context, c *pluginCall, plugin Plugin, call gate.Call) {
	verdict := ask(ctx, plugin, call)
	r.mu.Lock()
	// The answer of a call that was cut off says nothing of the revision.
	if c.running = false; ctx.Err() == nil {
		c.verdict, c.again = verdict, time.Now().Add(verdict.Backoff())
	}
	c.stop()
	r.mu.Unlock()
	r.wake(call.Owner)
}

// ask keeps one tenant's config from ending the process, as a reconcile does.
func ask(ctx context.Context, plugin Plugin, call gate.Call) (verdict gate.Verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			verdict = gate.Verdict{Message: fmt.Sprint("it panicked: ", cause)}
		}
	}()
	return plugin(ctx, call)
}

// leave is for a subject that is at no plugin step. A failure is kept, as the
// status may have yet to take it in.
func (r *pluginRunner) leave(subject patch.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c := r.calls[subject]; c != nil && c.verdict.Outcome != gate.Fail {
		c.stop()
		delete(r.calls, subject)
	}
}

func (r *pluginRunner) forget(subject patch.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls[subject].stop()
	delete(r.calls, subject)
}

func (c *pluginCall) stop() {
	if c != nil && c.cancel != nil {
		c.cancel()
	}
}
