package sim

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/internal/jsonpath"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// tolerance is how far off a share may be, in percent.
const tolerance = 1 + 1e-6

func (r *Run) unmet(c scenario.Condition, subject int) string {
	return Unmet(c, r.scenario, r.cluster.World, r.App(subject))
}

// Unmet says how a condition about app fails to hold, or returns "".
func Unmet(c scenario.Condition, s *scenario.Scenario, w object.World, app dataplane.App) string {
	var lacks []string
	lack := func(format string, args ...any) { lacks = append(lacks, fmt.Sprintf(format, args...)) }
	view := dataplane.ViewOf(w)
	status := &app.Rollout.Status
	if w.Get(app.Key) == nil {
		status = &v1alpha1.RolloutStatus{}
	}
	if phase := observedPhase(app, status); c.Phase != "" && phase != c.Phase {
		lack("the phase is %s", strings.TrimSuffix(phase+" ("+status.Message+")", " ()"))
	}
	if index := status.CurrentStepIndex; c.Step != nil && (index == nil || *index != *c.Step) {
		lack("the step is %s", jsonpath.Text(index))
	}
	if c.Serves != "" && app.Traffic(view).Legs.Share(func(p *dataplane.Pod) bool { return p.Image == c.Serves && app.Controls(p) }) == 0 {
		lack("%s gets no traffic", c.Serves)
	}
	if c.Analyzing && analysisOf(w, app.Key) == nil {
		lack("%s", noAnalysis)
	}
	request := c.Request.Request
	if request.Router = app.Entry(view.Routing); c.Request.Via != "" {
		request.Router = s.Resolve(c.Request.Via)
	}
	outcome := view.Send(&request)
	for _, image := range slices.Sorted(maps.Keys(c.Share)) {
		if share := outcome.Legs.Share(dataplane.OfImage(image)); math.Abs(share-c.Share[image]) > tolerance {
			lack("%s gets %.3g%% of %s", image, share, &request)
		}
	}
	for _, image := range slices.Sorted(maps.Keys(c.Mirror)) {
		if share := outcome.Mirrors.Share(dataplane.OfImage(image)); math.Abs(share-c.Mirror[image]) > tolerance {
			lack("%s gets a copy of %.3g%% of %s", image, share, &request)
		}
	}
	for _, image := range slices.Sorted(maps.Keys(c.Pods)) {
		if n := dataplane.Count(view.Pods, dataplane.OfImage(image)); float64(n) != c.Pods[image] {
			lack("%s has %d ready pods", image, n)
		}
	}
	for _, policy := range c.Policy {
		if detail := unmetPolicy(w, policy, outcome.Legs); detail != "" {
			lack("%s", detail)
		}
	}
	for _, field := range c.Field {
		if detail := unexpected(field.Expectation, w.Get(s.Resolve(field.Object)).Tree()); detail != "" {
			lack("in %s, %s", field.Object, detail)
		}
	}
	return strings.Join(lacks, "; ")
}

// observedPhase is status.phase, unless a user has changed something since.
func observedPhase(app dataplane.App, status *v1alpha1.RolloutStatus) string {
	observes := func(observed string, generation int64) bool { return observed == strconv.FormatInt(generation, 10) }
	switch ro := app.Rollout; {
	case !observes(status.ObservedGeneration, ro.Generation),
		ro.Spec.WorkloadRef != nil && status.WorkloadObservedGeneration != "" &&
			(app.Workload == nil || !observes(status.WorkloadObservedGeneration, app.Workload.Meta.Generation)):
		return "not yet observed"
	case status.Phase == v1alpha1.RolloutPaused && status.ControllerPause && len(status.PauseConditions) == 0 && !ro.Spec.Paused:
		return string(v1alpha1.RolloutProgressing)
	}
	return cmp.Or(string(status.Phase), "unset")
}

func unmetPolicy(w object.World, p scenario.Policy, legs dataplane.Legs) string {
	detail := "no subset carries that weight to " + p.Image
	for _, leg := range legs {
		if leg.Subset == "" || !slices.ContainsFunc(leg.Pods, dataplane.OfImage(p.Image)) || p.Weight != nil && math.Abs(leg.Percent-*p.Weight) > tolerance {
			continue
		}
		spec, _ := w.Get(leg.Part.ID.Key).Tree()["spec"].(map[string]any)
		subsets, _ := spec["subsets"].([]any)
		for _, item := range subsets {
			if subset, _ := item.(map[string]any); subset["name"] == leg.Subset {
				if detail = unexpected(p.Expectation, subset); detail == "" {
					return ""
				}
				detail = "in " + leg.String() + ", " + detail
			}
		}
	}
	return detail
}

func unexpected(e scenario.Expectation, tree map[string]any) string {
	values := e.Path.Find(tree)
	text, want := jsonpath.Text(values...), jsonpath.Text(e.Equals)
	matched, _ := regexp.MatchString(e.Matches, text) // the scenario has been validated
	if e.Absent == (len(values) == 0) && matched && (e.Equals == nil || want == text || want == jsonpath.Text(values)) {
		return ""
	}
	return fmt.Sprintf("%s is %s", e.Path, cmp.Or(text, "absent"))
}
