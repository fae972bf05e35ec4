package main

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/patch"
)

func (r *planReport) writeText(out *bytes.Buffer) error {
	for i := range r.Plans {
		if i > 0 {
			line(out, "")
		}
		r.Plans[i].writeText(out)
	}
	return nil
}

func (p *rolloutPlan) writeText(out *bytes.Buffer) {
	if p.Phase == "" {
		line(out, "%s", p.Rollout)
	} else {
		line(out, "%s (%s)", p.Rollout, p.Phase)
	}
	for _, note := range p.Notes {
		line(out, "  note    %s", note)
	}
	for _, wait := range p.HandBackWaits {
		line(out, "  note    cannot be handed back to upstream yet: %s", wait)
	}
	p.writeChanges(out)
	for _, wait := range p.Waits {
		line(out, "  wait    %s: %s", wait.Reason, wait.Message)
	}
	switch {
	case len(p.Writes) > 0:
		line(out, "  then    plan again")
	case p.RequeueAfterSeconds > 0:
		line(out, "  then    plan again on any change, or in %.0fs", math.Ceil(p.RequeueAfterSeconds))
	default:
		line(out, "  nothing to write until something changes")
	}
}

// writeChanges prints what belongs to no group, and then each group.
func (p *rolloutPlan) writeChanges(out *bytes.Buffer) {
	p.writeGroup(out, "  ", "", func(object patch.Ref) bool {
		return !slices.ContainsFunc(p.Groups, func(g patch.Group) bool { return slices.Contains(g.Guards, object) })
	})
	for _, g := range p.Groups {
		if len(g.After) == 0 {
			line(out, "  group   %s", g.Name)
		} else {
			line(out, "  group   %s, after %s", g.Name, strings.Join(g.After, " and "))
		}
		p.writeGroup(out, "    ", g.Name, func(object patch.Ref) bool { return slices.Contains(g.Guards, object) })
	}
}

func (p *rolloutPlan) writeGroup(out *bytes.Buffer, indent, name string, guardedBy func(patch.Ref) bool) {
	var unchanged, absent []string
	for _, guard := range p.Guards {
		switch {
		case !guardedBy(guard.Object):
		case guard.ResourceVersion == "":
			absent = append(absent, guard.Object.String())
		default:
			unchanged = append(unchanged, guard.Object.String())
		}
	}
	if unchanged != nil {
		line(out, "%sguard   unchanged: %s", indent, strings.Join(unchanged, ", "))
	}
	if absent != nil {
		line(out, "%sguard   absent: %s", indent, strings.Join(absent, ", "))
	}
	for _, w := range p.Writes {
		if w.Group != name {
			continue
		}
		line(out, "%s%-7s %s: %s", indent, w.Verb, strings.TrimSpace(w.Target.String()+" "+w.Subresource), w.Reason)
		for _, event := range w.Events {
			line(out, "%s        event: %s %s: %s", indent, event.Type, event.Reason, event.Message)
		}
	}
}
