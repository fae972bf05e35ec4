package progress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/gate"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

const maxPluginMessage = 1000

// stepPlugin returns the plugin of the step in hand, or nil.
func (p *Progress) stepPlugin(facts *snapshot.Snapshot) *v1alpha1.PluginStep {
	if step := p.Step(facts); step != nil {
		return step.Plugin
	}
	return nil
}

// pluginRecord returns what is recorded of the plugin step in hand, or nil.
func (p *Progress) pluginRecord(facts *snapshot.Snapshot) *v1alpha1.StepPluginStatus {
	if step := p.stepPlugin(facts); step != nil {
		for i, r := range p.Plugins {
			if int(r.Index) == p.Steps.Index && r.Name == step.Name && r.Operation == v1alpha1.StepPluginRun {
				return &p.Plugins[i]
			}
		}
	}
	return nil
}

// keepPlugins drops the records that fail a test. The list may be the stored one.
func (p *Progress) keepPlugins(keep func(v1alpha1.StepPluginStatus) bool) {
	if drop := func(r v1alpha1.StepPluginStatus) bool { return !keep(r) }; slices.ContainsFunc(p.Plugins, drop) {
		p.Plugins = append([]v1alpha1.StepPluginStatus(nil), slices.DeleteFunc(slices.Clone(p.Plugins), drop)...)
	}
}

// followPlugin asks the plugin of the step in hand, and acts on its verdict. One that
// has been asked before can fail a paused update too.
func (p *Progress) followPlugin(facts *snapshot.Snapshot) {
	step := p.stepPlugin(facts)
	p.keepPlugins(func(r v1alpha1.StepPluginStatus) bool {
		return r.Phase.Finished() || facts.SpecUnknown || step != nil && int(r.Index) == p.Steps.Index
	})
	if step == nil {
		return
	}
	last, decide := p.pluginRecord(facts), facts.Plugins[step.Name]
	if decide != nil && (last == nil && p.goesOn() && p.Current != nil || last != nil && !last.Phase.Finished()) {
		next := p.askPlugin(facts, decide, ptr.Deref(last, v1alpha1.StepPluginStatus{Index: int32(p.Steps.Index), Name: step.Name, Operation: v1alpha1.StepPluginRun}))
		p.keepPlugins(func(r v1alpha1.StepPluginStatus) bool { return r.Index != next.Index })
		p.Plugins, last = append(slices.Clip(p.Plugins), next), &next
	}
	if last != nil && last.Phase == v1alpha1.StepPluginFailed {
		p.abort(facts, strings.TrimSuffix(fmt.Sprintf("the plugin %q has failed step %d: %s", step.Name, p.Steps.Index+1, last.Message), ": "))
	}
}

// askPlugin returns the record that follows r. A "not yet" is stored only if its words
// have changed, and at most once in its own RetryAfter, or each write would cause the next.
func (p *Progress) askPlugin(facts *snapshot.Snapshot, decide gate.Func, r v1alpha1.StepPluginStatus) v1alpha1.StepPluginStatus {
	now := new(p.Time())
	r.StartedAt = cmp.Or(r.StartedAt, now)
	call := gate.Call{Rollout: facts.Rollout, Owner: facts.Ref(), Revision: p.Hash, Step: p.Steps.Index, Attempt: p.Attempt, Started: r.StartedAt.Time, Now: p.Now}
	if config := p.stepPlugin(facts).Config; config != nil {
		call.Config = config.Raw
	}
	verdict := decide(call)
	retry := verdict.Backoff()
	message := strings.ToValidUTF8(verdict.Message[:min(len(verdict.Message), maxPluginMessage)], "")
	switch verdict.Outcome {
	case gate.Pass:
		r.Phase, r.FinishedAt, r.Backoff = v1alpha1.StepPluginSuccessful, now, ""
	case gate.Fail:
		r.Phase, r.FinishedAt, r.Backoff = v1alpha1.StepPluginFailed, now, ""
	default:
		if p.AsksPluginAt = p.Now.Add(retry); r.UpdatedAt != nil && (message == r.Message || r.Message != "" && p.Now.Before(r.UpdatedAt.Add(retry))) {
			return r
		}
		r.Phase, r.Backoff = v1alpha1.StepPluginRunning, retry.String()
	}
	r.Message, r.UpdatedAt = message, now
	r.Executions++
	return r
}

// AwaitedPlugin returns the record of the plugin step in hand if it has no verdict yet, or nil.
func (p *Progress) AwaitedPlugin(facts *snapshot.Snapshot) *v1alpha1.StepPluginStatus {
	if r := p.pluginRecord(facts); r != nil && !r.Phase.Finished() {
		return r
	}
	return nil
}
