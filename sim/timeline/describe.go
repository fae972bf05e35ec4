package timeline

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim"
)

// stepWidth cuts long conditions short. One that fails is explained in full.
const stepWidth = 80

// describe returns the lines for an entry, given the last one that had any.
func describe(tracks []track, before, entry sim.Entry) []string {
	var lines []string
	status := newPhases(tracks, before, entry)
	switch entry.Kind {
	case sim.EntryStep:
		lines = append(lines, "> "+shorten(entry.Text, stepWidth))
	case sim.EntryViolation:
		lines = append(lines, labelled("FAIL", entry.Text))
	case sim.EntryPods:
		lines = append(lines, labelled("pods", cmp.Or(entry.Text, newPods(tracks, before, entry))))
	case sim.EntryWrite:
		isStatus := entry.Write.Subresource == "status"
		if !isStatus {
			lines = append(lines, describeWrite(entry))
		}
		for _, event := range entry.Write.Events {
			if repeatsTimeline(event) {
				continue
			}
			if event.Type == corev1.EventTypeWarning {
				lines = append(lines, labelled("warning", event.Message))
			} else if isStatus {
				status = append(status, strings.TrimPrefix(event.Message, "Rollout "))
			}
		}
		// A passed deadline raises no event, so only the status says what happened.
		if _, why, found := strings.Cut(entry.Text, "Degraded: "); found && isStatus && len(status) > 0 && len(lines) == 0 {
			status = append(status, why)
		}
	default:
		lines = append(lines, labelled(string(entry.Kind), entry.Text))
	}
	lines = append(lines, newServices(tracks, before, entry)...)
	if len(status) > 0 {
		lines = append(lines, labelled("status", strings.Join(status, "; ")))
	}
	return lines
}

// repeatsTimeline reports whether an event says what other lines or columns show.
func repeatsTimeline(event patch.Event) bool {
	switch event.Reason {
	case patch.ReasonResumed, patch.ReasonNotCompleted, patch.ReasonSkipSteps, patch.ReasonTrafficWeightUpdated, patch.ReasonStepPluginTransition,
		patch.ReasonAnalysisRunRunning, patch.ReasonAnalysisRunSuccessful, patch.ReasonAnalysisRunFailed, patch.ReasonAnalysisRunError, patch.ReasonAnalysisRunInconclusive:
		return true
	}
	return false
}

func describeWrite(entry sim.Entry) string {
	verb, target := string(entry.Write.Verb), entry.Write.Target
	if entry.Write.Subresource == "eviction" {
		verb = "evict"
	}
	return labelled(verb, target.Kind+" "+target.Name+": "+entry.Text)
}

func newPhases(tracks []track, before, now sim.Entry) []string {
	var phases []string
	for _, t := range tracks {
		switch phase := t.after(now).Phase; {
		case phase == "" || phase == t.after(before).Phase:
		case len(tracks) == 1:
			phases = append(phases, phase)
		default:
			phases = append(phases, t.rollout.Name+" is "+phase)
		}
	}
	return phases
}

// newServices shows what the Services of blue-green Rollouts reach, when that changes.
func newServices(tracks []track, before, now sim.Entry) (lines []string) {
	for _, t := range tracks {
		was, is := t.after(before), t.after(now)
		if is.Active == "" || is.Active == was.Active && is.Preview == was.Preview {
			continue
		}
		text := is.Active
		if is.Preview != "" {
			text += "; preview " + is.Preview
		}
		if len(tracks) > 1 {
			text += " (" + t.rollout.Name + ")"
		}
		lines = append(lines, labelled("active", text))
	}
	return lines
}

func newPods(tracks []track, before, now sim.Entry) string {
	var changes []string
	for _, t := range tracks {
		was := t.after(before).Versions
		for i, version := range t.after(now).Versions {
			if version.Ready != was[i].Ready {
				changes = append(changes, fmt.Sprintf("%s has %d ready", t.versions[i], version.Ready))
			}
		}
	}
	return cmp.Or(strings.Join(changes, ", "), "replaced")
}

func labelled(label, text string) string { return fmt.Sprintf("%-7s %s", label, text) }

func shorten(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}
