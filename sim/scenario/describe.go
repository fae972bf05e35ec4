package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Description says what the script of [Scenario.ScriptFor] does.
type Description struct {
	// About opens a timeline. It names the Rollouts that the what-if leaves out.
	About string
	// Tried is the what-if in a few words, or empty if there is none.
	Tried string
}

// part is one thing that a what-if makes go wrong.
type part string

const (
	slowPods       part = "slow pods"
	brokenImage    part = "an image that is never ready"
	gitOpsSync     part = "a GitOps sync"
	failedAnalysis part = "a failed analysis"
	userAbort      part = "an abort"
)

func (w WhatIf) parts() (parts []part) {
	add := func(asked bool, p part) {
		if asked {
			parts = append(parts, p)
		}
	}
	add(w.ReadyAfter > 0, slowPods)
	add(w.NeverReady, brokenImage)
	add(w.Sync, gitOpsSync)
	add(w.FailAnalysis, failedAnalysis)
	add(w.Abort, userAbort)
	return parts
}

// narrow returns what can happen to the Rollout of a what-if, and for each part
// that cannot, what the Rollout lacks.
func (u update) narrow(w WhatIf) (WhatIf, map[part]string) {
	lacks := map[part]string{}
	var pods, nothingToSync string
	if u.Replicas() == 0 {
		pods = "has 0 replicas"
	}
	if w.Sync && u.sync() == nil {
		nothingToSync = "changes no route, subset or Service that a sync would put back"
	}
	moment := cmp.Or(pods, u.lacksMoment(w.At))
	lacks[slowPods], lacks[brokenImage] = pods, pods
	lacks[gitOpsSync], lacks[failedAnalysis], lacks[userAbort] = cmp.Or(moment, nothingToSync), moment, moment
	if moment == "" {
		lacks[failedAnalysis] = u.lacksAnalysis(w.At)
	}
	if pods != "" {
		return WhatIf{}, lacks
	}
	w.Sync = w.Sync && lacks[gitOpsSync] == ""
	w.FailAnalysis = w.FailAnalysis && lacks[failedAnalysis] == ""
	w.Abort = w.Abort && lacks[userAbort] == ""
	return w, lacks
}

// Describe returns an error if some part of a what-if can happen to no Rollout.
func (s *Scenario) Describe(w WhatIf) (Description, error) {
	updates, err := s.updates()
	if err != nil {
		return Description{}, err
	}
	var tried, leftOut []string
	for _, p := range w.parts() {
		var reasons []string
		for _, u := range updates {
			if _, lacks := u.narrow(w); lacks[p] != "" {
				reasons = append(reasons, "Rollout "+s.NameOf(u.Key)+" "+lacks[p])
			}
		}
		if len(reasons) == len(updates) {
			return Description{}, fmt.Errorf("cannot try %s: %s", p, cmp.Or(strings.Join(reasons, ", and "), "no Rollout has an image"))
		}
		if reasons != nil {
			leftOut = append(leftOut, fmt.Sprintf("%s, so %s is not tried there.", strings.Join(reasons, ", and "), p))
		}
		tried = append(tried, string(p))
	}
	return Description{
		About: strings.Join(slices.Concat([]string{aboutUpdate}, w.sentences(updates), leftOut), " "),
		Tried: strings.Join(tried, " and "),
	}, nil
}

func (w WhatIf) sentences(updates []update) (sentences []string) {
	if w.ReadyAfter > 0 {
		sentences = append(sentences, "New pods take "+w.ReadyAfter.String()+" to become ready.")
	}
	if w.NeverReady {
		sentences = append(sentences, "Pods of the new image never become ready.")
	}
	var events []string
	if w.Sync {
		events = append(events, "a GitOps sync puts the manifests back")
	}
	if w.FailAnalysis {
		events = append(events, "the analysis fails")
	}
	if w.Abort {
		events = append(events, "a user aborts")
	}
	if events != nil {
		sentences = append(sentences, w.momentText(updates)+", "+strings.Join(events, " and ")+".")
	}
	return sentences
}

func (w WhatIf) momentText(updates []update) string {
	const pause, traffic = "At the first pause", "When the new revision has traffic"
	pauses := func(u update) bool { return u.lacksMoment(AtPause) == "" }
	switch {
	case w.At > 0:
		return fmt.Sprintf("At step %d", w.At)
	case w.At == AtDefault && w.FailAnalysis:
		return "When the first analysis has started"
	case w.At == AtDefault && w.NeverReady:
		return "After the progress deadline"
	case w.At == AtTraffic || !slices.ContainsFunc(updates, pauses):
		return traffic
	case w.At == AtPause || !slices.ContainsFunc(updates, func(u update) bool { return !pauses(u) }):
		return pause
	}
	return pause + " or, without one, " + strings.ToLower(traffic)
}

// DescribeSettles explains the waits of a timeline, those of its user included.
func (s Settings) DescribeSettles() string {
	settle, alb := s.Settles()
	text := "A change takes " + settle.String() + " to settle"
	if alb != settle {
		text += ", or " + alb.String() + " at a load balancer"
	}
	return text + ", and the user waits for that."
}
